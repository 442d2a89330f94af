"""Resolving what follows an operand: its arguments, indices, powers and postfix operators."""

from logitbook.diagnostics import semantics as messages
from logitbook.proof.semantics import builtins, nodes
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.resolution.binders import BIG_OPERATORS
from logitbook.proof.semantics.resolution.builders import ONE, build_entry
from logitbook.proof.semantics.resolution.functions import resolve_function_exponent
from logitbook.proof.semantics.resolution.resolver import Resolver, make_ambiguity_error
from logitbook.proof.semantics.resolution.words import (
    is_index_list,
    split_indices,
    split_script,
    take_script,
)
from logitbook.proof.semantics.text_printer import format_formula, quote_formula
from logitbook.proof.syntax import ast
from logitbook.proof.syntax.parser import parse_script
from logitbook.proof.syntax.tokens import Kind, is_comparison, join_values, remove_braces


def resolve_postfix(resolver: Resolver, node: Node, start: int) -> Node | None:
    """Apply the next item to ``node``, which began at the position ``start``, if it applies."""
    cursor, scope = resolver.cursor, resolver.scope
    item = cursor.peek()
    if isinstance(item, ast.Group):
        return _resolve_brackets(resolver, node, item)
    if isinstance(item, ast.Subscript):
        scripts = split_indices(scope, take_script(resolver), scope.infer_shape(node).rank)
        indices = tuple(map(resolver.resolve_tokens, scripts))
        if isinstance(node, nodes.Reference) and not node.arguments:
            return nodes.Reference(node.name, node.indices + indices)
        return nodes.Subscript(node, indices)
    if isinstance(item, ast.Superscript):
        return _resolve_superscript(resolver, node, item, start)
    if cursor.accept("**"):
        return nodes.Binary("**", node, _resolve_unbraced_exponent(resolver, start))
    if cursor.accept(".T"):
        return nodes.Transpose(node)
    if cursor.accept("!"):
        if cursor.peek().value == "!":
            raise resolver.make_error(messages.DOUBLE_FACTORIAL(item.span))
        return nodes.Call("factorial", (node,))
    if isinstance(node, nodes.Number) and cursor.accept("%"):
        return nodes.Binary("/", node, nodes.Number("100"))
    return None


def _resolve_brackets(resolver: Resolver, node: Node, group: ast.Group) -> Node | None:
    """Brackets hold indices after an array, and arguments after a function. Else they multiply."""
    scope = resolver.scope
    is_unapplied = isinstance(node, nodes.Reference) and not node.arguments
    name = nodes.get_name(node)
    # An undeclared name takes whatever follows, so that the error is about the name.
    is_undeclared = is_unapplied and name not in scope.symbols and name not in builtins.CONSTANTS

    is_square = group.brackets == "[]" and not group.token.follows_space
    if is_square and not is_comparison(group.token.children):
        if is_undeclared or scope.infer_shape(node).rank:
            resolver.cursor.take()
            return build_entry(node, resolver.resolve_elements(group))
        if is_index_list(scope, group.token.children):
            raise resolver.make_error(messages.INDEXED_SCALAR(group.span, text=quote_formula(node)))
    is_function = is_undeclared or (is_unapplied and scope.get_parameters(name))
    if is_function and group.brackets in ("()", "[]", "{}"):
        return _apply_function(resolver, node)
    return None


def _apply_function(resolver: Resolver, function: Node) -> Node:
    group = resolver.cursor.take()
    assert isinstance(function, nodes.Reference) and isinstance(group, ast.Group)
    return nodes.Reference(function.name, function.indices, resolver.resolve_elements(group))


def _resolve_superscript(
    resolver: Resolver, base: Node, script: ast.Superscript, start: int
) -> Node:
    cursor, scope = resolver.cursor, resolver.scope
    is_unapplied = isinstance(base, nodes.Reference) and not base.arguments
    name = nodes.get_name(base)
    if is_unapplied and name in scope.symbols and scope.get_parameters(name):  # g^2(z)
        exponent = resolve_function_exponent(resolver, name)
        return nodes.Binary("**", _apply_function(resolver, base), exponent)

    rank = scope.infer_shape(base).rank
    if rank and script.argument.token.is_plain_word and script.argument.value.startswith("T"):
        split_script(resolver, 1)  # \theta^Tx
    text = join_values(remove_braces(cursor.peek().tokens[1]))
    if text == "top" or (text == "T" and (rank or "T" not in scope.symbols)):
        cursor.take()
        return nodes.Transpose(base)

    if script.argument.brackets == "{}":
        cursor.take()
        if text == "(i)":
            raise resolver.make_error(messages.MISPLACED_ROW(script.span))
        exponent = resolver.resolve_expression(parse_script(script))
        if isinstance(cursor.peek(), ast.Superscript):
            raise resolver.make_error(messages.DOUBLE_SUPERSCRIPT(cursor.peek().span))
    else:
        cursor.items[:1] = [ast.Operator((script.token,)), script.argument]
        cursor.take()
        exponent = _resolve_unbraced_exponent(resolver, start)

    if rank == 2 and exponent == nodes.Unary("-", ONE):
        return nodes.Call("inv", (base,))
    if base == nodes.Reference("e") and "e" not in scope.symbols:
        return nodes.Call("exp", (exponent,))
    return nodes.Binary("**", base, exponent)


def _resolve_unbraced_exponent(resolver: Resolver, start: int) -> Node:
    """In e^2x and e^-y z, nothing marks the end of the exponent."""
    cursor = resolver.cursor
    base_text, first = cursor.quote_since(start), resolver.require_item()
    exponent = resolver.resolve_operand()
    is_delimited = first.token.kind is Kind.GROUP or isinstance(first, ast.Fraction)
    if is_delimited or not resolver.is_at_factor():
        return exponent

    following = cursor.peek()
    is_operator = builtins.is_function_name(following.value) or following.value in BIG_OPERATORS
    is_adjacent_name = (
        isinstance(following, ast.Word) and not following.token.follows_space and not is_operator
    )
    is_negated = first.value == "-" and (
        nodes.find_free_names(exponent) or base_text.startswith("e")
    )
    if is_adjacent_name or is_negated or resolver.scope.infer_shape(exponent).rank:
        power, factor = format_formula(exponent), cursor.quote_next_operand()
        space = " " if following.token.follows_space else ""
        raise make_ambiguity_error(
            cursor.get_span_since(start).extend_to(following.span),
            f"{base_text}{power}{space}{factor}",
            f"{base_text}({power} {factor})",
            f"{base_text}({power}) {factor}",
        )
    return exponent
