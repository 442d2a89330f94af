"""Constructors for the nodes that several notations resolve to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from logitbook.diagnostics import semantics as messages
from logitbook.proof.errors import FormulaError
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.resolution.resolver import make_ambiguity_error
from logitbook.proof.syntax.tokens import Token

MAX_DECIMAL_EXPONENT = 300
ONE = nodes.Number("1")


def mark_bracketed(node: Node) -> Node:
    return replace(node, is_bracketed=True)


def build_entry(array: Node, indices: Sequence[Node]) -> Node:
    if isinstance(array, nodes.Reference) and not array.children:
        return nodes.Reference(array.name, tuple(indices))
    return nodes.Subscript(array, tuple(indices))


def build_inner_product(left: Node, right: Node) -> Node:
    return nodes.Binary("@", nodes.Transpose(left), right)


def build_number(token: Token) -> Node:
    """A decimal with more digits than a float prints becomes a fraction."""
    text = token.value
    if (digits := text.removesuffix(".")).isdigit():
        return nodes.Number(str(int(digits)))
    if re.fullmatch(r"[2-9]\d*e(\+\d|-1)", text):
        raise make_ambiguity_error(token.span, text, str(float(text)), text.replace("e", "*e"))
    if abs(int(text.lower().partition("e")[2] or 0)) > MAX_DECIMAL_EXPONENT:
        raise FormulaError(
            messages.EXPONENT_TOO_LARGE(token.span, number=text, limit=MAX_DECIMAL_EXPONENT)
        )
    exact = Fraction(text)
    if exact < 10**MAX_DECIMAL_EXPONENT and Fraction(repr(float(text))) == exact:
        return nodes.Number(repr(float(text)))
    numerator, denominator = (nodes.Number(str(part)) for part in exact.as_integer_ratio())
    return nodes.Binary("/", numerator, denominator)
