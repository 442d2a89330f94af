"""For tables whose Hessian is dear: L-BFGS around a stand-in for it.

Every cost and gradient comes from all the rows. A sample of them only suggests where to start
and which way to step, so a poor sample costs time and never changes the answer.
"""

import math
from collections import deque
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from logitbook.models.data.sampling import Sample
from logitbook.models.errors import ConvergenceError
from logitbook.models.objective import Objective
from logitbook.models.penalties import Point
from logitbook.models.solvers import newton
from logitbook.models.solvers.rough import (
    better_than_null,
    is_small,
    lengthened,
    rough_minimum,
    with_ridge,
)
from logitbook.models.solvers.stand_ins import (
    LARGEST_HESSIAN,
    Solve,
    StandIn,
    by_columns,
    diagonal,
    ridge_of,
    stand_ins,
    whole,
)
from logitbook.models.solvers.wide import fit_by_rows, is_wide, most_left_to_gain
from logitbook.models.special import Array

MOST_STEPS = 10_000
MEMORY = 12  # how many recent steps L-BFGS learns from

Secant = tuple[Array, Array, float]  # a step, the change in gradient over it, and their product


def descend(objective: Objective, sample: Sample | None, tolerance: float) -> Iterator[Point]:
    """Yield the path to the minimum, until the cost can fall by only ``tolerance`` of itself."""
    if is_wide(objective):
        point = better_than_null(objective, fit_by_rows(objective, ridge_of(objective)[0]))
    elif sample:
        point = better_than_null(objective, fit_to_sample(objective, sample))
    else:
        point = objective.evaluate(objective.null_theta())
    yield from _descend(objective, point, stand_ins(objective, sample), tolerance)


def fit_to_sample(objective: Objective, sample: Sample) -> Array:
    """A rough fit, with a light ridge because a sample can be separated when the whole is not."""
    few = with_ridge(objective, sample.data, 0.1 * sample.data.class_counts.sum() / sample.data.m)
    if not sample.is_easy:
        path = descend(few, None, 1e-2)
    elif is_small(few):
        return rough_minimum(few)
    else:
        guess = StandIn(by_columns, few, price=0, is_easy=True)
        path = _descend(few, few.evaluate(few.null_theta()), [guess], 1e-3)
    *_, rough = islice(path, 40)
    return rough.theta


