"""The layout of a derivation: its rows, each with its reason and without its decoration."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from logitbook.proof.syntax.tokens import Kind, Token, Tokens, make_token

CONDITION_PATTERN = re.compile(
    r"\W*(?:for|if|when|where|provided|assuming|forall|otherwise)\b", re.ASCII
)
RELATIONS = {":=": ":=", "<=": "<=", ">=": ">=", "<": "<", ">": ">", "=": "=", "==": "="}

_IMPLICATIONS = ("implies", "Rightarrow", "therefore")
_MIN_GAP_WIDTH = 2  # spaces or spacing commands
_EQUATION_NUMBER = re.compile(r"\(\d+(?:\.\d+)*[a-z]?\)[\s$.,]*")
_TEXT_COMMAND = re.compile(r"\\(?:text\w*|mbox)\s*\{([^{}]*)\}")


@dataclass(frozen=True)
class Row:
    tokens: Tokens
    reason: str


def split_rows(tokens: Tokens) -> Iterator[Row]:
    r"""In a LaTeX display a row ends at ``\\``. Otherwise it ends with the line."""
    tokens = [
        replace(token, kind=Kind.SPACE, text=" ") if token.kind is Kind.ANNOTATION else token
        for token in _remove_comments(tokens)
    ]
    for row, reason in _split_at_row_ends(tokens):
        row = _separate_adjacent_equations(_remove_equation_number(row))
        yield _extract_remark(row) if reason is None else Row(row, reason)


def get_text(tokens: Tokens) -> str:
    """The source of some flat tokens, on one line."""
    return " ".join("".join(token.text for token in tokens).split())


def is_padding(token: Token) -> bool:
    return token.kind in (Kind.SPACE, Kind.NEWLINE) or token.value in ("&", r"\!")


def strip_margins(tokens: Tokens) -> list[Token]:
    """Remove spacing from both ends, ⇒ from the start, and punctuation from the end."""
    start, end = 0, len(tokens)
    while start < end:
        if is_padding(tokens[start]) or (
            tokens[start].value in _IMPLICATIONS and not tokens[start].is_plain
        ):
            start += 1
        elif _is_empty_braces(tokens[start : start + 2]):
            start += 2
        else:
            break
    while start < end:
        last = tokens[end - 1]
        is_full_stop = last.value == "." and not (end > 1 and tokens[end - 2].text.endswith("."))
        if is_padding(last) or last.value in (",", ";") or is_full_stop:
            end -= 1
        elif end - start > 1 and _is_empty_braces(tokens[end - 2 : end]):
            end -= 2
        else:
            break
    stripped = list(tokens[start:end])
    if stripped and stripped[-1].kind is Kind.NUMBER and stripped[-1].value.endswith("."):
        stripped[-1] = stripped[-1].slice(0, -1)
    return stripped


def make_separator(value: str, before: Token) -> list[Token]:
    """An operator or keyword, with a space on each side, to insert ahead of ``before``."""
    space = make_token(Kind.SPACE, " ", before)
    kind = Kind.WORD if value.isalpha() else Kind.OPERATOR
    return [space, make_token(kind, value, before), space]


def is_text_command(token: Token) -> bool:
    return token.latex.startswith((r"\text", r"\mbox"))


def _is_empty_braces(tokens: Tokens) -> bool:
    return [token.value for token in tokens] == ["{", "}"]


def _remove_comments(tokens: Tokens) -> Iterator[Token]:
    """In LaTeX, ``%`` starts a comment, unless it follows a digit."""
    code = "".join(token.text for token in tokens if token.kind is not Kind.REASON)
    is_latex = any(character in code for character in "\\$&")
    in_comment, previous_text = False, ""
    for token in tokens:
        if token.kind in (Kind.NEWLINE, Kind.REASON):
            in_comment = False
        elif is_latex and token.text == "%" and not previous_text[-1:].isdigit():
            in_comment = True
        if not in_comment:
            yield token
        previous_text = token.text


def _find_cases(tokens: Tokens) -> set[int]:
    """The indices of the tokens that are inside a complete ``cases`` environment."""
    inside: set[int] = set()
    starts = []
    for index, token in enumerate(tokens):
        if token.value == "cases" and token.kind is Kind.OPEN:
            starts.append(index)
        elif token.value == "cases" and token.kind is Kind.CLOSE and starts:
            inside.update(range(starts.pop(), index))
    return inside


def _split_at_row_ends(tokens: Tokens) -> Iterator[tuple[list[Token], str | None]]:
    """Yield each row with the reason after its ``#``, or with None."""
    in_cases = _find_cases(tokens)
    outside_kinds = {token.kind for index, token in enumerate(tokens) if index not in in_cases}
    is_latex = not outside_kinds.isdisjoint({Kind.ROW_BREAK, Kind.DISPLAY})
    row: list[Token] = []
    for index, token in enumerate(tokens):
        previous_kind = tokens[index - 1].kind if index else None
        if token.kind is Kind.NEWLINE:
            is_blank_line = previous_kind is Kind.NEWLINE
            ends_row = is_blank_line if is_latex else previous_kind is not Kind.REASON
        else:
            ends_row = token.kind in (Kind.ROW_BREAK, Kind.DISPLAY)

        if token.kind is Kind.REASON:
            yield row, token.text[1:].strip()
            row = []
        elif ends_row and index not in in_cases:
            yield row, None
            row = []
            if token.kind is Kind.DISPLAY:
                yield [], None  # an empty row ends a chain
        else:
            row.append(token)
    yield row, None


