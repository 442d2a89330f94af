"""Resolving derivatives: Leibniz's notation, ∇ and ∂ with a subscript, and the book's own."""

from collections.abc import Sequence
from dataclasses import replace

from logitbook.diagnostics import Span
from logitbook.diagnostics import semantics as messages
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.nodes import Node, get_name
from logitbook.proof.semantics.resolution.binders import (
    is_at_differential,
    is_at_variable_differential,
    take_limits,
)
from logitbook.proof.semantics.resolution.resolver import Resolver, make_ambiguity_error
from logitbook.proof.semantics.resolution.words import take_script_character
from logitbook.proof.semantics.symbol_table import remove_primes
from logitbook.proof.syntax import ast
from logitbook.proof.syntax.parser import make_term
from logitbook.proof.syntax.tokens import Kind, Token, join_values, remove_braces, split_tokens

_MAX_TARGET_COUNTS = {"grad": 1, "hess": 2}


def resolve_bracketed_derivative(
    resolver: Resolver, operator: Token, header: ast.Group, body: ast.Expression
) -> Node:
    """``diff[z](…)``, ``partial[theta[j]](…)``, ``grad[theta](…)`` or ``hess[theta](…)``."""
    targets = _require_targets(resolver, operator.value, resolver.resolve_elements(header))
    return nodes.Derivative(operator.value, targets, resolver.resolve_expression(body))


def resolve_leibniz_fraction(resolver: Resolver, fraction: ast.Fraction) -> Node | None:
    """The derivative that a fraction stands for, if it stands for one."""
    numerator, denominator = fraction.numerator, fraction.denominator
    if not (isinstance(numerator, ast.Sum) and isinstance(denominator, ast.Sum)):
        return None
    parts = resolver.open_terms(numerator.terms), resolver.open_terms(denominator.terms)
    return _resolve_leibniz(resolver, *parts) if _is_leibniz(*parts) else None


def resolve_slashed_derivative(resolver: Resolver) -> Node | None:
    """Consume ``dg/dz``, or ``d/dz`` with its operand, if that comes next."""
    if not is_at_differential(resolver):
        return None
    cursor = resolver.cursor
    operators = ("/", "+", "-", "*", "·")
    slash = next((at for at, item in enumerate(cursor.items) if item.value in operators), None)
    if slash is None or cursor.peek(slash).value != "/":
        return None
    numerator = resolver.open_terms([make_term(None, cursor.items[:slash])])
    is_parenthesized = cursor.peek(slash + 1).brackets == "()"
    if is_parenthesized:
        denominator = resolver.open_tokens(cursor.peek(slash + 1).token.children)
    else:
        denominator = resolver.open_terms([make_term(None, cursor.items[slash + 1 :])])
    if not _is_leibniz(numerator, denominator):
        return None
    for _ in range(slash + 2 if is_parenthesized else slash + 1):
        cursor.take()
    return _resolve_leibniz(resolver, numerator, denominator if is_parenthesized else resolver)


def resolve_gradient(resolver: Resolver) -> Node:
    """Consume ∇, ∇², or ∂ with a subscript, and its operand."""
    operator = resolver.cursor.take().token
    lower, upper = take_limits(resolver)
    targets = []
    for part in split_tokens(lower, ",") if lower else []:
        variables = resolver.open_tokens(part)
        while not variables.cursor.is_exhausted:
            targets.append(variables.resolve_primary())
    is_partial = operator.value == "partial"
    if join_values(upper) not in ("", "2") or (is_partial and (upper or not lower)):
        raise resolver.make_error(messages.GRADIENT_USAGE(operator.span))
    body = _resolve_operand(resolver)
    targets = targets or [_infer_gradient_target(resolver, operator, body)]
    if any(resolver.scope.is_index(nodes.get_bare_name(target)) for target in targets):
        raise resolver.make_error(messages.INDEX_AS_TARGET(operator.span, operator=operator.text))
    name = "partial" if is_partial else "hess" if upper else "grad"
    return _build_derivative(resolver, name, targets, body)


def _is_leibniz(numerator: Resolver, denominator: Resolver) -> bool:
    if not (is_at_differential(numerator) and is_at_variable_differential(denominator)):
        return False
    return not isinstance(numerator.cursor.peek(1), ast.Subscript)  # d_i is a variable


