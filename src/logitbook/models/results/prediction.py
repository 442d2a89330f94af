"""Fitted coefficients: as the caller sees them, and as probabilities for new rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from logitbook.models.data.design import CACHE
from logitbook.models.data.features import Features
from logitbook.models.families import Family
from logitbook.models.objective import Model
from logitbook.models.special import Array, log_sum_exp, softmax


@dataclass(frozen=True, eq=False)
class Layout:
    """How a family's rows of coefficients become the caller's ``theta``."""

    model: Model
    family: Family
    reference: int | None
    origin: Array | None  # the x at which the intercepts are taken; None stands for 0
    is_sparse: bool  # a lasso has placed softmax's slopes, so they are not to be centred

    def theta(self, rows: Array) -> Array:
        """The caller's θ, or a stack of them, with the intercepts taken at 0."""
        if self.origin is not None:
            rows = rows.copy()
            rows[..., 0] -= rows[..., 1:] @ self.origin
        if self.model == "ordinal":
            return np.concatenate([rows[..., 0], -rows[..., 0, 1:]], axis=-1)
        if self.model == "binary":
            return rows[..., 0, :]
        rows = self.family.class_scores(rows)
        if self.reference is not None:
            return np.delete(rows - rows[..., [self.reference], :], self.reference, axis=-2)
        centred = rows[..., :1] if self.is_sparse else rows
        centred -= centred.mean(axis=-2, keepdims=True)
        return rows


@dataclass(frozen=True, eq=False)
class Predictor:
    """Fitted coefficients, in the form that predicts with the least rounding."""

    layout: Layout
    coefficients: Array
    scale: Array  # each column's spread

    @np.errstate(all="ignore")
    def probabilities(self, features: Features, offset: Array | None, logs: bool = False) -> Array:
        """An (m, K) array of probabilities, or of their logarithms."""
        family = self.layout.family
        function = family.log_probabilities if logs else family.probabilities
        result = np.empty((family.K, len(features.values)))
        for rows, _, scores in self._scores(features, offset, 4 * family.K):
            result[:, rows] = function(scores)
        return result.T

    def log_odds(
        self, features: Features, offset: Array | None, root: Array
    ) -> tuple[Array, Array]:
        """Each class's log-odds against the rest, and their standard errors, in shape (K, m)."""
        family = self.layout.family
        odds, errors = np.empty((2, family.K, len(features.values)))
        for rows, X, scores in self._scores(features, offset, 4 * family.K * len(root)):
            log_p = family.log_probabilities(scores)
            changes = family.log_probability_changes(scores, root[..., 1:] @ X.T + root[..., :1])
            for k in range(family.K):
                rest = log_p.copy()
                rest[k] = -np.inf
                odds[k, rows] = log_p[k] - log_sum_exp(rest, axis=0)
                against = np.einsum("km,pkm->pm", softmax(rest, axis=0), changes)
                errors[k, rows] = np.linalg.norm(changes[:, k] - against, axis=0)
        return odds, errors

    def average(
        self, features: Features, offset: Array | None, root: Array, shares: Array
    ) -> tuple[Array, Array]:
        """Σ share·p for each class, and how it changes along each column of the root."""
        family = self.layout.family
        mean, gradient = np.zeros(family.K), np.zeros((family.K, *self.coefficients.shape))
        for rows, X, scores in self._scores(features, offset, 4 * family.K**2):
            parts = family.probabilities(scores) * shares[rows]
            units = np.eye(family.free)[:, :, None].repeat(len(X), axis=2)  # one score at a time
            rates = (parts * family.log_probability_changes(scores, units)).swapaxes(0, 1)
            mean += parts.sum(axis=1)
            gradient[..., 0] += rates.sum(axis=2)
            gradient[..., 1:] += rates @ X
        return mean, gradient.reshape(family.K, -1) @ root.reshape(len(root), -1).T

    def _scores(
        self, features: Features, offset: Array | None, scratch: int
    ) -> Iterator[tuple[slice, Array, Array]]:
        slopes, origin, (m, n) = self.coefficients[:, 1:], self.layout.origin, features.values.shape
        size = 8 + CACHE // (scratch + (0 if origin is None else n))
        for start in range(0, m, size):
            rows = slice(start, start + size)
            X = features.values[rows] if origin is None else features.values[rows] - origin
            scores = slopes @ X.T
            scores += self.coefficients[:, :1]
            if not np.isfinite(scores).all():
                features.require_finite(rows)
                # The scores overflowed. Their order is all that matters, so shrink those rows.
                far = ~np.isfinite(scores).all(axis=0)
                shrunk = slopes @ (X[far].T / np.abs(X[far]).max(axis=1))
                scores[:, far] = 1e300 * (shrunk / np.abs(shrunk).max(axis=0, initial=1e-300))
            yield rows, X, scores if offset is None else scores + offset[rows]
