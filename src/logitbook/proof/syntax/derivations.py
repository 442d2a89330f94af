"""Splitting a derivation into its lines, whether it was typed or pasted from LaTeX."""

import re
from dataclasses import dataclass, field

from logitbook.diagnostics import syntax as messages
from logitbook.proof.errors import FormulaError
from logitbook.proof.syntax.lexer import tokenize
from logitbook.proof.syntax.limits import MAX_DERIVATION_LENGTH
from logitbook.proof.syntax.rows import (
    CONDITION_PATTERN,
    RELATIONS,
    Row,
    get_text,
    is_padding,
    is_text_command,
    make_separator,
    split_rows,
    strip_margins,
)
from logitbook.proof.syntax.token_trees import is_unbraced_sum_range
from logitbook.proof.syntax.tokens import Kind, Token, Tokens, make_token

_JOINING_OPERATORS = {"+", "-", "*", "**", "/", "@", "^", "·", "×", "if", "else"}
# [name] starts a reason if the name has a word of three letters, which [0, 1] and [a, b] lack.
_THEOREM = re.compile(r"\[(?=[^\]]*[^\W\d_]{3})([^\W_][^\]]*)\]\s*(.*)")


@dataclass
class Line:
    """One formula of a derivation, with the relation before it. A chain's first has none."""

    relation: str
    tokens: list[Token] = field(default_factory=list)
    reason: str = ""
    theorem: str | None = None  # a theorem's name or an equation's label, from the reason

    @property
    def text(self) -> str:
        return get_text(self.tokens)


def split_derivation(text: str) -> list[Line]:
    """Split a derivation at each relation outside brackets and tests. ``#`` starts a reason.

    A line with no relation starts a chain. After the first line, it starts another.

    >>> lines = split_derivation("a*(b + c) = a*b + a*c  # distribute")
    >>> [(line.relation, line.text, line.reason) for line in lines]
    [('', 'a*(b + c)', ''), ('=', 'a*b + a*c', 'distribute')]
    """
    if not isinstance(text, str) or len(text) > MAX_DERIVATION_LENGTH:
        raise FormulaError(messages.DERIVATION_TOO_LONG(limit=f"{MAX_DERIVATION_LENGTH:,}"))
    splitter = _LineSplitter()
    for row in split_rows(tokenize(text)):
        splitter.add_row(row)
    for line in splitter.lines:
        line.tokens = strip_margins(line.tokens)
        if citation := _THEOREM.fullmatch(line.reason):
            line.theorem, line.reason = citation.groups()
    return splitter.lines or [Line("")]


class _LineSplitter:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.depth = 0  # of the brackets and tests that are open
        self.follows_blank_row = True
        self.equal_texts: set[str] = set()  # of the earlier lines that equal the last one

    def add_row(self, row: Row) -> None:
        if code := strip_margins(row.tokens):
            if _get_relation(code[0]):
                self.depth = 0  # an unclosed bracket invalidates only its own line
            starts_in_brackets = self.depth > 0
            first, *steps = self._split_at_relations(row.tokens if starts_in_brackets else code)
            self._add_row_start(first, starts_in_brackets, has_steps=bool(steps))
            for step in steps:
                self._append_line(step)
        if self.lines:
            self.lines[-1].reason = f"{self.lines[-1].reason} {row.reason}".strip()
        self.follows_blank_row = not self.lines or not (code or row.reason)

    def _append_line(self, line: Line) -> None:
        if line.relation == "=":
            self.equal_texts.add(_remove_padding(self.lines[-1]))
        else:
            self.equal_texts.clear()
        self.lines.append(line)

    def _add_row_start(self, start: Line, in_brackets: bool, has_steps: bool) -> None:
        """Add what precedes a row's first relation: more of the last line, or a left side."""
        if self.lines and (in_brackets or self._continues_last_line(start, has_steps)):
            if start.tokens:
                self.lines[-1].tokens += [make_token(Kind.SPACE, " ", start.tokens[0])]
                self.lines[-1].tokens += start.tokens
        elif self._repeats_earlier_line(start):
            return
        elif self.follows_blank_row or (has_steps and not _starts_with_operator(start)):
            self._append_line(start)
        else:  # a factor or another chain: after ";", the parser asks which
            self.lines[-1].tokens += [*make_separator(";", start.tokens[0]), *start.tokens]

    def _continues_last_line(self, start: Line, has_steps: bool) -> bool:
        last = self.lines[-1]
        last_token = next((t for t in reversed(last.tokens) if not is_padding(t)), None)
        if not start.text or not last_token or last_token.value in _JOINING_OPERATORS:
            return True
        if CONDITION_PATTERN.match(start.text):
            return True
        is_negated_left_side = start.tokens[0].value == "-" and has_steps and last.relation
        return _starts_with_operator(start) and not is_negated_left_side

    def _repeats_earlier_line(self, left_side: Line) -> bool:
        """Whether a left side restates a line that is already equal to the last one."""
        text = _remove_padding(left_side)
        return bool(self.lines) and (
            text in self.equal_texts or text == _remove_padding(self.lines[-1])
        )

    def _split_at_relations(self, tokens: Tokens) -> list[Line]:
        lines = [Line("")]
        in_condition = False  # whose relations are not steps
        index = 0
        while index < len(tokens):
            token = tokens[index]
            end = _find_text_end(tokens, index)
            self.depth = max(self.depth + _get_depth_change(token), 0)
            if not self.depth:
                words = get_text(tokens[index + 1 : end]) or token.value
                in_condition = in_condition or bool(CONDITION_PATTERN.match(words))
            relation = _get_relation(token)
            is_step = not (self.depth or in_condition or is_unbraced_sum_range(tokens, index))
            if relation and is_step:
                lines.append(Line(relation))
            elif token.value == "&" and not self.depth:
                lines[-1].tokens.append(make_token(Kind.SPACE, " ", token))
            else:
                lines[-1].tokens += tokens[index:end]
            index = end
        return lines


def _get_relation(token: Token) -> str:
    return RELATIONS.get(token.value, "") if token.kind is Kind.OPERATOR else ""


def _get_depth_change(token: Token) -> int:
    r"""The test between ``if`` and ``else`` is bracketed too.

    ``token.latex`` keeps the backslash, so it tells ``\end`` from a variable named end.
    """
    is_bracket = token.value not in ("|", "<", ">")
    if (token.kind is Kind.OPEN and is_bracket) or token.latex in ("if", r"\begin"):
        return 1
    if (token.kind is Kind.CLOSE and is_bracket) or token.latex in ("else", r"\end"):
        return -1
    return 0


def _find_text_end(tokens: Tokens, index: int) -> int:
    r"""The index after ``\text{…}``, if that starts at ``index``, and otherwise the next index."""
    if is_text_command(tokens[index]):
        braces = []
        for end in range(index + 1, len(tokens)):
            if tokens[end].value in ("{", "}"):
                braces.append(tokens[end].value)
            elif not braces and tokens[end].kind is not Kind.SPACE:
                break
            if len(braces) == 2:
                return end + 1 if braces == ["{", "}"] else index + 1
    return index + 1


def _starts_with_operator(line: Line) -> bool:
    return bool(line.tokens) and line.tokens[0].value in _JOINING_OPERATORS


def _remove_padding(line: Line) -> str:
    return "".join(token.text for token in line.tokens if not is_padding(token)).replace("{}", "")
