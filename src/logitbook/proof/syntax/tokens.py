"""The tokens that the lexer produces, and functions on sequences of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from logitbook.diagnostics import Span

COMPARISON_OPERATORS = frozenset({"=", "==", "!=", "<", "<=", ">", ">="})


class Kind(Enum):
    NUMBER = auto()
    WORD = auto()  # letters, a LaTeX command, or a Unicode symbol that stands for a command
    OPERATOR = auto()
    PLACEHOLDER = auto()  # the #1 of a template
    OPEN = auto()
    CLOSE = auto()
    GROUP = auto()  # a pair of brackets with its contents; made by `token_trees`
    INVALID = auto()  # a character with no meaning

    # These matter to the layout of a derivation, and not to the meaning of a formula.
    SPACE = auto()
    NEWLINE = auto()
    ROW_BREAK = auto()  # \\
    DISPLAY = auto()  # $$, \[ or \begin{align}, and their ends
    ANNOTATION = auto()  # \tag{1}, \label{…}, \nonumber
    REASON = auto()  # from # to the end of the line
    DECORATION = auto()  # \boxed, \color{…}: counts as a space
    IGNORED = auto()  # \limits, \!, np.


@dataclass(frozen=True, slots=True)
class Token:
    r"""``\theta``, ``θ`` and ``theta`` all have the value "theta". Only the last ``is_plain``."""

    kind: Kind
    value: str
    text: str  # as the reader wrote it
    span: Span
    latex: str = ""  # for a word: ``\theta`` for θ, and ``\hat{y}`` for ŷ
    follows_space: bool = False
    is_plain: bool = True
    is_bold: bool = False
    brackets: str = ""  # for a group: "()", "[]", "{}", "(]", "[)", "||", "<>", "set" or "cases"
    children: tuple["Token", ...] = ()

    @property
    def is_plain_word(self) -> bool:
        return self.kind is Kind.WORD and self.is_plain

    @property
    def is_alphanumeric(self) -> bool:
        return self.kind in (Kind.WORD, Kind.NUMBER)

    def slice(self, start: int, end: int | None = None) -> "Token":
        """Some characters of a word or number, as a token of their own."""
        text = self.value[start:end]
        offset = min(self.span.start + start, self.span.end)
        span = Span(self.span.source, offset, min(offset + len(text), self.span.end))
        is_first = start == 0
        return Token(
            self.kind,
            normalize_word(text),
            text,
            span,
            latex=text,
            follows_space=is_first and self.follows_space,
            is_bold=is_first and self.is_bold,
        )

    def split_at(self, length: int) -> list["Token"]:
        """The first ``length`` characters of a word or number, and then any others."""
        if length >= len(self.value):
            return [self]
        return [self.slice(0, length), self.slice(length)]


type Tokens = Sequence[Token]


def normalize_word(word: str) -> str:
    """SymPy cannot print or parse a symbol named ``lambda``, which is a Python keyword."""
    return "λ" if word == "lambda" else word


def make_token(kind: Kind, value: str, before: Token) -> Token:
    """A token that is not in the source, positioned at the start of ``before``."""
    return Token(kind, value, value, replace(before.span, end=before.span.start))


def make_braced_group(children: Tokens) -> Token:
    """The group ``{children}``, for braces that the source leaves out."""
    text, span = quote(children), get_span(children)
    return Token(Kind.GROUP, "", text, span, brackets="{}", children=tuple(children))


def get_span(tokens: Tokens) -> Span:
    return tokens[0].span.extend_to(tokens[-1].span)


def quote(tokens: Iterable[Token]) -> str:
    """The reader's own text, for a message."""
    return "".join(f" {t.text}" if t.follows_space else t.text for t in tokens).strip()


def join_values(tokens: Iterable[Token]) -> str:
    """The tokens without their spelling or spacing, for comparison with a name or number."""
    parts = []
    for token in tokens:
        if token.kind is Kind.GROUP:
            parts += [token.brackets[0], join_values(token.children), token.brackets[-1]]
        else:
            parts.append(token.value)
    return "".join(parts)


def split_tokens(tokens: Tokens, *separators: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.value in separators:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def remove_braces(token: Token) -> Tokens:
    """The contents of a script or of a command's argument, since LaTeX's braces do not show."""
    if token.brackets != "{}":
        return [token]
    return remove_braces(token.children[0]) if len(token.children) == 1 else token.children


def is_comparison(tokens: Tokens) -> bool:
    values = {token.value for token in tokens}
    return not values.isdisjoint(COMPARISON_OPERATORS) and "if" not in values
