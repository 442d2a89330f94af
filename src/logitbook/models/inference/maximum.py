"""The rows behind a fit, and its covariance. Nothing is computed until it is asked for."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from logitbook.models.matrices import exceeds, invert_triangle
from logitbook.models.objective import Objective
from logitbook.models.penalties import Point
from logitbook.models.special import Array, Integers


@dataclass(eq=False)
class Maximum:
    """An objective, and the ``theta`` in standard units at which it is best.

    A large X is not copied, so its owner could change it. A point on the solver's path is a
    fingerprint that cost nothing: if the same θ now gives another cost or gradient, X has changed.
    """

    _objective: Objective
    theta: Array
    fingerprint: Point | None
    total_rows: int  # in the caller's X, with those of weight 0
    positions: Integers | None  # in the caller's X, of each of the objective's rows
    clusters: Integers | None
    size: float  # the N of the clusters' small-sample factor
    information: Array | None = None  # −∇²ℓ, if the solver has left it behind

    def objective(self) -> Objective:
        """The objective, once X is known to be unchanged."""
        if (then := self.fingerprint) and self._objective.data.design.stored is None:
            now = self._objective.evaluate(then.theta)
            change = abs(now.cost - then.cost) + np.abs(now.gradient - then.gradient).max()
            if not change <= 1e-11 * then.loss:
                raise ValueError(
                    "X has been changed since this fit was made, and this result needs the "
                    "original. Fit again. A large X is not copied: pass X.copy() if you mean to "
                    "change it."
                )
        return self._objective

    def in_original_units(self, thetas: Array) -> Array:
        """A stack of θ, each as rows of coefficients for the caller's columns."""
        family, design = self._objective.family, self._objective.data.design
        return design.original_units(family.coefficients(thetas))

    @cached_property
    def model_root(self) -> Array:
        """A matrix S for which SSᵀ is (−∇²ℓ)⁻¹."""
        objective, information = self._objective, self.information
        if information is None:
            information = self.objective().unpenalised().evaluate(self.theta, True).hessian
        lengths = np.sqrt(information.diagonal())
        information = information / (lengths * lengths[:, None])
        margin = 1e-10 if objective.model == "ordinal" else 1e-7
        if exceeds(information, margin):
            return invert_triangle(np.linalg.cholesky(information).T) / lengths[:, None]
        if objective.model != "ordinal":  # forming the Hessian has cost too many digits
            R = _information_triangle(self.objective(), self.theta) / lengths
            if np.abs(R.diagonal()).min() > 1e-9:
                return invert_triangle(R) / lengths[:, None]
        raise ValueError(
            "The log-likelihood is flat to within rounding in some direction, so standard "
            "errors would mean nothing. Look for a far outlier, or near separation."
        )

    @cached_property
    def root(self) -> Array:
        """An S for which SSᵀ is θ's covariance. With clusters, the sandwich H⁻¹ Σggᵀ H⁻¹."""
        S = self.model_root
        if self.clusters is None:
            return S
        gradients = _cluster_gradients(self.objective(), self.theta, self.clusters)
        G, N = len(gradients), self.size
        small_sample = G / (G - 1) * (N - 1) / max(N - len(S), 1)
        middle = np.asarray(np.linalg.qr(gradients @ S, mode="r"))
        sandwich: Array = S @ middle.T * np.sqrt(small_sample)
        return sandwich

    @cached_property
    def score_root(self) -> Array:
        """The columns of ``root``, each as rows of coefficients for the caller's columns."""
        return self.in_original_units(self.root.T)


def _information_triangle(objective: Objective, theta: Array) -> Array:
    """An R with RᵀR = −∇²ℓ, by QR: each pair of classes adds rows √(p_j p_k) (e_j − e_k) ⊗ z."""
    family, R = objective.family, np.zeros((theta.size, theta.size))
    units = family.class_scores(np.eye(family.free))
    for block in objective.data.blocks(4 * theta.size):
        p = family.probabilities(block.scores(family.coefficients(theta)))
        for j, k in combinations(range(family.K), 2):
            rows = block.X * np.sqrt(block.counts * p[j] * p[k])[:, None]
            R[:] = np.linalg.qr(np.vstack([R, np.kron(units[j] - units[k], rows)]), mode="r")
    return R


def _cluster_gradients(objective: Objective, theta: Array, clusters: Integers) -> Array:
    """∇ℓ for the rows of each cluster."""
    family, totals = objective.family, np.zeros((clusters.max() + 1, theta.size))
    coefficients = family.coefficients(theta)
    for block in objective.data.blocks(3 * coefficients.size):
        errors = family.terms(block.scores(coefficients), block.y, block.weights).errors
        gradients = family.gradient(errors.T[:, :, None] * block.X[:, None])
        order = np.argsort(clusters[block.rows])
        present, starts = np.unique(clusters[block.rows][order], return_index=True)
        totals[present] += np.add.reduceat(gradients[order], starts)
    return totals
