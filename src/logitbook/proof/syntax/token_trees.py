"""From flat tokens to token trees: brackets are paired, fonts applied and layout dropped."""

from dataclasses import replace

from logitbook.diagnostics import syntax as messages
from logitbook.proof.errors import FormulaError
from logitbook.proof.syntax.limits import MAX_BRACKET_DEPTH
from logitbook.proof.syntax.tokens import (
    Kind,
    Token,
    Tokens,
    get_span,
    make_braced_group,
    remove_braces,
)

_SPACE_KINDS = {Kind.SPACE, Kind.NEWLINE, Kind.DISPLAY, Kind.ANNOTATION, Kind.DECORATION}
_BRACKET_PAIRS = {
    **{(pair[0], pair[1]): pair for pair in ("()", "[]", "{}", "(]", "[)", "||", "<>")},
    (r"\{", r"\}"): "set",
    (r"\{", "}"): "set",  # Markdown often loses one of the backslashes
    ("{", r"\}"): "{}",
    ("cases", "cases"): "cases",
}
_UPRIGHT_FONTS = {"mathrm", "operatorname", "text", "textrm", "textit", "mathit", "mathsf", "mbox"}
_BOLD_FONTS = {"mathbf", "boldsymbol", "bm", "vec", "textbf", "pmb"}
_ACCENTS = {"hat", "tilde", "bar", "dot", "check", "mathcal", "mathbb", "mathscr"}
_STYLE_COMMANDS = _UPRIGHT_FONTS | _BOLD_FONTS | _ACCENTS


def build_token_trees(tokens: Tokens) -> list[Token]:
    """Replace each pair of brackets, with its contents, by one token of the kind GROUP."""
    open_groups: list[tuple[Token, list[Token]]] = []  # an opening bracket and what precedes it
    siblings: list[Token] = []
    for token in _record_spacing(tokens):
        if token.kind in (Kind.INVALID, Kind.REASON):
            raise FormulaError(messages.INVALID_CHARACTER(token.span, character=token.value[0]))
        if token.kind is Kind.OPEN:
            open_groups.append((token, siblings))
            siblings = []
            if len(open_groups) > MAX_BRACKET_DEPTH:
                raise FormulaError(messages.BRACKETS_TOO_DEEP(token.span, limit=MAX_BRACKET_DEPTH))
        elif token.kind is Kind.CLOSE:
            if not open_groups:
                formula = get_span(tokens).text
                raise FormulaError(
                    messages.UNOPENED_BRACKET(token.span, formula=formula, bracket=token.text)
                )
            opening, outer_siblings = open_groups.pop()
            outer_siblings.append(_make_group(opening, _normalize(siblings), token))
            siblings = outer_siblings
        else:
            siblings.append(token)
    if open_groups:
        opening, _ = open_groups[-1]
        raise FormulaError(messages.UNCLOSED_BRACKET(opening.span, formula=get_span(tokens).text))
    return _normalize(siblings)


def is_unbraced_sum_range(tokens: Tokens, index: int) -> bool:
    """Whether ``tokens[index]`` is the equals sign of ``sum_i=1``."""
    if index < 3 or tokens[index].value != "=":
        return False
    operator, underscore, variable = (token.value for token in tokens[index - 3 : index])
    return operator.endswith(("sum", "prod")) and underscore == "_" and len(variable) == 1


def _record_spacing(tokens: Tokens) -> list[Token]:
    """Drop the layout tokens, and set ``follows_space`` on those that came after a space."""
    kept: list[Token] = []
    follows_space = False
    for token in tokens:
        if token.kind in _SPACE_KINDS:
            follows_space = True
        elif token.kind is not Kind.IGNORED:
            # In LaTeX a letter cannot directly follow a command, so θx is \theta x.
            if token.is_plain_word and kept and not kept[-1].is_plain:
                follows_space = True
            kept.append(replace(token, follows_space=True) if follows_space else token)
            follows_space = False
    return kept


def _make_group(opening: Token, children: list[Token], closing: Token) -> Token:
    span = opening.span.extend_to(closing.span)
    brackets = _BRACKET_PAIRS.get((opening.value, closing.value))
    if not brackets:
        raise FormulaError(
            messages.MISMATCHED_BRACKETS(
                span, group=span.text, opening=opening.text, closing=closing.text
            )
        )
    return Token(
        Kind.GROUP,
        "",
        span.text,
        span,
        follows_space=opening.follows_space,
        brackets=brackets,
        children=tuple(children),
    )


def _normalize(siblings: list[Token]) -> list[Token]:
    return _brace_sum_ranges(_split_transposed_rows(_apply_styles(siblings)))


def _apply_styles(siblings: list[Token]) -> list[Token]:
    r"""Merge each command such as \hat with its argument, and drop empty braces."""
    following: list[Token] = []  # in reverse, so that in \hat\mathbf{y} the inner command is first
    for token in reversed(siblings):
        if following and not token.is_plain and token.value in _STYLE_COMMANDS:
            following += reversed(_apply_style(token, following.pop()))
        elif token.brackets != "{}" or token.children:
            following.append(token)
            continue
        if following and token.follows_space:
            following[-1] = replace(following[-1], follows_space=True)
    return following[::-1]


def _apply_style(command: Token, argument: Token) -> list[Token]:
    if argument.is_plain_word and len(argument.value) > 1:  # \bar uv is ū times v
        first_letter, other_letters = argument.split_at(1)
        return [*_apply_style(command, first_letter), other_letters]
    first, *others = remove_braces(argument)
    if not others:
        span = command.span.extend_to(argument.span)
        first = replace(first, span=span, text=span.text)
    if command.value in _UPRIGHT_FONTS:
        return [replace(part, is_plain=part.kind is not Kind.WORD) for part in (first, *others)]
    latex = f"{command.latex}{{{first.latex or first.value}}}"
    if command.value in _BOLD_FONTS or first.kind is Kind.NUMBER:
        return [replace(first, latex=latex, is_bold=True), *others]
    if first.kind is not Kind.WORD:
        raise FormulaError(
            messages.ACCENT_NEEDS_LETTER(argument.span, accent=command.text, text=argument.text)
        )
    value = f"{command.value} {first.value}"
    return [replace(first, value=value, latex=latex, is_plain=False), *others]


def _split_transposed_rows(siblings: list[Token]) -> list[Token]:
    """``x^{(i)T}`` is ``x^{(i)}^{T}``."""
    result: list[Token] = []
    for token in siblings:
        if result and result[-1].value == "^" and _is_transposed_row(token):
            row, *_, transpose = token.children
            result += [make_braced_group([row]), result[-1], make_braced_group([transpose])]
        else:
            result.append(token)
    return result


def _is_transposed_row(script: Token) -> bool:
    parts = [part for part in script.children if part.value != "^"]
    if script.brackets != "{}" or len(parts) != 2 or parts[0].brackets != "()":
        return False
    row, transpose = parts
    if transpose.is_plain and transpose.follows_space:  # in e^{(a) T}, T is a factor
        return False
    is_index = all(part.is_alphanumeric or part.value in ("'", "+", "-") for part in row.children)
    return is_index and [part.value for part in remove_braces(transpose)] in (["T"], ["top"])


def _brace_sum_ranges(siblings: list[Token]) -> list[Token]:
    """``sum_i=1^m`` is ``sum_{i=1}^m``."""
    for index in reversed(range(len(siblings) - 2)):
        if is_unbraced_sum_range(siblings, index) and siblings[index + 2].value == "^":
            siblings[index - 1 : index + 2] = [make_braced_group(siblings[index - 1 : index + 2])]
    return siblings
