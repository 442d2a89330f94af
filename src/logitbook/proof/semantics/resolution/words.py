"""Finding where a name starts and ends in a run of letters, digits and scripts."""

from dataclasses import replace
from itertools import pairwise, takewhile

from logitbook.proof.semantics import builtins
from logitbook.proof.semantics.resolution.resolver import Resolver, make_ambiguity_error
from logitbook.proof.semantics.resolution.scope import Scope
from logitbook.proof.semantics.resolution.surface_forms import find_surface_forms
from logitbook.proof.semantics.text_printer import format_formula
from logitbook.proof.syntax import ast
from logitbook.proof.syntax.parser import parse_token
from logitbook.proof.syntax.tokens import (
    Kind,
    Token,
    Tokens,
    get_span,
    join_values,
    normalize_word,
    quote,
    remove_braces,
    split_tokens,
)
from logitbook.proof.syntax.unicode import GREEK_LETTERS

GREEK_NAMES = frozenset(GREEK_LETTERS.values())
_SIGMOID_NAMES = ("sigma", "sigmoid", "expit", "logistic")
_LETTER_VARIANTS = {"vartheta": "theta", "varphi": "phi", "varepsilon": "epsilon"}
# Words that are more probably an unknown function, or English, than a product of names.
_INDIVISIBLE_WORDS = GREEK_NAMES | {
    *("tan", "cot", "sec", "csc", "det", "tr", "lg", "sgn", "var", "len", "nan", "as", "at")
}
_MAX_JOINED_ITEMS = 8
_MAX_DIVISIBLE_LENGTH = 20
_MAX_SINGLE_LETTERS = 3  # in a product that is written as one word


def get_canonical_word(scope: Scope, word: str) -> str:
    """The book's word for one that the notation does not declare: log for ln, g for σ."""
    if word in scope.symbols:
        return word
    g = scope.symbols.get("g")
    if word in _SIGMOID_NAMES and g and g.body and g.parameters:
        is_sigmoid = format_formula(g.body) == f"1 / (1 + exp(-{g.parameters[0]}))"
        return "g" if is_sigmoid else word
    return builtins.ALIASES.get(word) or _LETTER_VARIANTS.get(word, word)


def starts_declared_name(scope: Scope, word: str) -> bool:
    return get_canonical_word(scope, word) in scope.symbols or any(find_surface_forms(scope, word))


def is_known_word(scope: Scope, word: str) -> bool:
    is_builtin = builtins.is_reserved_name(get_canonical_word(scope, word))
    return is_builtin or word in ("int", "lambda") or starts_declared_name(scope, word)


def is_index_list(scope: Scope, tokens: Tokens) -> bool:
    """Whether tokens can only be indices: i, j' or m - 1, for example, but not 1 - y."""
    return all(
        scope.is_index(token.value) or scope.is_size(token.value)
        if token.kind is Kind.WORD
        else token.value.isdigit() or token.value in ("+", "-", "'", ",")
        for token in tokens
    )


def split_indices(scope: Scope, script: Tokens, expected_count: int) -> list[Tokens]:
    """Split a subscript into its indices: k,j and kj are two, and K - 1 is one."""
    if len(script) == 1 and script[0].brackets == "()":
        return [*split_tokens(script[0].children, ",")]
    if not all(token.is_alphanumeric or token.value == "'" for token in script):
        return [*split_tokens(script, ",")]
    indices: list[list[Token]] = []
    for token in script:
        if token.value == "'" and indices:
            indices[-1].append(token)
        elif _is_run_of_indices(scope, token, expected_count):
            indices += [[token.slice(start, start + 1)] for start in range(len(token.value))]
        else:
            indices.append([token])
    return [*indices]


def _is_run_of_indices(scope: Scope, token: Token, expected_count: int) -> bool:
    if token.kind is Kind.NUMBER:
        return len(token.value) == expected_count
    is_name = token.value in GREEK_NAMES or starts_declared_name(scope, token.value)
    return token.is_plain_word and not is_name


def take_script(resolver: Resolver) -> Tokens:
    r"""Consume a script and return its contents. In ``\theta_jx_j``, the first is j alone."""
    cursor, scope = resolver.cursor, resolver.scope
    operator, argument, *others = cursor.peek().tokens
    if others or argument.kind is Kind.GROUP:
        cursor.take()
        return [argument, *others] if others else remove_braces(argument)
    if argument.is_plain_word and not is_known_word(scope, argument.value):
        index_count = len([*takewhile(scope.is_index, argument.value)])
        if index_count or is_known_word(scope, argument.value[1:]):
            split_script(resolver, max(index_count, 1))
    script = list(cursor.take().tokens[1:])
    while cursor.peek().value == "'" and join_values(script) + "'" in scope.symbols:
        script.append(cursor.take().token)
    return script


