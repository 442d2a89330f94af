"""The objective in the book's notation: ℓ(θ), J(θ), and their derivatives.

The chapters and the solvers use this one class, and all its sums are made by ``evaluate``.
"""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from logitbook.models import progress
from logitbook.models.data.design import Design
from logitbook.models.data.rows import Rows
from logitbook.models.families import Binary, Family, Multinomial, Ordinal
from logitbook.models.penalties import Firth, Penalty, Point, Ridge
from logitbook.models.special import Array, Integers

Model = Literal["binary", "multinomial", "softmax", "ordinal"]


def with_constant(X: ArrayLike) -> Array:
    """A design matrix: the features, after a first column of ones.

    >>> with_constant([5, 7])
    array([[1., 5.],
           [1., 7.]])
    """
    X = np.asarray(X, dtype=float)
    return np.column_stack([np.ones(len(X)), X])


@dataclass(frozen=True, eq=False)
class Objective:
    """The log-likelihood ℓ and the cost J of one model on one data set, as functions of θ.

    Make one with :meth:`binary`, :meth:`multinomial` or :meth:`softmax`. ``X`` is an (m, n)
    design matrix whose first column is the constant feature, and ``y`` counts classes from 0.
    The cost is J = −ℓ/m + (λ/2)‖θ‖², where λ is ``ridge`` and the norm skips the intercepts.
    Gradients have the shape of θ. Hessians are square, in the order of ``theta.ravel()``.

    >>> objective = Objective.binary(with_constant([1, 2, 3, 4]), [0, 1, 0, 1])
    >>> theta = objective.zeros()
    >>> objective.probabilities(theta)
    array([0.5, 0.5, 0.5, 0.5])
    >>> objective.log_likelihood_gradient(theta)
    array([0., 1.])
    >>> round(objective.cost(theta), 4)
    0.6931
    """

    data: Rows
    family: Family
    penalty: Penalty = field(default_factory=Penalty)

    def evaluate(self, theta: Array, curvature: bool = False) -> Point:
        """The total cost m·J at a flat θ, its gradient and, with ``curvature``, its Hessian."""
        family, curvature = self.family, curvature or isinstance(self.penalty, Firth)
        coefficients = family.coefficients(theta)
        loss, pull = 0.0, np.zeros(coefficients.shape)
        hessian = np.zeros((theta.size * curvature,) * 2)
        for block in self.data.blocks(3 * family.K + 2 + 2 * curvature * coefficients.size):
            terms = family.terms(block.scores(coefficients), block.y, block.weights)
            loss += terms.loss
            pull += block.sums(terms.errors)
            if curvature:
                hessian += terms.information(block.X)
            progress.count(len(block.y) * (1 + curvature))
        point = Point(theta, loss, loss, -family.gradient(pull), hessian)
        return self.penalty.added_to(point, self.data)

    def just_beyond(self, point: Point, step: Array, gradient: Array) -> Point:
        """The point a tiny step on, where the slope is ``gradient``: Taylor's series gives it."""
        theta, penalty = point.theta + step, self.penalty
        cost = point.cost + float((point.gradient + gradient) @ step) / 2
        cost += penalty.corner(theta) - penalty.corner(point.theta)
        if isinstance(penalty, Firth):  # the rows are needed to tell its value from the loss
            plain = self.unpenalised().evaluate(theta, curvature=True)
            return plain._replace(cost=cost, gradient=gradient, uncertainty=point.uncertainty)
        return Point(theta, cost - penalty.value(theta), cost, gradient, np.empty(0))

    def largest_move(self, theta: Array, step: Array) -> float:
        """The most by which a step from a flat θ changes any row's log-odds."""
        coefficients, changes = self.family.coefficients(theta), self.family.coefficients(step)
        return max(
            self.family.largest_move(block.scores(coefficients), block.times(changes))
            for block in self.data.blocks(6 * self.family.K)
        )

    def null_theta(self) -> Array:
        """The flat θ that has no slopes, and gives each class its share of the rows."""
        theta = self.family.for_columns(np.eye(1, self.data.n)[0])
        offset = 0 if self.data.offset is None else self.data.offset.mean()
        theta[theta == 1] = self.family.null_intercepts(self.data.class_counts) - offset
        return theta

    @classmethod
    def binary(cls, X: ArrayLike, y: ArrayLike, ridge: float = 0.0) -> Self:
        """P(y = 1) = g(θᵀx), for labels 0 and 1. θ has shape (n,)."""
        return cls._of(_checked(X, y), Binary(), ridge)

    @classmethod
    def multinomial(cls, X: ArrayLike, y: ArrayLike, ridge: float = 0.0) -> Self:
        """Log-odds against the last class, whose row is pinned at 0. θ has shape (K − 1, n)."""
        data = _checked(X, y)
        return cls._of(data, Multinomial(data.K, data.K - 1), ridge)

    @classmethod
    def softmax(cls, X: ArrayLike, y: ArrayLike, ridge: float = 0.0) -> Self:
        """A row of θ for every class. θ has shape (K, n)."""
        data = _checked(X, y)
        return cls._of(data, Multinomial(data.K, None), ridge)

    @classmethod
    def _of(cls, data: Rows, family: Family, ridge: float) -> Self:
        if not ridge:
            return cls(data, family)
        l2 = np.append(0, np.full(data.n - 1, data.m * ridge))
        return cls(data, family, Ridge(family.for_columns(l2)))

    @property
    def model(self) -> Model:
        """Which of the models this is."""
        if isinstance(self.family, Multinomial):
            return "softmax" if self.family.pinned is None else "multinomial"
        return "ordinal" if isinstance(self.family, Ordinal) else "binary"

    @property
    def X(self) -> Array:
        """The design matrix."""
        return self.data.design.standard(slice(None))

    @property
    def y(self) -> Integers:
        """The labels."""
        return self.data.y

    @property
    def m(self) -> int:
        """The number of rows."""
        return self.data.m

    @property
    def ridge(self) -> float:
        """λ."""
        return float(self.penalty.l2[-1]) / self.m if isinstance(self.penalty, Ridge) else 0.0

    def zeros(self) -> Array:
        """θ = 0, in the shape that this model takes."""
        return np.zeros(self.data.n if self.model == "binary" else (self.family.free, self.data.n))

    def rows(self, chosen: ArrayLike) -> Self:
        """The same objective on the chosen rows alone."""
        i = np.atleast_1d(chosen)
        data = self.data.subset(np.arange(self.m)[i] if i.dtype == bool else i)
        return self._of(data, self.family, self.ridge)

    def probabilities(self, theta: ArrayLike) -> Array:
        """h_θ(x) for each row, of shape (m,), in the binary model; otherwise p_k, (m, K)."""
        p = self._taking(theta).family.probabilities(np.atleast_2d(theta) @ self.X.T)
        return p[1] if self.model == "binary" else p.T

    def log_likelihood(self, theta: ArrayLike) -> float:
        """ℓ(θ) = Σ log P(y⁽ⁱ⁾ | x⁽ⁱ⁾)."""
        return -self._at(theta).loss

    def log_likelihood_gradient(self, theta: ArrayLike) -> Array:
        """∇ℓ = Σ (y⁽ⁱ⁾ − h_θ(x⁽ⁱ⁾)) x⁽ⁱ⁾; for class k, the error is 1{y⁽ⁱ⁾ = k} − p_k."""
        return -self.unpenalised()._at(theta).gradient.reshape(np.shape(theta))

    def log_likelihood_hessian(self, theta: ArrayLike) -> Array:
        """∇²ℓ = −Xᵀ diag(h(1 − h)) X; for classes j and k, the weight is p_j (δ_jk − p_k)."""
        return -self.unpenalised()._at(theta, curvature=True).hessian

    def cost(self, theta: ArrayLike) -> float:
        """J(θ) = −ℓ(θ)/m, plus the ridge penalty."""
        return self._at(theta).cost / self.m

    def cost_gradient(self, theta: ArrayLike) -> Array:
        """∇J = −∇ℓ/m, plus λθ in the slopes."""
        return self._at(theta).gradient.reshape(np.shape(theta)) / self.m + 0.0

    def cost_hessian(self, theta: ArrayLike) -> Array:
        """∇²J = −∇²ℓ/m, plus λ on the slopes' diagonal."""
        return self._at(theta, curvature=True).hessian / self.m

    def unpenalised(self) -> Self:
        """The same objective with no penalty."""
        return replace(self, penalty=Penalty())

    @np.errstate(all="ignore")
    def _at(self, theta: ArrayLike, curvature: bool = False) -> Point:
        return self._taking(theta).evaluate(np.ravel(theta).astype(float), curvature)

    def _taking(self, theta: ArrayLike) -> Self:
        """This objective, once θ's shape is checked. θ may have rows for classes that y lacks."""
        shape, family, binary = np.shape(theta), self.family, self.model == "binary"
        fits = len(shape) == (1 if binary else 2) and shape[-1] == self.data.n
        if fits and not binary and shape[0] != family.free:
            pinned = None if family.pinned is None else shape[0]
            family = Multinomial(shape[0] + (pinned is not None), pinned)
        if not fits or max(int(self.y.max()), 1) >= family.K:
            raise ValueError(
                f"The {self.model} model cannot take theta of shape {shape} with "
                f"{self.data.n} columns in X and labels up to {self.y.max()}."
            )
        return self if family is self.family else self._of(self.data, family, self.ridge)


def _checked(X: ArrayLike, y: ArrayLike) -> Rows:
    X, y = np.array(X, dtype=float), np.asarray(y)
    if X.ndim != 2 or y.shape != (len(X),):
        raise ValueError(f"X must have shape (m, n) and y (m,), not {X.shape} and {y.shape}.")
    if not np.isfinite(X).all():
        raise ValueError(f"X is missing or infinite in row {np.argwhere(~np.isfinite(X))[0, 0]}.")
    if y.dtype.kind not in "biuf" or not np.all(np.isfinite(y) & (y >= 0) & (y == np.floor(y))):
        raise ValueError("The labels must be the whole numbers 0, 1, …, K − 1.")
    return Rows(Design.of(X), y.astype(np.intp), int(y.max()) + 1)
