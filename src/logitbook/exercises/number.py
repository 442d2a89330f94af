"""An exercise whose answer is a number.

Its rules are one table of intervals, in which the first match applies. A web page gets the same
table.
"""

import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

from ..diagnostics import Diagnostic, Language
from ..diagnostics import exercises as messages
from .exercise import Exercise, Feedback, Record, Translations

Interval = tuple[float, float]  # closed at both ends

_DECIMAL = r"((?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
# The groups are a minus sign, a numerator, a denominator and a percent sign. The pattern is also
# valid in JavaScript.
LITERAL_PATTERN = rf"^\s*(?:([-−])\s*|\+)?{_DECIMAL}\s*(?:/\s*{_DECIMAL}\s*)?([%％])?\s*$"
NEAR_MISS_TOLERANCE = 0.06
EPSILON = 1e-12  # the relative allowance for floating-point error
MAX_DIGITS = 15  # significant digits
MAX_FLOAT = sys.float_info.max  # JSON has no infinity
_INVALID_NUMBER = Feedback(None, messages.INVALID_NUMBER())


@dataclass(frozen=True)
class Number(Exercise):
    """Accepts a number within a relative ``tolerance`` of ``value``, or ``value`` rounded.

    An ``int`` is a count, and must be given exactly.

    >>> tripled = Number(2 / 3, {2: "Those are the odds."})
    >>> tripled.check("66.7%"), tripled.check(0.67), tripled.check(0.7)
    (✓ Right., ✓ Right., Close. Give three significant figures.)
    """

    value: float
    mistakes: Mapping[float, str]
    tolerance: float = 0.005

    def __post_init__(self) -> None:
        if isinstance(self.value, Integral) and self.tolerance == Number.tolerance:
            object.__setattr__(self, "tolerance", 0.0)

    def record(self) -> Record:
        return {
            "kind": "number",
            "value": float(self.value),
            "mistakes": [[float(mistake), hint] for mistake, hint in self.mistakes.items()],
            "tolerance": self.tolerance,
            "pattern": LITERAL_PATTERN,
            **self.render_table(),
        }

    @classmethod
    def from_record(cls, record: Record) -> Self:
        return cls(record["value"], dict(record["mistakes"]), record["tolerance"])

    def render_table(
        self, language: Language = "en", translations: Translations | None = None
    ) -> Record:
        """Return the part of the record with which a web page marks an answer without Python."""
        rows = [
            {"low": low, "high": high, "result": feedback.record(language, translations)}
            for intervals, feedback in self._iter_rules()
            for low, high in intervals
        ]
        return {"table": rows, "unread": _INVALID_NUMBER.record(language)}

    def _mark_answer(self, answer: Any) -> Feedback:
        try:
            number = _parse_number(answer) if isinstance(answer, str) else float(answer)
        except (ValueError, TypeError, ArithmeticError, RecursionError):
            return _INVALID_NUMBER
        for intervals, feedback in self._iter_rules():
            if _contains(intervals, number):
                return feedback
        return _INVALID_NUMBER  # an infinity or NaN

    def _iter_rules(self) -> Iterator[tuple[list[Interval], Feedback]]:
        """Yield each rule's intervals and feedback, in order of precedence."""
        value = float(self.value)
        too_few_digits = Feedback(None, messages.TOO_FEW_DIGITS())
        mistake_rules = [
            (self._find_matching_intervals(float(mistake)), hint)
            for mistake, hint in self.mistakes.items()
        ]

        yield [_make_interval(value, self.tolerance)], Feedback(True)
        for rounded in self._find_accepted_roundings(value):
            is_ambiguous = any(_contains(intervals, rounded) for intervals, _ in mistake_rules)
            yield [_make_interval(rounded)], too_few_digits if is_ambiguous else Feedback(True)
        for intervals, hint in mistake_rules:
            yield intervals, Feedback(False, messages.HINT(text=hint))

        roundings = _find_roundings(value, min_digits=1, min_relative_error=self.tolerance)
        yield [_make_interval(rounded) for rounded in roundings], too_few_digits
        if 0 < value <= 1:
            percentages = self._find_matching_intervals(100 * value)
            yield percentages, Feedback(None, messages.MISSING_PERCENT_SIGN())

        near_misses = _make_interval(value, NEAR_MISS_TOLERANCE)
        yield [near_misses], Feedback(False, messages.OUTSIDE_TOLERANCE())
        for mistake, diagnostic in _iter_common_mistakes(value):
            yield self._find_matching_intervals(mistake), Feedback(False, diagnostic)
        if value > 0:
            yield [(-MAX_FLOAT, 0.0)], Feedback(False, messages.EXPECTED_POSITIVE())
        if value < 0:
            yield [(0.0, MAX_FLOAT)], Feedback(False, messages.EXPECTED_NEGATIVE())
        yield [(value, MAX_FLOAT)], Feedback(False, messages.TOO_HIGH())
        yield [(-MAX_FLOAT, value)], Feedback(False, messages.TOO_LOW())

    def _find_accepted_roundings(self, target: float) -> list[float]:
        """Return the roundings of ``target`` to two digits or more, within ten tolerances."""
        low, high = _make_interval(target, 10 * self.tolerance)
        roundings = _find_roundings(target, min_digits=2, min_relative_error=self.tolerance)
        return [rounded for rounded in roundings if low <= rounded <= high]

    def _find_matching_intervals(self, target: float) -> list[Interval]:
        """Return the intervals in which an answer counts as equal to ``target``."""
        roundings = [_make_interval(rounded) for rounded in self._find_accepted_roundings(target)]
        return [_make_interval(target, self.tolerance), *roundings]


