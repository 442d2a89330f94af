r"""A recursive-descent parser from token trees to a syntax tree. It needs no symbol table.

    expression := sum [ "\over" sum | "if" comparison "else" expression | (relation sum)+ ]
    sum        := term (("+" | "-") term)*
    term       := item+

A syntax error becomes an ``Invalid`` node, and is raised only if that node is resolved.
"""

from collections import deque
from collections.abc import Iterable

from logitbook.diagnostics import Diagnostic
from logitbook.diagnostics import syntax as messages
from logitbook.proof.errors import FormulaError
from logitbook.proof.syntax import ast
from logitbook.proof.syntax.tokens import (
    COMPARISON_OPERATORS,
    Kind,
    Token,
    Tokens,
    get_span,
    is_comparison,
    quote,
    remove_braces,
    split_tokens,
)

KEYWORDS = frozenset({"if", "else", "and", "or", "in", "for", "where", "when", "otherwise"})
MULTIPLICATIVE_OPERATORS = ("*", "/", "@", "·", "×")
SIGNS = ("+", "-")
_CONDITION_KEYWORDS = ("for", "where", "when", "otherwise")
_NEEDS_OPERAND = {*MULTIPLICATIVE_OPERATORS, *SIGNS, "**"}
_TERM_OPERATORS = {*_NEEDS_OPERAND, "'", "!", "%", ".T"}
_INDICATOR_SYMBOLS = ("1", "I", "mathbb I", "indicator")
_CASE_SEPARATORS = ("&", "if", "for", "when", "otherwise", "else")


def parse_expression(tokens: Tokens) -> ast.Expression:
    """Parse all of ``tokens``, which are token trees."""
    parser = _Parser(tokens)
    try:
        expression = parser.parse_expression()
        parser.expect_end()
    except FormulaError as error:
        return ast.Invalid(tuple(tokens), error.diagnostic)
    return expression


def parse_token(token: Token) -> ast.Item:
    """The item that one token tree makes by itself."""
    if token.kind is Kind.WORD:
        return ast.Word((token,))
    if token.kind is Kind.NUMBER:
        return ast.Number((token,))
    if token.kind is not Kind.GROUP:
        return ast.Operator((token,))
    if token.brackets == "cases":
        rows = [row for row in split_tokens(token.children, "\\\\") if row]
        return ast.Cases((token,), tuple(_parse_case(row) for row in rows))
    if token.brackets == "||":
        return ast.Bars((token,), parse_expression(token.children), is_double=False)
    elements = (parse_expression(element) for element in split_tokens(token.children, ","))
    return ast.Group((token,), tuple(elements))


def parse_script(script: ast.Subscript | ast.Superscript) -> ast.Expression:
    """The contents of a script, as one expression."""
    if isinstance(script.argument, ast.Group) and len(script.argument.elements) == 1:
        return script.argument.elements[0]
    return parse_expression(remove_braces(script.argument.token))


def make_sum(terms: Iterable[ast.Term]) -> ast.Sum:
    terms = tuple(terms)
    return ast.Sum(tuple(token for term in terms for token in term.tokens), terms)


def make_term(sign: ast.Operator | None, items: Iterable[ast.Item]) -> ast.Term:
    items = tuple(items)
    parts = (sign, *items) if sign else items
    return ast.Term(tuple(token for part in parts for token in part.tokens), sign, items)


