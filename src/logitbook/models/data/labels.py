"""Read what belongs to each row besides its features, or say what is wrong with it."""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logitbook.models.data.classes import numbered, sorted_classes
from logitbook.models.data.features import (
    Features,
    as_array,
    in_memory,
    numbers,
    row_labels,
    row_name,
)
from logitbook.models.special import Array, Integers


@dataclass(frozen=True, eq=False)
class Labels:
    """The outcome on the rows that count. Nothing here shares memory with the caller's data.

    With trials, a row of X counts twice: weighted by its successes, and by its failures.
    """

    classes: NDArray[Any]
    codes: Integers  # each row's position in classes
    weights: Array | None
    kept: Integers | None  # the row of X that each comes from, unless that is all, in order
    is_ordered: bool  # whether the order of the classes is more than the alphabet's
    arrangements: float = 0.0  # Σ log C(trials, successes), the constant in a binomial's ℓ
    least_loss: float = 0.0  # −ℓ, less that constant, if each row had a probability of its own
    size: float = 0.0  # how many rows of X count, or their total weight if that is more
    offset: Array | None = None
    clusters: Integers | None = None


def read_labels(
    features: Features, y: Any, weights: Any, trials: Any, offset: Any, clusters: Any
) -> Labels:
    """Read all that is given for each row. Rows of weight zero are absent, whatever they hold."""
    y = in_memory(y)
    given = {"weights": weights, "trials": trials, "offset": offset, "clusters": clusters}
    for name, values in given.items():
        _require_same_order("y", row_labels(y), name, row_labels(values))
    weights = None if weights is None else _read_weights(weights, features)
    kept = None if weights is None or weights.all() else np.flatnonzero(weights)
    weights = weights if weights is None or kept is None else weights[kept]
    if trials is None:
        labels = _read_classes(y, features, weights, kept)
    else:
        labels = _read_successes(y, trials, features, weights, kept)
    if len(labels.classes) < 2:
        raise ValueError(
            f"y has only one class, {labels.classes.tolist()[0]!r}"
            f"{'' if kept is None else ', among the rows with weight'}. A fit needs at least two."
        )
    m = len(features.values if kept is None else kept)
    return replace(
        labels,
        size=m if weights is None else max(m, float(weights.sum())),
        offset=None if offset is None else read_numbers(offset, "offset", features, labels.kept),
        clusters=None if clusters is None else _read_clusters(clusters, features, labels.kept),
    )


def read_numbers(data: Any, name: str, features: Features, kept: Integers | None = None) -> Array:
    """A finite number for each of the rows ``kept``. A single number stands for every row."""
    data = np.full(len(features.values), data) if isinstance(data, Real) else data
    cells, index = _one_for_each_row(data, name, features)
    values = np.array(numbers(cells, name, index)[slice(None) if kept is None else kept])
    if (bad := ~np.isfinite(values)).any():
        raise ValueError(f"{name} is missing or infinite in {_first_row(bad, index, kept)}.")
    return values


def _first_row(marked: Any, index: Any, kept: Integers | None) -> str:
    return row_name(index, marked.argmax() if kept is None else kept[marked.argmax()])


def _read_classes(
    y: Any, features: Features, weights: Array | None, kept: Integers | None
) -> Labels:
    is_coded = _is_categorical_text(y)  # its codes are quicker to read
    values, index = _one_for_each_row(y.cat.codes if is_coded else y, "y", features)
    if values.dtype.kind in "mM":
        raise ValueError("y holds dates or durations. Labels are numbers, booleans or text.")
    labels, codes = numbered(values if kept is None else values[kept])
    labels = y.cat.categories[labels].tolist() if is_coded else labels
    dtype: Any = list(y.dtypes)[0] if hasattr(y, "columns") else getattr(y, "dtype", None)
    has_order = getattr(dtype, "ordered", False) or type(dtype).__name__ == "Enum"  # or Polars'
    declared = list(dtype.categories) if has_order else None
    labels, codes = sorted_classes(labels, codes, declared, lambda at: _first_row(at, index, kept))
    classes = np.array(
        labels, values.dtype if values.dtype.kind in "biuf" and not is_coded else None
    )
    return Labels(classes, codes, weights, kept, has_order or classes.dtype.kind not in "US")


