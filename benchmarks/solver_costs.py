"""Each model's cost, computed with SciPy so that no solver measures its own accuracy."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit, logsumexp


def compute_penalised_cost(
    X: NDArray, y: NDArray, coef: NDArray, intercept: NDArray, l2: float = 0, l1: float = 0
) -> float:
    scores = X @ np.atleast_2d(coef).T + intercept
    if scores.shape[1] == 1:
        losses = -log_expit((2 * y - 1) * scores[:, 0])
    else:
        scores = np.pad(scores, [(0, 0), (y.max() + 1 - scores.shape[1], 0)])  # any reference class
        losses = logsumexp(scores, axis=1) - scores[np.arange(len(X)), y]
    return losses.sum() + l2 / 2 * np.square(coef).sum() + l1 * np.abs(coef).sum()


def compute_firth_cost(X: NDArray, y: NDArray, coef: NDArray, intercept: NDArray) -> float:
    design = np.column_stack([np.ones(len(X)), X])
    p = expit(X @ coef + intercept)
    _, log_determinant = np.linalg.slogdet(design.T * p * (1 - p) @ design)
    return compute_penalised_cost(X, y, coef, intercept) - log_determinant / 2


def compute_ordinal_cost(X: NDArray, y: NDArray, coef: NDArray, cutpoints: NDArray) -> float:
    edges = np.concatenate([[-np.inf], cutpoints, [np.inf]])
    return -np.log(expit(edges[y + 1] - X @ coef) - expit(edges[y] - X @ coef)).sum()