class _Parser:
    def __init__(self, tokens: Tokens) -> None:
        self.remaining = deque(tokens)
        self.consumed: list[Token] = []

    def parse_expression(self) -> ast.Expression:
        start = len(self.consumed)
        first = self._parse_comparison()
        if isinstance(first, ast.Comparison):
            return first
        if self._accept("over"):
            denominator = self._parse_sum()
            return ast.Quotient(self._get_tokens_since(start), first, denominator)
        if not self._accept("if"):
            return first
        test = self._parse_comparison()
        if not self._accept("else"):
            raise FormulaError(messages.MISSING_ELSE(test.span))
        alternative = self.parse_expression()
        return ast.Conditional(self._get_tokens_since(start), first, test, alternative)

    def expect_end(self) -> None:
        if not self.remaining:
            return
        rest = list(self.remaining)
        reason: Diagnostic
        if rest[0].value in _CONDITION_KEYWORDS:
            reason = messages.INLINE_CONDITION(get_span(rest), condition=quote(rest))
        elif rest[0].value == ";":
            reason = messages.ADJACENT_FORMULAS(rest[0].span)
        elif rest[0].value in COMPARISON_OPERATORS:
            reason = messages.UNEXPECTED_RELATION(rest[0].span, relation=rest[0].text)
        else:
            reason = messages.UNEXPECTED_TEXT(get_span(rest), text=quote(rest))
        raise FormulaError(reason)

    def _peek_value(self, offset: int = 0) -> str:
        return self.remaining[offset].value if offset < len(self.remaining) else ""

    def _take(self) -> Token:
        if not self.remaining:
            span = self.consumed[-1].span if self.consumed else None
            raise FormulaError(messages.MISSING_OPERAND(span))
        self.consumed.append(self.remaining.popleft())
        return self.consumed[-1]

    def _accept(self, *values: str) -> Token | None:
        return self._take() if self._peek_value() in values else None

    def _get_tokens_since(self, start: int) -> tuple[Token, ...]:
        return tuple(self.consumed[start:])

    def _parse_comparison(self) -> ast.Sum | ast.Comparison:
        """A comparison, or just a sum if no relation follows it."""
        start = len(self.consumed)
        operands, operators = [self._parse_sum()], []
        while operator := self._accept(*COMPARISON_OPERATORS):
            operators.append(operator)
            operands.append(self._parse_sum())
        if not operators:
            return operands[0]
        return ast.Comparison(self._get_tokens_since(start), tuple(operands), tuple(operators))

    def _parse_sum(self) -> ast.Sum:
        terms = [self._parse_term(None)]
        while sign := self._accept(*SIGNS):
            terms.append(self._parse_term(ast.Operator((sign,))))
        return make_sum(terms)

    def _parse_term(self, sign: ast.Operator | None) -> ast.Term:
        items: list[ast.Item] = []
        while self._is_at_item():
            needs_operand = not items or items[-1].value in _NEEDS_OPERAND
            if self._peek_value() in SIGNS and not needs_operand:
                break
            items.append(self._parse_item())
        if not items:
            rest = [self._take(), *list(self.remaining)[:2]]
            raise FormulaError(messages.EXPECTED_OPERAND(rest[0].span, text=quote(rest)))
        return make_term(sign, items)

    def _is_at_item(self) -> bool:
        if not self.remaining:
            return False
        token = self.remaining[0]
        if token.kind is Kind.WORD:
            return token.value not in KEYWORDS
        if token.kind is Kind.OPERATOR:
            return token.value in _TERM_OPERATORS or token.value in ("_", "^", "|", "||")
        return token.kind in (Kind.NUMBER, Kind.GROUP)

    def _parse_item(self) -> ast.Item:
        start = len(self.consumed)
        if test := self._take_indicator():
            return ast.Indicator(self._get_tokens_since(start), parse_expression(test))
        token = self._take()
        if token.value == "_":
            argument = parse_token(self._take())
            return ast.Subscript(self._get_tokens_since(start), argument)
        if token.value == "^":
            argument = self._parse_item()
            return ast.Superscript(self._get_tokens_since(start), argument)
        if token.value in ("|", "||"):
            operand = parse_expression(self._take_until(token.value))
            return ast.Bars(self._get_tokens_since(start), operand, token.value == "||")
        if token.value in ("frac", "binom") and (not token.is_plain or self._is_at_group("{}")):
            upper, lower = self._parse_argument(), self._parse_argument()
            node_type = ast.Fraction if token.value == "frac" else ast.Binomial
            return node_type(self._get_tokens_since(start), upper, lower)
        if token.value == "sqrt" and not token.is_plain and self._is_at_group("{}", "[]"):
            degree = parse_expression(self._take().children) if self._is_at_group("[]") else None
            radicand = self._parse_argument()
            return ast.Root(self._get_tokens_since(start), radicand, degree)
        return parse_token(token)

    def _is_at_group(self, *brackets: str) -> bool:
        return bool(self.remaining) and self.remaining[0].brackets in brackets

    def _parse_argument(self) -> ast.Expression:
        r"""The argument of a LaTeX command: a group, or one character as in ``\frac12``."""
        if self.remaining and (self.remaining[0].is_plain_word or self._peek_value().isdigit()):
            self.remaining.extendleft(reversed(self.remaining.popleft().split_at(1)))
        return parse_expression(remove_braces(self._take()))

    def _take_until(self, closing: str) -> list[Token]:
        contents = []
        while not self._accept(closing):
            contents.append(self._take())
        return contents

    def _take_indicator(self) -> Tokens:
        """If ``1{test}`` or ``I_{[test]}`` comes next, consume it and return the test."""
        if self._peek_value() not in _INDICATOR_SYMBOLS:
            return ()
        offset = 2 if self._peek_value(1) == "_" else 1
        test = _find_test(self.remaining[offset]) if offset < len(self.remaining) else ()
        if test:
            for _ in range(offset + 1):
                self._take()
        return test


def _find_test(group: Token) -> Tokens:
    """The comparison inside one or more pairs of brackets, if there is one."""
    if len(group.children) == 1:
        return _find_test(group.children[0])
    return group.children if group.brackets != "cases" and is_comparison(group.children) else ()


def _parse_case(row: Tokens) -> tuple[ast.Expression, ast.Expression | None]:
    value, *test_parts = split_tokens(row, *_CASE_SEPARATORS)
    test = _remove_punctuation([token for part in test_parts for token in part])
    return parse_expression(_remove_punctuation(value)), parse_expression(test) if test else None


def _remove_punctuation(tokens: Tokens) -> Tokens:
    return tokens[:-1] if tokens and tokens[-1].value in (",", ".", ";") else tokens
