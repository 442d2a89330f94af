"""What is added to the loss: nothing, a ridge, a lasso, or Firth's penalty."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from logitbook.models.data.rows import Rows
from logitbook.models.families import Binary
from logitbook.models.matrices import diagonal_of, gram, invert_triangle, triangle
from logitbook.models.special import Array


class Point(NamedTuple):
    """A value of θ, with the cost and its derivatives there."""

    theta: Array
    loss: float  # −ℓ
    cost: float  # the loss and the penalty together
    gradient: Array
    hessian: Array  # empty, unless it was asked for
    uncertainty: float = 0.0  # the largest variance of a row's log-odds, if Firth's penalty saw it

    @property
    def may_have_rivals(self) -> bool:
        """Whether some row is so uncertain that Firth's cost may have another minimum."""
        return self.uncertainty > 3

    @property
    def size(self) -> float:
        """What a change in cost is measured against. Firth's penalty can be negative."""
        return max(self.cost, self.loss)


@dataclass(frozen=True, eq=False)
class Penalty:
    """No penalty: plain maximum likelihood."""

    rounding: ClassVar[float] = 0.0  # how far off its value can be, beyond the loss's own error

    def added_to(self, point: Point, data: Rows) -> Point:
        """The point, with this penalty added to its cost and to the derivatives."""
        return point

    def value(self, theta: Array) -> float:
        return 0.0

    def corner(self, theta: Array) -> float:
        """The part of the value that the derivatives leave out."""
        return 0.0


@dataclass(frozen=True, eq=False)
class Ridge(Penalty):
    """Σ l2 θ²/2. There is an ``l2`` for each entry of θ, and an intercept's is 0."""

    l2: Array

    def added_to(self, point: Point, data: Rows) -> Point:
        theta, loss, cost, gradient, hessian, _ = point
        if hessian.size:
            diagonal_of(hessian)[:] += self.l2
        return Point(theta, loss, cost + self.value(theta), gradient + self.l2 * theta, hessian)

    def value(self, theta: Array) -> float:
        return float(self.l2 * theta @ theta) / 2 + self.corner(theta)


@dataclass(frozen=True, eq=False)
class Lasso(Ridge):
    """Σ l1 |θ|, beside any ridge. It has a corner at 0, so the derivatives leave it out."""

    l1: Array

    def corner(self, theta: Array) -> float:
        return float(self.l1 @ np.abs(theta))


@dataclass(frozen=True, eq=False)
class Firth(Penalty):
    """−½ log det(−∇²ℓ), for the binary model. It needs the point's Hessian.

    Its gradient is as if each row had gained half its leverage in successes and half in failures.
    """

    rounding = 1e-7  # a determinant loses digits when only a few rows are in doubt

    @staticmethod
    def slack(point: Point) -> float:
        """About the most by which its Hessian is out, for rows of less leverage are passed over."""
        return min(max(3 * len(point.theta) / (point.loss or 1), 0.01), 0.2)

    def added_to(self, point: Point, data: Rows) -> Point:
        theta, loss, cost, gradient, hessian, uncertainty = point
        U = triangle(hessian)
        if U is None or (U.diagonal() ** 2 < 1e-14 * hessian.diagonal()).any():
            return point._replace(cost=np.inf)  # the determinant is 0, but for rounding
        root, influential = invert_triangle(U).T, []
        for block in data.blocks(2 * len(theta)):
            q, p = Binary().probabilities(block.scores(theta[None]))
            whitened, variance = block.times(root), p * q
            squares = np.einsum("ij,ij->j", whitened, whitened)
            each, uncertainty = squares * variance, max(uncertainty, squares.max())
            leverage = each if block.weights is None else each * block.weights
            gradient = gradient - block.sums(leverage * (q - p)[None])[0] / 2
            if each.max() > self.slack(point):
                i = np.flatnonzero(leverage > 0.01)
                hessian = hessian + gram(block.X.T * np.sqrt(leverage * variance))
                scaled = whitened[:, i] * np.sqrt(block.counts * variance)[i]
                influential.append(np.vstack([scaled, block.X[i].T * (q - p)[i]]))
        if influential:
            exact = hessian + _moving_leverages(*np.split(np.hstack(influential), 2))
            hessian = hessian if triangle(exact) is None else exact
        cost -= float(np.log(U.diagonal()).sum())
        return Point(theta, loss, cost, gradient, hessian, uncertainty)


def _moving_leverages(whitened: Array, tilted: Array) -> Array:
    """The part of Firth's curvature that comes from the leverages' changing, in the chief rows."""
    chief = np.argsort(-(whitened**2).sum(axis=0))[:400]
    hat, tilted = gram(whitened[:, chief].T), tilted[:, chief]
    curvature: Array = tilted @ (hat**2 - np.diag(hat.diagonal())) @ tilted.T / 2
    return curvature
