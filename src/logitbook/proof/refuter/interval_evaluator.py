"""The value of a term at a point: an exact fraction, or an interval that contains it."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from math import prod
from typing import Any

from mpmath.ctx_iv import MPIntervalContext
from mpmath.ctx_mp import MPContext
from sympy import Expr, lambdify, pi

from logitbook.proof.budget import spend_steps
from logitbook.proof.numeric.calculator import EvaluationError
from logitbook.proof.numeric.point import Index
from logitbook.proof.prover.integrals import to_sympy
from logitbook.proof.prover.terms import (
    Apply,
    DefiniteIntegralTerm,
    Delta,
    Entry,
    Exp,
    Log,
    MagnitudeTerm,
    ProductTerm,
    SumTerm,
    UnitStep,
    find_free_symbols,
)

type Value = Any  # a Fraction, or an mpmath interval
type IndexValues = dict[Expr, int]  # the current value of each bound index

MAX_ARGUMENT = 10**6  # in absolute value, for an exponent or the argument of a function
MAX_TERMS = 20_000  # over all the sums that one evaluator unrolls
MAX_EXACT_BITS = 20_000  # a larger power is computed as an interval
_MAX_GAMMA_DIGITS = 100  # gamma takes minutes at thousands of digits
_GUARD_DIGITS = 10
_QUADRATURE_DIGITS = 30
_QUADRATURE_SAFETY_FACTOR = 1e6  # multiplies mpmath's estimate of the error
_QUADRATURE_TOLERANCE = 1e-9


class IntervalEvaluator:
    """Unrolls every sum, and bounds rounding error with interval arithmetic.

    ``get_value`` returns the value of a variable, or of an array's entry. Each method raises
    ``EvaluationError`` if it cannot enclose its result.
    """

    def __init__(self, get_value: Callable[[Expr, Index], Fraction], digits: int) -> None:
        self._get_value = get_value
        self._interval_context, self._float_context = _get_contexts(digits)
        self._remaining_terms = MAX_TERMS
        self._binder_cache: dict[Any, Value] = {}

    def to_interval(self, value: Value) -> Value:
        if isinstance(value, Fraction):
            return self._interval_context.mpf(value.numerator) / value.denominator
        return value

    def get_sign(self, value: Value) -> int:
        if value > 0:
            return 1
        if value < 0:
            return -1
        if isinstance(value, Fraction):
            return 0
        raise EvaluationError  # the interval contains 0

    def apply_operation(
        self, operation: Callable[[list[Value]], Value], operands: list[Value]
    ) -> Value:
        """Apply ``operation`` exactly if every operand is exact, and to intervals otherwise."""
        if all(isinstance(operand, Fraction) for operand in operands):
            return Fraction(operation(operands))
        return operation([self.to_interval(operand) for operand in operands])

    def make_range(self, first: Expr, last: Expr, index_values: IndexValues) -> range:
        start = self._evaluate_integer(first, index_values)
        stop = self._evaluate_integer(last, index_values) + 1
        self._remaining_terms -= stop - start
        # Conventions differ on a sum that runs backwards, so no counterexample may contain one.
        if stop < start or self._remaining_terms < 0:
            raise EvaluationError
        return range(start, stop)

    def evaluate(self, term: Expr, index_values: IndexValues) -> Value:
        spend_steps(1 + self._interval_context.dps // 200)
        if term.is_Rational:
            return Fraction(term.p, term.q)
        if term is pi:
            return +self._interval_context.pi  # unary + evaluates the constant
        if term.is_Symbol:
            if term in index_values:
                return Fraction(index_values[term])
            return self._get_value(term, ())
        if isinstance(term, Entry):
            array, *subscripts = term.args
            index = (self._evaluate_integer(subscript, index_values) for subscript in subscripts)
            return self._get_value(array, tuple(index))
        if term.is_Add or term.is_Mul:
            operands = [self.evaluate(argument, index_values) for argument in term.args]
            if term.is_Mul and any(_is_exactly(operand, 0) for operand in operands):
                return Fraction(0)
            return self.apply_operation(sum if term.is_Add else prod, operands)
        if term.is_Pow:
            base = self.evaluate(term.base, index_values)
            return self._compute_power(base, self.evaluate(term.exp, index_values))
        if isinstance(term, DefiniteIntegralTerm):
            integral, error_bound = _integrate_numerically(term)
            return self._widen_interval(integral, integral, error_bound)
        if isinstance(term, SumTerm | ProductTerm):
            return self._evaluate_binder(term, index_values)
        if not term.args:
            raise EvaluationError
        return self._apply_function(term, self.evaluate(term.args[-1], index_values))

    def _evaluate_integer(self, term: Expr, index_values: IndexValues) -> int:
        value = self.evaluate(term, index_values)
        if not isinstance(value, Fraction) or value.denominator != 1:
            raise EvaluationError
        return int(value)

    def _evaluate_binder(self, term: SumTerm | ProductTerm, index_values: IndexValues) -> Value:
        free_symbols = find_free_symbols(term)
        key = term, frozenset(item for item in index_values.items() if item[0] in free_symbols)
        if key not in self._binder_cache:
            body, index, first, last = term.args
            operands = [
                self.evaluate(body, index_values | {index: value})
                for value in self.make_range(first, last, index_values)
            ]
            operation: Callable[[list[Value]], Value] = sum if isinstance(term, SumTerm) else prod
            self._binder_cache[key] = self.apply_operation(operation, operands)
        return self._binder_cache[key]

    def _apply_function(self, term: Expr, argument: Value) -> Value:
        """Return the value of the term f(u), given the value ``argument`` of u."""
        if isinstance(term, MagnitudeTerm):
            return abs(argument)
        if isinstance(term, UnitStep):
            return Fraction(self.get_sign(argument) >= 0)
        if isinstance(term, Delta):
            return Fraction(self.get_sign(argument) == 0)
        if isinstance(term, Exp):
            return self._compute_exp(argument)
        if isinstance(term, Log):
            return self._compute_log(argument)
        if not isinstance(term, Apply) or not abs(argument) < MAX_ARGUMENT:
            raise EvaluationError

        name = term.args[0].name
        interval = self.to_interval(argument)
        digits = self._interval_context.dps
        if name in ("sin", "cos"):
            return getattr(self._interval_context, name)(interval)
        if name == "gamma" and interval > 0 and digits < _MAX_GAMMA_DIGITS:
            return self._interval_context.gamma(interval)
        if name in ("erf", "atan"):  # both are increasing, and at most 2 in absolute value
            context = self._float_context
            function = getattr(context, name)
            low, high = function(context.mpf(interval.a)), function(context.mpf(interval.b))
            return self._widen_interval(low, high, context.mpf(10) ** -digits)
        raise EvaluationError

    def _compute_exp(self, argument: Value) -> Value:
        if not abs(argument) < MAX_ARGUMENT:
            raise EvaluationError
        if _is_exactly(argument, 0):
            return Fraction(1)
        return self._interval_context.exp(self.to_interval(argument))

    def _compute_log(self, argument: Value) -> Value:
        if self.get_sign(argument) <= 0:
            raise EvaluationError
        if _is_exactly(argument, 1):
            return Fraction(0)
        return self._interval_context.log(self.to_interval(argument))

    def _compute_power(self, base: Value, exponent: Value) -> Value:
        if isinstance(exponent, Fraction) and exponent.denominator == 1:
            if abs(exponent) > MAX_ARGUMENT or (exponent < 0 and self.get_sign(base) == 0):
                raise EvaluationError
            if isinstance(base, Fraction):
                bit_count = max(abs(base.numerator), base.denominator).bit_length() - 1
                if abs(exponent) * bit_count > MAX_EXACT_BITS:
                    base = self.to_interval(base)
            return base ** int(exponent)
        if self.get_sign(base) == 0 and self.get_sign(exponent) == 1:
            return base
        return self._compute_exp(self.apply_operation(prod, [self._compute_log(base), exponent]))

    def _widen_interval(self, low: Value, high: Value, margin: Value) -> Value:
        return self._interval_context.mpf([low - margin, high + margin])


def _is_exactly(value: Value, number: int) -> bool:
    return isinstance(value, Fraction) and value == number


@cache
def _get_contexts(digits: int) -> tuple[Any, Any]:
    """Return private interval and float contexts, so that mpmath's global precision is kept."""
    interval_context, float_context = MPIntervalContext(), MPContext()
    interval_context.dps = digits
    float_context.dps = digits + _GUARD_DIGITS
    return interval_context, float_context


@lru_cache(maxsize=100)
def _integrate_numerically(term: DefiniteIntegralTerm) -> tuple[Any, Any]:
    """Return the integral from 0 to ∞, and an error bound that is generous but not rigorous."""
    context = MPContext()
    context.dps = _QUADRATURE_DIGITS
    body, variable, *_ = term.args
    integrand = lambdify(variable, to_sympy(body), {"exp": context.exp})
    integral, error = context.quad(integrand, [0, 1, 10, 100, 1000, context.inf], error=True)
    error_bound = _QUADRATURE_SAFETY_FACTOR * error + _QUADRATURE_TOLERANCE * (1 + abs(integral))
    return integral, error_bound