def _is_categorical_text(y: Any) -> bool:
    is_categorical = hasattr(y, "iloc") and y.ndim == 1 and y.dtype == "category"
    return is_categorical and y.cat.categories.inferred_type == "string" and not y.hasnans


def _read_successes(
    y: Any, trials: Any, features: Features, weights: Array | None, kept: Integers | None
) -> Labels:
    successes, n = (
        read_numbers(*given, features, kept) for given in [(y, "y"), (trials, "trials")]
    )
    rows, counts = np.arange(len(n)) if kept is None else kept, np.array([n - successes, successes])
    if (bad := ((counts < 0) | (counts % 1 != 0)).any(axis=0)).any():
        j = int(bad.argmax())
        raise ValueError(
            f"In {row_name(features.index, int(rows[j]))}, y is {successes[j]:g} out of {n[j]:g}. "
            "With trials, y counts the successes: it is a whole number from 0 to the trials."
        )
    if not counts.any(axis=1).all():
        raise ValueError(
            f"The trials hold no {'failure' if successes.any() else 'success'} at all."
        )
    w, log_factorial = 1 if weights is None else weights, np.vectorize(lambda k: math.lgamma(k + 1))
    arrangements = float((w * (log_factorial(n) - log_factorial(counts).sum(axis=0))).sum())
    i, codes = np.nonzero(counts.T)
    each = (w * counts)[codes, i]
    least_loss = float(each @ np.log(n[i] / counts[codes, i]))
    return Labels(np.arange(2), codes, each, rows[i], True, arrangements, least_loss)


def _read_clusters(clusters: Any, features: Features, kept: Integers | None) -> Integers:
    values, index = _one_for_each_row(clusters, "clusters", features)
    names, codes = numbered(values if kept is None else values[kept])
    for k, name in enumerate(names):
        if str(name).strip() in ("", "nan", "<NA>", "NaT") or name is None:
            row = _first_row(codes == k, index, kept)
            raise ValueError(f"clusters is missing in {row}. Fill it in, or drop the row.")
    if len(names) < 2:
        raise ValueError("All the rows are in one cluster. Clustered errors need many.")
    return codes.astype(np.intp)


def _one_for_each_row(data: Any, name: str, features: Features) -> tuple[Any, Any]:
    """``data`` as a flat array that lines up with X, and the labels of its rows."""
    values, m = as_array(in_memory(data), name), len(features.values)
    if values.shape not in ((m,), (m, 1)):
        raise ValueError(
            f"{name} must hold one value for each of the {m} rows of X, "
            f"but it has shape {values.shape}."
        )
    if m == 0:
        raise ValueError("X has no rows.")
    own, theirs = row_labels(data), features.index
    _require_same_order("X", theirs, name, own)
    return values.reshape(m), own if theirs is None else theirs


def _require_same_order(first: str, theirs: Any, name: str, own: Any) -> None:
    if own is not None and theirs is not None and not own.equals(theirs) and own.isin(theirs).all():
        i = int(np.argmax(own != theirs))
        raise ValueError(
            f"{first} and {name} list their rows in different orders: {row_name(theirs, i)} of "
            f"{first} stands beside {row_name(own, i)} of {name}. Pass {name}.loc[{first}.index] "
            f"to match them by label, or {name}.to_numpy() to match them by position."
        )


def _read_weights(weights: Any, features: Features) -> Array:
    cells, index = _one_for_each_row(weights, "weights", features)
    counts = np.array(numbers(cells, "weights", index))
    bad = ~(np.isfinite(counts) & (counts >= 0))
    if bad.any():
        i = int(bad.argmax())
        raise ValueError(
            f"The weight in {row_name(index, i)} is {counts[i]:g}. "
            "A weight is a count: it cannot be negative, missing or infinite."
        )
    if not counts.any():
        raise ValueError("Every weight is zero, so there are no rows to fit.")
    if not 1e-80 <= counts.sum() <= 1e305:
        raise ValueError(
            f"The weights add up to {counts.sum():g}, which is too extreme for floating point. "
            "A weight is a count: rescale them, and l2 with them."
        )
    return counts