def _make_interval(center: float, tolerance: float = 0.0) -> Interval:
    radius = (tolerance + EPSILON) * abs(center) or EPSILON
    return center - radius, center + radius


def _contains(intervals: list[Interval], number: float) -> bool:
    return any(low <= number <= high for low, high in intervals)


def _find_roundings(target: float, *, min_digits: int, min_relative_error: float) -> list[float]:
    """Return the roundings of ``target`` whose error exceeds ``min_relative_error``."""
    # Perturbing the target lets a tie round in both directions.
    perturbed_targets = (target * (1 - EPSILON), target * (1 + EPSILON))
    roundings = {
        float(f"{perturbed:.{digit_count}g}")
        for digit_count in range(min_digits, MAX_DIGITS + 1)
        for perturbed in perturbed_targets
    }
    low, high = _make_interval(target, min_relative_error + 10 * EPSILON)
    return sorted(rounded for rounded in roundings if not low <= rounded <= high)


def _iter_common_mistakes(value: float) -> Iterator[tuple[float, Diagnostic]]:
    if value == 0:
        return
    yield -value, messages.WRONG_SIGN()
    if 0 < value < 1:
        yield 1 - value, messages.COMPLEMENT()
    yield 1 / value, messages.RECIPROCAL()
    yield 2 * value, messages.DOUBLED()
    yield value / 2, messages.HALVED()
    for factor in (10, 100, 1000):
        yield value * factor, messages.WRONG_MAGNITUDE(factor=factor)
        yield value / factor, messages.WRONG_MAGNITUDE(factor=factor)


def _parse_number(text: str) -> float:
    """Evaluate a literal, or a formula with no variables such as ``3*exp(0.8)``."""
    text = re.split("[=≈]", text)[-1]
    if literal := re.match(LITERAL_PATTERN, text):
        minus_sign, numerator, denominator, percent_sign = literal.groups()
        number = float(numerator) / float(denominator or 1)
        if percent_sign:
            number /= 100
        return -number if minus_sign else number

    from ..proof import Notation  # imports SymPy, which a literal does not need

    return Notation().parse(text).evaluate()


def mark_text(record: Record, text: str) -> Feedback:
    return Number.from_record(record).check(text)
