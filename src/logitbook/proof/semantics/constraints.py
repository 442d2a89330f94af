"""The conditions under which a derivation is checked, and their form for the prover."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from sympy import Complement, Expr, FiniteSet, Intersection, Interval, S, Set, Wild, oo

from logitbook.diagnostics import semantics as messages
from logitbook.proof.errors import FormulaError
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.conditions import (
    LOWER_BOUND_OPERATORS,
    UPPER_BOUND_OPERATORS,
    build_conditions,
)
from logitbook.proof.semantics.declarations import attach_symbol
from logitbook.proof.semantics.dependencies import (
    build_dependency_graph,
    find_condition_dependencies,
    find_dependencies,
    require_independent_variables,
)
from logitbook.proof.semantics.lowering import lower_bound
from logitbook.proof.semantics.nodes import Node, find_free_names, get_bare_name
from logitbook.proof.semantics.resolution import Assertion
from logitbook.proof.semantics.shape_checker import ShapeChecker
from logitbook.proof.semantics.shapes import Shape
from logitbook.proof.semantics.symbol_table import Condition, SymbolTable
from logitbook.proof.semantics.text_printer import quote_formula

type ScalarBounds = list[tuple[str, Expr]]


class ConstraintSet:
    """The declared conditions that some formulas depend on, and the ``local`` ones of a step.

    The prover gets only the conditions that it can use, which is safe for a proof. The numerical
    evaluator gets them all, so a counterexample meets them all. If ``is_weak``, the local
    conditions are given the interpretation that assumes least.
    """

    def __init__(
        self,
        symbols: SymbolTable,
        trees: list[Node],
        assertions: list[Assertion],
        *,
        is_weak: bool = False,
    ) -> None:
        self.trees = trees
        self.free_names = find_dependencies(symbols, trees)
        self.local = build_conditions(
            symbols, assertions, self.free_names, quantify_free_indices=not is_weak
        )
        self.integer_names = {
            nodes.get_name(assertion.subject)
            for assertion in assertions
            if assertion.is_integer and not assertion.is_quantifier
        }
        self.symbols = symbols | {
            name: attach_symbol(name, replace(symbols[name], is_integer=True))
            for name in self.integer_names
        }

        overridden = {
            condition.name
            for condition in self.local
            if _overrides_declaration(condition) or (is_weak and _may_widen(symbols, condition))
        }
        declared = [
            condition
            for name, declaration in symbols.items()
            if name not in overridden
            for condition in declaration.conditions
        ]
        roots = self.free_names.union(
            *(find_condition_dependencies(symbols, c) for c in self.local)
        )
        relevant, self.relevant_names = _find_relevant(symbols, declared, roots)
        self.relevant = relevant + self.local
        # With 0 < a < b, a counterexample about b alone must still allow a value of a.
        sampled, _ = _find_relevant(symbols, declared, self.relevant_names, follow_bounds=True)
        self.sampled = tuple(sampled + self.local)

    def require_unambiguous(self, tree: Node) -> None:
        """Raise ``UndecidedError`` if the conditions make a formula ambiguous."""
        graph = build_dependency_graph(self.symbols, self.sampled)
        require_independent_variables(self.symbols, graph, tree)
        unused_names = {c.name for c in self.local if not self.symbols[c.name].axis_limits}
        unused_names -= self.free_names
        for node in nodes.walk(tree):
            if (
                isinstance(node, nodes.Binder)
                and node.is_discrete
                and node.variable in unused_names
            ):
                raise UndecidedError(
                    messages.CONDITION_ON_SUM_INDEX(node.span, index=node.variable)
                )

    @cached_property
    def prover_symbols(self) -> SymbolTable:
        """The symbol table in which a condition such as p = g(z) has become a definition."""
        symbols = dict(self.symbols)
        for condition in self.relevant:
            if _is_definition(symbols, condition):
                declaration = symbols[condition.name]
                symbols[condition.name] = replace(
                    declaration,
                    symbol=None,
                    body=condition.bounds[0][1],
                    index_names=tuple(map(get_bare_name, condition.indices)),
                    axes=declaration.axes[: len(condition.indices)],
                )
        return symbols

    @cached_property
    def domains(self) -> dict[Expr, Set]:
        """The set in which each variable, or every entry of it, lies."""
        domains: dict[Expr, Set] = {}
        for symbol, condition, bounds in self._find_scalar_bounds():
            if _covers_all_entries(condition):
                try:
                    domains[symbol] = _narrow_domain(domains.get(symbol, S.Reals), bounds)
                except ValueError:  # SymPy has no interval that ends at 1/0 or at sqrt(-1)
                    span, text = condition.test.span, quote_formula(condition.test)
                    raise FormulaError(messages.NON_REAL_BOUND(span, text=text)) from None
        return domains

    @cached_property
    def fixed_entries(self) -> dict[Expr, Expr]:
        """The entries that equal a number, with a wildcard for each quantified index."""
        entries = {}
        for symbol, condition, [(operator, value), *_] in self._find_scalar_bounds():
            if operator != "==" or not value.is_Rational or _covers_all_entries(condition):
                continue
            quantified = {
                axis: get_bare_name(index)
                for axis, index in enumerate(condition.indices)
                if not find_free_names(index).isdisjoint(condition.quantified)
            }
            if condition.guards or sorted(quantified.values()) != sorted(condition.quantified):
                continue
            rank = len(self.symbols[condition.name].axes)
            pattern = [Wild(f"any{axis}") for axis in range(rank)]
            for axis, index in enumerate(condition.indices):
                if axis not in quantified:
                    pattern[axis] = lower_bound(self.prover_symbols, index)
            entries[symbol[tuple(pattern)]] = value
        return entries

    def _find_scalar_bounds(self) -> Iterator[tuple[Expr, Condition, ScalarBounds]]:
        """The conditions whose bounds are scalars that are the same for every entry."""
        symbols = self.prover_symbols
        checker = ShapeChecker(symbols)
        for condition in self.relevant:
            symbol, trees = symbols[condition.name].symbol, [tree for _, tree in condition.bounds]
            varies = find_dependencies(symbols, trees) & {condition.name, *condition.quantified}
            if symbol is None or varies or any(checker.check(tree).axes for tree in trees):
                continue
            bounds = [(operator, lower_bound(symbols, tree)) for operator, tree in condition.bounds]
            yield symbol, condition, bounds


def _find_relevant(
    symbols: SymbolTable, conditions: list[Condition], roots: set[str], follow_bounds: bool = False
) -> tuple[list[Condition], set[str]]:
    """The conditions on ``roots`` and on the names in their bounds, with all those names.

    With ``follow_bounds``, a condition also counts if one of the names is in its bounds.
    """
    names = set(roots)

    def is_relevant(condition: Condition) -> bool:
        if follow_bounds and not symbols[condition.name].is_standing:
            return not names.isdisjoint(find_free_names(condition.test))
        return condition.name in names

    while True:
        relevant = [condition for condition in conditions if is_relevant(condition)]
        found = names.union(*(find_condition_dependencies(symbols, c) for c in relevant))
        if found == names:
            return relevant, names
        names = found


def _is_definition(symbols: SymbolTable, condition: Condition) -> bool:
    """Whether a condition gives every entry of a real variable by a formula in other names."""
    declaration, (operator, body) = symbols[condition.name], condition.bounds[0]
    if operator != "==" or declaration.is_integer or declaration.body:
        return False
    if not _covers_all_entries(condition):
        return False
    shape = ShapeChecker(symbols).check(body)
    if shape != Shape(declaration.axes[len(condition.indices) :]):
        return False
    is_number = not shape.axes and lower_bound(symbols, body).is_Rational
    return not is_number and condition.name not in find_dependencies(symbols, [body])


def _covers_all_entries(condition: Condition) -> bool:
    index_names = sorted(map(get_bare_name, condition.indices))
    return index_names == sorted(condition.quantified) and not condition.guards


def _overrides_declaration(condition: Condition) -> bool:
    """0 < p < 1 replaces the declared conditions on p, but p > 0 only adds to them."""
    operators = condition.operators
    return _covers_all_entries(condition) and (len(operators) == 2 or operators[0] in ("in", "=="))


def _may_widen(symbols: SymbolTable, condition: Condition) -> bool:
    """Whether a bound is on the same side as all the declared ones, as α ≥ 0 is beside α > 0."""
    conditions = condition, *symbols[condition.name].conditions
    operators = {operator for each in conditions for operator in each.operators}
    is_one_sided = operators <= LOWER_BOUND_OPERATORS or operators <= UPPER_BOUND_OPERATORS
    return _covers_all_entries(condition) and is_one_sided


def _narrow_domain(domain: Set, bounds: ScalarBounds) -> Set:
    values = dict(bounds)
    if "!=" in values:
        operation, other = Complement, FiniteSet(values["!="])
    elif "in" in values or "==" in values:
        operation, other = Intersection, FiniteSet(*(value for _, value in bounds))
    else:
        lower = values.get(">", values.get(">=", -oo))
        upper = values.get("<", values.get("<=", oo))
        operation, other = Intersection, Interval(lower, upper, ">" in values, "<" in values)
    if operation is Intersection and domain is S.Reals:
        return other
    return operation(domain, other, evaluate=not (domain.free_symbols | other.free_symbols))
