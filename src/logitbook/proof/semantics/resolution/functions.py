"""Resolving the built-in functions, and the notations that stand for them: roots, bars, cases."""

from logitbook.diagnostics import semantics as messages
from logitbook.proof.semantics import builtins, nodes
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.resolution.builders import ONE, build_inner_product, mark_bracketed
from logitbook.proof.semantics.resolution.resolver import Resolver, make_ambiguity_error
from logitbook.proof.semantics.resolution.words import (
    split_indices,
    take_script,
    take_script_character,
)
from logitbook.proof.syntax import ast
from logitbook.proof.syntax.tokens import Token, join_values, quote, remove_braces

_COMPLEMENTARY_OPERATORS = [{"==", "!="}, {"<", ">="}, {">", "<="}, {"<", "==", ">"}]


def resolve_function(resolver: Resolver, name: str) -> Node:
    """Consume the word for the built-in function ``name``, with its scripts and operands."""
    cursor, position = resolver.cursor, resolver.cursor.position
    word = cursor.take().token
    has_subscript = isinstance(cursor.peek(), ast.Subscript)
    if name == "delta" and has_subscript:
        indices = split_indices(resolver.scope, take_script(resolver), 2)
        return nodes.Call(name, tuple(map(resolver.resolve_tokens, indices)))
    if name == "delta" and cursor.peek().brackets != "()":
        return nodes.Reference(name)  # an undeclared δ
    base = (
        resolver.resolve_tokens(take_script(resolver)) if name == "log" and has_subscript else None
    )
    _reject_suffixed_name(resolver, word)
    is_raised = isinstance(cursor.peek(), ast.Superscript)
    exponent = resolve_function_exponent(resolver, name) if is_raised else None

    arguments = _resolve_arguments(resolver, word)
    node: Node
    if name == "dot":
        node = _build_dot_product(resolver, word, arguments)
    else:
        node = nodes.Call(name, arguments, span=cursor.get_span_since(position))
    if base and base != nodes.Reference("e"):
        node = mark_bracketed(nodes.Binary("/", node, nodes.Call("log", (base,))))
    return nodes.Binary("**", node, exponent) if exponent else node


def resolve_function_exponent(resolver: Resolver, name: str) -> Node:
    """g^2(z) is the square of g(z), but g^{-1}(z) may be an inverse or a reciprocal."""
    span = resolver.cursor.peek().span
    exponent = take_script_character(resolver)
    if exponent.startswith("-"):
        raise make_ambiguity_error(
            span, f"{name}^{{-1}}", f"1/{name}(…)", messages.OPTION_INVERSE()
        )
    has_arguments = builtins.is_function_name(name) or resolver.cursor.peek().brackets == "()"
    if not (exponent.isdigit() and has_arguments):
        raise resolver.make_error(messages.POWER_BEFORE_ARGUMENT(span, name=name))
    return nodes.Number(str(int(exponent)))


def _reject_suffixed_name(resolver: Resolver, word: Token) -> None:
    r"""``\max_j``, ``log2(x)`` and ``log1p`` are other functions, and not ours with an operand."""
    suffix, following = resolver.cursor.peek(), resolver.cursor.peek(1)
    is_numbered = (
        word.is_plain and isinstance(suffix, ast.Number) and not suffix.token.follows_space
    )
    if isinstance(suffix, ast.Subscript):
        tokens = [word, *suffix.tokens]
    elif is_numbered and (following.brackets == "()" or isinstance(following, ast.Word)):
        tokens = [word, suffix.token, following.token]
    else:
        return
    span = word.span.extend_to(tokens[-1].span)
    raise resolver.make_error(messages.UNSUPPORTED_FUNCTION(span, text=quote(tokens)))


def _resolve_arguments(resolver: Resolver, word: Token) -> tuple[Node, ...]:
    """The arguments in brackets, or else the one factor that follows."""
    cursor, position = resolver.cursor, resolver.cursor.position
    group = cursor.peek()
    is_entry = group.brackets == "[]" and isinstance(cursor.peek(1), ast.Subscript)
    if (
        isinstance(group, ast.Group)
        and group.brackets in ("()", "[]", "{}", "set")
        and not is_entry
    ):
        cursor.take()
        is_typeset = group.token.follows_space or not word.is_plain
        is_logarithm = word.value in ("log", "ln")
        if is_typeset and is_logarithm and isinstance(cursor.peek(), ast.Superscript):
            text = word.text + group.token.text
            options = f"({text})^…", f"{word.text}({group.token.text}^…)"
            raise make_ambiguity_error(word.span.extend_to(group.span), f"{text}^…", *options)
        return resolver.resolve_elements(group)

    with resolver.enclose_by(word.value):
        operand = resolver.resolve_operand()
    following = cursor.peek()
    is_other_function = following.value != "delta" and builtins.is_function_name(
        following.token.value
    )
    if following.value == "/" or (resolver.is_at_factor() and not is_other_function):
        name, first, second = word.text, cursor.quote_since(position), cursor.quote_next_operand()
        options = f"{name}({first} {second})", f"{name}({first}) {second}"
        span = word.span.extend_to(following.span)
        raise make_ambiguity_error(span, f"{name} {first} {second}", *options)
    return (operand,)


