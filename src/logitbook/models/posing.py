"""From the caller's arguments to a problem: read, checked, and put in standard units."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

from logitbook.models.data.design import SMALL
from logitbook.models.data.features import Features, read_features, require_exact_integers
from logitbook.models.data.labels import Labels, read_labels
from logitbook.models.data.rows import Rows
from logitbook.models.data.units import standardise
from logitbook.models.errors import CollinearityError, listing
from logitbook.models.families import family_for
from logitbook.models.objective import Model
from logitbook.models.results.prediction import Layout
from logitbook.models.solvers.stand_ins import LARGEST_HESSIAN

MOST_COEFFICIENTS = 10_000_000


@dataclass(frozen=True)
class Options:
    """Which model to fit, and with which penalty."""

    model: Model
    l2: float = 0.0
    l1: float = 0.0
    firth: bool = False
    reference: object = None

    def __post_init__(self) -> None:
        for name, value in ("l2", self.l2), ("l1", self.l1):
            if not (isinstance(value, float | int | Real) and 0 <= value < math.inf):
                raise ValueError(f"{name} must be a finite number, 0 or more, not {value!r}.")
            if value and self.firth:
                raise ValueError(f"firth=True cannot be combined with {name}: each is a penalty.")

    @property
    def shrinks(self) -> bool:
        return bool(self.l1 or self.l2)


@dataclass(frozen=True, eq=False)
class Problem:
    """A model and its checked data."""

    options: Options
    features: Features
    labels: Labels
    data: Rows
    layout: Layout


def pose(
    options: Options,
    X: Any,
    y: Any,
    weights: Any,
    trials: Any = None,
    offset: Any = None,
    clusters: Any = None,
) -> Problem:
    """Read and check the data, and put them in standard units."""
    if clusters is not None and (options.shrinks or options.firth):
        penalty = "firth=True" if options.firth else "l1" if options.l1 else "l2"
        raise ValueError(f"clusters cannot be combined with {penalty}: they need a plain fit.")
    features = read_features(X)
    labels = read_labels(features, y, weights, trials, offset, clusters)
    require_exact_integers(X, features)
    K, reference = len(labels.classes), _reference_position(options, labels)
    _check_size(options, len(labels.codes), len(features.columns) + 1, K)

    total_weight = len(labels.codes) if labels.weights is None else labels.weights.sum()
    small = SMALL * (8 if options.firth else 1)  # Firth's method reads the rows twice in each step
    design = standardise(features, labels.kept, math.sqrt(options.l2 / total_weight), small)
    # Without a penalty, softmax is the multinomial model with its rows shifted afterwards.
    pinned = reference if options.shrinks else reference or 0
    family = family_for(K, pinned, options.model == "ordinal")
    data = Rows(design, labels.codes, K, labels.weights, labels.offset)
    layout = Layout(options.model, family, reference, design.origin, options.l1 > 0)
    return Problem(options, features, labels, data, layout)


def _reference_position(options: Options, labels: Labels) -> int | None:
    """The class that log-odds are measured against, once the labels are known to suit the model."""
    model, reference, classes = options.model, options.reference, labels.classes.tolist()
    if model == "binary" and len(classes) > 2:
        raise ValueError(
            f"fit_binary needs two classes, but y has {len(classes)}: "
            f"{listing('label', 'labels', classes)}. If y counts successes, pass trials=. "
            "Otherwise use fit_multinomial or fit_softmax, or correct the stray labels."
        )
    if model == "ordinal" and not labels.is_ordered:
        raise ValueError(
            f"fit_ordinal needs to know the order of y's {listing('label', 'labels', classes)}. "
            "Pass numbers, or pandas.Categorical(y, [lowest, ..., highest], ordered=True)."
        )
    if reference is not None and reference not in classes:
        raise ValueError(
            f"The reference {reference!r} is not among y's {listing('class', 'classes', classes)}."
        )
    if model in ("softmax", "ordinal"):
        return None
    return 0 if reference is None else int(classes.index(reference))


def _check_size(options: Options, m: int, n: int, K: int) -> None:
    """Raise if m rows cannot settle n columns, or if the solver would need too much memory."""
    if not options.shrinks and m < n:
        raise CollinearityError(
            f"X has {n - 1:,} columns and only {m:,} rows, so with the intercept the columns are "
            "collinear. Use fewer columns, or add a penalty with l2 > 0."
        )
    is_ordinal = options.model == "ordinal"
    free = n + K - 2 if is_ordinal else (K - 1) * n
    if free > LARGEST_HESSIAN and (is_ordinal or not options.shrinks):
        raise ValueError(
            f"This model has {free:,} coefficients, and its fit needs their Hessian, so the limit "
            f"is {LARGEST_HESSIAN:,}. Use fewer columns{'' if is_ordinal else ', or l2 > 0'}."
        )
    if K * n > MOST_COEFFICIENTS:
        raise ValueError(
            f"This model has {K * n:,} coefficients, and the limit is {MOST_COEFFICIENTS:,}."
        )
