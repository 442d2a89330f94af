"""Resolving sums, products, limits and integrals.

On paper, each extends over the product that follows it. Where more may be meant, that is an error.
"""

from logitbook.diagnostics import semantics as messages
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.nodes import Node, find_free_names
from logitbook.proof.semantics.resolution.builders import ONE
from logitbook.proof.semantics.resolution.cursor import Cursor
from logitbook.proof.semantics.resolution.resolver import Resolver
from logitbook.proof.semantics.resolution.words import (
    is_known_word,
    split_indices,
    starts_declared_name,
    take_script,
)
from logitbook.proof.semantics.text_printer import format_formula
from logitbook.proof.syntax import ast
from logitbook.proof.syntax.parser import make_term, parse_expression
from logitbook.proof.syntax.tokens import (
    Kind,
    Token,
    Tokens,
    join_values,
    remove_braces,
    split_tokens,
)

BIG_OPERATORS = ("sum", "prod", "int", "lim")

type Ranges = dict[str, tuple[Node, ...]]  # each index's limits; none for its declared range


def resolve_big_operator(resolver: Resolver) -> Node:
    r"""Consume ``\sum``, ``\prod``, ``\int`` or ``\lim``, with its scripts and its body."""
    operator = resolver.cursor.take().token
    lower, upper = take_limits(resolver)
    if operator.value == "int":
        return _resolve_integral(resolver, operator, lower, upper)
    if operator.value == "lim":
        return _resolve_limit(resolver, operator, lower)
    return _resolve_sum(resolver, operator, lower, upper)


def resolve_bracketed_binder(
    resolver: Resolver, operator: Token, header: ast.Group, body: ast.Expression
) -> Node:
    """``sum[i](…)``, ``integral[x, 0, 1](…)`` or ``lim[T, 0, above](…)``."""
    name, side = operator.value, ""
    variable_node, *limits = resolver.resolve_elements(header)
    if not (variable := nodes.get_bare_name(variable_node)):
        raise resolver.make_error(messages.EXPECTED_BOUND_VARIABLE(header.span))
    if name == "lim":
        if len(limits) == 2 and nodes.get_bare_name(limits[1]) in ("above", "below"):
            side = nodes.get_name(limits.pop())
        if len(limits) != 1:
            raise resolver.make_error(messages.BRACKETED_LIMIT_USAGE(header.span))
    elif len(limits) != 2 and (limits or name == "integral"):
        raise resolver.make_error(messages.BINDER_USAGE(header.span, name=name, variable=variable))
    scope = resolver.scope.bind_variable(variable, limits[1] if len(limits) == 2 else None)
    body_node = resolver.open_terms(scope=scope).resolve_expression(body)
    return nodes.Binder(name, variable, tuple(limits), body_node, side)


def take_limits(resolver: Resolver) -> tuple[Tokens, Tokens]:
    """Consume an operator's subscript and superscript, in either order."""
    cursor = resolver.cursor
    scripts: dict[type, Tokens] = {}
    while isinstance(script := cursor.peek(), ast.Subscript | ast.Superscript):
        if type(script) in scripts:
            break
        tokens = take_script(resolver)
        if script.argument.value == "-":  # as in \int_-1^1
            resolver.require_item()
            tokens = [*tokens, *cursor.take().tokens]
        is_parenthesized = len(tokens) == 1 and tokens[0].brackets == "()"
        scripts[type(script)] = tokens[0].children if is_parenthesized else tokens
    return scripts.get(ast.Subscript, ()), scripts.get(ast.Superscript, ())


def is_at_differential(resolver: Resolver, cursor: Cursor | None = None) -> bool:
    """Whether d or ∂ comes next. The word dz is split in two."""
    cursor = cursor or resolver.cursor
    token, scope = cursor.peek().token, resolver.scope
    if token.is_plain_word and token.value.startswith("d"):
        variable = token.value[1:]
        is_variable = len(variable) == 1 or (variable and is_known_word(scope, variable))
        if is_variable and not starts_declared_name(scope, token.value):
            cursor.replace_next(token.split_at(1))
    return cursor.peek().value in ("d", "partial")


def is_at_variable_differential(resolver: Resolver) -> bool:
    """Whether d or ∂ comes next, followed by a variable."""
    if not is_at_differential(resolver):
        return False
    following = resolver.cursor.peek(1)
    return isinstance(following, ast.Word) or following.brackets == "()"


def _get_variable(resolver: Resolver, operator: Token, tokens: Tokens) -> str:
    if [token.kind for token in tokens if token.value != "'"] != [Kind.WORD]:
        raise resolver.make_error(messages.EXPECTED_BOUND_VARIABLE(operator.span))
    return join_values(tokens)


def _resolve_sum(resolver: Resolver, operator: Token, lower: Tokens, upper: Tokens) -> Node:
    ranges, exclusions = _resolve_ranges(resolver, operator, lower, upper)
    body = _resolve_body(resolver, ranges, is_linear=operator.value == "sum")
    if not ranges:
        indices = [name for name in find_free_names(body) if resolver.scope.is_index(name)]
        if len(indices) != 1 or upper or indices[0] in resolver.scope.upper_limits:
            raise resolver.make_error(messages.MISSING_SUM_INDEX(operator.span, sum=operator.text))
        ranges = {indices[0]: ()}
        resolver.open_variables.add(indices[0])
    for exclusion in exclusions:
        test = resolver.resolve_test(parse_expression(exclusion))
        if operator.value == "sum":
            body = nodes.Binary("*", nodes.Indicator(test), body)
        else:
            body = nodes.Conditional(test, body, ONE)
    for index, limits in reversed(ranges.items()):
        if not limits and not upper:
            limits = _infer_limits(resolver, index, body)
        body = nodes.Binder(operator.value, index, limits, body)
    return body