def _find_gap_start(row: Tokens, end: int) -> int | None:
    """The index at which a wide gap that ends before ``row[end]`` starts, if there is one."""
    start, width = end, 0
    while start and row[start - 1].kind in (Kind.SPACE, Kind.NEWLINE):
        text = row[start - 1].text
        if text in ("$", "~", r"\(", r"\)"):
            break
        width += len(text) if text.isspace() else 1
        start -= 1
    return start if width >= _MIN_GAP_WIDTH else None


def _remove_equation_number(row: list[Token]) -> list[Token]:
    """After a wide gap, a final ``(4)`` numbers the equation."""
    openings = [index for index, token in enumerate(row) if token.text == "("]
    if openings and _EQUATION_NUMBER.fullmatch(get_text(row[openings[-1] :])):
        return row[: _find_gap_start(row, openings[-1])]
    return row


def _separate_adjacent_equations(row: list[Token]) -> list[Token]:
    """Replace the wide gap of ``a = b   c = d`` by ``;``, so that b and c are not multiplied."""
    equals_indices = [index for index, token in enumerate(row) if token.text.endswith("=")]
    in_cases = _find_cases(row)
    result: list[Token] = []
    is_right_side = False
    for index, token in enumerate(row):
        if token.text.endswith("="):
            previous = "".join(part.text for part in row[max(index - 2, 0) : index])
            is_right_side = not re.search(r"[_{]\w$", previous)  # not the i=1 of a sum
        elif is_right_side and index < equals_indices[-1] and index not in in_cases:
            gap_length = _get_gap_between_operands(row, index)
            if gap_length:
                result[-gap_length:] = make_separator(";", token)
                is_right_side = False
        result.append(token)
    return result


def _get_gap_between_operands(row: Tokens, index: int) -> int:
    """The number of tokens in a wide gap between the end of an operand and ``row[index]``."""
    if not re.match(r"(?!if|else|for)[\w(]", row[index].text):
        return 0
    gap_start = _find_gap_start(row, index)
    if not gap_start:
        return 0
    previous = row[gap_start - 1]
    return index - gap_start if re.search(r"[\w})\]]$", previous.text or previous.value) else 0


def _extract_remark(row: list[Token]) -> Row:
    r"""A remark such as ``&& \text{…}`` is a reason, unless it is a condition."""
    bounds = _find_remark_separator(row)
    if not bounds:
        return Row(row, "")
    code, remark = row[: bounds[0]], strip_margins(row[bounds[1] :])
    parts = _TEXT_COMMAND.split(re.sub(r"^\{(.*)\}$", r"\1", get_text(remark)))
    for index in range(0, len(parts), 2):  # what lies between the \text commands is mathematics
        if re.search(r"\w", parts[index]):
            parts[index] = f"${parts[index].strip()}$"
    words = "".join(parts).strip()
    is_bare_relation = len(parts) == 1 and any(
        token.kind is Kind.OPERATOR and token.value in (*RELATIONS, "!=") for token in remark
    )
    if not (is_bare_relation or CONDITION_PATTERN.match(words.replace("$", ""))):
        return Row(code, re.sub(r"^\((.*)\)$", r"\1", words))
    # A condition must not be dropped. After "for", the parser asks for it separately.
    opening, closing = make_token(Kind.OPEN, "{", remark[0]), make_token(Kind.CLOSE, "}", remark[0])
    return Row([*code, *make_separator("for", remark[0]), opening, *remark, closing], "")


def _find_remark_separator(row: Tokens) -> tuple[int, int] | None:
    r"""The start and end of the first ``&&``, or of a ``&`` or ``\quad`` that precedes text."""
    in_cases = _find_cases(row)
    for index, token in enumerate(row):
        if index in in_cases or token.text not in ("&", r"\quad", r"\qquad"):
            continue
        if [part.text for part in row[index : index + 2]] == ["&", "&"]:
            return index, index + 2
        following = [part for part in row[index + 1 : index + 6] if not part.text.isspace()]
        if following and following[0].text in ("(", "{"):
            following.pop(0)
        if following and is_text_command(following[0]):
            return index, index + 1
    return None
