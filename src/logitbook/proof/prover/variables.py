"""The free variables of a statement, and their domains."""

from collections.abc import Mapping
from functools import reduce
from itertools import product

import sympy
from sympy import Dummy, Expr, IndexedBase, Interval, S, Set, oo

from logitbook.diagnostics import Message
from logitbook.diagnostics import prover as messages
from logitbook.diagnostics.errors import DiagnosticError
from logitbook.proof.prover.converter import TermConverter
from logitbook.proof.prover.normalizer import normalize
from logitbook.proof.prover.scope import MAX_CASES, Bounds, Domain, Scope
from logitbook.proof.prover.source_map import SourceMap
from logitbook.proof.prover.terms import Entry
from logitbook.proof.prover.validation import INTEGER_SET_MINIMA

# The set for each of SymPy's sign assumptions, strongest first.
_ASSUMPTION_SETS = {
    "is_positive": Interval.open(0, oo),
    "is_negative": Interval.open(-oo, 0),
    "is_nonnegative": Interval(0, oo),
    "is_nonpositive": Interval(-oo, 0),
    "is_nonzero": S.Reals - {0},
}


class VariableTable:
    """Declares a variable in ``scope`` for each free symbol and array, when it is first used."""

    def __init__(
        self,
        where: Mapping[Expr, Set],
        given: Mapping[Expr, Expr],
        integer_symbols: frozenset[Expr],
        source_map: SourceMap,
    ) -> None:
        self.scope = Scope(normalize, source_map)
        self.variables: dict[Expr, Dummy] = {}
        self._where = where
        self._integer_symbols = integer_symbols
        self._pending_symbols: set[Expr] = set()
        for entry, value in given.items():
            self._fix_entry(entry, value)

    def resolve_symbol(self, symbol: Expr) -> Dummy:
        """Return the variable for ``symbol``, declaring it if necessary."""
        if symbol not in self.variables:
            if symbol in self._pending_symbols:
                raise self._build_error(messages.CIRCULAR_DOMAIN, symbol)
            self._validate_symbol(symbol)
            self._pending_symbols.add(symbol)
            domain = self._build_domain(symbol)
            self.variables[symbol] = self.scope.declare_variable(str(symbol), domain)
        return self.variables[symbol]

    def _build_error(self, message: Message, expression: Expr) -> DiagnosticError:
        source_map = self.scope.source_map
        span = source_map.find_span(expression)
        return DiagnosticError(message(span, expression=source_map.format(expression)))

    def _fix_entry(self, entry: Expr, value: Expr) -> None:
        """Record one item of ``given``. A Wild subscript matches every index."""
        if not (isinstance(entry, sympy.Indexed) and value.is_Rational):
            raise DiagnosticError(messages.INVALID_GIVEN())
        wild_indices = [index for index in entry.indices if index.has(sympy.Wild)]
        if len({index for index in wild_indices if index.is_Wild}) < len(wild_indices):
            raise self._build_error(messages.INVALID_WILD, entry)
        if self._build_allowed_set(entry.base).contains(value) is S.false:
            value_text, array_text = map(self.scope.source_map.format, (value, entry.base))
            raise DiagnosticError(messages.GIVEN_OUTSIDE_DOMAIN(value=value_text, array=array_text))
        array = self.resolve_symbol(entry.base)
        subscripts = (
            index if index.is_Wild else self._convert_bound(index) for index in entry.indices
        )
        self.scope.fixed_entries.append((Entry(array, *subscripts), value))

    def _validate_symbol(self, symbol: Expr) -> None:
        if symbol.is_real is False or (symbol.is_complex and not symbol.is_real):
            raise self._build_error(messages.COMPLEX_SYMBOL, symbol)
        for other in [*self.variables, *self._where]:
            if other != symbol and str(other) == str(symbol) and type(other) is type(symbol):
                raise self._build_error(messages.DUPLICATE_SYMBOL, symbol)

    def _convert_bound(self, source: Expr) -> Expr:
        """Convert an expression in a condition, substituting each scalar that has one value."""
        converter = TermConverter(self.scope, self.resolve_symbol)
        term = converter.convert_extended(source, {})
        converter.prove_side_conditions()
        constants = {}
        for symbol, variable in self.variables.items():
            if not isinstance(symbol, IndexedBase):
                values = self.scope.domains[variable].list_values()
                if values and len(values) == 1:
                    constants[variable] = values[0]
        return self.scope.rewrite(term, lambda subterm: constants.get(subterm, subterm))

    def _build_allowed_set(self, symbol: Expr) -> Set:
        """Intersect the set in ``where`` with the set that the symbol's assumptions allow."""
        assumed_set = _get_assumed_set(symbol)
        stated_set = self._where.get(symbol, assumed_set)
        if assumed_set in (S.Reals, stated_set):
            return stated_set
        is_symbolic = stated_set.free_symbols | assumed_set.free_symbols
        return sympy.Intersection(stated_set, assumed_set, evaluate=not is_symbolic)

    def _build_domain(self, symbol: Expr) -> Domain:
        allowed_set = self._build_allowed_set(symbol)
        is_integer = bool(symbol.is_integer or symbol in self._integer_symbols)
        intervals = [] if allowed_set is S.EmptySet else self._convert_set(allowed_set)
        if is_integer:
            intervals = [self._round_inward(interval) for interval in intervals]
        domain = Domain(tuple(intervals), is_integer)
        if domain.list_values() == []:
            message = messages.EMPTY_INTEGER_DOMAIN if is_integer else messages.EMPTY_DOMAIN
            raise self._build_error(message, symbol)
        return domain

    def _convert_set(self, allowed_set: Set) -> list[Bounds]:
        """Return intervals whose union contains ``allowed_set``."""
        if allowed_set in INTEGER_SET_MINIMA:
            return [Bounds(INTEGER_SET_MINIMA[allowed_set], oo)]
        if isinstance(allowed_set, Interval):
            low, high = map(self._convert_bound, (allowed_set.start, allowed_set.end))
            return [Bounds(low, high, bool(allowed_set.left_open), bool(allowed_set.right_open))]
        if isinstance(allowed_set, sympy.Range) and allowed_set.step == 1:
            first, last = map(self._convert_bound, (allowed_set.start, allowed_set.stop - 1))
            return [Bounds(first, last)]
        if _is_enumerable(allowed_set):
            return [Bounds(point, point) for point in map(self._convert_bound, allowed_set)]
        if isinstance(allowed_set, sympy.Union):
            return [bounds for subset in allowed_set.args for bounds in self._convert_set(subset)]
        if isinstance(allowed_set, sympy.Intersection):
            combinations = product(*map(self._convert_set, allowed_set.args))
            return [reduce(self._intersect_bounds, combination) for combination in combinations]
        if isinstance(allowed_set, sympy.Complement):
            superset, excluded_set = allowed_set.args
            if isinstance(excluded_set, sympy.FiniteSet):
                intervals = self._convert_set(superset)
                for point in map(self._convert_bound, excluded_set):
                    intervals = _exclude_point(intervals, point)
                return intervals
        raise self._build_error(messages.UNSUPPORTED_SET, allowed_set)

    def _intersect_bounds(self, a: Bounds, b: Bounds) -> Bounds:
        """Return an interval that contains a ∩ b. Taking each endpoint from either is sound."""
        if a.low == a.high:
            return a
        if b.low == b.high:
            return b

        def is_ordered(lower: Expr, upper: Expr, if_equal: bool) -> bool:
            if lower == upper:
                return if_equal
            return lower == -oo or upper == oo or self.scope.is_at_most(lower, upper)

        left = a if is_ordered(b.low, a.low, if_equal=a.low_open) else b
        right = a if is_ordered(a.high, b.high, if_equal=a.high_open) else b
        return Bounds(left.low, right.high, left.low_open, right.high_open)

    def _round_inward(self, interval: Bounds) -> Bounds:
        """Return inclusive bounds for an integer variable: 0 < m becomes 1 ≤ m."""
        low, high = interval.low, interval.high
        if self.scope.is_integer(low):
            low += int(interval.low_open)
        elif low.is_Rational:
            low = sympy.ceiling(low)
        if self.scope.is_integer(high):
            high -= int(interval.high_open)
        elif high.is_Rational:
            high = sympy.floor(high)
        return Bounds(low, high)


def _get_assumed_set(symbol: Expr) -> Set:
    if isinstance(symbol, sympy.Idx) and symbol.upper is not None:
        return sympy.Range(symbol.lower, symbol.upper + 1)
    for assumption, assumed_set in _ASSUMPTION_SETS.items():
        if getattr(symbol, assumption):
            return assumed_set
    return S.Reals


def _is_enumerable(allowed_set: Set) -> bool:
    if isinstance(allowed_set, sympy.Range):
        return bool(not allowed_set.free_symbols and allowed_set.size <= MAX_CASES)
    return isinstance(allowed_set, sympy.FiniteSet)


def _exclude_point(intervals: list[Bounds], point: Expr) -> list[Bounds]:
    below = [Bounds(interval.low, point, interval.low_open, True) for interval in intervals]
    above = [Bounds(point, interval.high, True, interval.high_open) for interval in intervals]
    return below + above
