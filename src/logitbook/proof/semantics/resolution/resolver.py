"""The state of name resolution, and the interface through which its rules call one another."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from logitbook.diagnostics import Diagnostic, Span
from logitbook.diagnostics import semantics as messages
from logitbook.diagnostics import syntax as syntax_messages
from logitbook.proof.errors import AmbiguityError, FormulaError
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.resolution.cursor import Cursor
from logitbook.proof.semantics.resolution.scope import Scope
from logitbook.proof.syntax import ast
from logitbook.proof.syntax.parser import KEYWORDS, parse_expression
from logitbook.proof.syntax.tokens import Tokens, get_span, quote


@dataclass(frozen=True)
class Factor:
    operator: str  # what joins it to the previous factor; nothing if they are adjacent
    node: Node
    first_item: ast.Item
    span: Span  # with any brackets, which the span of the node leaves out


class Resolver(ABC):
    """Resolves the terms of one sum. Each pair of brackets gets a resolver of its own."""

    def __init__(self, scope: Scope, formula_text: str, terms: Iterable[ast.Term] = ()) -> None:
        self.scope = scope
        self.formula_text = formula_text  # all of it, for messages
        self.cursor = Cursor(terms)
        # These record the operators that no bracket has ended, and whose extent may be ambiguous.
        self.open_variables: set[str] = set()  # of sums and limits
        self.has_open_derivative = False
        self.enclosing_operator = ""  # a function such as log, or /

    @abstractmethod
    def resolve_expression(self, expression: ast.Expression) -> Node: ...

    @abstractmethod
    def resolve_test(self, expression: ast.Expression) -> nodes.Comparison: ...

    @abstractmethod
    def resolve_sum(self) -> Node:
        """Resolve all the remaining terms."""

    @abstractmethod
    def resolve_factors(self) -> list[Factor]:
        """Resolve the factors up to the end of the current term."""

    @abstractmethod
    def multiply_factors(self, factors: list[Factor]) -> Node: ...

    @abstractmethod
    def resolve_operand(self) -> Node:
        """Resolve one factor, with its signs, arguments and scripts."""

    @abstractmethod
    def resolve_primary(self) -> Node:
        """Resolve a number, a bracketed group, or a name with the scripts that belong to it."""

    def open_terms(self, terms: Iterable[ast.Term] = (), scope: Scope | None = None) -> Self:
        """A resolver for a part of the same formula."""
        return type(self)(scope or self.scope, self.formula_text, terms)

    def open_tokens(self, tokens: Tokens) -> Self:
        """A resolver for tokens that must form a sum."""
        expression = parse_expression(tokens)
        if not isinstance(expression, ast.Sum):
            self.resolve_expression(expression)  # raises a more specific error, if there is one
            raise self.make_error(
                syntax_messages.UNEXPECTED_TEXT(get_span(tokens), text=quote(tokens))
            )
        return self.open_terms(expression.terms)

    def resolve_tokens(self, tokens: Tokens) -> Node:
        return self.resolve_expression(parse_expression(tokens))

    def resolve_elements(self, group: ast.Group) -> tuple[Node, ...]:
        return tuple(self.resolve_expression(element) for element in group.elements)

    def require_item(self) -> ast.Item:
        """Return the item that must start an operand. A sign there, as in ``log -x``, is unary."""
        cursor = self.cursor
        if cursor.is_exhausted:
            span = cursor.consumed[-1].span if cursor.consumed else None
            raise self.make_error(syntax_messages.MISSING_OPERAND(span))
        if not cursor.items:
            cursor.enter_next_term()
        return cursor.peek()

    def is_at_factor(self) -> bool:
        item = self.cursor.peek()
        is_suffix = isinstance(item, ast.Operator | ast.Subscript | ast.Superscript)
        return not is_suffix and item.value not in KEYWORDS

    @contextmanager
    def enclose_by(self, operator: str) -> Iterator[None]:
        previous = self.enclosing_operator
        self.enclosing_operator = operator or previous
        yield
        self.enclosing_operator = previous

    def make_error(self, reason: Diagnostic) -> FormulaError:
        formula = self.formula_text or syntax_messages.EMPTY_FORMULA()
        return FormulaError(syntax_messages.IN_FORMULA(reason.span, formula=formula, reason=reason))

    def make_extent_error(
        self, span: Span | None, operation: Diagnostic, symbol: str, operator: str
    ) -> AmbiguityError:
        return AmbiguityError(
            messages.AMBIGUOUS_EXTENT(
                span,
                formula=self.formula_text,
                operation=operation,
                symbol=symbol,
                operator=operator,
            )
        )


def make_ambiguity_error(
    span: Span | None, text: str, *options: str | Diagnostic
) -> AmbiguityError:
    return AmbiguityError(syntax_messages.AMBIGUOUS(span, text=text, options=options))
