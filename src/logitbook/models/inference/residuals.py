"""How well each row is fitted, and how hard it pulls on the fit."""

import numpy as np

from logitbook.models.inference.maximum import Maximum
from logitbook.models.special import Array


def residuals(maximum: Maximum, kind: str) -> Array:
    """A line for each of the family's classes, and a column for each row of the caller's X."""
    objective = maximum.objective()
    family, shape = objective.family, (objective.family.K, maximum.total_rows)
    counts, log_p = np.zeros(shape), np.full(shape, np.nan)
    positions = np.arange(objective.m) if maximum.positions is None else maximum.positions
    for block in objective.data.blocks(6 * family.K):
        i = positions[block.rows]
        counts[block.y, i] = block.counts
        log_p[:, i] = family.log_probabilities(block.scores(family.coefficients(maximum.theta)))
    total, p = counts.sum(axis=0), np.exp(log_p)
    others, shares = 1 - np.eye(family.K), counts / total
    rest = others @ p  # 1 − p, with its digits intact
    response: Array = shares * rest - (others @ shares) * p
    if kind == "response":
        return response
    if kind == "pearson":
        pearson: Array = np.where(response == 0, 0, response * np.sqrt(total) / np.sqrt(p * rest))
        return pearson
    if kind == "deviance":
        deviances = 2 * np.where(counts > 0, counts * (np.log(shares) - log_p), 0).sum(axis=0)
        signed: Array = np.copysign(np.sqrt(np.abs(deviances)), response) + 0 * response
        return signed
    raise ValueError(f"kind must be 'deviance', 'pearson' or 'response', not {kind!r}.")


def leverage(maximum: Maximum) -> Array:
    """Each row's share of −∇²ℓ: the trace of its own part, times the inverse of the whole."""
    objective = maximum.objective()
    family, values = objective.family, np.empty(objective.m)
    root = family.coefficients(maximum.model_root.T)
    for block in objective.data.blocks(4 * len(root) * family.K):
        scores = block.scores(family.coefficients(maximum.theta))
        changes = family.log_probability_changes(scores, root @ block.X.T)
        variances = (changes**2).sum(axis=0)
        values[block.rows] = block.counts * (family.probabilities(scores) * variances).sum(axis=0)
    if maximum.positions is None:
        return values
    sums = np.bincount(maximum.positions, values, maximum.total_rows)
    return np.where(np.isin(np.arange(len(sums)), maximum.positions), sums, np.nan)
