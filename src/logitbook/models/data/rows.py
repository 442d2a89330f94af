"""The rows that an objective sums over, served in blocks so that little memory is needed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logitbook.models.data.design import SMALL, Design, Part
from logitbook.models.special import Array, Integers


class Block(Part):
    """Some consecutive rows of the design matrix, with their labels and weights."""

    def __init__(self, data: "Rows", rows: slice) -> None:
        super().__init__(data.design, rows)
        self.y = data.y[rows]
        self.weights = None if data.weights is None else data.weights[rows]
        self.offset = None if data.offset is None else data.offset[rows]

    def scores(self, coefficients: Array) -> Array:
        """θ_kᵀx and the offset, with a line for each row of coefficients."""
        scores = self.times(coefficients)
        return scores if self.offset is None else scores + self.offset

    @property
    def counts(self) -> Array:
        """The weights, or ones if there are none."""
        return np.ones(len(self.y)) if self.weights is None else self.weights


@dataclass(frozen=True, eq=False)
class Rows:
    """A design matrix, with each row's class from 0 to K − 1, its weight and its offset."""

    design: Design
    y: Integers
    K: int
    weights: Array | None = None
    offset: Array | None = None

    @property
    def m(self) -> int:
        return len(self.y)

    @property
    def n(self) -> int:
        """The number of columns, counting the constant."""
        return self.design.n

    def blocks(self, scratch: int) -> Iterable[Block]:
        """Blocks that leave room for ``scratch`` temporary numbers for each row."""
        if self.design.stored is not None and len(self.y) * scratch <= SMALL:
            return self._one_block
        return (Block(self, rows) for rows in self.design.slices(scratch))

    @cached_property
    def _one_block(self) -> list[Block]:
        return [Block(self, slice(None))]

    def subset(self, rows: Integers, precision: type = float) -> "Rows":
        """A few of these rows, stored."""
        weights = None if self.weights is None else self.weights[rows]
        offset: Array | None = None if self.offset is None else self.offset[rows].astype(precision)
        return Rows(self.design.subset(rows, precision), self.y[rows], self.K, weights, offset)

    @cached_property
    def class_counts(self) -> Array:
        """The total weight of each class."""
        if self.weights is None:
            return np.array([np.count_nonzero(self.y == k) for k in range(self.K)], dtype=float)
        return np.bincount(self.y, self.weights, self.K).astype(float)

    @cached_property
    def null_loss(self) -> float:
        """−ℓ when each class is given its share of the rows."""
        counts = self.class_counts
        others = (1 - np.eye(self.K)) @ counts  # added up, for a subtraction would lose digits
        return float(counts @ np.log1p(others / counts))