def _descend(
    objective: Objective, point: Point, choices: list[StandIn], tolerance: float
) -> Iterator[Point]:
    curvature = Curvature(choices, point, tolerance)
    secants: deque[Secant] = deque(maxlen=MEMORY)
    costs: list[float] = []
    while len(costs) < MOST_STEPS and curvature.stalls < 8:
        yield point
        costs.append(point.cost)
        step = -quasi_newton(point.gradient, curvature.solve, secants)
        gain = -float(point.gradient @ step) / 2  # the fall in cost that the step promises
        if not math.isfinite(gain):
            break

        # After slow progress such a promise is too modest, so add the latest falls to it.
        latest = 0 if curvature.is_exact else costs[-1 - len(costs) // 10] - point.cost
        if is_wide(objective) and len(costs) < 50:  # after a good start, there are few falls
            latest += most_left_to_gain(point, ridge_of(objective)[0])
        doubt = curvature.doubt(gain / point.cost)
        is_last = is_negligible(point, step, gain * doubt + latest, tolerance, min(doubt, 1))
        if is_last and curvature.still_holds(point, step):
            if len(costs) > 1 or not is_wide(objective):  # a first step there would overshoot
                yield objective.just_beyond(point, step, np.zeros(len(step)))
            return

        if curvature.is_fresh:
            step = lengthened(step, point)
        if gain > 5 * point.cost:  # the cost cannot fall below 0, so this is far too long
            step *= point.cost / (2 * gain)
        before, point = point, newton.halve_until_downhill(objective, point, step, curvature=False)
        curvature.update(point, gain, before.cost - point.cost, expired=is_last)

        if curvature.is_fresh or point.cost < 0.8 * before.cost:
            secants.clear()  # they describe a curvature that has been left behind
        moved, turned = point.theta - before.theta, point.gradient - before.gradient
        if not curvature.is_fresh and (product := float(moved @ turned)) > 0:
            secants.append((moved, turned, product))
    if point.theta.size > LARGEST_HESSIAN:
        raise ConvergenceError(f"The fit did not converge in {len(costs):,} steps. {newton.ADVICE}")
    yield from newton.newton(objective, point.theta, max(tolerance**0.5, 1e-5))


def is_negligible(point: Point, step: Array, gap: float, tolerance: float, left: float) -> bool:
    """Whether the cost, θ and the gradient all say that a step will end near enough to the minimum.

    It is trusted to leave only the share ``left`` of what it gains.
    """
    root = 3 * (tolerance / left) ** 0.5
    return bool(
        abs(gap) <= tolerance * point.cost
        and np.abs(step).max() <= root * max(1, np.abs(point.theta).max())
        and np.abs(point.gradient).max() <= root * point.cost
    )


def quasi_newton(gradient: Array, solve: Solve, secants: deque[Secant]) -> Array:
    """H⁻¹g, for the stand-in H corrected to agree with the recent steps (L-BFGS's two loops)."""
    shares = []
    for moved, turned, product in reversed(secants):
        shares.append(moved @ gradient / product)
        gradient = gradient - shares[-1] * turned
    result = solve(gradient)
    if secants:  # rescale the stand-in to match the latest step
        _, turned, product = secants[-1]
        result *= product / (turned @ solve(turned))
    for moved, turned, product in secants:
        result += (shares.pop() - turned @ result / product) * moved
    return result


class Curvature:
    """The stand-in now in use, as ``solve``, and the dearer ones that could replace it."""

    def __init__(self, choices: list[StandIn], point: Point, tolerance: float) -> None:
        self.tolerance = tolerance
        self.gains: list[float] = []  # what each step so far promised, as a share of the cost
        self.stalls = 0  # steps with the best stand-in that gained nothing and came no closer
        self.kind, *self.dearer = choices
        self._build(point)

    @property
    def is_exact(self) -> bool:
        return self.kind.build is whole and self.kind.boost == 1

    @property
    def is_fresh(self) -> bool:
        return self.kind.build is whole and self.age == 0

    def doubt(self, gain: float) -> float:
        """How many times over a promised ``gain`` counts, when it is judged for being the last.

        A stand-in can hide a good deal. But the faster the whole Hessian's promises shrink, the
        better it has proved, and the less the last step will leave.
        """
        if not self.gains or self.kind.build is by_columns:
            return self.kind.boost
        most, recent = max(self.kind.boost, 50), [*self.gains[-2:], gain]
        K = self.kind.source.family.K  # each class is a chance for a row to be out
        rate = max(after / before for before, after in pairwise(recent))
        return min(max(50 * K * rate, 0.1), most) if self.kind.build is whole else most

    def still_holds(self, point: Point, step: Array) -> bool:
        """Whether the rows behind the stand-in have hardly moved since it was built, nor will now.

        A far outlier can supply nearly all the curvature, and lose it again in one short step.
        """
        if not self._drift(point) < 1:
            return False
        if self.kind.build is diagonal:
            return self._ridge_vouches(point)
        if self.kind.is_easy:
            return True
        reach = min(0.1, 3e4 * math.sqrt(self.tolerance))
        far = 2 + math.log(self.kind.boost)  # a sample's gain is marked up already
        since, move = point.theta - self.built_at.theta, self.kind.source.largest_move
        return move(point.theta, since) <= far and move(point.theta, step) <= reach

    def update(self, point: Point, gain: float, fall: float, expired: bool) -> None:
        """After a step that promised ``gain`` and gave ``fall``: upgrade, rebuild, or wait."""
        gains = self.gains
        gains.append(max(gain / point.cost, 1e-300))
        self.age += 1
        slow = len(gains) > 1 and gains[-1] > gains[-2] / 10
        stalled = slow and gains[-1] >= 0.99 * gains[-2] and fall <= 1e-14 * point.cost
        if self.dearer and (stalled or (slow and self._is_worth(self.dearer[0].price))):
            self.kind = self.dearer.pop(0)
            self._build(point)
            return
        self.stalls += stalled
        wanted = (slow and self.is_exact) or self._drift(point) > 0.45
        if expired or (wanted and 4 * self.age >= self.kind.price):
            self._build(point)

    def _ridge_vouches(self, point: Point) -> bool:
        """A diagonal cannot see collinear columns, whose share of an effect only a ridge settles.

        Where the loss is flat, a coefficient is out by about its gradient over its ridge.
        """
        l2 = ridge_of(self.kind.source).ravel()
        can_tell = self.dearer and self.kind.source.m > self.kind.source.data.n
        limits = 1e-3 * max(1, np.abs(point.theta).max()) * l2
        return not can_tell or bool((np.abs(point.gradient) <= limits)[l2 > 0].all())

    def _drift(self, point: Point) -> float:
        """Roughly how far the scores have moved since the stand-in was built."""
        fall = abs(self.built_at.cost / point.cost - 1)
        return max(math.sqrt(fall), float(np.abs(point.theta - self.built_at.theta).max()))

    def _is_worth(self, price: float) -> bool:
        """Whether that many sweeps have been spent, and at the present rate will be again."""
        recent = self.gains[-5:]
        rate = math.log(recent[0] / recent[-1]) / (len(recent) - 1)
        to_go = abs(math.log(recent[-1] / self.tolerance)) + 3
        return len(self.gains) >= price and to_go >= rate * (price + 2)

    def _build(self, point: Point) -> None:
        self.solve = self.kind.build(self.kind.source, point)
        self.built_at, self.age = point, 0
