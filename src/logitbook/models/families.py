"""The models. A family turns each row's scores into its loss, its error and its curvature.

``scores`` holds θ_kᵀx, with a line for each row of coefficients and a column for each observation.
``y`` counts classes from 0. θ is one flat vector, which ``coefficients`` lays out in rows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from logitbook.models.matrices import gram
from logitbook.models.special import Array, Integers, log_sigmoid, log_softmax, sigmoid, softmax


class Terms(NamedTuple):
    """What some rows add to −ℓ and to its derivatives, with their weights applied."""

    loss: float  # Σ −log P(y | x)
    errors: Array  # ∂ℓ/∂score, such as y − h, so that ∇ℓ = errors @ X
    information: Callable[[Array], Array]  # from X to −∇²ℓ, for those who need it


@dataclass(frozen=True)
class Family:
    """What the models share. The defaults suit those in which each class has one score."""

    K: int  # classes
    pinned: int | None  # the class that has no row of coefficients, and so scores 0

    @cached_property
    def scored(self) -> Integers:
        """The classes that do have a row."""
        return np.array([k for k in range(self.K) if k != self.pinned])

    @cached_property
    def free(self) -> int:
        """How many rows there are."""
        return len(self.scored)

    def terms(self, scores: Array, y: Integers, weights: Array | None) -> Terms:
        raise NotImplementedError

    def coefficients(self, theta: Array) -> Array:
        """θ in rows, each an intercept and then the slopes. Several θ may be stacked."""
        return theta.reshape(*theta.shape[:-1], self.free, -1)

    def gradient(self, by_row: Array) -> Array:
        """A gradient with respect to ``coefficients``, as a gradient with respect to θ."""
        return by_row.reshape(*by_row.shape[:-2], -1)

    def for_columns(self, values: Array) -> Array:
        """For each entry of θ, the value that belongs to its column of the design matrix."""
        return np.concatenate([values] * self.free)

    def class_scores(self, scores: Array) -> Array:
        """A new array with a line for each of the K classes."""
        if self.pinned is None:
            return scores.copy()
        full = np.zeros((*scores.shape[:-2], self.K, scores.shape[-1]), scores.dtype)
        full[..., self.scored, :] = scores
        return full

    def null_intercepts(self, counts: Array) -> Array:
        """The intercepts that give each class its share of the rows."""
        logs: Array = np.log(counts)
        return logs[self.scored] - float(logs.mean() if self.pinned is None else logs[self.pinned])

    def probabilities(self, scores: Array) -> Array:
        """p_k, with a line for each of the K classes."""
        return softmax(self.class_scores(scores), axis=0)

    def log_probabilities(self, scores: Array) -> Array:
        return log_softmax(self.class_scores(scores), axis=0)

    def log_probability_changes(self, scores: Array, moves: Array) -> Array:
        """The derivative of each log p_k along each of a stack of ``moves`` of the scores."""
        moves = self.class_scores(moves)
        changes: Array = moves - (self.probabilities(scores) * moves).sum(axis=1, keepdims=True)
        return changes

    def largest_move(self, scores: Array, moves: Array) -> float:
        """The most that a score moves. One that is far from any doubt may move farther."""
        return float((np.abs(moves) / (1 + np.abs(scores) / 100)).max())

    def definite(self, hessian: Array) -> Array:
        """The Hessian, given some curvature along any direction that changes no probability."""
        return hessian


@dataclass(frozen=True)
class Binary(Family):
    """P(y = 1) = g(score)."""

    K: int = 2
    pinned: int = 0

    def terms(self, scores: Array, y: Integers, weights: Array | None) -> Terms:
        """The loss is −log g(margin), the error is y − h, and the curvature is h(1 − h).

        All three come from one exponential: the odds against each row's own label.
        """
        sign = (2 * y - 1).astype(scores.dtype)
        margin = sign * scores[0]
        odds = np.exp(-margin)
        total = 1 + odds
        wrong = odds / total  # the probability of the other label
        if (loss := _quick_sum_of_logs(total, weights)) is None:
            overflowed = np.isinf(odds)
            wrong[overflowed], losses = 1, np.where(overflowed, -margin, np.log1p(odds))
            loss = float((losses if weights is None else weights * losses).sum())
        if weights is not None:
            wrong *= weights
        return Terms(loss, (sign * wrong)[None], lambda X: gram(X.T * np.sqrt(wrong / total)))

    @np.errstate(all="ignore")  # 1 / (1 + ∞) is rightly 0
    def probabilities(self, scores: Array) -> Array:
        odds = np.exp(scores)
        p: Array = 1 / (1 + np.concatenate([odds, 1 / odds]))
        return p


def _quick_sum_of_logs(values: Array, weights: Array | None) -> float | None:
    """Σ weight·log(value); None if a value has overflowed, or all are too near 1 to keep digits."""
    size = len(values) if weights is None else weights.sum()
    if weights is None and size >= 1_024:  # a logarithm is dear, so take one for 16 values
        whole = size // 16 * 16
        values = np.concatenate([values[:whole].reshape(16, -1).prod(axis=0), values[whole:]])
    total = np.log(values).sum() if weights is None else (weights * np.log(values)).sum()
    return float(total) if 0.005 * size < total < np.inf else None


@dataclass(frozen=True)
class Multinomial(Family):
    """p = softmax(scores). A class may be pinned at score 0."""

    def terms(self, scores: Array, y: Integers, weights: Array | None) -> Terms:
        """The loss is −log p_y, and the errors are 1{y = k} − p_k.

        1 − p_y is never found by subtraction, which would round to 0 for a confident, correct row.
        """
        powers = self.class_scores(scores)
        powers -= powers.max(axis=0)
        cells = powers.reshape(-1)
        own = np.arange(len(y)) + len(y) * y.astype(np.intp)  # where each row's label is in cells
        own_score = cells[own]
        np.exp(powers, out=powers)
        own_power = cells[own]
        cells[own] = 0
        others = powers.sum(axis=0)
        total = others + own_power
        losses = np.log1p(others + (own_power - 1)) - own_score
        cells[own] = -others
        errors = powers[self.scored]
        errors *= -1 / total if weights is None else -weights / total

        def information(X: Array) -> Array:
            cells[own] = own_power
            return self._information(
                X, powers / (total if weights is None else total / weights**0.5)
            )

        loss = (losses if weights is None else losses * weights).sum()
        return Terms(float(loss), errors, information)

    def _information(self, X: Array, p: Array) -> Array:
        """Block (j, k) is Xᵀ diag(p_j (δ_jk − p_k)) X, and each line of blocks adds up to 0."""
        (m, n), K, k = X.shape, self.K, np.arange(self.K)
        weighted = (p[:, None, :] * X.T).reshape(K * n, m)
        blocks = gram(weighted).reshape(K, n, K, n)
        blocks = (blocks + blocks.swapaxes(1, 3)) / -2  # rounding must not curve the common shift
        blocks[k, :, k] = 0
        blocks[k, :, k] = -blocks.sum(axis=2)
        return blocks.take(self.scored, 0).take(self.scored, 2).reshape(self.free * n, -1)

    def largest_move(self, scores: Array, moves: Array) -> float:
        """Only differences matter, so measure from each row's likeliest class."""
        scores, moves = self.class_scores(scores), self.class_scores(moves)
        best = scores.argmax(axis=0), np.arange(scores.shape[1])
        return super().largest_move(scores - scores[best], moves - moves[best])

    def definite(self, hessian: Array) -> Array:
        if self.pinned is not None:
            return hessian
        # Adding one vector to all K rows changes nothing. Charge for that, so that no step does it.
        blocks = hessian.reshape(self.K, -1, self.K, len(hessian) // self.K).copy()
        np.einsum("ajbj->abj", blocks)[:] += hessian.diagonal().reshape(self.K, -1).min(axis=0)
        return blocks.reshape(hessian.shape)


@dataclass(frozen=True)
class Ordinal(Family):
    """P(y ≤ k) = g(cutpoint_k − coefᵀx). θ holds the K − 1 cutpoints, and then coef."""

    def terms(self, scores: Array, y: Integers, weights: Array | None) -> Terms:
        """A row's probability is g(upper) − g(lower), from the scores on each side of its class."""
        w, row, y = 1.0 if weights is None else weights, np.arange(len(y)), y.astype(np.intp)
        edges = _with_ends(scores, np.inf)
        upper, lower = edges[y + 1, row], edges[y, row]
        above, below, squeeze = sigmoid(-upper), sigmoid(lower), 1 / np.expm1(upper - lower)

        def at_edges(at_upper: Array, at_lower: Array) -> Array:
            lines = np.zeros(edges.shape)
            lines[y + 1, row], lines[y, row] = w * at_upper, w * at_lower
            return lines[1:-1]

        def information(X: Array) -> Array:
            bends = at_edges(above * sigmoid(upper), below * sigmoid(-lower))
            springs = np.bincount(y, w * squeeze * (1 + squeeze), self.K)  # hold cutpoints apart
            widths = np.diff(np.eye(self.K + 1), axis=0)[:, 1:-1]
            cutpoints = np.diag(bends.sum(axis=1)) + widths.T * springs @ widths
            mixed, slopes = -bends @ X[:, 1:], gram(X.T[1:] * np.sqrt(bends.sum(axis=0)))
            return np.block([[cutpoints, mixed], [mixed.T, slopes]])

        loss = -(w * _log_between(upper, lower)).sum()
        return Terms(float(loss), at_edges(above + squeeze, -below - squeeze), information)

    def coefficients(self, theta: Array) -> Array:
        slopes = np.repeat(-theta[..., None, self.free :], self.free, axis=-2)
        return np.concatenate([theta[..., : self.free, None], slopes], axis=-1)

    def gradient(self, by_row: Array) -> Array:
        return np.concatenate([by_row[..., 0], -by_row[..., 1:].sum(axis=-2)], axis=-1)

    def for_columns(self, values: Array) -> Array:
        return np.concatenate([values[:1].repeat(self.free), values[1:]])

    def null_intercepts(self, counts: Array) -> Array:
        intercepts: Array = np.log(counts.cumsum()[:-1] / counts[::-1].cumsum()[-2::-1])
        return intercepts

    def probabilities(self, scores: Array) -> Array:
        return np.exp(self.log_probabilities(scores))

    def log_probabilities(self, scores: Array) -> Array:
        edges = _with_ends(scores, np.inf)
        return _log_between(edges[1:], edges[:-1])

    def log_probability_changes(self, scores: Array, moves: Array) -> Array:
        edges, moves = _with_ends(scores, np.inf), _with_ends(moves, 0)
        squeeze = 1 / np.expm1(np.diff(edges, axis=0))
        gained, lost = sigmoid(-edges[1:]) + squeeze, sigmoid(edges[:-1]) + squeeze
        changes: Array = gained * moves[:, 1:] - lost * moves[:, :-1]
        return changes


def _with_ends(scores: Array, end: float) -> Array:
    ends = np.full((*scores.shape[:-2], 1, scores.shape[-1]), float(end))
    return np.concatenate([-ends, scores, ends], axis=-2)


def _log_between(upper: Array, lower: Array) -> Array:
    """log(g(upper) − g(lower)), as a product in which nothing cancels."""
    logs: Array = log_sigmoid(upper) + log_sigmoid(-lower) + np.log(-np.expm1(lower - upper))
    return logs


def family_for(K: int, pinned: int | None, ordinal: bool = False) -> Family:
    """The family for K classes. The ordinal model's last class has no cutpoint above it."""
    if ordinal:
        return Ordinal(K, K - 1)
    return Binary() if (K, pinned) == (2, 0) else Multinomial(K, pinned)