def _resolve_ranges(
    resolver: Resolver, operator: Token, lower: Tokens, upper: Tokens
) -> tuple[Ranges, list[Tokens]]:
    """Return the indices of a sum with their limits, and any exclusions such as ``l != k``."""
    ranges: Ranges = {}
    exclusions: list[Tokens] = []
    for part in split_tokens(lower, ",") if lower else []:
        if len(sides := split_tokens(part, "=")) == 2 and upper and not ranges:
            index = _get_variable(resolver, operator, sides[0])
            ranges[index] = resolver.resolve_tokens(sides[1]), resolver.resolve_tokens(upper)
        elif len(sides := split_tokens(part, "!=")) == 2:
            exclusions.append(part)
            ranges.setdefault(_get_variable(resolver, operator, sides[0]), ())
        else:
            for tokens in split_indices(resolver.scope, part, 2):
                ranges[_get_variable(resolver, operator, tokens)] = ()

    for index, limits in ranges.items():
        declaration = resolver.scope.symbols.get(index)
        declared = [str(limit) for limit in (declaration and declaration.index_range) or ()]
        if (
            upper
            and not limits
            and [join_values(upper)] != [s.replace(" ", "") for s in declared[1:]]
        ):
            raise resolver.make_error(
                messages.MISSING_LOWER_LIMIT(operator.span, sum=operator.text, index=index)
            )
        if [format_formula(limit) for limit in limits] == declared:
            ranges[index] = ()
    return ranges, exclusions


def _infer_limits(resolver: Resolver, index: str, body: Node) -> tuple[Node, ...]:
    """With no limits, Σ_j z_j runs over the entries of z, whatever else j is used for."""
    symbols, limits_by_axis = resolver.scope.symbols, {}
    for node in nodes.walk(body):
        if isinstance(node, nodes.Reference) and (array := symbols.get(node.name)):
            for used, axis, limits in zip(
                node.indices, array.axes, array.axis_limits, strict=False
            ):
                if nodes.get_bare_name(used) == index:
                    limits_by_axis[axis] = limits
    is_declared_range = index in symbols and symbols[index].index_range in limits_by_axis
    if len(limits_by_axis) != 1 or is_declared_range:
        return ()
    return next(iter(limits_by_axis.values()))


def _resolve_body(resolver: Resolver, ranges: Ranges, *, is_linear: bool) -> Node:
    """A constant factor may be inside a sum or after it. Under ∏, log or /, that matters."""
    outer_scope = resolver.scope
    for variable, limits in ranges.items():
        resolver.scope = resolver.scope.bind_variable(variable, limits[1] if limits else None)
    factors = resolver.resolve_factors()
    body = resolver.multiply_factors(factors)
    resolver.scope = outer_scope

    if resolver.enclosing_operator or not is_linear:
        for factor in factors[1:]:
            is_detached = (
                factor.operator
                or factor.first_item.value in BIG_OPERATORS
                or resolver.enclosing_operator == "/"
            )
            if is_detached and find_free_names(factor.node).isdisjoint(ranges):
                operation = messages.THE_SUM_OR_PRODUCT()
                raise resolver.make_extent_error(factor.span, operation, "Σ", "*")
    resolver.open_variables.update(ranges)
    return body


def _resolve_limit(resolver: Resolver, operator: Token, lower: Tokens) -> Node:
    if len(sides := split_tokens(lower, "->")) != 2:
        raise resolver.make_error(messages.LIMIT_USAGE(operator.span))
    variable, point, side = _get_variable(resolver, operator, sides[0]), sides[1], ""
    if len(point) > 1 and (sign := join_values(remove_braces(point[-1]))) in ("+", "-"):
        side = "above" if sign == "+" else "below"
        point = point[:-2] if point[-2].value == "^" else point[:-1]
    limits = (resolver.resolve_tokens(point),)
    body = _resolve_body(resolver, {variable: ()}, is_linear=True)
    return nodes.Binder("lim", variable, limits, body, side)


def _resolve_integral(resolver: Resolver, operator: Token, lower: Tokens, upper: Tokens) -> Node:
    """The body extends to the matching differential, across any + and − on the way."""
    cursor = resolver.cursor
    terms: list[list[ast.Item]] = [[]]
    open_count = 1
    while lower and upper and not cursor.is_exhausted:
        if not cursor.items:
            cursor.enter_next_term()
            terms.append([])
        if cursor.peek().value == "int":
            open_count += 1
        elif is_at_variable_differential(resolver):
            open_count -= 1
        if open_count:
            terms[-1].append(cursor.take())
            continue
        cursor.take()
        variable = _get_variable(resolver, operator, cursor.take().tokens)
        limits = resolver.resolve_tokens(lower), resolver.resolve_tokens(upper)
        body_terms = [make_term(None, items) for items in terms if items]
        inside = resolver.open_terms(body_terms, resolver.scope.bind_variable(variable))
        return nodes.Binder(
            "integral", variable, limits, inside.resolve_sum() if body_terms else ONE
        )
    raise resolver.make_error(messages.INTEGRAL_USAGE(operator.span))
