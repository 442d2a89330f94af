"""What depends on what, through definitions and conditions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from logitbook.diagnostics import semantics as messages
from logitbook.proof.budget import spend_steps
from logitbook.proof.prover.dependency_graph import DependencyGraph
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.symbol_table import (
    Condition,
    SymbolTable,
    find_size_names,
    remove_primes,
)


@dataclass(frozen=True)
class Use:
    """One node that a formula reaches. Names that are ``bound`` there are not the declared ones."""

    node: Node
    name: str  # of the declaration that it refers to, if it is a reference to one
    bound: frozenset[str]
    is_index: bool  # it is in a subscript, or in a limit of a sum


def find_uses(
    symbols: SymbolTable,
    trees: Iterable[Node],
    bound: frozenset[str] = frozenset(),
    is_index: bool = False,
) -> Iterator[Use]:
    """Every node that some formulas reach, following definitions."""
    for node in trees:
        spend_steps()
        name = _get_declared_name(symbols, node, bound)
        yield Use(node, name, bound, is_index)
        if isinstance(node, nodes.Binder):
            index = symbols.get(node.variable)
            limits = node.limits or (index and index.index_limits) or ()
            yield from find_uses(symbols, limits, bound, node.is_discrete or is_index)
            yield from find_uses(symbols, [node.body], bound | {node.variable}, is_index)
        elif isinstance(node, nodes.Reference):
            yield from find_uses(symbols, node.indices, bound, is_index=True)
            yield from find_uses(symbols, node.arguments, bound, is_index)
        else:
            yield from find_uses(symbols, node.children, bound, is_index)
        if declaration := symbols.get(name):
            sizes = (limit for limits in declaration.axis_limits for limit in limits)
            yield from find_uses(symbols, sizes, is_index=True)
            if declaration.body:
                inner = bound.union(declaration.local_names)
                yield from find_uses(symbols, [declaration.body], inner, is_index)


def _get_declared_name(symbols: SymbolTable, node: Node, bound: frozenset[str]) -> str:
    if not isinstance(node, nodes.Reference):
        return ""
    name = remove_primes(node.name) if node.arguments and node.name not in symbols else node.name
    return name if name in symbols and name not in bound else ""


def find_dependencies(
    symbols: SymbolTable,
    trees: Iterable[Node],
    bound: Iterable[str] = (),
    *,
    include_indices: bool = True,
) -> set[str]:
    """The declared names on which some formulas depend."""
    uses = find_uses(symbols, trees, frozenset(bound))
    return {use.name for use in uses if use.name and (include_indices or not use.is_index)}


def find_definition_dependencies(
    symbols: SymbolTable, name: str, *, include_indices: bool = True
) -> set[str]:
    """The names in a definition, other than its own indices and parameters."""
    declaration = symbols[name]
    if not declaration.body:
        return set()
    return find_dependencies(
        symbols, [declaration.body], declaration.local_names, include_indices=include_indices
    )


def find_condition_dependencies(symbols: SymbolTable, condition: Condition) -> set[str]:
    limits = [limit for limits in condition.quantified.values() for limit in limits]
    trees = [condition.test, *condition.guards, *limits]
    return find_dependencies(symbols, trees, condition.quantified)


def find_size_dependencies(symbols: SymbolTable) -> set[str]:
    """The names on which the declared ranges depend: M and q, after M = q + 1 and k = 1, …, M."""
    names = find_size_names(symbols) & symbols.keys()
    return names.union(*(find_definition_dependencies(symbols, name) for name in names))


def find_variable_names(symbols: SymbolTable) -> set[str]:
    """The names that are neither definitions nor functions."""
    return {
        name
        for name, declaration in symbols.items()
        if not (declaration.body or declaration.parameters)
    }


def build_dependency_graph(
    symbols: SymbolTable, conditions: Iterable[Condition]
) -> DependencyGraph:
    """A size links nothing: it is constant, whatever varies within its range."""
    variables = find_variable_names(symbols) - find_size_names(symbols)
    conditions_by_name: dict[str, list[Condition]] = {}
    for condition in conditions:
        conditions_by_name.setdefault(condition.name, []).append(condition)

    graph = DependencyGraph()
    for name, own_conditions in conditions_by_name.items():
        lower, upper, others = set[str](), set[str](), set[str]()
        for condition in own_conditions:
            others |= find_condition_dependencies(symbols, condition)
            for operator, bound in condition.bounds:
                names = find_dependencies(symbols, [bound], condition.quantified)
                if operator in ("==", "in", ">="):
                    lower |= names
                if operator in ("==", "in", "<="):
                    upper |= names
        graph.add_variable(name, lower & variables, upper & variables, others & variables)
    return graph


def require_independent_variables(symbols: SymbolTable, graph: DependencyGraph, tree: Node) -> None:
    """Raise ``UndecidedError`` if a formula varies a name that cannot vary by itself.

    A derivative, sum, limit or integral varies one name, and so does a function's argument.
    """
    for use in find_uses(symbols, [tree]):
        match use.node:
            case nodes.Reference() if use.name and symbols[use.name].body:
                _require_independent_arguments(symbols, graph, use.name, use.node)
            case nodes.Binder(variable=variable, body=body):
                _require_independent(symbols, graph, variable, [body], is_local=False)
            case nodes.Derivative(targets=targets, body=body):
                for name in (target.name for target in targets if target.name not in use.bound):
                    _require_independent(symbols, graph, name, [body, *targets], is_local=True)


def _require_independent_arguments(
    symbols: SymbolTable, graph: DependencyGraph, name: str, reference: nodes.Reference
) -> None:
    declaration = symbols[name]
    values = dict(zip(declaration.index_names, reference.indices, strict=False))
    values |= zip(declaration.parameters, reference.arguments, strict=False)
    for local_name in declaration.local_names:
        is_changed = values.get(local_name) != nodes.Reference(local_name)
        if is_changed and graph.equality_edges[local_name]:
            fixed = find_definition_dependencies(symbols, name)
            graph.require_independent(local_name, fixed, is_local=True)


def _require_independent(
    symbols: SymbolTable, graph: DependencyGraph, name: str, trees: list[Node], *, is_local: bool
) -> None:
    if name not in symbols:
        return
    fixed = find_dependencies(symbols, trees, [name])
    graph.require_independent(name, fixed, is_local=is_local)
    # With p = g(z), z is not constant while p varies.
    inputs = find_definition_dependencies(symbols, name, include_indices=False)
    for variable in sorted(inputs & find_variable_names(symbols)):
        if variable in fixed:
            raise UndecidedError(messages.DEPENDENT_VARIABLE(name=name, variable=variable))
        graph.require_independent(variable, fixed, is_local=True)
