"""The data on which the solver is timed."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import datasets


def simulate_softmax(
    m: int, n: int, K: int = 2, correlation: float = 0.0, badly_scaled: bool = False, seed: int = 0
) -> tuple[NDArray, NDArray]:
    """Normal features, each correlated with the one before, and labels drawn from a softmax."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((m, n))
    for j in range(1, n if correlation else 0):
        X[:, j] = correlation * X[:, j - 1] + np.sqrt(1 - correlation**2) * X[:, j]
    scores = X @ rng.standard_normal((n, K)) * np.sqrt(2 / n)
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    if badly_scaled:
        X = (X + 3 * rng.standard_normal(n)) * 10 ** rng.uniform(-2, 2, n)
    return X, y


def simulate_sparse_signal(m: int, n: int, seed: int) -> tuple[NDArray, NDArray, float]:
    """Correlated features, of which twenty matter, and a twentieth of the l1 that zeroes all."""
    X, _ = simulate_softmax(m, n, correlation=0.5, seed=seed)
    rng = np.random.default_rng(seed + 1)
    scores = X[:, rng.choice(n, 20, replace=False)] @ rng.standard_normal(20) / 2
    y = (scores > rng.logistic(size=m)).astype(int)
    return X, y, np.abs((y - y.mean()) @ X).max() / 20


def simulate_ordinal(m: int, n: int, seed: int) -> tuple[NDArray, NDArray]:
    """Five ordered classes, cut from a noisy score."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((m, n))
    latent = X @ rng.standard_normal(n) / np.sqrt(n) + rng.logistic(size=m)
    return X, np.digitize(latent, [-2, -0.5, 0.5, 2])


def simulate_mixed_columns(m: int, seed: int) -> tuple[NDArray, NDArray]:
    """Like a table of people: skewed amounts in their own units, and four sets of dummies."""
    rng = np.random.default_rng(seed)
    columns = [rng.normal(50, 10, m), rng.lognormal(10, 1, m), rng.poisson(2, m)]
    for levels in (2, 5, 12, 20):
        frequencies = 1 / np.arange(1, levels + 1)
        columns.append(np.eye(levels)[rng.choice(levels, m, p=frequencies / frequencies.sum()), 1:])
    X = np.column_stack(columns)
    scores = (X - X.mean(axis=0)) / X.std(axis=0) @ rng.standard_normal(X.shape[1]) / 5
    return np.asfortranarray(X), (scores > 1 + rng.logistic(size=m)).astype(int)


class Workload(NamedTuple):
    title: str
    load: Callable  # from a seed to the data


def define_simulated_workload(title: str, *shape: int, **options: float) -> Workload:
    return Workload(title, partial(simulate_softmax, *shape, **options))


def define_real_workload(name: str) -> Workload:
    return Workload(name, lambda seed: getattr(datasets, f"load_{name}")(return_X_y=True))


RIDGE = {
    "wine": define_real_workload("wine"),
    "breast_cancer": define_real_workload("breast_cancer"),
    "small": define_simulated_workload("2,000 × 8", 2_000, 8),
    "medium": define_simulated_workload("12,000 × 20", 12_000, 20),
    "large": define_simulated_workload("150,000 × 40", 150_000, 40),
    "ill": define_simulated_workload(
        "80,000 × 60, correlated, badly scaled", 80_000, 60, correlation=0.9, badly_scaled=True
    ),
    "tall": define_simulated_workload("800,000 × 25", 800_000, 25),
    "softmax": define_simulated_workload(
        "30,000 × 80, K = 8, correlated", 30_000, 80, 8, correlation=0.9
    ),
    "wide": define_simulated_workload("1,500 × 4,000", 1_500, 4_000),
    "mixed": Workload(
        "100,000 × 38, amounts and dummies", partial(simulate_mixed_columns, 100_000)
    ),
}
ERRORS = {
    "errors2": define_simulated_workload("with errors, 100,000 × 20", 100_000, 20),
    "errors5": define_simulated_workload("with errors, 30,000 × 20, K = 5", 30_000, 20, 5),
}
FIRTH = {
    f"firth_{size}": define_simulated_workload(f"Firth, {m:,} × {n}", m, n)
    for size, m, n in [("small", 200, 8), ("medium", 2_000, 20), ("large", 10_000, 20)]
}
FIRTH["firth_tall"] = define_simulated_workload("Firth, 100,000 × 20", 100_000, 20)
PROFILES = {
    f"profiles_{size}": define_simulated_workload(
        f"Firth with profile intervals, {m:,} × {n}", m, n
    )
    for size, m, n in [("small", 200, 8), ("large", 5_000, 10)]
}
ORDINAL = {"ordinal": Workload("ordinal, 5,000 × 10, K = 5", partial(simulate_ordinal, 5_000, 10))}
LASSO = {
    "lasso_tall": Workload("lasso, 100,000 × 50", partial(simulate_sparse_signal, 100_000, 50)),
    "lasso_wide": Workload("lasso, 1,000 × 4,000", partial(simulate_sparse_signal, 1_000, 4_000)),
}
