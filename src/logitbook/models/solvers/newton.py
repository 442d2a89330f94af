"""Newton's method with a line search, as in chapter 10. Every small fit is made here.

The chapter climbs ℓ. This descends the cost, which is −ℓ plus any penalty.
"""

from collections.abc import Callable, Iterator

from logitbook.models.errors import ConvergenceError
from logitbook.models.matrices import solve
from logitbook.models.objective import Objective
from logitbook.models.penalties import Point
from logitbook.models.special import Array

MOST_STEPS = 1_000
ADVICE = "Look in X for far outliers, such as a code for 'missing', or add to the penalty."

Rule = Callable[[Objective, Point], Array]


def newton_step(objective: Objective, point: Point) -> Array:
    """−H⁻¹g, the step to the bottom of the quadratic that matches the cost at this point."""
    return solve(objective.family.definite(point.hessian), -point.gradient)


def newton(
    objective: Objective, start: Array, tolerance: float, rule: Rule = newton_step
) -> Iterator[Point]:
    """Yield the path from ``start`` to the minimum.

    It ends with a step that moves no row's log-odds by more than ``tolerance``. Newton's method
    doubles the correct digits, so the error that is left is about the square of that.
    """
    point = objective.evaluate(start, curvature=True)
    for _ in range(MOST_STEPS):
        yield point
        step = rule(objective, point)
        if is_last(objective, point, step, tolerance):
            yield objective.just_beyond(point, step, point.gradient + point.hessian @ step)
            return
        point = halve_until_downhill(objective, point, step)
    raise ConvergenceError(f"The fit did not converge in {MOST_STEPS:,} steps. {ADVICE}")


def is_last(objective: Objective, point: Point, step: Array, tolerance: float) -> bool:
    """Whether the step is negligible, both to the cost and to every row.

    The cost alone would not do. It hardly feels a rare dummy, and a far outlier can supply nearly
    all of the curvature, so that the steps are short although the minimum is far away.
    """
    fall = abs(float(step @ point.hessian @ step)) / 2
    is_flat = fall <= tolerance**2 * point.size
    return is_flat and objective.largest_move(point.theta, step) <= tolerance


def halve_until_downhill(
    objective: Objective, point: Point, step: Array, curvature: bool = True
) -> Point:
    """Take the first of step, step/2, step/4, … that raises the cost by no more than rounding."""
    ceiling = point.cost + 1e-12 * point.size + objective.penalty.rounding
    for _ in range(400):
        new = objective.evaluate(point.theta + step, curvature)
        if new.cost <= ceiling:
            return new
        step = step / 2
    raise ConvergenceError(f"The fit did not converge: no step lowers the cost. {ADVICE}")
