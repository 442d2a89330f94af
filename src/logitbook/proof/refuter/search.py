"""The search for a small counterexample. It can refute a statement, but never proves one."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NamedTuple

import mpmath
from sympy import Expr, Float, IndexedBase, Rational, S, oo

from logitbook.proof.budget import BudgetExceededError
from logitbook.proof.numeric.calculator import EvaluationError
from logitbook.proof.numeric.comparison import confirm_side_values, sample_valid_points
from logitbook.proof.numeric.point import Index, Point, PointFactory, SamplingConfig
from logitbook.proof.prover.side_conditions import ALLOWED_SIGNS, Requirement, SideCondition
from logitbook.proof.prover.terms import find_free_symbols
from logitbook.proof.prover.variables import VariableTable
from logitbook.proof.refuter.counterexample import Counterexample
from logitbook.proof.refuter.interval_evaluator import IndexValues, IntervalEvaluator, Value


class Side(NamedTuple):
    """The term for one side of a statement, and the conditions under which it is defined."""

    term: Expr
    side_conditions: list[SideCondition]


class _SearchRound(NamedTuple):
    point_count: int
    reals: list[Fraction]
    max_integer_offset: int
    digits: int


_SMALL_INTEGERS = [Fraction(n) for n in (1, 2, 1, 2, 0, -1, 3)]  # 1 and 2 have twice the weight
_HALF_INTEGERS = [Fraction(n, 2) for n in range(-7, 8)]
_POWERS_OF_TEN = [sign * Fraction(10) ** n for sign in (1, -1) for n in (-6, -2, 0, 1, 2, 3, 5)]

# The simplest values come first, since they give the most readable counterexample.
_ROUNDS = [
    _SearchRound(6, _SMALL_INTEGERS, max_integer_offset=0, digits=30),
    _SearchRound(14, _SMALL_INTEGERS, max_integer_offset=1, digits=30),
    _SearchRound(20, _HALF_INTEGERS, max_integer_offset=2, digits=30),
    _SearchRound(8, _HALF_INTEGERS, max_integer_offset=3, digits=30),
    _SearchRound(20, _POWERS_OF_TEN, max_integer_offset=1, digits=60),
    _SearchRound(3, _HALF_INTEGERS, max_integer_offset=1, digits=600),
    _SearchRound(8, _HALF_INTEGERS, max_integer_offset=8, digits=30),
    _SearchRound(6, _HALF_INTEGERS, max_integer_offset=40, digits=30),
]
_EARLY_ROUND_COUNT = 3  # in these rounds, a counterexample with an undefined side is not final

_MAX_DENOMINATOR = 10**24  # a value with a larger one approximates an irrational bound
_MAX_ZERO_WIDTH = 1e-20  # a narrower interval that contains 0 is reported as 0
_MAX_RELATIVE_WIDTH = 1e-6  # a wider interval is too imprecise to report
_REPORTED_DIGITS = 30


def find_counterexample(
    table: VariableTable, left: Side, right: Side, allowed_signs: set[int], make_point: PointFactory
) -> Counterexample | None:
    """Find a point at which the sign of left − right is certainly not in ``allowed_signs``.

    A point at which one side is undefined also counts. One at which both are real numbers is
    more informative, so it is preferred.
    """
    fallback = None
    with suppress(BudgetExceededError):
        candidates = _generate_counterexamples(table, left, right, allowed_signs, make_point)
        for round_index, counterexample in candidates:
            if counterexample.difference is not None:
                return counterexample
            fallback = fallback or counterexample
            if round_index >= _EARLY_ROUND_COUNT:
                break
    return fallback


def _generate_counterexamples(
    table: VariableTable, left: Side, right: Side, allowed_signs: set[int], make_point: PointFactory
) -> Iterator[tuple[int, Counterexample]]:
    """Yield each counterexample that the numerical evaluator confirms, after its round's index."""
    random = Random(0)
    for round_index, (point_count, reals, max_integer_offset, digits) in enumerate(_ROUNDS):
        configs = [SamplingConfig(random, reals, max_integer_offset)] * point_count
        for point in sample_valid_points(make_point, configs):
            with suppress(EvaluationError):
                trial = _Trial(table, point, digits)
                candidate = trial.compare_sides(left, right, allowed_signs)
                if candidate and confirm_side_values(
                    point, candidate.lhs, candidate.rhs, candidate.difference
                ):
                    yield round_index, candidate


