"""The peer libraries, and the search for each one's loosest tolerance that is accurate enough."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import statsmodels.api as sm
from firthmodels import FirthLogisticRegression
from glum import GeneralizedLinearRegressor
from numpy.typing import NDArray
from skglm import SparseLogisticRegression
from sklearn.linear_model import LogisticRegression
from statsmodels.miscmodels.ordinal_model import OrderedModel

from benchmarks.timing import limit_cpu_time

type Solution = tuple[NDArray, NDArray]  # the coefficients, and the intercepts or cutpoints
type Peer = Callable[[float], Solution]  # takes the solver's tolerance

COST_RTOL = 1e-8
TOLERANCES = 10 ** -np.arange(2, 13, 0.5)
MAX_ITERATIONS = 100_000
MAX_HESSIAN_COLUMNS = 2_000  # with more, a single call to BLAS outlasts any timeout


def fit_sklearn(X: NDArray, y: NDArray, tolerance: float, **options: object) -> Solution:
    options = {"max_iter": MAX_ITERATIONS} | options
    model = LogisticRegression(tol=tolerance, **options).fit(X, y)
    return model.coef_, model.intercept_


def fit_skglm(X: NDArray, y: NDArray, tolerance: float, *, l1: float) -> Solution:
    model = SparseLogisticRegression(alpha=l1 / len(X), tol=tolerance, max_iter=1000).fit(X, y)
    return model.coef_, model.intercept_


def fit_glum(
    X: NDArray, y: NDArray, tolerance: float, *, solver: str, alpha: float, l1_ratio: float
) -> Solution:
    model = GeneralizedLinearRegressor(
        family="binomial",
        alpha=alpha / len(X),
        l1_ratio=l1_ratio,
        solver=solver,
        gradient_tol=tolerance,
        max_iter=MAX_ITERATIONS,
    ).fit(X, y)
    return model.coef_, model.intercept_


def fit_firthmodels(
    X: NDArray, y: NDArray, tolerance: float, *, backend: str, with_intervals: bool
) -> Solution:
    model = FirthLogisticRegression(backend=backend, gtol=tolerance, xtol=tolerance).fit(X, y)
    if with_intervals:
        model.conf_int(method="pl")
    return model.coef_, model.intercept_


def get_statsmodels_options(method: str, tolerance: float) -> dict[str, object]:
    stopping_rules = {
        "newton": {"tol": tolerance},
        "bfgs": {"gtol": tolerance},
        "lbfgs": {"pgtol": tolerance, "factr": 10},
    }
    return {"method": method, "maxiter": 1000, "disp": False, **stopping_rules[method]}


def fit_statsmodels(design: NDArray, y: NDArray, tolerance: float, *, method: str) -> Solution:
    model = (sm.Logit if y.max() == 1 else sm.MNLogit)(y, design)
    result = model.fit(**get_statsmodels_options(method, tolerance))
    assert np.isfinite(result.bse).all()
    return result.params.T[..., 1:], result.params.T[..., 0]


def fit_ordered_model(X: NDArray, y: NDArray, tolerance: float, *, method: str) -> Solution:
    model = OrderedModel(y, X, distr="logit")
    result = model.fit(**get_statsmodels_options(method, tolerance))
    return result.params[: X.shape[1]], model.transform_threshold_params(result.params)[1:-1]


def build_ridge_peers(X: NDArray, y: NDArray) -> dict[str, Peer]:
    sklearn_solvers, glum_solvers = ["lbfgs", "newton-cg", "newton-cd"], ["lbfgs"]
    if X.shape[1] <= MAX_HESSIAN_COLUMNS:
        sklearn_solvers += ["newton-cholesky", "newton-cd-gram"]
        glum_solvers += ["irls-ls"]
    peers: dict[str, Peer] = {
        f"scikit-learn {solver}": partial(fit_sklearn, X, y, solver=solver, alpha=1)
        for solver in sklearn_solvers
    }
    if y.max() == 1:
        for solver in glum_solvers:
            peers[f"glum {solver}"] = partial(fit_glum, X, y, solver=solver, alpha=1, l1_ratio=0)
    return peers


def build_lasso_peers(X: NDArray, y: NDArray, l1: float) -> dict[str, Peer]:
    fit_skglm(X[:200], y[:200], 1e-2, l1=l1 / 100)  # compile before timing
    fit_lasso = partial(fit_sklearn, X, y, alpha=l1, l1_ratio=1)
    peers: dict[str, Peer] = {
        "skglm": partial(fit_skglm, X, y, l1=l1),
        "glum irls-cd": partial(fit_glum, X, y, solver="irls-cd", alpha=l1, l1_ratio=1),
        # liblinear penalises the intercept; intercept_scaling makes that penalty negligible.
        "scikit-learn liblinear": partial(
            fit_lasso, solver="liblinear", intercept_scaling=1000, max_iter=30
        ),
        "scikit-learn newton-cd": partial(fit_lasso, solver="newton-cd"),
    }
    if X.shape[1] <= MAX_HESSIAN_COLUMNS:
        peers["scikit-learn newton-cd-gram"] = partial(fit_lasso, solver="newton-cd-gram")
    return peers


def build_inference_peers(X: NDArray, y: NDArray) -> dict[str, Peer]:
    design = sm.add_constant(X)
    return {
        f"statsmodels {method}": partial(fit_statsmodels, design, y, method=method)
        for method in ("newton", "bfgs", "lbfgs")
    }


def build_firth_peers(X: NDArray, y: NDArray, with_intervals: bool) -> dict[str, Peer]:
    fit_firth = partial(fit_firthmodels, X, y, with_intervals=with_intervals)
    fit_firth(1e-2, backend="numba")  # compile before timing
    return {
        f"firthmodels {backend}": partial(fit_firth, backend=backend)
        for backend in ("numpy", "numba")
    }


def build_ordinal_peers(X: NDArray, y: NDArray) -> dict[str, Peer]:
    return {
        f"statsmodels {method}": partial(fit_ordered_model, X, y, method=method)
        for method in ("bfgs", "lbfgs")
    }


def find_tolerances(
    peers: dict[str, Peer], is_accurate: Callable[[Solution], bool], timeout: float
) -> dict[str, float]:
    """Return the loosest accurate tolerance of each peer that is among the fastest.

    A run is stopped after `timeout` CPU seconds, which doubles until some peer succeeds. From then
    on, a peer is dropped if it takes twice as long as one that has succeeded.
    """
    untried = {name: list(TOLERANCES) for name in peers}
    last_seconds = dict.fromkeys(peers, 0.0)
    found: dict[str, float] = {}
    while not found and any(untried.values()):
        for name, tolerances in untried.items():
            while tolerances and name not in found and last_seconds[name] < timeout:
                start = time.process_time()
                try:
                    with limit_cpu_time(timeout):
                        solution = peers[name](tolerances[0])
                except (TimeoutError, SystemError):  # Numba wraps the first in the second
                    break
                last_seconds[name], tolerance = time.process_time() - start, tolerances.pop(0)
                if is_accurate(solution):
                    found[name] = tolerance
                    timeout = min(timeout, 2 * last_seconds[name] + 0.01)
        timeout *= 2
    return found
