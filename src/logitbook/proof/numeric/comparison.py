"""The numerical check of a proof, and the confirmation of a counterexample."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from random import Random

from logitbook.diagnostics import Diagnostic
from logitbook.diagnostics import prover as messages
from logitbook.proof.budget import BudgetExceededError, get_spent_steps
from logitbook.proof.numeric.calculator import (
    APPROXIMATION_TOLERANCE,
    EvaluationError,
    Number,
    UndefinedValueError,
)
from logitbook.proof.numeric.point import WORKING_DIGITS, Point, PointFactory, SamplingConfig

# In digits. A mismatch may be rounding error, so it is tested again at each higher precision.
_PRECISIONS = (WORKING_DIGITS, 200, 1000)

_GENERIC_REALS = [Fraction(n, 97) for n in range(-250, 251, 7)]
_HALF_INTEGERS = [Fraction(n, 2) for n in range(-4, 5)]  # the usual breakpoints and poles
# The `reals` and `max_integer_offset` of each attempt to sample a point.
_SMALL_ATTEMPTS = [(_GENERIC_REALS, 1), (_GENERIC_REALS, 2), (_HALF_INTEGERS, 1)] * 8
_LARGE_ATTEMPTS = [(_GENERIC_REALS, 8), (_HALF_INTEGERS, 40)] * 12

_MIN_POINTS = 2  # one is too few: at γ = 1, γ² equals γ³
_TARGET_POINTS = 3
_MAX_POINTS = 24
_MAX_STEPS_BELOW_TARGET = 20_000
_MAX_STEPS_AT_TARGET = 1_500
_CONFIRMATION_DIGITS = 4  # the significant digits to which a counterexample must agree


def sample_valid_points(
    make_point: PointFactory, configs: Iterable[SamplingConfig]
) -> Iterator[Point]:
    """Sample one point for each of ``configs``, and yield those that meet all the conditions."""
    for config in configs:
        point = make_point(config)
        try:
            with point.calculator.mp.workdps(WORKING_DIGITS):
                point.sample_constrained_variables()
        except EvaluationError:
            continue
        yield point


def find_numeric_mismatch(make_point: PointFactory, allowed_signs: set[int]) -> Diagnostic | None:
    """Return the reason to veto a proof, or None if lhs − rhs always has an allowed sign."""
    random = Random(0)
    configs = (
        SamplingConfig(random, reals, max_integer_offset)
        for reals, max_integer_offset in _SMALL_ATTEMPTS + _LARGE_ATTEMPTS
    )
    sampled_count = passed_count = 0
    with suppress(BudgetExceededError):
        for point in sample_valid_points(make_point, configs):
            sampled_count += 1
            with suppress(EvaluationError):
                if not _satisfies_relation(point, allowed_signs):
                    return messages.NUMERIC_MISMATCH()
                passed_count += 1
            is_constant = not point.values
            if _has_enough_points(passed_count) or (passed_count > 0 and is_constant):
                break
        if sampled_count == 0:
            return messages.NO_VALID_POINT()
    return None if passed_count > 0 else messages.NOT_EVALUABLE()


def confirm_side_values(
    point: Point, lhs: Number | None, rhs: Number | None, difference: Number | None
) -> bool:
    """Return whether the sides and their difference have these values. None means undefined."""
    mp = point.calculator.mp

    def is_close(actual: Number | None, reported: Number | None, tolerance: Number) -> bool:
        if actual is None or reported is None:
            return actual is reported
        expected = mp.mpf(str(reported).replace("oo", "inf"))
        max_error = abs(expected) / 10**_CONFIRMATION_DIGITS + tolerance
        return bool(actual == expected or abs(actual - expected) < max_error)

    for digits in _PRECISIONS:
        with mp.workdps(digits):
            left, right = _evaluate_sides(point)
            tolerance = _compute_tolerance(point, 0, 0)
            actual_difference = None if left is None or right is None else left - right
            # A nonzero difference may be below the tolerance, and must not be matched by 0.
            difference_tolerance = 0 if difference else tolerance
            if (
                is_close(left, lhs, tolerance)
                and is_close(right, rhs, tolerance)
                and is_close(actual_difference, difference, difference_tolerance)
            ):
                return True
        if point.calculator.is_approximate:  # more digits would not reduce the error
            break
    return False


def _has_enough_points(passed_count: int) -> bool:
    """The more steps each point costs, the fewer points are required."""
    if passed_count < _MIN_POINTS:
        return False
    if passed_count < _TARGET_POINTS:
        return get_spent_steps() > _MAX_STEPS_BELOW_TARGET
    return passed_count == _MAX_POINTS or get_spent_steps() > _MAX_STEPS_AT_TARGET


def _evaluate_sides(point: Point) -> list[Number | None]:
    """Return the values of the left and right sides, with None for one that is undefined."""
    values: list[Number | None] = []
    for side_index in (0, 1):
        try:
            value = point.evaluate_side(side_index)
        except UndefinedValueError:
            value = None
        if value is not None and point.calculator.mp.isnan(value):
            raise EvaluationError
        values.append(value)
    return values


def _compute_tolerance(point: Point, left: Number, right: Number) -> Number:
    mp = point.calculator.mp
    if point.calculator.is_approximate:
        relative_tolerance = APPROXIMATION_TOLERANCE
    else:
        relative_tolerance = mp.ldexp(1, -mp.prec // 2)
    return relative_tolerance * (1 + min(abs(left), abs(right)))


def _satisfies_relation(point: Point, allowed_signs: set[int]) -> bool:
    """Raises ``EvaluationError`` if the sides are too close to decide a strict inequality."""
    is_inconclusive = False
    for digits in _PRECISIONS:
        with point.calculator.mp.workdps(digits):
            left, right = _evaluate_sides(point)
            if left is not None and right is not None:
                if left == right or abs(left - right) < _compute_tolerance(point, left, right):
                    sign = 0
                else:
                    sign = 1 if left > right else -1
                if sign in allowed_signs:
                    return True
                is_inconclusive = sign == 0 and left != right
        if point.calculator.is_approximate:  # more digits would not reduce the error
            break
    if is_inconclusive:
        raise EvaluationError
    return False
