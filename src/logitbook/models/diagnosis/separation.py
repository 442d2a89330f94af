"""Notice that a fit may have no maximum, let a linear program decide, and name the cause."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from logitbook.models.data.design import Design
from logitbook.models.data.rows import Rows
from logitbook.models.data.sampling import Sample
from logitbook.models.diagnosis.margins import POSITIVE, TOLERANCE, separates, separating_direction
from logitbook.models.errors import ConvergenceError, SeparationError, listing
from logitbook.models.matrices import diagonal_of, exceeds, gram, solve
from logitbook.models.objective import Objective
from logitbook.models.penalties import Point
from logitbook.models.special import Array, Integers

LARGE_PROGRAM = 150  # unknowns
FEW = 8  # a list of up to this many columns is worth cutting down to those that are needed
FAINT = 1e-11  # of the cost: a penalty below this, in standard units, is lost in rounding


@dataclass(frozen=True, eq=False)
class Lookout:
    """Watches one fit for separation. ``columns`` and ``classes`` are names for its messages."""

    objective: Objective
    sample: Sample | None
    columns: Sequence[Hashable]
    classes: list[object]

    def unpenalised(self, path: Iterator[Point]) -> Iterator[Point]:
        """Pass the solver's path along, and check for separation if it gives cause."""
        previous = point = next(path)
        yield point
        try:
            for number, new in enumerate(path):
                previous, point = point, new
                yield point
                if number == 200 or _looks_separated(self.objective.data, previous, point):
                    break
            else:
                if self._has_maximum(previous):
                    return
        except ConvergenceError:
            self._refuse_separation(previous, point)
            raise
        self._refuse_separation(previous, point)
        yield from path

    def penalised(self, path: Iterator[Point], strength: Array) -> Iterator[Point]:
        """The same, where each column's penalty has this ``strength``, and may be too faint."""
        point = next(path)
        yield point
        try:
            for number, point in enumerate(path):
                yield point
                if number == 100:  # a solver can wander for long among rounding errors
                    self._refuse_faint_penalty(point, strength)
        except ConvergenceError:
            self._refuse_faint_penalty(point, strength)
            raise
        self._refuse_faint_penalty(point, strength)

    def _has_maximum(self, point: Point) -> bool:
        """True if the gradient g and the curvature H at ``point`` prove that ℓ has a maximum.

        Along a separating direction, H is at most 2R² gᵀH⁻¹g, where R is the length of the longest
        row. That still holds for a matrix that is smaller than H, so cheap ones are tried first.
        """
        for H, longest in self._curvatures(point):
            g, entries = point.gradient.reshape(-1, len(H)).T, diagonal_of(H)
            rounding = 1e-12 * entries.sum() + 1e-100
            entries += rounding
            if exceeds(H, 2 * rounding + 10 * 2 * longest * abs(np.vdot(g, solve(H, g)))):
                return True
        return False

    def _curvatures(self, point: Point) -> Iterator[tuple[Array, float]]:
        if not point.hessian.size:
            yield self._least_curvature(point.theta)
            point = self.objective.evaluate(point.theta, curvature=True)
        lengths = (np.einsum("ij,ij->i", b.X, b.X).max() for b in self.objective.data.blocks(2))
        yield point.hessian.copy(), max(lengths)

    def _least_curvature(self, theta: Array, used: Integers | None = None) -> tuple[Array, float]:
        """In the ``used`` columns, a block that is smaller than H for every class; and R²."""
        data, boost, _ = self.sample or Sample(self.objective.data)
        family, H, longest = self.objective.family, np.zeros(()), 0.0
        for block in data.blocks(2 * data.n + 4 * data.K):
            p = family.probabilities(block.scores(family.coefficients(theta)))
            Z = block.X if used is None else _unrotated(data.design, block.rows)[:, used]
            H = H + gram(
                Z.T * np.sqrt(block.counts * p.min(axis=0) / (boost * data.K), dtype=float)
            )
            longest = max(longest, np.einsum("ij,ij->i", Z, Z).max())
        return H, longest

    def _refuse_faint_penalty(self, point: Point, strength: Array) -> None:
        """Raise if some columns are held by nothing but a penalty that rounding hides."""
        faint = np.flatnonzero(strength < FAINT * point.cost)  # the constant is one
        if len(faint) == 1:
            return
        if len(faint) < self.objective.m:
            H, _ = self._least_curvature(point.theta, faint)
            if exceeds(H, 1e-7 * point.cost):
                return
        if cause := self._cause(point.theta, faint[1:], closely=False):
            raise SeparationError(
                f"{cause}, and the penalty is too small to settle their coefficients: it is lost "
                "in rounding. Raise it, or divide those columns by their spread."
            )

    def _refuse_separation(self, previous: Point, point: Point) -> None:
        """Raise on separation. The columns whose coefficients grew most are the first suspects."""
        drift = np.abs(self._direction(point.theta - previous.theta)[:, 1:]).max(axis=0)
        if cause := self._cause(point.theta, 1 + np.argsort(-drift, kind="stable"), closely=True):
            remedy = "Add a penalty (l2=1, say), or merge the rare levels or classes involved."
            if self.objective.model == "binary":
                remedy = (
                    "Use Firth's method, fit_binary(..., firth=True), which keeps every column "
                    "and gives finite estimates with intervals. For prediction alone, a penalty "
                    "(l2=1, say) will do."
                )
            raise SeparationError(
                f"{cause}. The likelihood keeps rising as the coefficients grow, so it has no "
                f"maximum. {remedy}"
            )

    def _direction(self, theta: Array) -> Array:
        """θ as each class against the last, in columns that are not rotated."""
        family, rotation = self.objective.family, self.objective.data.design.rotation
        rows = family.class_scores(family.coefficients(theta))
        against_last: Array = rows[:-1] - rows[-1]
        return against_last if rotation is None else against_last @ rotation.T

    def _cause(self, theta: Array, suspects: Integers, closely: bool) -> str:
        """Which of the suspect columns separate which classes; empty if none do."""
        data, guess = self.objective.data, self._direction(theta)
        if self.objective.model == "ordinal":
            data = _split_at_cutpoints(data)
            suspects = np.append(np.arange(self.objective.data.n, data.n), suspects)
            guess = np.zeros((1, data.n))
        found = _fewest_columns(data, guess * np.isin(np.arange(data.n), [0, *suspects]), suspects)
        if found is None and closely and data.design.rotation is not None:
            found = _between_close_columns(data, data.design.rotation)
        if found is None:
            return ""
        directions = [found]
        if len(_columns_in(found)) == 1:  # several dummies may each separate on their own
            for j in suspects[suspects != _columns_in(found)[0]][:12]:
                if (another := separating_direction(data, np.array([j]))) is None:
                    break
                directions.append(another)

        involved = {j for d in directions for j in _columns_in(d) if j <= len(self.columns)}
        blamed = sorted(involved) or [suspects[0]]
        names = listing("column", "columns", [self.columns[j - 1] for j in blamed])
        if len(blamed) > 1:
            names = f"each of {names}" if len(directions) > 1 else f"a combination of {names}"
        apart = [self.classes[k] for k in sorted({k for d in directions for k in _apart(d)})]
        if len(apart) < data.K:
            return (
                f"The data separate {listing('class', 'classes', apart)} from the rest by {names}"
            )
        return f"The {'two ' * (len(self.classes) == 2)}classes are separated by {names}"


