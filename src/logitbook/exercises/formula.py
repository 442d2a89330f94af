"""An exercise whose answer is a formula."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, Self

from sympy import Expr

from ..diagnostics import Diagnostic, Message, join_sentences
from ..diagnostics import exercises as messages
from ..proof import (
    AmbiguityError,
    Counterexample,
    Expression,
    Finding,
    FormulaError,
    Notation,
    format_number,
    split_derivation,
)
from .exercise import Exercise, Feedback, Record

MAX_ANSWER_LENGTH = 1_000  # characters
_OPTION_NAMES = ("where", "without", "using", "form", "shown", "hidden")


@dataclass(frozen=True)
class Form:
    """A requirement on how an answer is written, and the message for an answer that fails it."""

    matches: Callable[[Expression], bool]
    message: Message


FORMS = {
    "a single fraction": Form(
        lambda answer: answer.is_single_fraction, messages.EXPECTED_SINGLE_FRACTION
    ),
    "cases": Form(lambda answer: answer.has_cases, messages.EXPECTED_CASES),
    "no cases": Form(lambda answer: not answer.has_cases, messages.UNEXPECTED_CASES),
    "single sums": Form(lambda answer: not answer.has_nested_sums, messages.UNEXPECTED_NESTED_SUMS),
}


class Formula(Exercise):
    """Accepts any formula that is proved equal to ``problem``, unless it repeats the question.

    ``shown`` lists the other formulas or chains that the question displays. ``hidden`` means that
    ``problem`` is itself an answer, which the reader is not shown. An answer must use no name in
    ``without``, use no name of the notation outside ``using``, and have the given ``form``.

    >>> from logitbook.formulas import binary
    >>> slope = Formula(binary(), "diff[z](log(g(z)))", {"1/g(z)": "Use the chain rule."})
    >>> slope.check("1/(1 + exp(z))")
    ✓ Right. Yours is proved equal to the solution, which may be shorter.
    """

    mistakes: Mapping[str, str]

    def __init__(
        self,
        notation: Notation,
        problem: str,
        mistakes: Mapping[str, str],
        *,
        where: str = "",
        without: Sequence[str] = (),
        using: Sequence[str] = (),
        form: str = "",
        shown: Sequence[str] = (),
        hidden: bool = False,
    ) -> None:
        if form and form not in FORMS:
            raise ValueError(f"`form` must be one of {list(FORMS)}, not {form!r}.")
        self.notation = notation.copy()
        self.problem = problem
        self.mistakes = mistakes
        self.where = where
        self.without = list(without)
        self.using = list(using)
        self.form = form
        self.shown = [shown] if isinstance(shown, str) else list(shown)
        self.hidden = hidden

    def record(self) -> Record:
        return {
            "kind": "formula",
            "notation": self.notation.record(),
            "problem": self.problem,
            "mistakes": [[mistake, hint] for mistake, hint in self.mistakes.items()],
            **{name: getattr(self, name) for name in _OPTION_NAMES},
        }

    @classmethod
    def from_record(cls, record: Record) -> Self:
        notation = Notation.from_record(record["notation"])
        options = {name: record[name] for name in _OPTION_NAMES}
        return cls(notation, record["problem"], dict(record["mistakes"]), **options)

    def typeset(self, text: str) -> str:
        """Return the LaTeX of an answer, or "" if it cannot be parsed."""
        if len(text) > MAX_ANSWER_LENGTH:
            return ""
        try:
            return self._parse_formula(text).latex
        except FormulaError:
            return ""

    def _mark_answer(self, answer: Any) -> Feedback:
        if isinstance(answer, str):
            return self._mark_text(answer)
        # Python has evaluated an unquoted formula, perhaps with the chapter's variables.
        if isinstance(answer, Real | Expr):
            feedback = self._mark_text(str(answer))
            if feedback.right:
                return feedback
        return Feedback(None, messages.UNQUOTED_FORMULA())

    def _mark_text(self, text: str) -> Feedback:
        if not text.strip():
            return Feedback(None, messages.EMPTY_ANSWER())
        if len(text) > MAX_ANSWER_LENGTH:
            return Feedback(None, messages.TOO_LONG(max_length=MAX_ANSWER_LENGTH))
        try:
            answer = self._parse_formula(text)
            finding = self.notation.compare(self._parse_formula(self.problem), answer, self.where)
            return replace(self._mark_expression(answer, finding), latex=finding.latex)
        except AmbiguityError as error:
            return Feedback(None, messages.AMBIGUOUS_FORMULA(error=error.diagnostic))
        except FormulaError as error:
            return Feedback(None, messages.INVALID_FORMULA(error=error.diagnostic))

    def _mark_expression(self, answer: Expression, finding: Finding) -> Feedback:
        """Mark ``answer``, given the checker's ``finding`` on whether it equals the problem."""
        if finding.status == "unread" and finding.diagnostic:
            return Feedback(None, messages.INVALID_FORMULA(error=finding.diagnostic))
        if answer.structure in self._question_structures:
            hint = self._find_hint(answer)
            return Feedback(False, join_sentences(messages.COPIED_QUESTION(), hint))

        name_error = self._check_allowed_names(answer)
        if not name_error and finding.counterexample:
            name_error = self._check_related_names(answer)
        if name_error:
            hint = self._find_hint_by_structure(answer)
            return Feedback(False, hint) if hint else Feedback(None, name_error)

        if finding.counterexample:
            description = self._describe_counterexample(finding.counterexample)
            return Feedback(False, join_sentences(self._find_hint(answer), description))
        if finding.status != "proved":
            return Feedback(None, messages.UNDECIDED())
        if self.form and not FORMS[self.form].matches(answer):
            return Feedback(None, FORMS[self.form].message())
        return Feedback(True, messages.PROVED())

    def _parse_formula(self, text: str) -> Expression:
        """Parse one formula, or the last line of a chain such as ``g'(z) = 1 - g(z)``."""
        lines = split_derivation(text)
        if all(line.relation == "=" for line in lines[1:]):
            return self.notation.parse(lines[-1].text)
        return self.notation.parse(text)

    @cached_property
    def _question_lines(self) -> list[str]:
        """The formulas that the reader is shown."""
        lines = [line.text for chain in self.shown for line in split_derivation(chain)]
        return lines if self.hidden else [self.problem, *lines]

    @cached_property
    def _question_structures(self) -> list[Hashable]:
        return [self._parse_formula(line).structure for line in self._question_lines]

    def _list_trivial_answers(self) -> list[Any]:
        rewritten_lines = [f"0 + 2*({line})/2" for line in self._question_lines]
        return self._question_lines + rewritten_lines

    def _find_hint(self, answer: Expression) -> Diagnostic | None:
        """Return the hint of a mistake that has the structure of ``answer``, or else its value."""
        return self._find_hint_by_structure(answer) or self._find_hint_by_value(answer)

    def _find_hint_by_structure(self, answer: Expression) -> Diagnostic | None:
        for mistake, hint in self.mistakes.items():
            if self._parse_formula(mistake).structure == answer.structure:
                return messages.HINT(text=hint)
        return None

    def _find_hint_by_value(self, answer: Expression) -> Diagnostic | None:
        for mistake, hint in self.mistakes.items():
            finding = self.notation.compare(self._parse_formula(mistake), answer, self.where)
            if finding.status == "proved":
                return messages.HINT(text=hint)
        return None

    def _check_allowed_names(self, answer: Expression) -> Diagnostic | None:
        """Report a calculus operator, or a name that ``without`` or ``using`` excludes."""
        forbidden_names = answer.calculus_names | (answer.names & set(self.without))
        if forbidden_names:
            return messages.FORBIDDEN_NAME(name=min(forbidden_names))
        if not self.using:
            return None
        for name in sorted(answer.names - set(self.using)):
            if self.notation.is_declared(name) and not self.notation.is_index(name):
                return messages.UNLISTED_NAME(allowed_names=tuple(self.using), name=name)
        return None

    def _check_related_names(self, answer: Expression) -> Diagnostic | None:
        """Report a name that depends on a variable which the exercise does not involve.

        The chapter may have declared that name earlier, with a meaning the reader does not intend.
        """
        exercise_names: set[str] = set()
        for text in [self.problem, *self.mistakes, *self._question_lines]:
            exercise_names |= self._parse_formula(text).names
        exercise_variables = self.notation.find_real_variables(exercise_names)
        for name in sorted(answer.names):
            if not self.notation.find_real_variables({name}) <= exercise_variables:
                return messages.UNRELATED_NAME(name=name)
        return None

    def _describe_counterexample(self, counterexample: Counterexample) -> Diagnostic:
        expected = _describe_value(counterexample.lhs)
        actual = _describe_value(counterexample.rhs)
        if point := self.notation.format_point(counterexample):
            mismatch = messages.MISMATCH_AT_POINT(point=point, expected=expected, actual=actual)
        else:
            mismatch = messages.MISMATCH(expected=expected, actual=actual)
        if expected == actual and counterexample.difference:  # equal only after rounding
            difference = _describe_value(abs(counterexample.difference))
            return join_sentences(mismatch, messages.DIFFERENCE(difference=difference))
        return mismatch


def _describe_value(value: Any) -> Diagnostic:
    if value is None:
        return messages.NON_REAL_VALUE()
    return messages.REAL_VALUE(numeral=re.sub("^-", "−", format_number(value)))


def mark_text(record: Record, text: str) -> Feedback:
    return Formula.from_record(record).check(text)
