"""Refit with some coefficients held still: profile intervals and likelihood-ratio tests."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from logitbook.models.errors import ConvergenceError
from logitbook.models.inference.maximum import Maximum
from logitbook.models.matrices import gram, invert_triangle, solve
from logitbook.models.objective import Objective
from logitbook.models.penalties import Firth, Point
from logitbook.models.solvers.firth import ridged_like_firth
from logitbook.models.solvers.newton import newton
from logitbook.models.special import Array

MOST_TRIES = 300
UNSETTLED = "A profile interval did not settle. Look in X for far outliers, or use method='wald'."


def minimum_holding(objective: Objective, start: Array, held: Array) -> tuple[Point, Point]:
    """Minimise the cost while ``held @ θ`` stays as it starts. Returns the last two points."""
    tolerance = 1e-5 if isinstance(objective.penalty, Firth) else 1e-3
    held = held / np.abs(held).max(axis=1, keepdims=True)
    *_, before, last = newton(objective, start, tolerance, lambda _, at: _steps(at, held)[0])
    return before, last


def rise(maximum: Maximum, held: Array, from_zero: bool) -> float:
    """What it costs to hold ``held @ θ`` at 0. An intercept can be held only ``from_zero``."""
    objective = maximum.objective()
    best, start = objective.evaluate(maximum.theta), objective.null_theta() * (not from_zero)
    _, smaller = minimum_holding(objective, start, held)
    if best.may_have_rivals or smaller.may_have_rivals:
        return min([smaller.cost, *(p.cost for p in _rivals(objective, start, held))]) - best.cost
    return smaller.cost - best.cost


def _rivals(objective: Objective, start: Array, held: Array, *others: Array) -> Iterator[Point]:
    """Minima of Firth's cost from the ridged fit that ``start`` leads to, and from ``others``."""
    with suppress(ConvergenceError):
        _, ridged = minimum_holding(ridged_like_firth(objective), start, held)
        for theta in (ridged.theta, *others):
            if objective.evaluate(theta).cost < np.inf:
                yield minimum_holding(objective, theta, held)[0]


def _steps(point: Point, held: Array) -> Array:
    """Newton's step by Lagrange's multipliers; and how θ follows a unit rise in what is held."""
    P, q = len(point.theta), len(held)
    bordered, right = np.zeros((P + q, P + q)), np.zeros((P + q, 2))
    bordered[:P, :P], bordered[P:, :P], bordered[:P, P:] = point.hessian, held, held.T
    right[:P, 0], right[P:, 1] = -point.gradient, 1
    return solve(bordered, right)[:P].T


def profile_offsets(maximum: Maximum, functions: Array, z: float) -> Array:
    """For each row a of ``functions``, from the estimate of aᵀθ to each end of its interval."""
    objective = maximum.objective()
    best = objective.evaluate(maximum.theta)
    if not best.hessian.size:  # the standard errors have paid for it already
        best = best._replace(hessian=gram(invert_triangle(maximum.model_root).T))
    if best.cost > 1e12:
        raise ValueError(
            "The weights are so large that rounding in ℓ would hide the ends of a profile "
            "interval. Use method='wald'."
        )
    units = np.abs(functions).max(axis=1, keepdims=True)
    ends = [
        [-_reach(objective, best, -a, z), _reach(objective, best, a, z)] for a in functions / units
    ]
    offsets: Array = units * np.reshape(ends, (-1, 2))
    return offsets


def _reach(objective: Objective, best: Point, a: Array, z: float) -> float:
    """The most that aᵀθ can rise while the cost stays within z²/2 of its minimum.

    Firth's profile can have several branches. Where it may, the farthest that is found holds.
    """
    follow = _steps(best, a[None])[1]
    wald = z / float(np.sqrt(follow @ best.hessian @ follow))
    end = _end_directly(objective, best, a, z, wald * follow)
    reach = float(a @ (end.theta - best.theta)) if end else 0.0
    if reach > 0 and end and not (best.may_have_rivals or end.may_have_rivals):
        return reach
    reach = max(reach, _reach_by_refitting(objective, best, best, a, z, wald))
    if best.may_have_rivals:
        null = objective.null_theta()
        start = null + a * (a @ (best.theta - null) + reach) / (a @ a)
        for rival in _rivals(objective, start, a[None], start):
            if rival.cost < best.cost + 0.4999 * z**2:
                return max(reach, _reach_by_refitting(objective, best, rival, a, z, 1.1 * reach))
    return reach


def _reach_by_refitting(
    objective: Objective, best: Point, point: Point, a: Array, z: float, wanted: float
) -> float:
    """Follow the profile out from a ``point`` on it, by Newton's method, to where it crosses.

    A bracket round the crossing, and bisection, catch the steps that a far outlier sends astray.
    """
    target, noise = best.cost + z**2 / 2, 1e-14 * best.loss
    reached = inside = float(a @ (point.theta - best.theta))
    follow, outside = _steps(point, a[None])[1], np.inf
    for _ in range(MOST_TRIES):
        start = point.theta + (wanted - reached) * follow
        if not objective.evaluate(start).cost <= max(point.cost, target) + z**2:
            wanted = (reached + wanted) / 2  # so far out, the Hessian may vanish
            continue
        before, point = minimum_holding(objective, start, a[None])
        follow = _steps(before, a[None])[1]
        reached, excess, slope = wanted, point.cost - target, float(point.gradient @ follow)

        inside, outside = (inside, reached) if excess > 0 else (reached, outside)
        wanted = reached - excess / slope if slope > 0 else np.inf
        if abs(excess) <= 1e-5 * z**2 + noise and abs(wanted - reached) <= 1e-2 * reached:
            return float(wanted)
        if not inside < wanted < min(outside, 4 * reached):
            wanted = min((inside + outside) / 2, 4 * reached)
    raise ConvergenceError(UNSETTLED)


def _end_directly(
    objective: Objective, best: Point, a: Array, z: float, move: Array
) -> Point | None:
    """Steps that seek the profile and its crossing at once; None if they go astray."""
    is_far = objective.largest_move(best.theta, move) > 0.5  # or else one Hessian serves all
    theta = best.theta + move
    for _ in range(12):
        point = objective.evaluate(theta, curvature=is_far)
        if not point.cost < best.cost + 4 * z**2:
            return None
        step, follow = _steps(
            point if point.hessian.size else point._replace(hessian=best.hessian), a[None]
        )
        fall, slope = -point.gradient @ step / 2, point.gradient @ follow
        root = np.sqrt(2 * (point.cost - fall - best.cost))  # this grows almost in a straight line
        if not slope > 0:
            return None
        theta = theta + step + (z - root) * root / slope * follow
        if abs(root - z) <= 2e-5 * z and abs(fall) <= 1e-7 * z**2:
            is_settled = not is_far or objective.largest_move(point.theta, step) < 0.05
            return point._replace(theta=theta) if is_settled else None
    return None
