"""Checks on adjacent factors, which a reader does not always mean as a product."""

import re

from logitbook.diagnostics import semantics as messages
from logitbook.proof.errors import AmbiguityError
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.resolution.binders import BIG_OPERATORS
from logitbook.proof.semantics.resolution.resolver import Factor, Resolver, make_ambiguity_error
from logitbook.proof.semantics.text_printer import quote_formula
from logitbook.proof.syntax import ast
from logitbook.proof.syntax.tokens import Kind, join_values, quote

_EQUATION_NUMBER = re.compile(r"\d+\.|\([\d.]+\)")


def check_adjacent_factor(resolver: Resolver, previous: Factor, start: int) -> None:
    """Raise unless the next item can multiply ``previous``, in the term that began at ``start``."""
    _reject_factor_after_slash(resolver, previous, start)
    _reject_number_as_factor(resolver, previous, start)
    _reject_application_of_variable(resolver, previous)


def _reject_factor_after_slash(resolver: Resolver, previous: Factor, start: int) -> None:
    """In 1/2z, the z may be above or below the line."""
    cursor = resolver.cursor
    if previous.operator != "/" or cursor.peek().value in BIG_OPERATORS:
        return
    quotient, factor = cursor.quote_since(start), cursor.quote_next_operand()
    numerator, _, denominator = quotient.rpartition("/")
    raise make_ambiguity_error(
        cursor.get_span_since(start).extend_to(cursor.peek().span),
        f"{quotient} {factor}",
        f"({quotient})*{factor}",
        f"{numerator}/({denominator}*{factor})",
    )


def _reject_number_as_factor(resolver: Resolver, previous: Factor, start: int) -> None:
    """A number beside a formula may label it, be a lost exponent, or start a mixed fraction."""
    item = resolver.cursor.peek()
    if item.token.follows_space:
        for label in (previous.first_item, item):
            if _EQUATION_NUMBER.fullmatch(label.token.text):
                raise resolver.make_error(
                    messages.EQUATION_NUMBER(label.span, text=label.token.text)
                )
    if isinstance(item, ast.Number) and previous.first_item.token.kind is not Kind.GROUP:
        left = resolver.cursor.quote_since(start)
        raise resolver.make_error(
            messages.MISSING_OPERATOR(item.span, left=left, right=item.token.text)
        )
    if isinstance(item, ast.Fraction) and isinstance(_remove_sign(previous.node), nodes.Number):
        parts = item.numerator, item.denominator
        if all(join_values(part.tokens).isdigit() for part in parts):
            left = resolver.cursor.quote_since(start)
            raise resolver.make_error(messages.MIXED_FRACTION(item.span, left=left))


def _reject_application_of_variable(resolver: Resolver, previous: Factor) -> None:
    """p(1 - p) is a product, but whoever writes p(z) takes p for a function."""
    group, node = resolver.cursor.peek().token, _remove_sign(previous.node)
    if (
        group.brackets != "()"
        or group.follows_space
        or previous.first_item.token.kind is Kind.GROUP
    ):
        return
    if any(token.value in ("+", "-") for token in group.children[1:]):
        return
    is_variable = isinstance(node, nodes.Reference) and not node.arguments
    if is_variable or (isinstance(node, nodes.Derivative) and node.operator in ("diff", "partial")):
        text = quote_formula(node)
        raise AmbiguityError(
            messages.APPLIED_VARIABLE(group.span, text=text, factor=quote([group]))
        )


def _remove_sign(node: nodes.Node) -> nodes.Node:
    return node.operand if isinstance(node, nodes.Unary) else node
