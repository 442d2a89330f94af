"""The base class of the four kinds of exercise, and the feedback that they return."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ..diagnostics import Diagnostic, Language, join_sentences
from ..diagnostics import exercises as messages

MIME_TYPE = "application/vnd.logitbook.exercise+json"

Record = dict[str, Any]
Translations = Mapping[str, str]  # from an author's English hint or test case name


class SerializationError(TypeError):
    """An exercise holds a value that has no JSON form, so it works only in a notebook."""


@dataclass(frozen=True, repr=False)
class Feedback:
    """The result of marking an answer. ``right`` is None if it is neither right nor wrong."""

    right: bool | None
    diagnostic: Diagnostic | None = None
    latex: str = ""  # the formula as it was parsed
    output: tuple[str | Diagnostic, ...] = ()  # the parts of `printed`
    unanswered_exercise: "Exercise | None" = field(default=None, compare=False)

    @property
    def message(self) -> str:
        """The diagnostic in English, without the tick or cross."""
        return self.diagnostic.render() if self.diagnostic else ""

    @property
    def printed(self) -> str:
        """What the reader's code printed or raised."""
        return self._render_output("en")

    def __repr__(self) -> str:
        return self._render_text("en")

    def record(self, language: Language = "en", translations: Translations | None = None) -> Record:
        """Return what a web page shows, in ``language``."""
        return {
            "right": self.right,
            "text": self._render_text(language, translations),
            "latex": self.latex,
            "printed": self._render_output(language),
        }

    def _render_text(self, language: Language, translations: Translations | None = None) -> str:
        verdict = None
        if self.right is not None:
            verdict = messages.CORRECT() if self.right else messages.INCORRECT()
        return join_sentences(verdict, self.diagnostic).render(language, translations).strip()

    def _render_output(self, language: Language) -> str:
        return "".join(
            part.render(language) if isinstance(part, Diagnostic) else part for part in self.output
        )

    def _repr_markdown_(self) -> str:
        if not self.latex:
            return repr(self)
        return f"{self!r}\n\n{messages.PARSED_AS(latex=self.latex)}"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Record]:
        if self.unanswered_exercise:
            with suppress(SerializationError):
                return {MIME_TYPE: self.unanswered_exercise.record()}
        return {}


UNANSWERED = Feedback(None, messages.UNANSWERED())


class Exercise(ABC):
    """A question with one right answer, and a hint for each of some wrong ones."""

    mistakes: Mapping[Any, str]

    def check(self, answer: Any) -> Feedback:
        """Mark an answer. A wrong or missing one raises no exception."""
        is_placeholder = answer is ... or answer is None
        feedback = UNANSWERED if is_placeholder else self._mark_answer(answer)
        if feedback is UNANSWERED:
            return replace(feedback, unanswered_exercise=self)
        return feedback

    def confirm(self, solution: Any) -> None:
        """Raise unless the solution is right, each mistake wrong, and the question not right."""
        feedback = self.check(solution)
        if not feedback.right:
            raise AssertionError(f"The solution is not accepted: {feedback}")
        if not self.mistakes:
            raise AssertionError("`mistakes` is empty. List at least one plausible wrong answer.")
        for mistake, hint in self.mistakes.items():
            if self.check(mistake).right is not False:
                raise AssertionError(f"The mistake with this hint is not rejected: {hint}")
        for answer in self._list_trivial_answers():
            if self.check(answer).right:
                raise AssertionError(f"A copy of the question is accepted: {answer}")

    @abstractmethod
    def record(self) -> Record:
        """Return the JSON that :func:`mark` needs where the chapter's cells cannot run."""

    @abstractmethod
    def _mark_answer(self, answer: Any) -> Feedback: ...

    def _list_trivial_answers(self) -> list[Any]:
        """Return answers that only repeat the question, which must not be accepted."""
        return []
