"""Conditions, counterexamples and names, as words with ``$…$`` in them."""

from logitbook.diagnostics import Diagnostic
from logitbook.diagnostics import review as messages
from logitbook.proof.printing.latex_printer import format_latex, try_format_latex
from logitbook.proof.refuter.counterexample import Counterexample
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.constraints import ConstraintSet
from logitbook.proof.semantics.dependencies import find_dependencies
from logitbook.proof.semantics.nodes import Node, Reference
from logitbook.proof.semantics.symbol_table import (
    Condition,
    Declaration,
    SymbolTable,
    find_size_names,
    get_subject,
)
from logitbook.proof.semantics.text_printer import format_formula


def describe_constraints(
    constraints: ConstraintSet, *, include_standing: bool = False
) -> Diagnostic | None:
    """The conditions of a derivation. By default, those that always hold are left out."""
    symbols = constraints.symbols
    operand_names = find_dependencies(symbols, constraints.trees, include_indices=False)
    size_names = find_size_names(symbols)
    names = [condition.name for condition in constraints.relevant]
    parts: list[str | Diagnostic] = []
    for name in dict.fromkeys([*names, *sorted(constraints.relevant_names)]):
        declaration = symbols[name]
        is_index_as_operand = declaration.index_limits and name in operand_names
        is_shown = include_standing or not declaration.is_standing or is_index_as_operand
        conditions = [
            condition
            for condition in constraints.relevant
            if condition.name == name and (is_shown or condition in constraints.local)
        ]
        descriptions = list(dict.fromkeys(_describe_condition(symbols, c) for c in conditions))

        is_evidently_integer = (
            any(condition.operators[0] in ("in", "==") for condition in conditions)
            or declaration.index_limits
            or (declaration.is_standing and name in size_names)
        )
        is_mentioned = is_shown or conditions or name in constraints.integer_names
        if declaration.is_integer and is_mentioned and not is_evidently_integer:
            first = descriptions[0] if descriptions else _format_math(symbols, Reference(name))
            descriptions[:1] = [messages.INTEGER(condition=first)]
        parts += descriptions
    return messages.CONDITIONS(conditions=tuple(parts)) if parts else None


def _describe_condition(symbols: SymbolTable, condition: Condition) -> str | Diagnostic:
    quantifiers = []
    for index in condition.quantified:
        guards = [
            guard for guard in condition.guards if nodes.get_name(get_subject(guard)) == index
        ]
        ranges: list[Node] = [*guards] or [Reference(index)]
        quantifiers += [messages.EVERY(range=_format_math(symbols, node)) for node in ranges]
    test = _format_math(symbols, condition.test)
    return messages.QUANTIFIED(test=test, quantifiers=tuple(quantifiers)) if quantifiers else test


def format_point(symbols: SymbolTable, counterexample: Counterexample) -> tuple[str, ...]:
    """Each of a counterexample's values, as ``$z = 1$``."""
    assignments = []
    for key, value in counterexample.values.items():
        if key.is_Indexed:
            indices = tuple(nodes.Number(str(index)) for index in key.indices)
            variable = Reference(key.base.name, indices)
        else:
            variable = Reference(key.name)
        assignments.append(f"${format_latex(symbols, variable)} = {value}$")
    return tuple(assignments)


def describe_counterexample(symbols: SymbolTable, counterexample: Counterexample) -> Diagnostic:
    return counterexample.describe(format_point(symbols, counterexample), minus_sign="−")


def list_names(symbols: SymbolTable) -> list[dict[str, str]]:
    """Each name as it is typed and printed, with an index's range or a definition's body."""
    entries = []
    for name, declaration in symbols.items():
        head = declaration.head or _build_head(symbols, name, declaration)
        latex = format_latex(symbols, head)
        if declaration.body:
            # A sum cannot be typeset once its index has been declared again as a variable.
            body = try_format_latex(symbols, declaration.body) or r"\dots"
            latex += f" = {body}"
        elif declaration.index_limits:
            first, last = (format_latex(symbols, limit) for limit in declaration.index_limits)
            latex += rf" = {first}, \dots, {last}"
        entries.append({"typed": format_formula(head).replace("λ", "lambda"), "latex": latex})
    return entries


def _build_head(symbols: SymbolTable, name: str, declaration: Declaration) -> Reference:
    """A variable, with an index of the right range for each axis; a different one if possible."""
    indices: list[str] = []
    for axis in declaration.axes:
        candidates = [index for index, other in symbols.items() if other.index_range == axis]
        indices += sorted(candidates, key=indices.count)[:1]
    parameters = tuple(map(Reference, declaration.parameters))
    return Reference(name, tuple(map(Reference, indices)), parameters)


def _format_math(symbols: SymbolTable, node: Node) -> str:
    return f"${format_latex(symbols, node)}$"