def _looks_separated(data: Rows, previous: Point, point: Point) -> bool:
    """Whether the cost has all but vanished, or θ is moving on for next to no gain."""
    # A large program is slow, so wait until θ can serve as its solution.
    vanished = 1e-3 if point.theta.size <= LARGE_PROGRAM else 0.3 / data.m
    if point.cost < vanished * data.null_loss:
        return True
    flat = previous.cost - point.cost < 1e-6 * point.cost
    return bool(flat and np.abs(point.theta - previous.theta).max() > 0.2)


def _unrotated(design: Design, rows: slice) -> Array:
    plain = design if design.rotation is None else replace(design, rotation=None, stored=None)
    return plain.standard(rows)


def _split_at_cutpoints(data: Rows) -> Rows:
    """Ordered classes as two: each row lies above one cutpoint, and below the next."""
    y, design = data.y.astype(np.intp), data.design
    i, is_below = np.nonzero(np.column_stack([y > 0, y < data.K - 1]))
    cutpoints = np.eye(data.K - 1)[y[i] - 1 + is_below, 1:]
    Z = np.column_stack([_unrotated(design, slice(None))[i], cutpoints])
    return Rows(Design.of(Z), is_below, 2)


def _fewest_columns(data: Rows, theta: Array, suspects: Integers) -> Array | None:
    """Try the likeliest column, then the likeliest 4, 16 and so on: small programs are quick."""
    found: Array | None = None
    size = 1
    while found is None and size < 4 * len(suspects):
        tried, size = suspects[:size], 4 * size
        if (data.K - 1) * len(tried) > LARGE_PROGRAM and separates(data, theta):
            found = theta / np.abs(theta).sum()  # θ is itself a feasible point
        else:
            found = separating_direction(data, tried)
    if found is None:
        return None
    if len(_columns_in(found)) > FEW:
        heaviest = 1 + np.argsort(-np.abs(found[:, 1:]).max(axis=0))[:FEW]
        if (simpler := separating_direction(data, heaviest)) is None:
            return found
        found = simpler
    for j in suspects[::-1]:  # acquit each column that the others can do without
        rest = np.setdiff1d(_columns_in(found), j)
        if 0 < len(rest) < len(_columns_in(found)):
            simpler = separating_direction(data, rest)
            found = found if simpler is None else simpler
    return found


def _between_close_columns(data: Rows, rotation: Array) -> Array | None:
    """A direction along the slight differences of nearly collinear columns, once pulled apart."""
    design, n = data.design, data.design.n
    Z = np.empty((design.m, n - 1))
    for rows in design.slices(6 * n):  # extra digits, where there are any, keep ties exact
        standard = (design.raw(rows).astype(np.longdouble) - design.centre) / design.scale
        Z[rows] = rotation[0, 1:] + standard @ rotation[1:, 1:]
    apart = replace(data, design=Design(Z, None, np.zeros(n - 1), np.ones(n - 1)))
    if (found := separating_direction(apart, np.arange(1, n))) is None:
        return None
    direction: Array = found @ rotation.T / np.abs(found @ rotation.T).sum()
    return direction


def _columns_in(direction: Array) -> Integers:
    return 1 + np.flatnonzero(np.abs(direction[:, 1:]).max(axis=0) > TOLERANCE)


def _apart(direction: Array) -> Integers:
    """The classes that a direction tells from the largest group of those that it treats alike."""
    rows = np.vstack([direction, 0 * direction[:1]])
    alike = np.array([np.abs(rows - row).max(axis=1) <= POSITIVE for row in rows])
    largest = alike[alike.sum(axis=1).argmax()]
    return np.flatnonzero(~largest | (largest.sum() == 1))
