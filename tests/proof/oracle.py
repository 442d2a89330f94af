"""A reference evaluator that shares no code with the checker.

It unrolls every sum, differentiates by finite differences at high precision, integrates by
quadrature, and approximates a limit by the value at a nearby point.
"""

import operator
import random
from fractions import Fraction
from itertools import pairwise

import sympy
from mpmath import mp

DIGITS = 150
MAX_SAMPLING_ATTEMPTS = 200
SERIES_TERM_COUNT = 150  # enough for the book's exponential series
ALTERNATING_TERM_COUNT = 40
MAX_INTEGRATION_LIMIT = 200
EXACT_TOLERANCE = 1e-30
APPROXIMATE_TOLERANCE = 1e-5  # for a limit, an integral or a series

MPMATH_FUNCTIONS = "exp tanh sinh cosh sin cos atan erf erfc factorial binomial sign".split()  # noqa: SIM905
OPERATIONS = {name: getattr(mp, name) for name in MPMATH_FUNCTIONS} | {
    "Add": lambda *terms: mp.fsum(terms),
    "Mul": lambda *factors: mp.fprod(factors),
    "Pow": mp.power,
    "log": mp.log,
    "Abs": abs,
    "Max": max,
    "Min": min,
    "KroneckerDelta": lambda a, b: mp.mpf(a == b),
    "Equality": operator.eq,
    "Unequality": operator.ne,
    "StrictLessThan": operator.lt,
    "LessThan": operator.le,
    "StrictGreaterThan": operator.gt,
    "GreaterThan": operator.ge,
    "And": lambda *conditions: all(conditions),
}


class UndefinedValueError(Exception):
    """The expression has no real value at this point."""