def _resolve_leibniz(resolver: Resolver, numerator: Resolver, denominator: Resolver) -> Node:
    """``denominator`` is ``resolver`` itself in ``d/dz g(z)``, where the operand follows it."""
    differential = numerator.cursor.take().token
    declared_d = resolver.scope.symbols.get("d")
    if differential.value == "d" and differential.is_plain and declared_d and not declared_d.axes:
        options = messages.OPTION_UPRIGHT_D(), messages.OPTION_VARIABLE_D()
        raise make_ambiguity_error(differential.span, "d", *options)
    order = _take_order(numerator)
    targets: list[Node] = []
    while len(targets) < order and is_at_differential(denominator):
        denominator.cursor.take()
        target = denominator.resolve_primary()
        if targets and _is_transpose(denominator.cursor.peek()):  # ∂θ ∂θᵀ
            denominator.cursor.take()
        targets += [target] * _take_order(denominator)
    is_complete = denominator is resolver or denominator.cursor.is_exhausted
    if len(targets) != order or not is_complete:
        raise resolver.make_error(messages.LEIBNIZ_USAGE(differential.span))
    body = _resolve_operand(resolver) if numerator.cursor.is_exhausted else numerator.resolve_sum()
    name = "diff" if differential.value == "d" else "partial"
    return _build_derivative(resolver, name, targets, body)


def _is_transpose(item: ast.Item) -> bool:
    if not isinstance(item, ast.Superscript):
        return False
    return join_values(remove_braces(item.argument.token)) in ("T", "top")


def _take_order(resolver: Resolver) -> int:
    """Consume the 2 of d², if there is one."""
    cursor = resolver.cursor
    if cursor.peek().value == "**" and len(cursor.items) > 1:
        operator, exponent = cursor.items[:2]
        cursor.items[:2] = [ast.Superscript(operator.tokens + exponent.tokens, exponent)]
    script = cursor.peek()
    if not isinstance(script, ast.Superscript):
        return 1
    order = take_script_character(resolver)
    if order not in [*"123456789"]:
        raise resolver.make_error(messages.DERIVATIVE_ORDER(script.span))
    return int(order)


def _infer_gradient_target(resolver: Resolver, operator: Token, body: Node) -> Node:
    """∇J(θ) can only be by θ, but ∇h(x) may be by x or by θ."""
    parameters = resolver.scope.get_parameters(get_name(body))
    if isinstance(body, nodes.Reference) and len(parameters) == 1:
        target = nodes.Reference(parameters[0])
        other_variables = resolver.scope.find_dependencies(body.name) - {target.name}
        if body.arguments in ((), (target,)) and "theta" not in other_variables:
            return target
    raise resolver.make_error(messages.MISSING_GRADIENT_TARGET(operator.span))


def _resolve_operand(resolver: Resolver) -> Node:
    """The product that follows d/dz. Where only its first factor may be meant, that is an error."""
    first, *others = factors = resolver.resolve_factors()
    is_group = first.first_item.token.kind is Kind.GROUP
    is_closed = is_group and not nodes.is_binary(first.node, "**")
    is_call = _is_application(first.node) and first.first_item.value != "e"
    for factor in others:
        is_quotient = factor.operator == "/" and not is_call
        is_detached = factor.operator and not is_quotient
        if is_closed or is_detached or isinstance(factor.node, nodes.Derivative):
            raise _make_extent_error(resolver, factor.span, "*")
    is_name = not others and remove_primes(get_name(first.node)) in resolver.scope.symbols
    if not (is_closed or is_name):
        resolver.has_open_derivative = True
    return resolver.multiply_factors(factors)


def reject_term_after_derivative(resolver: Resolver, sign: str, term: Node) -> None:
    """In ``d/dz z^2 + z`` the last term may be differentiated too, unless it has its own d/dz."""
    if not any(isinstance(node, nodes.Derivative) for node in nodes.walk(term)):
        raise _make_extent_error(resolver, term.span, sign)


def _make_extent_error(resolver: Resolver, span: Span | None, operator: str) -> Exception:
    return resolver.make_extent_error(span, messages.THE_DERIVATIVE(), "d/dz", operator)


def _is_application(node: Node) -> bool:
    if isinstance(node, nodes.Reference):
        return bool(node.arguments)
    return isinstance(node, nodes.Call | nodes.Indicator | nodes.Binder | nodes.Derivative)


def _build_derivative(resolver: Resolver, name: str, targets: list[Node], body: Node) -> Node:
    """In dg/dz, g is g(z). That is assumed only of a function that does depend on z."""
    references = _require_targets(resolver, name, targets)
    if isinstance(body, nodes.Reference) and not body.arguments:
        parameters = resolver.scope.get_parameters(body.name)
        variables = resolver.scope.find_dependencies(body.name).union(parameters)
        if all(target.name in variables for target in references):
            body = replace(body, arguments=tuple(map(nodes.Reference, parameters)))
    return nodes.Derivative(name, references, body)


def _require_targets(
    resolver: Resolver, name: str, targets: Sequence[Node]
) -> tuple[nodes.Reference, ...]:
    references = []
    for target in targets:
        if not isinstance(target, nodes.Reference):
            raise resolver.make_error(messages.INVALID_DERIVATIVE_TARGET(target.span))
        references.append(target)
    if len(references) > _MAX_TARGET_COUNTS.get(name, len(references)):
        raise resolver.make_error(messages.TOO_MANY_TARGETS(targets[-1].span, name=name))
    return tuple(references)
