"""The lasso: Newton's method, with each step going to the bottom of a quadratic plus Σ l1 |θ|."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from logitbook.models.data.sampling import draw_sample
from logitbook.models.errors import ConvergenceError
from logitbook.models.matrices import diagonal_of, solve
from logitbook.models.objective import Objective
from logitbook.models.penalties import Lasso, Point
from logitbook.models.solvers.newton import ADVICE, halve_until_downhill, is_last, newton
from logitbook.models.solvers.rough import better_than_null, rough_minimum
from logitbook.models.solvers.stand_ins import LARGEST_HESSIAN
from logitbook.models.special import Array, Integers

SLACK = 1 + 1e-9  # a pull must beat the penalty by more than rounding to move a coefficient off 0
FEW = 100  # columns that are simply all fitted together
ROUGH, FINE = 0.3, 1e-4  # the last step's move, while many columns are missed and at the end


def lasso(objective: Objective, start: Array) -> Iterator[Point]:
    """Yield the path to the minimum, fitting only the columns that have a claim to be nonzero.

    A coefficient belongs at 0 if the gradient pulls on it less than l1 does. Fit some columns,
    add those that are pulled hardest, and repeat until no other column is pulled hard enough.
    """
    if objective.data.n <= FEW:
        yield from _fit(objective, start, FINE)
        return
    family, penalty = objective.family, _penalty(objective)
    point, columns, tolerance = objective.evaluate(start), np.zeros(1, np.intp), np.inf
    while True:
        yield point
        claims = family.coefficients(np.abs(point.gradient) / penalty.l1).max(axis=0)
        used = np.append(0, 1 + np.flatnonzero(family.coefficients(point.theta)[:, 1:].any(axis=0)))
        missed = np.setdiff1d(np.flatnonzero(claims > SLACK), columns)
        if not len(missed) and tolerance == FINE:
            return
        tolerance = ROUGH if len(missed) > len(used) / 10 and tolerance > FINE else FINE
        claims[used] = np.inf
        strongest = np.argsort(-claims)[: len(used) + max(FEW, len(used) // 2)]
        # Near the end, columns only join, so that the search cannot go round in a circle.
        stay = columns if tolerance == FINE else used
        columns = np.union1d(stay, strongest[claims[strongest] > 0.97])
        point = objective.evaluate(_fit_columns(objective, point.theta, columns, tolerance))


def _fit_columns(objective: Objective, theta: Array, columns: Integers, tolerance: float) -> Array:
    family, data, penalty = objective.family, objective.data, _penalty(objective)
    if family.free * len(columns) > LARGEST_HESSIAN:
        raise ValueError(
            f"This l1 leaves more than {LARGEST_HESSIAN:,} coefficients in play, which is the "
            "limit. Raise l1, or use l2 alone."
        )
    chosen = family.for_columns(np.bincount(columns, minlength=data.n).astype(float)) > 0
    design = data.design.columns(columns)
    narrow = replace(data, design=design.store() if data.m < 20_000 else design)
    part = Objective(narrow, family, Lasso(penalty.l2[chosen], penalty.l1[chosen]))
    *_, last = _fit(part, theta[chosen], tolerance)
    theta = np.zeros(theta.size)
    theta[chosen] = last.theta
    return theta


def _fit(objective: Objective, start: Array, tolerance: float) -> Iterator[Point]:
    """Proximal Newton. On a tall table the curvature comes from a sample, while that serves."""
    if sample := draw_sample(objective.data):
        few = replace(objective, data=sample.data)
        if objective.family.coefficients(start)[:, 1:].any():
            point = objective.evaluate(start)
        else:
            point = better_than_null(objective, rough_minimum(few, proximal_step))
        for number in range(20):
            yield point
            if number in (0, 1, 5, 10, 15):
                hessian = few.evaluate(point.theta, curvature=True).hessian
            point = point._replace(hessian=hessian)
            step = proximal_step(objective, point)
            if is_last(few, point, step, tolerance / 3):
                yield objective.evaluate(point.theta + step)
                return
            point = halve_until_downhill(objective, point, step, curvature=False)
        start = point.theta
    yield from newton(objective, start, tolerance, proximal_step)


def proximal_step(objective: Objective, point: Point) -> Array:
    """The step that minimises the quadratic plus the lasso, by an active-set method.

    Once the signs are known the lasso is linear, so one solve gives the answer. Guess the signs
    and solve. Put to 0 whatever changes sign, free whatever is pulled hard enough, and repeat.
    """
    l1, hessian, theta = _penalty(objective).l1, point.hessian.copy(), point.theta.copy()
    diagonal_of(hessian)[:] += 1e-12 * hessian.diagonal() + 1e-300  # columns may be collinear
    is_settled = False
    for _ in range(1_000 + 20 * len(theta)):
        gradient = point.gradient + hessian @ (theta - point.theta)
        entering = (theta == 0) & (l1 > 0) & (np.abs(gradient) > SLACK * l1)
        if is_settled and not entering.any():
            return theta - point.theta
        signs = np.sign(np.where(entering, -gradient, theta)) * (l1 > 0)
        step = _step_with_signs(hessian, gradient + l1 * signs, theta, signs, l1 == 0)
        if is_settled and not step[entering].any():  # their pull was only rounding
            return theta - point.theta
        is_settled = not ((theta + step) * signs < 0).any()
        if is_settled:
            theta += step
        else:
            theta = _stop_at_zero(hessian, gradient + l1 * signs, theta, signs, step)
    raise ConvergenceError(f"The lasso did not settle which coefficients are 0. {ADVICE}")


def _step_with_signs(
    H: Array, slope: Array, theta: Array, signs: Array, unpenalised: NDArray[np.bool_]
) -> Array:
    """Newton's step in the free coefficients. One that would leave 0 the wrong way stays there."""
    free = np.flatnonzero((signs != 0) | unpenalised)
    while True:
        step = np.zeros(len(theta))
        step[free] = solve(H.take(free, 0).take(free, 1), -slope[free])
        backwards = ((theta == 0) & (step * signs < 0))[free]
        if not backwards.any():
            return step
        free = free[~backwards]


def _stop_at_zero(H: Array, slope: Array, theta: Array, signs: Array, step: Array) -> Array:
    """Go as far along the step as pays, holding each coefficient at 0 once it gets there."""
    shares = np.where(step * signs < 0, -theta / step, np.inf)  # of the step, to reach 0
    for halvings in count():
        share = max(0.5**halvings, shares.min()) if halvings < 12 else shares.min()
        move = np.where(shares <= share, -theta, share * step)
        if share == shares.min() or move @ (slope + H @ move / 2) < 0:
            break
    moved: Array = theta + move
    return moved


def _penalty(objective: Objective) -> Lasso:
    assert isinstance(objective.penalty, Lasso)
    return objective.penalty