class Point:
    """Values for symbols and arrays: `fixed_values`, and random allowed values for the others."""

    def __init__(self, where=None, given=None, seed=0, fixed_values=None, max_integer=3):
        self.where = where or {}
        self.given = given or {}
        self.max_integer = max_integer
        self.random = random.Random(seed)
        self.values = dict(fixed_values or {})

    def get_value(self, symbol, index=()):
        key = symbol[index] if index else symbol
        if key not in self.values:
            self.values[key] = self.sample_value(symbol, index)
        value = self.values[key]
        return mp.mpf(value.p) / value.q if isinstance(value, sympy.Rational) else mp.mpf(value)

    def sample_value(self, symbol, index):
        for entry, value in self.given.items():
            if entry.base == symbol and all(
                pattern.is_Wild or self.evaluate(pattern) == subscript
                for pattern, subscript in zip(entry.indices, index, strict=True)
            ):
                return value
        allowed_set = self.where.get(symbol, sympy.S.Reals)
        parameters = {
            parameter: sympy.nsimplify(self.evaluate(parameter), rational=True)
            for parameter in allowed_set.free_symbols
        }
        allowed_set = allowed_set.xreplace(parameters)
        if isinstance(allowed_set, sympy.FiniteSet):
            return self.random.choice(allowed_set.args)
        is_integer = symbol.is_integer or isinstance(allowed_set, sympy.Range)
        for _ in range(MAX_SAMPLING_ATTEMPTS):
            value = Fraction(self.random.randint(-250, 250), 83)
            if is_integer:
                value = self.random.randint(-1, self.max_integer)
            value = sympy.Rational(value)
            if allowed_set.contains(value) == sympy.true and (value > 0 or not symbol.is_positive):
                return value
        raise UndefinedValueError

    def evaluate(self, expression, bindings=None):
        """Evaluate at `DIGITS` digits, or at the current precision if `bindings` is given."""
        if bindings is None:
            with mp.workdps(DIGITS):
                return self.evaluate(expression, {})
        type_name = type(expression).__name__
        if expression in bindings:
            return bindings[expression]
        if expression.is_Symbol:
            return self.get_value(expression)
        if expression is sympy.true or expression is sympy.false:
            return bool(expression)
        if not expression.args:
            return expression._to_mpmath(mp.prec)
        if method := getattr(self, f"_visit_{type_name}", None):
            return method(expression, bindings)
        arguments = [self.evaluate(argument, bindings) for argument in expression.args]
        if isinstance(expression, sympy.core.function.AppliedUndef):
            return mp.exp(arguments[0] / 3) + arguments[0] ** 3 / 7  # an arbitrary smooth function
        try:
            result = OPERATIONS[type_name](*arguments)
        except (ZeroDivisionError, ValueError) as error:
            raise UndefinedValueError from error
        if isinstance(result, mp.mpc) or not mp.isfinite(result):
            raise UndefinedValueError
        return result

    def _evaluate_index(self, entry, bindings):
        return tuple(int(self.evaluate(subscript, bindings)) for subscript in entry.indices)

    def _get_array(self, array, bindings):
        """Return a function from an index to that entry of `array`."""
        return bindings.get(array) or (lambda index: self.get_value(array, index))

    def _evaluate_binder(self, binder, bindings, aggregate):
        """Apply `aggregate(function, low, high)` for each variable, from the outermost inwards."""

        def evaluate_nested(limits, bindings):
            if not limits:
                return self.evaluate(binder.function, bindings)
            *inner_limits, (symbol, low, high) = limits
            return aggregate(
                lambda value: evaluate_nested(inner_limits, bindings | {symbol: mp.mpf(value)}),
                self.evaluate(low, bindings),
                self.evaluate(high, bindings),
            )

        return evaluate_nested(binder.limits, bindings)

    def _visit_Indexed(self, entry, bindings):
        return self._get_array(entry.base, bindings)(self._evaluate_index(entry, bindings))

    def _visit_Piecewise(self, piecewise, bindings):
        return next(
            self.evaluate(value, bindings)
            for value, condition in piecewise.args
            if self.evaluate(condition, bindings)
        )

    def _visit_Sum(self, binder, bindings):
        def sum_terms(compute_term, low, high):
            if high == mp.inf:
                if compute_term(low + 5) * compute_term(low + 6) < 0:
                    return sum_alternating_series(compute_term, low)
                high = low + SERIES_TERM_COUNT
            return mp.fsum(compute_term(k) for k in range(int(low), int(high) + 1))

        return self._evaluate_binder(binder, bindings, sum_terms)

    def _visit_Product(self, binder, bindings):
        def multiply_factors(compute_factor, low, high):
            return mp.fprod(compute_factor(k) for k in range(int(low), int(high) + 1))

        return self._evaluate_binder(binder, bindings, multiply_factors)

    def _visit_Integral(self, binder, bindings):
        def integrate(integrand, low, high):
            low, high = max(low, -MAX_INTEGRATION_LIMIT), min(high, MAX_INTEGRATION_LIMIT)
            # This call samples the parameters. The integrand may have a corner at any of them.
            integrand((low + high) / 2)
            breakpoints = {-30, -5, -1, 0, 1, 5, 30, *map(float, self.values.values())}
            edges = [low, *sorted(point for point in breakpoints if low < point < high), high]
            with mp.workdps(12):
                return mp.quad(integrand, edges, method="gauss-legendre", maxdegree=4)

        return self._evaluate_binder(binder, bindings, integrate)

    def _visit_Limit(self, limit, bindings):
        body, symbol, point, directions = limit.args
        point = self.evaluate(point, bindings)
        epsilon = mp.mpf(10) ** -12
        if mp.isinf(point):
            nearby_point = mp.sign(point) / epsilon
        else:
            nearby_point = point + epsilon if str(directions).startswith("+") else point - epsilon
        return self.evaluate(body, bindings | {symbol: nearby_point})

    def _visit_Derivative(self, derivative, bindings):
        step = mp.mpf(10) ** -(mp.dps // 5)

        def perturb_variable(variable, bindings, offset):
            while type(variable).__name__ == "Within":
                variable = variable.args[0]
            if variable.is_Symbol:
                return bindings | {variable: self.evaluate(variable, bindings) + offset}
            get_entry = self._get_array(variable.base, bindings)
            perturbed_index = self._evaluate_index(variable, bindings)

            def get_perturbed_entry(index):
                return get_entry(index) + (offset if index == perturbed_index else 0)

            return bindings | {variable.base: get_perturbed_entry}

        def differentiate(variables, bindings):
            if not variables:
                return self.evaluate(derivative.expr, bindings)
            above, below = (
                differentiate(variables[1:], perturb_variable(variables[0], bindings, offset))
                for offset in (step, -step)
            )
            return (above - below) / (2 * step)

        variables = [symbol for symbol, order in derivative.variable_count for _ in range(order)]
        return differentiate(variables, bindings)

    def _visit_Within(self, node, bindings):
        subscript, first, last = (self.evaluate(argument, bindings) for argument in node.args[1:])
        if not first <= subscript <= last:
            raise UndefinedValueError
        return self.evaluate(node.args[0], bindings)

    def _visit_At(self, node, bindings):
        body, target, value = node.args
        if target.is_Symbol:
            return self.evaluate(body, bindings | {target: self.evaluate(value, bindings)})

        def get_entry(index):
            return self.evaluate(value, bindings | dict(zip(target.indices, index, strict=True)))

        return self.evaluate(body, bindings | {target.base: get_entry})


def sum_alternating_series(compute_term, first):
    """Apply Euler's transform: average neighbouring partial sums until one remains."""
    partial_sums = [compute_term(first)]
    for offset in range(1, ALTERNATING_TERM_COUNT):
        partial_sums.append(partial_sums[-1] + compute_term(first + offset))
    while len(partial_sums) > 1:
        partial_sums = [(a + b) / 2 for a, b in pairwise(partial_sums)]
    return partial_sums[0]


def is_false_at(point, lhs, rhs, relation="="):
    """Whether both sides are defined at `point`, and violate `relation` beyond the tolerance."""
    try:
        left, right = point.evaluate(lhs), point.evaluate(rhs)
    except UndefinedValueError:
        return False
    if mp.isinf(left) or mp.isinf(right):
        return bool(min(abs(left), abs(right)) < 10 or left * right < 0)
    is_approximate = any(side.has(sympy.Limit, sympy.Integral, sympy.oo) for side in (lhs, rhs))
    relative_tolerance = APPROXIMATE_TOLERANCE if is_approximate else EXACT_TOLERANCE
    with mp.workdps(DIGITS):
        difference = left - right
        tolerance = relative_tolerance * (1 + abs(left) + abs(right))
    violation = {"=": abs(difference), "<": difference, ">": -difference}[relation[0]]
    return bool(violation > tolerance)


def is_false(lhs, rhs, where=None, relation="=", given=None, point_count=4):
    points = (Point(where, given, seed, max_integer=2 + seed % 3) for seed in range(point_count))
    return any(is_false_at(point, lhs, rhs, relation) for point in points)


def confirm_counterexample(counterexample, lhs, rhs, where=None, given=None):
    """Return whether both sides have the values that `counterexample` reports."""
    point = Point(where, given, fixed_values=counterexample.values)
    for side, reported in [(lhs, counterexample.lhs), (rhs, counterexample.rhs)]:
        try:
            value = point.evaluate(side)
        except UndefinedValueError:
            value = None
        if (value is None) != (reported is None):
            return False
        if value is not None and abs(value - reported) > APPROXIMATE_TOLERANCE * (1 + abs(value)):
            return False
    return True
