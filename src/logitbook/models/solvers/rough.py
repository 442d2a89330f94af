"""Where the other solvers start: near the minimum, after a few bold steps."""

import numpy as np

from logitbook.models.data.rows import Rows
from logitbook.models.objective import Objective
from logitbook.models.penalties import Point, Ridge
from logitbook.models.solvers.newton import Rule, halve_until_downhill, newton_step
from logitbook.models.solvers.stand_ins import ridge_of
from logitbook.models.special import Array

CHEAP_HESSIAN = 3e6  # multiplications


def is_small(objective: Objective) -> bool:
    """Whether the Hessian is so cheap that nothing beats Newton's method."""
    size = objective.family.free * objective.data.n
    return (objective.m + size) * size**2 <= CHEAP_HESSIAN


def rough_minimum(objective: Objective, rule: Rule = newton_step) -> Array:
    """Newton's method from no slopes, until a short step gains only a fiftieth of the cost."""
    point = objective.evaluate(objective.null_theta(), curvature=True)
    for _ in range(8):
        step = rule(objective, point)
        length = np.abs(step).max()
        if length < 1 and step @ point.hessian @ step / 2 < point.cost / 50:
            return point.theta + step
        step = lengthened(step, point) / max(length / 2, 1)  # a rare dummy would leap too far
        point = halve_until_downhill(objective, point, step)
    return point.theta


def lengthened(step: Array, point: Point) -> Array:
    """Far from the minimum the curvature fades along a step, so go up to twice as far."""
    return step / max(1 + float(point.gradient @ step) / point.cost, 0.5)


def with_ridge(objective: Objective, data: Rows, l2: float) -> Objective:
    """The objective on these rows, with so much more ridge that it surely has a minimum."""
    extra = np.full(data.n, l2)
    extra[0] = 0
    return Objective(data, objective.family, Ridge((ridge_of(objective) + extra).ravel()))


def better_than_null(objective: Objective, guess: Array) -> Point:
    """The point at ``guess``, unless the model with only intercepts costs less."""
    point = objective.evaluate(guess)
    is_better = point.cost < objective.data.null_loss
    return point if is_better else objective.evaluate(objective.null_theta())
