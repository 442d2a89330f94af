"""Numerical evaluation of a SymPy statement. It uses SymPy's trees, but not its algebra."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import prod
from typing import Any

import sympy
from sympy import Expr, IndexedBase, S, Set
from sympy.core.assumptions import check_assumptions
from sympy.core.function import AppliedUndef

from logitbook.proof.budget import spend_steps
from logitbook.proof.numeric.calculator import Number, UndefinedValueError
from logitbook.proof.numeric.point import Index, Point, PointFactory, SamplingConfig

type Bindings = dict[Expr, Any]  # a symbol's number, or an array's function from index to number
type SymbolTable = dict[tuple[str, bool], Expr]  # keyed by name, and by whether it is an array

_RELATION_SIGNS = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
_LIMIT_DIRECTIONS = {"+": 1, "-": -1}


@dataclass(frozen=True)
class SympyStatement:
    """The arguments of ``check``, and the symbols that were inferred to be integers."""

    sides: tuple[Expr, Expr]
    where: Mapping[Expr, Set]
    given: Mapping[Expr, Expr]
    integer_symbols: frozenset[Expr]


def build_point_factory(statement: SympyStatement) -> PointFactory:
    where = statement.where
    tree = sympy.Tuple(*statement.sides, *where, *where.values(), *statement.given)
    arrays = tree.atoms(IndexedBase)
    array_labels = {array.label for array in arrays}
    symbols: SymbolTable = {}
    # If two symbols have the same name, the later one is used: a free one overrides a bound one.
    for symbol in [*tree.atoms(sympy.Symbol), *tree.free_symbols, *tree.atoms(sympy.Idx), *where]:
        if symbol not in array_labels or symbol in where:
            symbols[str(symbol), False] = symbol
    for array in arrays:
        symbols[str(array), True] = array
    return partial(SympyPoint, statement, symbols)


class SympyPoint(Point):
    """A point at which a ``SympyStatement`` is evaluated."""

    def __init__(
        self, statement: SympyStatement, symbols: SymbolTable, config: SamplingConfig
    ) -> None:
        super().__init__(config)
        self.statement = statement
        self.symbols = symbols

    # Sampling

    def sample_constrained_variables(self) -> None:
        for symbol in self.statement.where:
            index = (0,) if isinstance(symbol, IndexedBase) else ()
            self.get_value(str(symbol), index)
        for entry in self.statement.given:
            self.evaluate(entry, dict.fromkeys(entry.atoms(sympy.Wild), self.calculator.mp.zero))

    def is_integer(self, name: str, index: Index) -> bool:
        symbol = self._get_symbol(name, index)
        return bool(symbol.is_integer or symbol in self.statement.integer_symbols)

    def get_bounds(self, name: str, index: Index) -> list[Callable[[], Number]]:
        bounds = []
        for allowed_set in self._find_allowed_sets(name, index):
            bounds += _find_endpoints(allowed_set)
        symbol = self._get_symbol(name, index)
        if symbol.is_nonnegative or symbol.is_nonpositive:
            bounds.append(S.One if symbol.is_positive and symbol.is_integer else S.Zero)
        return [partial(self.evaluate, bound, {}) for bound in bounds]

    def meets_conditions(self, name: str, index: Index) -> bool:
        value = self.values[name, index]
        allowed_sets = self._find_allowed_sets(name, index)
        if not all(self._contains_value(allowed_set, value) for allowed_set in allowed_sets):
            return False
        return bool(check_assumptions(sympy.Rational(value), self._get_symbol(name, index)))

    def _get_symbol(self, name: str, index: Index) -> Expr:
        return self.symbols.get((name, bool(index)), sympy.Symbol(name))

    def _find_allowed_sets(self, name: str, index: Index) -> Iterator[Set]:
        """Yield each set in which the variable or entry must lie."""
        symbol = self._get_symbol(name, index)
        if symbol in self.statement.where:
            yield self.statement.where[symbol]
        if isinstance(symbol, sympy.Idx) and symbol.upper is not None:
            yield sympy.Interval(symbol.lower, symbol.upper)
        for entry, value in self.statement.given.items():
            if entry.base == symbol and all(
                pattern.is_Wild or self.evaluate(pattern, {}) == subscript
                for pattern, subscript in zip(entry.indices, index, strict=False)
            ):
                yield sympy.FiniteSet(value)

    def _contains_value(self, allowed_set: Set, value: Fraction) -> bool:
        def compare_to(bound: Expr) -> int:
            number = self.calculator.to_number(value)
            return self.calculator.compare(number, self.evaluate(bound, {}))

        match allowed_set:
            case sympy.Interval():
                lower_signs = _RELATION_SIGNS[">" if allowed_set.left_open else ">="]
                upper_signs = _RELATION_SIGNS["<" if allowed_set.right_open else "<="]
                return (
                    compare_to(allowed_set.start) in lower_signs
                    and compare_to(allowed_set.end) in upper_signs
                )
            case sympy.Range() if allowed_set.step == 1:
                return (
                    value.denominator == 1
                    and compare_to(allowed_set.start) >= 0
                    and compare_to(allowed_set.stop) < 0
                )
            case sympy.FiniteSet():
                return any(compare_to(member) == 0 for member in allowed_set.args)
            case sympy.Union():
                return any(self._contains_value(operand, value) for operand in allowed_set.args)
            case sympy.Intersection():
                return all(self._contains_value(operand, value) for operand in allowed_set.args)
            case sympy.Complement():
                superset, excluded_set = allowed_set.args
                is_in_superset = self._contains_value(superset, value)
                return is_in_superset and not self._contains_value(excluded_set, value)
        return allowed_set.contains(sympy.Rational(value)) is S.true

    # Evaluation

    def evaluate_side(self, side_index: int) -> Number:
        return self.evaluate(self.statement.sides[side_index], {})

    def evaluate(self, source: Expr, bindings: Bindings) -> Any:
        """Return the number that ``source`` evaluates to, or a bool if it is a condition."""
        spend_steps()
        calculator = self.calculator
        if source in bindings:
            return bindings[source]
        if isinstance(source, sympy.Symbol | sympy.Idx):
            return self.get_number(str(source))
        if source.is_Rational or source.is_Float:
            return calculator.to_number(Fraction(str(source)))
        if source in (S.true, S.false):
            return bool(source)
        if not source.args:  # a constant such as π or ∞
            return calculator.mp.make_mpf(source._as_mpf_val(calculator.mp.prec))
        type_name = type(source).__name__
        if type_name in _SPECIAL_FORMS:
            return _SPECIAL_FORMS[type_name](self, source, bindings)
        arguments = [self.evaluate(argument, bindings) for argument in source.args]
        if isinstance(source, AppliedUndef):
            return calculator.apply_unspecified(type_name, *arguments)
        if source.is_Relational:
            return calculator.compare(*arguments) in _RELATION_SIGNS[source.rel_op]
        return self._get_function(type_name)(*arguments)

    def _get_function(self, type_name: str) -> Callable[..., Any]:
        calculator = self.calculator
        apply_function = calculator.apply_function
        functions: dict[str, Callable[..., Any]] = {
            "Add": lambda *terms: calculator.sum_terms(terms),
            "Mul": lambda *factors: prod(factors),
            "Pow": calculator.compute_power,
            "And": lambda *conditions: all(conditions),
            "Or": lambda *conditions: any(conditions),
            "Abs": abs,
            "Max": max,
            "Min": min,
            "UnevaluatedExpr": lambda u: u,
            "sign": calculator.mp.sign,
            "Heaviside": lambda u, at_zero: calculator.to_number(u > 0) if u else at_zero,
            "KroneckerDelta": lambda a, b: calculator.to_number(calculator.compare(a, b) == 0),
            "binomial": calculator.compute_binomial,
            "gamma": lambda u: apply_function("factorial", u - 1),
            "loggamma": lambda u: apply_function("log", apply_function("factorial", u - 1)),
        }
        return functions.get(type_name) or partial(apply_function, type_name)

    def _get_array(self, array: Expr, bindings: Bindings) -> Callable[[Index], Number]:
        return bindings.get(array) or partial(self.get_number, str(array))

    def _evaluate_index(self, entry: Expr, bindings: Bindings) -> Index:
        subscripts = (self.evaluate(subscript, bindings) for subscript in entry.indices)
        return tuple(map(self.calculator.to_integer, subscripts))

    def _evaluate_entry(self, entry: Expr, bindings: Bindings) -> Number:
        get_entry = self._get_array(entry.base, bindings)
        return get_entry(self._evaluate_index(entry, bindings))

    def _evaluate_piecewise(self, source: Expr, bindings: Bindings) -> Number:
        for value, condition in source.args:
            if self.evaluate(condition, bindings):
                return self.evaluate(value, bindings)
        raise UndefinedValueError

    def _evaluate_subs(self, source: Expr, bindings: Bindings) -> Number:
        values = (self.evaluate(value, bindings) for value in source.point)
        substitutions = dict(zip(source.variables, values, strict=True))
        return self.evaluate(source.expr, bindings | substitutions)

    def _evaluate_limit(self, source: Expr, bindings: Bindings) -> Number:
        body, symbol, point, directions = source.args
        return self.calculator.compute_limit(
            lambda t: self.evaluate(body, bindings | {symbol: t}),
            self.evaluate(point, bindings),
            [_LIMIT_DIRECTIONS[direction] for direction in str(directions)],
        )

    def _evaluate_binder(self, source: Expr, bindings: Bindings, depth: int = 0) -> Number:
        """Evaluate a sum, product or integral whose outer ``depth`` variables are bound."""
        if depth == len(source.limits):
            return self.evaluate(source.function, bindings)
        calculator = self.calculator
        symbol, *limits = source.limits[-1 - depth]
        first, last = (self.evaluate(limit, bindings) for limit in limits)

        def evaluate_body(t: Number) -> Number:
            inner_bindings = bindings | {symbol: calculator.mp.mpf(t)}
            return self._evaluate_binder(source, inner_bindings, depth + 1)

        if isinstance(source, sympy.Integral):
            return calculator.integrate(evaluate_body, first, last)
        if isinstance(source, sympy.Product):
            factors = map(evaluate_body, calculator.make_range(first, last))
            return prod(factors, start=calculator.mp.one)
        if calculator.mp.isinf(last):
            return calculator.sum_series(evaluate_body, calculator.to_integer(first))
        return calculator.sum_terms(map(evaluate_body, calculator.make_range(first, last)))

    def _evaluate_derivative(self, source: Expr, bindings: Bindings, depth: int = 0) -> Number:
        """Evaluate a derivative whose outer ``depth`` variables are perturbed in ``bindings``."""
        if depth == source.derivative_count:
            return self.evaluate(source.expr, bindings)
        variable = source.variables[-1 - depth]

        def perturb_variable(step: Number) -> Bindings:
            if not variable.is_Indexed:
                return {variable: self.evaluate(variable, bindings) + step}
            get_entry = self._get_array(variable.base, bindings)
            perturbed_index = self._evaluate_index(variable, bindings)

            def get_perturbed_entry(index: Index) -> Number:
                return get_entry(index) + (step if index == perturbed_index else 0)

            return {variable.base: get_perturbed_entry}

        def evaluate_perturbed(step: Number) -> Number:
            return self._evaluate_derivative(source, bindings | perturb_variable(step), depth + 1)

        return self.calculator.differentiate(evaluate_perturbed)


# The nodes whose arguments are not all evaluated first, by class name.
_SPECIAL_FORMS: dict[str, Callable[[SympyPoint, Expr, Bindings], Number]] = {
    "Indexed": SympyPoint._evaluate_entry,
    "Piecewise": SympyPoint._evaluate_piecewise,
    "Subs": SympyPoint._evaluate_subs,
    "Limit": SympyPoint._evaluate_limit,
    "Sum": SympyPoint._evaluate_binder,
    "Product": SympyPoint._evaluate_binder,
    "Integral": SympyPoint._evaluate_binder,
    "Derivative": SympyPoint._evaluate_derivative,
}


def _find_endpoints(allowed_set: Set) -> list[Expr]:
    if isinstance(allowed_set, sympy.Range):
        return [allowed_set.start, allowed_set.stop - 1]
    if isinstance(allowed_set, sympy.Interval):
        return [allowed_set.start, allowed_set.end]
    if isinstance(allowed_set, sympy.FiniteSet):
        return list(allowed_set.args)
    return [endpoint for operand in allowed_set.args for endpoint in _find_endpoints(operand)]
