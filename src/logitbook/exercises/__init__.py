"""Exercises that mark the reader's answer.

Each maps some ``mistakes`` to hints. The reader calls ``check``. The author calls ``confirm``,
which raises unless the solution is accepted and every mistake is rejected. A web page has only an
exercise's ``record()``, and calls :func:`mark`.
"""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..diagnostics import Language
from .choice import Choice
from .exercise import MIME_TYPE, Exercise, Feedback, Record
from .number import Number

if TYPE_CHECKING:
    from .code import Code
    from .formula import Formula

__all__ = [
    "MIME_TYPE",
    "Choice",
    "Code",
    "Exercise",
    "Feedback",
    "Formula",
    "Number",
    "mark",
    "translate_record",
]


def __getattr__(name: str) -> Any:
    """Import ``Code`` (NumPy) and ``Formula`` (SymPy) lazily: a web page may load only one."""
    if name in ("Code", "Formula"):
        return getattr(import_module(f"{__name__}.{name.lower()}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def mark(record: Record, text: str, language: Language = "en") -> Record:
    """Mark a typed answer to the exercise that ``record`` describes. Code runs with no sandbox.

    >>> mark(Number(2 / 3, {}).record(), "66.7%")
    {'right': True, 'text': '✓ Right.', 'latex': '', 'printed': ''}
    """
    feedback: Feedback = import_module(f"{__name__}.{record['kind']}").mark_text(record, text)
    translations = record.get("translations", {}).get(language)
    return feedback.record(language, translations)


def translate_record(record: Record, language: Language, translate: Callable[[str], str]) -> Record:
    """Return a copy of ``record`` for a web page in ``language``.

    ``translate`` is called with each hint and test case name, and the results are stored for
    :func:`mark`. The table of a choice or a number is rendered again.
    """
    translations = {text: translate(text) for text in _list_author_texts(record)}
    translated = record | {"translations": {language: translations}}
    if record["kind"] == "choice":
        translated |= Choice.from_record(record).render_table(language, translations)
    elif record["kind"] == "number":
        translated |= Number.from_record(record).render_table(language, translations)
    return translated


def _list_author_texts(record: Record) -> list[str]:
    """Return the hints and test case names in ``record``."""
    if record["kind"] != "code":
        return [hint for _, hint in record["mistakes"]]
    texts = []
    for case in record["cases"]:
        texts.append(case["name"])
        texts.extend(hint for _, hint in case["mistakes"])
    return texts
