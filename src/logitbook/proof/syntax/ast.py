r"""The syntax tree of a formula. Every node keeps its tokens, and so its source span.

The tree has the structure that the text alone fixes: brackets, sums, comparisons, conditionals,
fractions, roots, cases and scripts. Within one term it is a flat sequence of items, because only
the declared names can say whether ``p(1 - p)`` is a product or an application, whether ``y^{(i)}``
is a row or a power, and how far ``\sum`` or ``\log`` extends. ``semantics.resolution`` decides.
"""

from dataclasses import dataclass

from logitbook.diagnostics import Diagnostic, Span
from logitbook.proof.syntax.tokens import Token, get_span


@dataclass(frozen=True)
class Node:
    tokens: tuple[Token, ...]

    @property
    def span(self) -> Span:
        return get_span(self.tokens)


# Expressions


@dataclass(frozen=True)
class Term(Node):
    """The items between two signs of a sum. ``sign`` is None for the first term."""

    sign: "Operator | None"
    items: tuple["Item", ...]


@dataclass(frozen=True)
class Sum(Node):
    """One or more terms."""

    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Quotient(Node):
    r"""``a \over b``."""

    numerator: Sum
    denominator: Sum


@dataclass(frozen=True)
class Comparison(Node):
    """``a < b <= c``."""

    operands: tuple[Sum, ...]
    operators: tuple[Token, ...]


@dataclass(frozen=True)
class Conditional(Node):
    """``value if test else alternative``."""

    value: Sum
    test: "Expression"
    alternative: "Expression"


@dataclass(frozen=True)
class Invalid(Node):
    """Tokens that are no expression. They may still match a name's template, as ``y | x`` may."""

    reason: Diagnostic


type Expression = Sum | Quotient | Comparison | Conditional | Invalid


# The items of a term


@dataclass(frozen=True)
class Item(Node):
    @property
    def token(self) -> Token:
        """The first token."""
        return self.tokens[0]

    @property
    def value(self) -> str:
        """The value of a word, number or operator, and otherwise nothing."""
        return self.token.value if isinstance(self, Word | Number | Operator) else ""

    @property
    def brackets(self) -> str:
        return self.token.brackets


@dataclass(frozen=True)
class Word(Item):
    """Letters or a command. ``yz`` may be one name or two."""


@dataclass(frozen=True)
class Number(Item):
    pass


@dataclass(frozen=True)
class Operator(Item):
    """A prefix sign, an infix operator such as ``*`` or ``**``, or a postfix one such as ``!``."""


@dataclass(frozen=True)
class Group(Item):
    """Brackets around comma-separated expressions: a factor, arguments or indices."""

    elements: tuple[Expression, ...]


@dataclass(frozen=True)
class Subscript(Item):
    """``_`` and the one item after it."""

    argument: Item


@dataclass(frozen=True)
class Superscript(Item):
    """``^`` and the one item after it. Without braces, the exponent may extend further."""

    argument: Item


@dataclass(frozen=True)
class Fraction(Item):
    """A quotient, or a derivative in Leibniz's notation."""

    numerator: Expression
    denominator: Expression


@dataclass(frozen=True)
class Binomial(Item):
    upper: Expression
    lower: Expression


@dataclass(frozen=True)
class Root(Item):
    radicand: Expression
    degree: Expression | None


@dataclass(frozen=True)
class Bars(Item):
    """An absolute value or, with double bars, a norm."""

    operand: Expression
    is_double: bool


@dataclass(frozen=True)
class Indicator(Item):
    """``1{y = k}``."""

    test: Expression


@dataclass(frozen=True)
class Cases(Item):
    """Each row's value, and its test unless it is "otherwise"."""

    rows: tuple[tuple[Expression, Expression | None], ...]
