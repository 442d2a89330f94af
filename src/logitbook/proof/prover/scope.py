"""The domain of each variable, and the inequalities that follow from the domains."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from sympy import Dummy, Expr, S, oo

from logitbook.proof.budget import spend_steps
from logitbook.proof.prover.rational_functions import build_power
from logitbook.proof.prover.source_map import SourceMap
from logitbook.proof.prover.terms import (
    Binder,
    Entry,
    build_binder,
    find_free_symbols,
    find_unknowns,
)

MAX_CASES = 16  # the longest integer range that is enumerated


@dataclass(frozen=True)
class Bounds:
    """An interval, or a single point if ``low == high``."""

    low: Expr = -oo
    high: Expr = oo
    low_open: bool = False
    high_open: bool = False


@dataclass(frozen=True)
class Domain:
    """The values of a variable: a union of intervals, or only the integers in that union."""

    intervals: tuple[Bounds, ...] = (Bounds(),)
    is_integer: bool = False

    def list_values(self) -> list[Expr] | None:
        """Return every value, or None unless each interval is a point or a short integer range."""
        values = []
        for interval in self.intervals:
            width = interval.high - interval.low
            is_integer_range = self.is_integer and interval.low.is_Integer and width.is_Integer
            if width != 0 and not (is_integer_range and width < MAX_CASES):
                return None
            values += [interval.low + offset for offset in range(width + 1)]
        return values


@dataclass
class Scope:
    """The variables of one statement. A variable is declared after those in its own bounds.

    Normalization and sign analysis are mutually recursive. The modules that ``normalizer.py``
    imports call it back through ``normalize``, so that there is no import cycle.
    """

    normalizer: Callable[["Scope", Expr], Expr]
    source_map: SourceMap
    domains: dict[Dummy, Domain] = field(default_factory=dict)
    index_limits: dict[Dummy, tuple[Expr, Expr]] = field(default_factory=dict)
    fixed_entries: list[tuple[Entry, Expr]] = field(default_factory=list)
    cache: dict[Any, Any] = field(default_factory=dict)

    def normalize(self, term: Expr) -> Expr:
        return self.normalizer(self, term)

    def declare_variable(self, name: str, domain: Domain) -> Dummy:
        variable = Dummy(name)
        self.domains[variable] = domain
        return variable

    def declare_index(self, first: Expr, last: Expr) -> Dummy:
        """Declare a fresh index that runs from ``first`` to ``last``.

        Conventions differ on a sum that runs backwards, so the index of one that might has no
        bounds.
        """
        runs_forwards = last == oo or self.is_at_most(first, last + 1)
        bounds = Bounds(first, last) if runs_forwards else Bounds()
        index = self.declare_variable("index", Domain((bounds,), is_integer=True))
        self.index_limits[index] = first, last
        return index

    def get_limits(self, variable: Dummy) -> tuple[Expr, Expr]:
        """Return the lower and upper limits of an index or a variable of integration."""
        (interval,) = self.domains[variable].intervals
        return self.index_limits.get(variable, (interval.low, interval.high))

    def is_free(self, term: Expr) -> bool:
        """Whether the subterm ``term`` is independent of every index bound around it."""
        return find_free_symbols(term) <= self.domains.keys()

    def open_binder(self, binder: Binder) -> tuple[Expr, Dummy]:
        """Return the body of ``binder`` in terms of a fresh index, and that index.

        Every rule accesses the body of a binder through this method.
        """
        body, bound_index, first, last = binder.args
        index = self.declare_index(first, last)
        return body.xreplace({bound_index: index}), index

    def rewrite(self, term: Expr, rule: Callable[[Expr], Expr]) -> Expr:
        """Apply ``rule`` to every subterm, bottom-up, without capturing an index."""
        spend_steps(2)
        if isinstance(term, Binder):
            body, index = self.open_binder(term)
            body = self.rewrite(body, rule)
            first, last = (self.rewrite(limit, rule) for limit in term.args[2:])
            return rule(build_binder(type(term), body, index, first, last))
        arguments = tuple(self.rewrite(argument, rule) for argument in term.args)
        if arguments == term.args:
            return rule(term)
        constructor = build_power if term.is_Pow else term.func
        return rule(constructor(*arguments))

    def substitute(self, term: Expr, old: Expr, new: Expr) -> Expr:
        return self.rewrite(term, lambda subterm: new if subterm == old else subterm)

    def get_symbol(self, term: Expr) -> Expr:
        """Return the array if ``term`` is an entry, or else ``term``."""
        return term.args[0] if isinstance(term, Entry) else term

    def get_domain(self, term: Expr) -> Domain | None:
        """Return the domain of a variable or an array entry, and None for any other term."""
        return self.domains.get(self.get_symbol(term))

    def is_constrained(self, symbol: Expr) -> bool:
        """Whether any condition restricts ``symbol`` or depends on it."""
        condition_terms = [entry for entry, _ in self.fixed_entries]
        for domain in self.domains.values():
            for interval in domain.intervals:
                condition_terms += [interval.low, interval.high]
        if any(term.has(symbol) for term in condition_terms):
            return True
        domain = self.domains[symbol]
        endpoints = [(interval.low, interval.high) for interval in domain.intervals]
        return domain.is_integer or endpoints != [(-oo, oo)]

    def resolve_entry(self, entry: Expr) -> Expr:
        """Return the value at which ``given`` fixes ``entry``, or else ``entry``."""
        for pattern, value in self.fixed_entries:
            pairs = zip(pattern.args, entry.args, strict=False)
            if all(expected.is_Wild or expected == actual for expected, actual in pairs):
                return value
        return entry

    def is_integer(self, term: Expr) -> bool:
        if term.is_Add or term.is_Mul:
            return all(map(self.is_integer, term.args))
        if term.is_Pow:
            return bool(term.exp.is_Integer and term.exp > 0 and self.is_integer(term.base))
        domain = self.get_domain(term)
        return bool(term.is_Integer or (domain and domain.is_integer))

    def is_at_most(self, left: Expr, right: Expr) -> bool:
        """Whether left ≤ right follows from replacing each variable by its worst-case bound."""
        if (left, right) not in self.cache:
            spend_steps(10)
            self.cache[left, right] = self._is_nonnegative(S(right - left))
        return bool(self.cache[left, right])

    def _is_nonnegative(self, term: Expr) -> bool:
        if term.is_Rational or term in (oo, -oo, S.NaN):
            return term is not S.NaN and bool(term >= 0)
        variables = find_unknowns(term)
        if not all(map(self.get_domain, variables)):
            return False
        # Eliminate the variable declared last, since its bounds depend only on earlier ones.
        variable = max(variables, key=lambda unknown: self.get_symbol(unknown).dummy_index)
        slope = term.coeff(variable)
        intercept = term - slope * variable
        domain = self.get_domain(variable)
        if not (domain and slope.is_Rational) or variable in find_unknowns(intercept):
            return False
        bounds = [interval.low if slope > 0 else interval.high for interval in domain.intervals]
        if oo in bounds or -oo in bounds:
            return False
        return all(self.is_at_most(0, intercept + slope * bound) for bound in bounds)

    def solve_linear(self, variable: Expr, term: Expr) -> Expr | None:
        """Solve term = 0 if it is linear in ``variable`` with a rational slope, or return None."""
        slope = term.coeff(variable)
        if slope == 0 or not slope.is_Rational:
            return None
        solution = variable - term / slope
        return None if solution.has(variable) else solution


def cache_in_scope[Result](
    rule: Callable[[Scope, Expr], Result],
) -> Callable[[Scope, Expr], Result]:
    """Memoize ``rule`` in ``Scope.cache``, so that it runs once for each term of a statement."""

    @wraps(rule)
    def call_cached(scope: Scope, term: Expr) -> Result:
        if (rule, term) not in scope.cache:
            spend_steps(10)
            scope.cache[rule, term] = rule(scope, term)
        result: Result = scope.cache[rule, term]
        return result

    return call_cached
