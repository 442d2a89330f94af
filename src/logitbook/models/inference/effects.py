"""Average marginal effects: the mean of ∂p_k/∂x_j over the rows, with delta-method errors."""

import numpy as np

from logitbook.models.inference.maximum import Maximum
from logitbook.models.objective import Objective
from logitbook.models.special import Array, sigmoid


def marginal_effects(maximum: Maximum) -> tuple[Array, Array]:
    """The effects and their standard errors, with a line for each of the family's classes."""
    objective = maximum.objective()
    design, family = objective.data.design, objective.family
    # Work per scale of each column, so that extreme units cannot overflow when squared.
    to_slopes = design.original_units(np.eye(design.n))[:, 1:] * design.scale
    work_out = _ordered if objective.model == "ordinal" else _unordered
    effects, jacobian = work_out(objective, family.coefficients(maximum.theta), to_slopes)
    changes = family.gradient(jacobian).reshape(-1, len(maximum.theta)) @ maximum.root
    errors = np.linalg.norm(changes, axis=1).reshape(effects.shape)
    total = objective.data.class_counts.sum()
    return effects / total / design.scale, errors / total / design.scale


def _unordered(objective: Objective, theta: Array, to_slopes: Array) -> tuple[Array, Array]:
    """The sum of ∂p_k/∂x_j = Σ_c p_k p_c (slope_kj − slope_cj), and its derivatives.

    Every derivative is made of one table, T[k, j, c, l] = Σ ∂p_k/∂x_j · p_c z_l, so the work is
    a single matrix product, of the same size as the Hessian's.
    """
    family, K, n = objective.family, objective.family.K, objective.data.n
    slopes, k = family.class_scores(theta @ to_slopes), np.arange(K)
    pairs, table = np.zeros((K, K)), np.zeros((K * (n - 1), K * n))
    for block in objective.data.blocks(3 * K * n):
        p = family.probabilities(block.scores(theta))
        shares = p * block.counts
        pairs += shares @ p.T
        rates = shares[:, None] * (slopes[:, :, None] - slopes.T @ p)
        table += rates.reshape(-1, len(block.y)) @ (p[:, None] * block.X.T).reshape(K * n, -1).T
    T = table.reshape(K, n - 1, K, n)
    jacobian = -T - T.transpose(2, 1, 0, 3) - pairs[:, None, :, None] * to_slopes.T[:, None]
    jacobian[k, :, k] = 0
    jacobian[k, :, k] = -jacobian.sum(axis=2)  # shifting every class alike changes nothing
    effects = np.einsum("kc,kcj->kj", pairs, slopes[:, None] - slopes)
    return effects, jacobian[:, :, family.scored]


def _ordered(objective: Objective, theta: Array, to_slopes: Array) -> tuple[Array, Array]:
    """P(y ≤ k) changes at the rate g′(score_k)·slope, and p_k is the difference of two such."""
    free, n = theta.shape
    slopes, steepness, bends = theta @ to_slopes, np.zeros(free), np.zeros((free, n))
    for block in objective.data.blocks(6 * free):
        below, above = sigmoid(block.scores(theta)), sigmoid(-block.scores(theta))
        steepness += below * above @ block.counts
        bends += block.counts * below * above * (above - below) @ block.X
    own = slopes[:, :, None] * bends[:, None] + steepness[:, None, None] * to_slopes.T
    differences = np.eye(free + 1, free) - np.eye(free + 1, free, -1)
    return differences @ (steepness[:, None] * slopes), np.einsum("kc,cjl->kjcl", differences, own)
