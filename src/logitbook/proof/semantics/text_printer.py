"""A resolved tree as text in the book's own style, with no redundant brackets."""

from collections.abc import Iterable

from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.nodes import Node

_CONDITIONAL, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(7)
_PRECEDENCE = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "@": _PRODUCT, "**": _POWER}


def format_formula(node: Node) -> str:
    """Parsing this text gives an equal tree."""
    return _format(node)[0]


def quote_formula(node: Node) -> str:
    """The reader's own text for a node, if it has any, for a message."""
    return node.span.text if node.span else format_formula(node)


def _format(node: Node) -> tuple[str, int]:
    """Return the text, and the precedence of its outermost operator."""
    match node:
        case nodes.Unary(operator, operand):
            return operator + _format_operand(operand, _SIGN), _SIGN
        case nodes.Binary(operator, left, right):
            precedence = _PRECEDENCE[operator]
            is_right_associative = operator == "**"
            left_text = _format_operand(left, precedence + is_right_associative)
            right_text = _format_operand(right, precedence + (not is_right_associative))
            return f"{left_text} {operator} {right_text}", precedence
        case nodes.Comparison((first, *others), operators):
            parts = [_format_operand(first, _SUM)]
            for operator, operand in zip(operators, others, strict=True):
                parts += [operator, _format_operand(operand, _SUM)]
            return " ".join(parts), _COMPARISON
        case nodes.Conditional(test, value, alternative):
            text = f"{_format_operand(value, _SUM)} if {format_formula(test)}"
            return f"{text} else {format_formula(alternative)}", _CONDITIONAL
    return _format_atom(node), _ATOM


def _format_atom(node: Node) -> str:
    match node:
        case nodes.Number(text):
            return text
        case nodes.Reference(name, indices, arguments):
            return name + _format_list(indices, "[]") + _format_list(arguments, "()")
        case nodes.Transpose(operand):
            return _format_operand(operand, _ATOM) + ".T"
        case nodes.Subscript(array, indices):
            return _format_operand(array, _ATOM) + _format_list(indices, "[]")
        case nodes.Call(function, arguments):
            return function + _format_list(arguments, "()")
        case nodes.Indicator(test):
            return f"indicator({format_formula(test)})"
        case nodes.ValueSet(members):
            return _format_list(members, "{}")
        case nodes.Binder(operator, variable, limits, body, side):
            parts = filter(None, [variable, *map(format_formula, limits), side])
            return f"{operator}[{', '.join(parts)}]({format_formula(body)})"
        case nodes.Derivative(operator, targets, body):
            return f"{operator}{_format_list(targets, '[]')}({format_formula(body)})"
    raise TypeError(f"{type(node).__name__} is not a node of a resolved tree.")


def _format_operand(node: Node, min_precedence: int) -> str:
    text, precedence = _format(node)
    return text if precedence >= min_precedence else f"({text})"


def _format_list(items: Iterable[Node], brackets: str) -> str:
    text = ", ".join(map(format_formula, items))
    return brackets[0] + text + brackets[1] if text else ""
