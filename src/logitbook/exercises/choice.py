"""A multiple-choice exercise."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ..diagnostics import Language
from ..diagnostics import exercises as messages
from .exercise import Exercise, Feedback, Record, Translations


@dataclass(frozen=True)
class Choice(Exercise):
    """Accepts the option ``letter``. ``mistakes`` maps each other option to its hint.

    >>> Choice("b", {"a": "Odds are not a probability."}).check("A")
    ✗ Not yet. Odds are not a probability.
    """

    letter: str
    mistakes: Mapping[str, str]

    def record(self) -> Record:
        return {
            "kind": "choice",
            "letter": self.letter,
            "mistakes": [[option, hint] for option, hint in self.mistakes.items()],
            **self.render_table(),
        }

    @classmethod
    def from_record(cls, record: Record) -> Self:
        return cls(record["letter"], dict(record["mistakes"]))

    def render_table(
        self, language: Language = "en", translations: Translations | None = None
    ) -> Record:
        """Return the part of the record with which a web page marks an answer without Python."""
        results = {
            option: self._mark_answer(option).record(language, translations)
            for option in self._options
        }
        return {"options": results}

    @property
    def _options(self) -> tuple[str, ...]:
        return tuple(sorted([self.letter, *self.mistakes]))

    def _mark_answer(self, answer: Any) -> Feedback:
        option = str(answer).strip("() .").lower()
        if option == self.letter:
            return Feedback(True)
        if option in self.mistakes:
            return Feedback(False, messages.HINT(text=self.mistakes[option]))
        return Feedback(False, messages.INVALID_OPTION(options=self._options))


def mark_text(record: Record, text: str) -> Feedback:
    return Choice.from_record(record).check(text)
