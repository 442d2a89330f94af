"""A position among the items of a sum's terms."""

from collections.abc import Iterable

from logitbook.diagnostics import Span
from logitbook.proof.syntax import ast
from logitbook.proof.syntax.parser import parse_token
from logitbook.proof.syntax.tokens import Kind, Token, Tokens, get_span, quote

END = ast.Operator((Token(Kind.IGNORED, "", "", Span("", 0, 0)),))  # what lies past a term's end


class Cursor:
    """``items`` is what remains of the current term, and ``later_terms`` what follows that term."""

    def __init__(self, terms: Iterable[ast.Term] = ()) -> None:
        self.items: list[ast.Item] = []
        self.later_terms = list(terms)
        self.consumed: list[ast.Item] = []
        if self.later_terms:
            self.enter_next_term()

    @property
    def position(self) -> int:
        return len(self.consumed)

    @property
    def is_exhausted(self) -> bool:
        return not self.items and not self.later_terms

    def enter_next_term(self) -> None:
        """Append the next term, sign first, to the current one."""
        term = self.later_terms.pop(0)
        self.items += [term.sign, *term.items] if term.sign else term.items

    def peek(self, offset: int = 0) -> ast.Item:
        return self.items[offset] if offset < len(self.items) else END

    def take(self) -> ast.Item:
        """Consume the next item, which must exist."""
        self.consumed.append(self.items.pop(0))
        return self.consumed[-1]

    def accept(self, *values: str) -> str:
        """Consume the next item if it has one of these values, and return its value or nothing."""
        return self.take().value if self.items and self.items[0].value in values else ""

    def replace_next(self, tokens: Tokens, count: int = 1) -> None:
        """Replace the next ``count`` items by one item for each of ``tokens``."""
        self.items[:count] = [parse_token(token) for token in tokens]

    def get_tokens_since(self, position: int) -> list[Token]:
        return [token for item in self.consumed[position:] for token in item.tokens]

    def get_span_since(self, position: int) -> Span:
        return get_span(self.get_tokens_since(position))

    def quote_since(self, position: int) -> str:
        return quote(self.get_tokens_since(position))

    def quote_next_operand(self) -> str:
        """The next name or number, with its scripts and arguments, for a message."""
        end = 2 if self.peek().value == "/" else 1
        while end < len(self.items) and not self.items[end].token.follows_space:
            if not isinstance(self.items[end], ast.Group | ast.Subscript | ast.Superscript):
                break
            end += 1
        return quote(token for item in self.items[:end] for token in item.tokens)
