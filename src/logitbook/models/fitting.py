"""The functions that fit a model."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from logitbook.models.data.features import read_features
from logitbook.models.data.labels import read_labels
from logitbook.models.objective import Objective
from logitbook.models.posing import Options, pose
from logitbook.models.progress import Progress
from logitbook.models.results.fit import Fit
from logitbook.models.solving import solve
from logitbook.models.special import Array

_options: dict[str, list[str]] = {}  # the functions that take each


def fitter[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Make a function refuse, by name, an option that only other models support."""
    own = inspect.signature(function).parameters
    for name in own:
        _options.setdefault(name, []).append(function.__name__)

    @wraps(function)
    def fit(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        if foreign := [name for name in options if name in _options and name not in own]:
            raise ValueError(
                f"{function.__name__} does not support {foreign[0]}=, which is an option of "
                f"{', '.join(_options[foreign[0]])}."
            )
        with np.errstate(all="ignore"):  # a trial step may overflow; the line search rejects it
            return function(*arguments, **options)

    return fit


@fitter
def fit_binary(
    X: ArrayLike,
    y: ArrayLike,
    l2: float = 0.0,
    weights: ArrayLike | None = None,
    *,
    l1: float = 0.0,
    firth: bool = False,
    trials: ArrayLike | None = None,
    offset: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    progress: Progress = None,
) -> Fit:
    """Fit P(y = the later of two sorted labels) = g(intercept + coefᵀx).

    It minimises Σ weight·loss + (l2/2)‖coef‖² + l1·Σ abs(coef), so the default is plain maximum
    likelihood. ``X`` has a row for each observation and no constant column. A weight is a count.

    - ``firth`` uses Firth's penalty, which gives finite estimates and intervals under separation.
    - With ``trials``, y counts each row's successes.
    - ``offset`` is added to each row's log-odds as it stands.
    - ``clusters`` labels rows that belong together, and gives sandwich standard errors.
    - ``progress`` is called with each :class:`Step`: pass ``print`` to watch, or a list's
      ``append`` to keep the path.

    Bad input raises ``ValueError``. Without a penalty, so do data that have no unique answer:
    see :class:`SeparationError` and :class:`CollinearityError`.

    >>> fit = fit_binary([1, 2, 3, 4, 5, 6], ["no", "no", "yes", "no", "yes", "yes"])
    >>> print(round(fit.intercept, 3), fit.coef.round(3))
    -4.249 [1.214]
    >>> fit.predict_proba([5]).round(3)
    array([[0.139, 0.861]])
    >>> fit_binary([1, 2, 3, 4, 5, 6], [0, 0, 0, 1, 1, 1], firth=True).theta.round(3)
    array([-3.951,  1.129])
    """
    problem = pose(Options("binary", l2, l1, firth), X, y, weights, trials, offset, clusters)
    return solve(problem, progress)[0]


@fitter
def fit_multinomial(
    X: ArrayLike,
    y: ArrayLike,
    l2: float = 0.0,
    weights: ArrayLike | None = None,
    reference: object = None,
    *,
    clusters: ArrayLike | None = None,
    progress: Progress = None,
) -> Fit:
    """Fit the log-odds of each class against ``reference``, which is the first class by default.

    ``coef`` has a row for each of the other classes. The rest is as in :func:`fit_binary`.
    With a penalty the probabilities depend on the reference, so prefer :func:`fit_softmax` then.

    >>> fit = fit_multinomial(range(9), list("aabacbcbc"), reference="c")
    >>> fit.coef.round(3)
    array([[-1.538],
           [-0.379]])
    """
    options = Options("multinomial", l2, reference=reference)
    return solve(pose(options, X, y, weights, clusters=clusters), progress)[0]


@fitter
def fit_softmax(
    X: ArrayLike,
    y: ArrayLike,
    l2: float = 0.0,
    weights: ArrayLike | None = None,
    *,
    l1: float = 0.0,
    progress: Progress = None,
) -> Fit:
    """Fit p = softmax(intercept + coef·x), with a row for each class.

    The intercepts sum to zero, and so do the rows of ``coef`` unless there is an ``l1``.
    The rest is as in :func:`fit_binary`.

    >>> fit_softmax(range(9), list("aabacbcbc")).coef.round(3)
    array([[-0.899],
           [ 0.26 ],
           [ 0.639]])
    """
    return solve(pose(Options("softmax", l2, l1), X, y, weights), progress)[0]


@fitter
def fit_ordinal(
    X: ArrayLike,
    y: ArrayLike,
    l2: float = 0.0,
    weights: ArrayLike | None = None,
    *,
    clusters: ArrayLike | None = None,
    progress: Progress = None,
) -> Fit:
    """Fit proportional odds: logit P(y ≤ k) = cutpoints[k] − coefᵀx.

    A positive coefficient favours the higher classes. ``y`` holds numbers, or is an ordered
    categorical. The rest is as in :func:`fit_binary`.

    >>> fit = fit_ordinal(range(9), [1, 1, 2, 1, 3, 2, 3, 2, 3])
    >>> fit.cutpoints.round(3), fit.coef.round(3)
    (array([1.875, 4.422]), array([0.77]))
    """
    return solve(pose(Options("ordinal", l2), X, y, weights, clusters=clusters), progress)[0]


class LassoPath(NamedTuple):
    """Values of ``l1``, from the largest down, and the fit at each."""

    penalties: Array
    fits: list[Fit]

    @property
    def coef(self) -> Array:
        """Every fit's ``coef``, stacked, to be drawn against ``penalties``."""
        return np.array([fit.coef for fit in self.fits])


@fitter
def lasso_path(
    X: ArrayLike,
    y: ArrayLike,
    l2: float = 0.0,
    weights: ArrayLike | None = None,
    *,
    penalties: ArrayLike | None = None,
    progress: Progress = None,
) -> LassoPath:
    """Fit the lasso at many values of ``l1``, each fit starting from the one before.

    The model is binary for two classes, and softmax for more. By default there are 50 penalties,
    evenly spaced on a log scale. They run from the least that makes every slope 0 down to a
    thousandth of it, or to a hundredth if X has more columns than rows. The penalty acts on
    coefficients in X's own units, so standardise the columns first.

    >>> penalties, fits = lasso_path([1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1])
    >>> print(penalties[0].round(6), fits[0].coef, fits[-1].coef.round(2))
    3.5 [0.] [1.21]
    """
    K = len(read_labels(read_features(X), y, weights, None, None, None).classes)
    problem = pose(Options("binary" if K == 2 else "softmax", l2, l1=1), X, y, weights)
    if penalties is None:
        data, family = problem.data, problem.layout.family
        plain = Objective(data, family)
        pulls = family.coefficients(plain.evaluate(plain.null_theta()).gradient)[:, 1:]
        largest = np.abs(pulls * data.design.scale).max(initial=0) or 1
        penalties = largest * np.geomspace(1, 1e-3 if data.m >= data.n else 1e-2, 50)
    values = np.sort(np.array(penalties, dtype=float), axis=None)[::-1]
    if not (len(values) and np.all(values > 0)):
        raise ValueError("penalties must be one or more numbers above 0.")
    fits, theta = [], None
    for l1 in values:
        options = replace(problem.options, l1=l1)
        fit, theta = solve(replace(problem, options=options), progress, theta)
        fits.append(fit)
    return LassoPath(values, fits)