class _Trial:
    """Evaluates the prover's terms at one point, in exact and interval arithmetic."""

    def __init__(self, table: VariableTable, point: Point, digits: int) -> None:
        self.table = table
        self.scope = table.scope
        self.point = point
        self.used_values: dict[tuple[Expr, Index], Fraction] = {}
        self.evaluator = IntervalEvaluator(self._get_value, digits)

    def compare_sides(
        self, left: Side, right: Side, allowed_signs: set[int]
    ) -> Counterexample | None:
        """Return the counterexample at this point, or None if the point does not give one."""
        left_value, right_value = self._evaluate_side(left), self._evaluate_side(right)
        if left_value is None and right_value is None:
            return None
        difference = None
        if left_value is not None and right_value is not None:
            difference = self._subtract(left_value, right_value)
            if difference is S.NaN or self.evaluator.get_sign(difference) in allowed_signs:
                return None
        values = self._collect_values()
        return Counterexample(values, *map(self._to_float, (left_value, right_value, difference)))

    def _get_value(self, variable: Expr, index: Index) -> Fraction:
        value = self.point.get_value(variable.name, index)
        self.used_values[variable, index] = value
        if value.denominator > _MAX_DENOMINATOR:
            raise EvaluationError
        return value

    def _subtract(self, left: Value, right: Value) -> Value:
        """A value is a SymPy expression only if it is ±∞, which absorbs any finite value."""
        if isinstance(left, Expr):
            return left - right if isinstance(right, Expr) else left
        if isinstance(right, Expr):
            return -right
        return self.evaluator.apply_operation(lambda pair: pair[0] - pair[1], [left, right])

    def _evaluate_side(self, side: Side) -> Value | None:
        """Return the value, or None if it takes a logarithm or even root of a negative number."""
        evaluator = self.evaluator
        for condition in side.side_conditions:
            forbids_negative = condition.requirement is not Requirement.NONZERO
            for index_values in self._enumerate_indices(condition.term):
                sign = evaluator.get_sign(evaluator.evaluate(condition.term, index_values))
                if sign == -1 and forbids_negative and condition.is_necessary:
                    return None
                if sign not in ALLOWED_SIGNS[condition.requirement]:
                    raise EvaluationError
        return side.term if side.term in (oo, -oo) else evaluator.evaluate(side.term, {})

    def _find_indices(self, term: Expr) -> set[Expr]:
        """Return the summation indices in ``term``, and those in their limits."""
        indices = set(find_free_symbols(term) & self.scope.index_limits.keys())
        limits = [limit for index in indices for limit in self.scope.get_limits(index)]
        return indices.union(*map(self._find_indices, limits))

    def _enumerate_indices(self, term: Expr) -> list[IndexValues]:
        """Return every assignment of values to the indices of the sums that enclose ``term``."""
        assignments: list[IndexValues] = [{}]
        for index in sorted(self._find_indices(term), key=lambda index: index.dummy_index):
            first, last = self.scope.get_limits(index)
            assignments = [
                assignment | {index: value}
                for assignment in assignments
                for value in self.evaluator.make_range(first, last, assignment)
            ]
        return assignments

    def _collect_values(self) -> dict[Expr, Rational]:
        """Return every scalar and each entry that was used, keyed by the statement's symbols."""
        symbols = {variable: symbol for symbol, variable in self.table.variables.items()}
        for variable, symbol in symbols.items():
            if not isinstance(symbol, IndexedBase):
                self._get_value(variable, ())

        def rank_key(key: tuple[Expr, Index]) -> tuple[int, str, Index]:
            variable, index = key
            return len(index), variable.name, index

        values = {}
        for variable, index in sorted(self.used_values, key=rank_key):
            symbol = symbols[variable][index] if index else symbols[variable]
            values[symbol] = Rational(self.used_values[variable, index])
        return values

    def _to_float(self, value: Value | None) -> Float | None:
        if value is None or isinstance(value, Expr):
            return value
        interval = self.evaluator.to_interval(value)
        if 0 in interval and interval.delta < _MAX_ZERO_WIDTH:
            return Float(0)
        if not interval.delta < abs(interval.mid) * _MAX_RELATIVE_WIDTH:
            raise EvaluationError
        return Float(mpmath.mp.make_mpf(interval.mid._mpi_[0]), _REPORTED_DIGITS)
