"""Adding variables, indices and definitions to a symbol table. No function changes its argument."""

from collections.abc import Sequence
from dataclasses import replace

from sympy import Function, IndexedBase, Symbol

from logitbook.diagnostics import semantics as messages
from logitbook.diagnostics.syntax import IN_FORMULA
from logitbook.proof.errors import FormulaError
from logitbook.proof.semantics.conditions import build_conditions
from logitbook.proof.semantics.dependencies import (
    find_definition_dependencies,
    find_dependencies,
    find_size_dependencies,
)
from logitbook.proof.semantics.lowering import lower_bound
from logitbook.proof.semantics.nodes import Comparison, Node, get_bare_name, get_name
from logitbook.proof.semantics.resolution import Assertion, Head, find_name_printed_alike
from logitbook.proof.semantics.symbol_table import (
    Condition,
    Declaration,
    Limits,
    SymbolTable,
    find_size_names,
    get_parameter_axes,
)
from logitbook.proof.semantics.templates import get_default_template
from logitbook.proof.semantics.text_printer import format_formula, quote_formula


def add_variables(
    symbols: SymbolTable,
    heads: Sequence[Head],
    assertions: Sequence[Assertion] = (),
    *,
    is_integer: bool = False,
    is_standing: bool = False,
) -> SymbolTable:
    """The first head of each name gives its shape, and the comparisons are its conditions."""
    first_heads: dict[str, Head] = {}
    for head in heads:
        first_heads.setdefault(head.reference.name, head)
    integer_names = find_size_names(symbols)
    integer_names |= {name for name in find_size_dependencies(symbols) if symbols[name].is_integer}
    integer_names |= {get_name(part.subject) for part in assertions if part.is_integer}
    for name, head in first_heads.items():
        symbols = _add_variable(symbols, head, is_integer or name in integer_names, is_standing)

    comparisons = [part for part in assertions if isinstance(part.node, Comparison)]
    for condition in build_conditions(symbols, comparisons):
        declaration = symbols[condition.name]
        declaration = replace(declaration, conditions=(*declaration.conditions, condition))
        symbols = symbols | {condition.name: declaration}
    return symbols


def add_index(symbols: SymbolTable, head: Head, limits: Limits) -> SymbolTable:
    name, (first, last) = head.reference.name, limits
    symbols = add_variables(symbols, [head], is_integer=True, is_standing=True)
    index = replace(
        symbols[name],
        index_range=(lower_bound(symbols, first), lower_bound(symbols, last)),
        index_limits=limits,
        conditions=(Condition(Comparison((first, head.reference, last), ("<=", "<="))),),
    )
    return symbols | {name: index}


def add_definition(symbols: SymbolTable, head: Head, body: Node, title: str = "") -> SymbolTable:
    reference = head.reference
    name, span, text = reference.name, reference.span, quote_formula(reference)
    local_names = [get_bare_name(child) for child in reference.children]
    if not all(local_names):
        raise FormulaError(messages.INVALID_DEFINITION_HEAD(span, text=text))
    if len(set(local_names)) < len(local_names):
        raise FormulaError(messages.REPEATED_LOCAL_NAME(span, text=text))
    if name in find_dependencies(symbols, [body], local_names):
        raise FormulaError(messages.CIRCULAR_DEFINITION(span, name=name))
    previous = symbols.get(name)
    if not previous or (previous.head, previous.body) != (reference, body):
        _reject_size(symbols, name)
    definition = replace(
        _build_declaration(symbols, head),
        head=reference,
        body=body,
        index_names=tuple(map(get_name, reference.indices)),
        title=title,
    )
    return _add_declaration(symbols, name, definition)


def remove_declaration(symbols: SymbolTable, name: str) -> SymbolTable:
    """Remove a name, and every definition that uses it."""
    return {
        other: declaration
        for other, declaration in symbols.items()
        if other != name and name not in find_definition_dependencies(symbols, other)
    }


def remove_stale_labels(symbols: SymbolTable, previous: SymbolTable) -> SymbolTable:
    """If y has been declared again, say as ±1, the old labels y⁽ⁱ⁾ of 0 and 1 would mislead."""
    for name, declaration in previous.items():
        if declaration.related_name and declaration.is_integer:
            pair = name, declaration.related_name
            unchanged = [label for label in pair if symbols.get(label) is previous.get(label)]
            if len(unchanged) == 1:
                symbols = remove_declaration(symbols, unchanged[0])
    return symbols


def attach_symbol(name: str, declaration: Declaration) -> Declaration:
    """Give a variable or an unspecified function its SymPy symbol."""
    if declaration.axis_limits:
        symbol_type = IndexedBase
    else:
        symbol_type = Function if declaration.parameters else Symbol
    assumption = {"integer": True} if declaration.is_integer else {"real": True}
    return replace(declaration, symbol=symbol_type(name, **assumption))


def _add_variable(
    symbols: SymbolTable, head: Head, is_integer: bool, is_standing: bool
) -> SymbolTable:
    reference = head.reference
    name, previous = reference.name, symbols.get(reference.name)
    variable = replace(
        _build_declaration(symbols, head),
        is_integer=is_integer,
        is_standing=is_standing,
        related_name=previous.related_name if previous else "",
    )
    if any(get_parameter_axes(symbols, variable)):
        text = quote_formula(reference)
        raise FormulaError(messages.UNSPECIFIED_OF_ARRAY(reference.span, text=text))
    if variable.axes and variable.parameters:
        text = quote_formula(reference)
        raise FormulaError(messages.UNSPECIFIED_WITH_INDICES(reference.span, text=text))
    if variable.axes or variable.parameters:
        _reject_size(symbols, name)
    if previous and previous.body:  # once H is a variable, ℓ(θ) would ignore θ
        _reject_size(symbols, name)
        symbols = remove_declaration(symbols, name)
    return _add_declaration(symbols, name, attach_symbol(name, variable))


def _reject_size(symbols: SymbolTable, name: str) -> None:
    """A range keeps the size with which it was declared, so ``name`` must keep its meaning."""
    if name in find_size_dependencies(symbols):
        raise FormulaError(messages.SIZE_REDECLARED(name=name))


def _build_declaration(symbols: SymbolTable, head: Head) -> Declaration:
    axes, axis_limits = [], []
    for index in head.reference.indices:
        declaration = symbols.get(get_bare_name(index))
        if not (declaration and declaration.index_range and declaration.index_limits):
            reason = messages.UNDECLARED_INDEX(name=quote_formula(index))
            raise FormulaError(
                IN_FORMULA(index.span, formula=quote_formula(head.reference), reason=reason)
            )
        axes.append(declaration.index_range)
        axis_limits.append(declaration.index_limits)
    return Declaration(
        head.templates or (get_default_template(head.reference.name),),
        tuple(axes),
        tuple(axis_limits),
        tuple(map(format_formula, head.reference.arguments)),
    )


def _add_declaration(symbols: SymbolTable, name: str, declaration: Declaration) -> SymbolTable:
    symbols = symbols | {name: declaration}
    if other := find_name_printed_alike(symbols, name):
        raise FormulaError(messages.PRINTED_ALIKE(name=name, other=other))
    return symbols
