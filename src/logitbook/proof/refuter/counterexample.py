"""A counterexample, and its description."""

from dataclasses import dataclass

import mpmath
from sympy import Expr, Float, Rational

from logitbook.diagnostics import Diagnostic
from logitbook.diagnostics import prover as messages

_SIGNIFICANT_DIGITS = 5


@dataclass(frozen=True)
class Counterexample:
    """Values at which a statement is false. A side that is not a real number there is ``None``."""

    values: dict[Expr, Rational]
    lhs: Float | None
    rhs: Float | None
    difference: Float | None

    def describe(
        self, assignments: tuple[str, ...] | None = None, minus_sign: str = "-"
    ) -> Diagnostic:
        """Return a sentence that gives the point and the values of both sides.

        ``assignments`` replaces the default text, such as "z = 1", for each item of ``values``.
        """
        if assignments is None:
            assignments = tuple(f"{symbol} = {value}" for symbol, value in self.values.items())
        left, right = self._describe_each_side(minus_sign)
        if assignments:
            sides = messages.SIDE_VALUES(left=left, right=right)
            return messages.COUNTEREXAMPLE(assignments=assignments, sides=sides)
        return messages.CONSTANT_COUNTEREXAMPLE(left=left, right=right)

    def _describe_each_side(self, minus_sign: str) -> tuple[Diagnostic, Diagnostic]:
        left, right = (_describe_value(side, minus_sign) for side in (self.lhs, self.rhs))
        if left == right and self.difference:  # the rounded values hide the difference
            difference = format_number(abs(self.difference))
            right = messages.VALUE_WITH_DIFFERENCE(value=right, difference=difference)
        return left, right

    def __str__(self) -> str:
        return self.describe().render()

    __repr__ = __str__


def format_number(number: Float) -> str:
    """Format ``number`` to five significant digits."""
    if number.is_infinite:
        return str(number).replace("oo", "∞")
    return str(mpmath.nstr(mpmath.mpf(number), _SIGNIFICANT_DIGITS)).removesuffix(".0")


def _describe_value(value: Float | None, minus_sign: str) -> Diagnostic:
    if value is None:
        return messages.NON_REAL_VALUE()
    sign = minus_sign if value < 0 else ""
    return messages.REAL_VALUE(value=sign + format_number(abs(value)))
