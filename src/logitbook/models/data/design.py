"""The design matrix in standard units. A small one is stored; a large X is never copied.

The solver sees each row as z = (1, (x − centre) / scale). That is why units and offsets do not
matter to it. Its θ is in those units too, until ``original_units`` converts it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from logitbook.models.matrices import gram
from logitbook.models.special import Array, Integers

SMALL = 2**17  # a matrix of up to this many cells (1 MB) is standardised once, and stored
CACHE = 2**19  # a block of this many cells stays in the cache, and BLAS shares it among threads
FAR = 10_000  # a centre this many scales from 0 is subtracted first, or it would cost digits


@dataclass(frozen=True, eq=False)
class Design:
    """The rows ``kept`` of ``X`` (all, if None), and the change of units to apply to them."""

    X: Array
    kept: Integers | None
    centre: Array
    scale: Array
    unusual_rows: Integers | None = None  # outliers and rare dummies, which a sample would miss
    rotation: Array | None = None  # applied last, to pull nearly collinear columns apart
    stored: Array | None = None  # the whole matrix in standard units, if it is kept

    @classmethod
    def of(cls, Z: Array) -> Self:
        """A design matrix to be used as it stands."""
        return cls(Z[:, 1:], None, np.zeros(Z.shape[1] - 1), np.ones(Z.shape[1] - 1), stored=Z)

    @property
    def m(self) -> int:
        return len(self.X if self.kept is None else self.kept)

    @property
    def n(self) -> int:
        """The number of columns, counting the constant."""
        return len(self.X.T) + 1

    def slices(self, scratch: int) -> Iterator[slice]:
        """Blocks of rows, for work that needs ``scratch`` temporary numbers for each row."""
        if self.stored is None and any(
            a is not None for a in (self.kept, self.origin, self.rotation)
        ):
            scratch += 2 * self.n  # such rows are copied before they are used
        allowance = min(max(self.X.size // 12, SMALL), 8 * CACHE)
        least = max(min(scratch // 8, 2**21 // scratch), 32)  # a block of a large Hessian is dear
        size = max(min(allowance // scratch, max(CACHE // self.n, 200)), least)
        return (slice(start, start + size) for start in range(0, self.m, size))

    def raw(self, rows: slice | Integers) -> Array:
        """Rows as the caller gave them."""
        chosen = rows if self.kept is None else self.kept[rows]
        if isinstance(chosen, slice) or not self.X.flags.c_contiguous:
            return self.X[chosen]
        return self.X.take(chosen, axis=0)

    def standard(self, rows: slice | Integers) -> Array:
        """Rows in standard units, with the constant first."""
        if self.stored is not None:
            return self.stored[rows]
        X = self.raw(rows)
        Z = self._empty(len(X), float)
        Z[:, 0] = 1
        np.subtract(X.T, self.centre[:, None], out=Z.T[1:])
        Z *= np.concatenate([[1], 1 / self.scale])
        return Z if self.rotation is None else (self.rotation.T @ Z.T).T

    def store(self) -> Self:
        """The same design, standardised once and kept."""
        return replace(self, stored=self.standard(slice(None)))

    def subset(self, rows: Integers, precision: type) -> Self:
        """A stored design of a few of these rows."""
        stored, size = self._empty(len(rows), precision), SMALL // 2 // self.n + 1
        for start in range(0, len(rows), size):
            stored[start : start + size] = self.standard(rows[start : start + size])
        kept = rows if self.kept is None else self.kept[rows]
        return replace(self, kept=kept, unusual_rows=None, stored=stored)

    def _empty(self, m: int, precision: type) -> Array:
        """NumPy is quickest along long contiguous runs, but a wide block is dear to transpose."""
        order: Literal["C", "F"] = "C" if self.n > 40 and not self.X.flags.f_contiguous else "F"
        return np.empty((m, self.n), precision, order)

    def columns(self, chosen: Integers) -> "Design":
        """A copy of some columns, never rotated. ``chosen`` begins with the constant's 0."""
        j = chosen[1:] - 1
        return Design(self.X[:, j], self.kept, self.centre[j], self.scale[j], self.unusual_rows)

    def rotated(self, rotation: Array) -> Self:
        """This design with z replaced by z @ rotation."""
        stored = None if self.stored is None else (rotation.T @ self.stored.T).T
        return replace(self, rotation=rotation, stored=stored)

    @cached_property
    def origin(self) -> Array | None:
        """The centre, if some column's offset dwarfs its spread, as with timestamps."""
        return self.centre if (np.abs(self.centre) > FAR * self.scale).any() else None

    @cached_property
    def mean_products(self) -> Array:
        """The mean of zzᵀ, for a stored design."""
        return gram(self.standard(slice(None)).T) / self.m

    @cached_property
    def mean_squares(self) -> Array:
        """Roughly the mean of z² in each column, from a few rows.

        Columns whose spreads are alike in the caller's units are given the very same spread.
        On wide data a solver's steps then stay in the span of the rows, where the answer lies.
        """
        Z = self.standard(spread(self.m, 256))
        squares: Array = (1 + np.einsum("ij,ij->j", Z, Z)) / len(Z)
        logs = np.log(squares[1:]) + 2 * np.log(self.scale)
        excess = logs - np.sort(logs)[len(logs) // 2]
        squares[1:] /= np.exp(np.where(np.abs(excess) < 0.7, excess, 0))
        return squares

    def original_units(self, coefficients: Array) -> Array:
        """Rows of coefficients for the caller's columns. The intercept is taken at ``origin``."""
        rows = coefficients.copy() if self.rotation is None else coefficients @ self.rotation.T
        rows[..., 1:] /= self.scale
        if self.origin is None:
            rows[..., 0] -= rows[..., 1:] @ self.centre
        return rows


class Part:
    """Some rows of a design. Products with a large X convert the units of the small side."""

    def __init__(self, design: Design, rows: slice) -> None:
        self.design, self.rows = design, rows
        self.is_lazy = design.stored is None and design.rotation is None

    @cached_property
    def X(self) -> Array:
        """The rows in standard units."""
        return self.design.standard(self.rows)

    @cached_property
    def _unconverted(self) -> Array:
        X, origin = self.design.raw(self.rows), self.design.origin
        return X if origin is None else X - origin

    def times(self, coefficients: Array) -> Array:
        """``coefficients @ X.T``."""
        if not self.is_lazy:
            scores: Array = coefficients.astype(self.X.dtype, copy=False) @ self.X.T
            return scores
        coefficients = self.design.original_units(coefficients)
        products: Array = coefficients[:, 1:] @ self._unconverted.T
        products += coefficients[:, :1]
        return products

    def sums(self, factors: Array) -> Array:
        """``factors @ X``."""
        if not self.is_lazy:
            weighted_sums: Array = factors @ self.X
            return weighted_sums
        totals, sums = factors.sum(axis=1, keepdims=True), factors @ self._unconverted
        if self.design.origin is None:
            sums -= totals * self.design.centre
        return np.concatenate([totals, sums / self.design.scale], axis=1)


def spread(m: int, size: int) -> Integers:
    """``size`` of the numbers below m, in order: one from each stretch, at an irregular place."""
    if size >= m:
        return np.arange(m)
    edges = np.arange(size + 1) * m // size
    golden = np.arange(size) * 0.6180339887498949
    offsets: Integers = ((golden - np.floor(golden)) * (edges[1:] - edges[:-1])).astype(np.intp)
    offsets += edges[:-1]
    return offsets
