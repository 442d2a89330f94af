"""Forms of a resolved tree that tests can compare."""

import ast

from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.resolution import resolve_formula
from logitbook.proof.semantics.text_printer import format_formula


def format_resolved(text, symbols):
    return format_formula(resolve_formula(text, symbols))


def dump_python_ast(text):
    """Python's parser is an independent reference for the precedence of the book's own style."""
    return ast.dump(ast.parse(text.replace("'", "_prime"), mode="eval"))


def normalize(node, symbols):
    """Remove the distinctions that print does not show.

    (-a)/b is -(a/b), a*(b/c) is (a*b)/c, e**x is exp(x), and a sum's declared limits are implied.
    The order of the numerator's factors and of the denominator's is kept, as is all else.
    """
    sign_count, numerator, denominator = _split_fraction(node, symbols)
    if (sign_count, len(numerator), denominator) == (0, 1, []):
        return numerator[0]
    return sign_count % 2, numerator, denominator


def _split_fraction(node, symbols):
    match node:
        case nodes.Unary("-", operand):
            sign_count, numerator, denominator = _split_fraction(operand, symbols)
            return sign_count + 1, numerator, denominator
        case nodes.Binary("*" | "@", left, right):
            parts = zip(
                _split_fraction(left, symbols), _split_fraction(right, symbols), strict=True
            )
            return tuple(left_part + right_part for left_part, right_part in parts)
        case nodes.Binary("/", left, right):
            sign_count, numerator, denominator = _split_fraction(left, symbols)
            return sign_count, numerator, [*denominator, normalize(right, symbols)]
    return 0, [_normalize_factor(node, symbols)], []


def _normalize_factor(node, symbols):
    match node:
        case nodes.Binary("**", nodes.Reference("e"), exponent) if "e" not in symbols:
            node = nodes.Call("exp", (exponent,))
        case nodes.Subscript(nodes.Subscript(array, first), second):
            return _normalize_factor(nodes.Subscript(array, first + second), symbols)
        case nodes.Subscript(nodes.Reference(name, first, ()), second):
            node = nodes.Reference(name, first + second)
        case nodes.Binder("sum" | "prod" as operator, index, limits, body) if index in symbols:
            declared = [str(limit) for limit in symbols[index].index_range or ()]
            if [format_formula(limit) for limit in limits] == declared:
                node = nodes.Binder(operator, index, (), body)
    labels = [value for value in vars(node).values() if isinstance(value, str)]
    labels += [getattr(node, "operators", ()), len(getattr(node, "indices", ()))]
    return type(node).__name__, labels, [normalize(child, symbols) for child in node.children]