def _build_dot_product(resolver: Resolver, word: Token, arguments: tuple[Node, ...]) -> Node:
    """NumPy's ``dot``, in which two vectors give their inner product."""
    if len(arguments) != 2:
        raise resolver.make_error(messages.ARGUMENT_COUNT(word.span, name="dot", count=2))
    if all(resolver.scope.infer_shape(argument).is_column for argument in arguments):
        return build_inner_product(*arguments)
    return nodes.Binary("@", *arguments)


def resolve_root(resolver: Resolver, root: ast.Root) -> Node:
    degree = resolver.resolve_expression(root.degree) if root.degree else None
    radicand = resolver.resolve_expression(root.radicand)
    if degree:
        return nodes.Binary("**", radicand, nodes.Binary("/", ONE, degree))
    return nodes.Call("sqrt", (radicand,))


def resolve_bars(resolver: Resolver, bars: ast.Bars) -> Node:
    """An absolute value, or a vector's Euclidean norm with any scripts that follow it."""
    operand = resolver.resolve_expression(bars.operand)
    rank = resolver.scope.infer_shape(operand).rank
    if not rank or _is_printed_abs(bars):
        return nodes.Call("abs", (operand,))
    if not bars.is_double:
        options = messages.OPTION_ABS(), messages.OPTION_NORM()
        raise make_ambiguity_error(bars.span, quote(bars.tokens), *options)

    is_euclidean = _take_norm_subscript(resolver)
    following = resolver.cursor.peek()
    is_squared = isinstance(following, ast.Superscript) and _get_script_text(following) == "2"
    if is_squared:
        resolver.cursor.take()
        is_euclidean = _take_norm_subscript(resolver) and is_euclidean
    if rank > 1 or not is_euclidean:
        raise resolver.make_error(messages.UNSUPPORTED_NORM(bars.span))
    square = build_inner_product(operand, operand)
    return mark_bracketed(square) if is_squared else nodes.Call("sqrt", (square,))


def _is_printed_abs(bars: ast.Bars) -> bool:
    r"""Whether bars around a vector mean the entrywise ``abs``, as the book prints it.

    The book prints ``\lvert v \rvert``, with a space inside. ``\left|`` counts as well, but
    ``\lvert`` with no space after it, as in ``\lvert\theta\rvert``, may be a norm.
    """
    group = bars.token
    if not group.children:
        return False
    return group.children[0].follows_space or not group.text.startswith(r"\lvert")


def _get_script_text(script: ast.Superscript) -> str:
    return join_values(remove_braces(script.argument.token))


def _take_norm_subscript(resolver: Resolver) -> bool:
    """Consume a subscript if one comes next, and return whether the norm is still Euclidean."""
    if not isinstance(resolver.cursor.peek(), ast.Subscript):
        return True
    return join_values(take_script(resolver)) == "2"


def resolve_cases(resolver: Resolver, cases: ast.Cases) -> Node:
    values, tests = [], []
    for row_number, (value, test) in enumerate(cases.rows, 1):
        values.append(resolver.resolve_expression(value))
        if test:
            tests.append(resolver.resolve_test(test))
        elif row_number < len(cases.rows):
            raise resolver.make_error(messages.CASE_WITHOUT_CONDITION(value.span))
    if len(values) < 2 or (len(tests) == len(values) and not _are_exhaustive(resolver, tests)):
        raise resolver.make_error(messages.INEXHAUSTIVE_CASES(cases.span))
    node = values.pop()
    for earlier_value, earlier_test in reversed([*zip(values, tests, strict=False)]):
        node = nodes.Conditional(earlier_test, earlier_value, node)
    return node


def _are_exhaustive(resolver: Resolver, tests: list[nodes.Comparison]) -> bool:
    """Whether one test must hold: z < 0 and z ≥ 0, or y = 0 and y = 1 for a label."""
    subject = tests[0].operands[0]
    if any(len(test.operators) > 1 or test.operands[0] != subject for test in tests):
        return False
    operators = {test.operators[0] for test in tests}
    values = {test.operands[1] for test in tests}
    if len(values) == 1:
        return operators in _COMPLEMENTARY_OPERATORS
    declaration = resolver.scope.symbols.get(nodes.get_name(subject))
    allowed_sets = [
        {value for _, value in condition.bounds}
        for condition in (declaration.conditions if declaration else ())
        if "in" in condition.operators
    ]
    return operators == {"=="} and values in allowed_sets