def split_script(resolver: Resolver, length: int) -> None:
    """Limit the next item, a script of one word or number, to its first ``length`` characters."""
    cursor = resolver.cursor
    script = cursor.peek()
    assert isinstance(script, ast.Subscript | ast.Superscript)
    argument, *remainder = script.argument.token.split_at(length)
    shortened = type(script)((script.token, argument), parse_token(argument))
    cursor.items[:1] = [shortened, *map(parse_token, remainder)]


def take_script_character(resolver: Resolver) -> str:
    """Consume a superscript as LaTeX does, one group or character, and return its text."""
    script = resolver.cursor.peek()
    assert isinstance(script, ast.Superscript)
    if script.argument.token.is_plain_word or script.argument.value.isdigit():
        split_script(resolver, 1)
    return join_values(remove_braces(resolver.cursor.take().tokens[1]))


def join_name(resolver: Resolver) -> None:
    """A declared name may contain digits or underscores, as f0 and log_odds do."""
    cursor, scope = resolver.cursor, resolver.scope
    first, *others = cursor.items[:_MAX_JOINED_ITEMS]
    run = [first, *takewhile(_continues_name, others)]
    if len(run) == 1 or isinstance(run[1], ast.Word):
        return
    for count in range(len(run), 1, -1):
        tokens = [token for item in run[:count] for token in item.tokens]
        if (name := join_values(tokens)) in scope.symbols:
            text, span = quote(tokens), get_span(tokens)
            word = replace(first.token, value=name, text=text, span=span, is_plain=True)
            cursor.replace_next([word], count)
            return
    if run[1].value.isdigit() and scope.get_rank(first.value):  # theta1 for theta_1
        cursor.items[1] = _make_subscript(run[1].token)


def _continues_name(item: ast.Item) -> bool:
    if isinstance(item, ast.Subscript):
        return not item.token.follows_space and _continues_name(item.argument)
    return isinstance(item, ast.Word | ast.Number) and not item.token.follows_space


def split_product(resolver: Resolver) -> None:
    """yz is y times z, and ylog is y times log. But mean is not m times e times a times n."""
    cursor, scope = resolver.cursor, resolver.scope
    token = cursor.peek().token
    if not token.is_plain or token.value in _INDIVISIBLE_WORDS:
        return
    parts = _split_into_known_words(scope, token)
    is_applied = cursor.peek(1).brackets == "()"
    max_single_letters = _MAX_SINGLE_LETTERS - 1 if is_applied else _MAX_SINGLE_LETTERS
    if len(parts) < 2 or sum(len(part.text) == 1 for part in parts) > max_single_letters:
        return
    for array, index in pairwise(part.value for part in parts):
        takes_indices = any(form.index_count for _, form in find_surface_forms(scope, array))
        if takes_indices and not builtins.is_function_name(array) and scope.is_index(index):
            options = f"{array}_{index}", f"{array}*{index}"
            raise make_ambiguity_error(token.span, array + index, *options)
    cursor.replace_next([replace(part, is_bold=token.is_bold) for part in parts])


def _split_into_known_words(scope: Scope, token: Token) -> list[Token]:
    """Take the longest known word each time. Return nothing if some part is not known."""
    word, start, parts = token.value, 0, []
    while start < len(word) <= _MAX_DIVISIBLE_LENGTH:
        ends = range(len(word), start, -1)
        end = next((end for end in ends if is_known_word(scope, word[start:end])), None)
        if end is None:
            return []
        parts.append(token.slice(start, end))
        start = end
    return parts


def convert_brackets_to_subscript(resolver: Resolver) -> None:
    """y[i] and x[i, j] are entries of the data set, although y and x have too few axes."""
    cursor, scope = resolver.cursor, resolver.scope
    word, group = normalize_word(cursor.peek().value), cursor.peek(1)
    if not isinstance(group, ast.Group) or group.brackets != "[]" or group.token.follows_space:
        return
    index_count = len(group.elements)
    is_excess = index_count > scope.get_rank(word) and is_index_list(scope, group.token.children)
    if is_excess and any(
        form.index_count == index_count for _, form in find_surface_forms(scope, word)
    ):
        cursor.items[1] = _make_subscript(replace(group.token, brackets="{}"))


def _make_subscript(argument: Token) -> ast.Subscript:
    """A subscript whose underscore the source leaves out."""
    underscore = Token(Kind.OPERATOR, "_", "", argument.span)
    return ast.Subscript((underscore, argument), parse_token(argument))
