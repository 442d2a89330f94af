"""Source spans, message templates, and the diagnostics that are made from them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from string import Formatter
from typing import Any, Literal, Self

type Language = Literal["en", "zh"]
type Parameter = str | int | Diagnostic | tuple[Parameter, ...]
type Record = dict[str, Any]

LANGUAGES: tuple[Language, ...] = ("en", "zh")
MESSAGES: dict[str, "Message"] = {}  # every message, by its identifier

# What joins the items of a tuple, by the field's format specifier.
_SEPARATORS = {
    "": {"en": ", ", "zh": "，"},
    "or": {"en": " or ", "zh": " 或 "},
    "and": {"en": " and ", "zh": " 和 "},
    "sentences": {"en": " ", "zh": ""},
}


@dataclass(frozen=True, slots=True)
class Span:
    """The characters ``source[start:end]`` of a text that the reader wrote."""

    source: str = field(repr=False)
    start: int
    end: int

    @property
    def text(self) -> str:
        """Those characters on one line."""
        return " ".join(self.source[self.start : self.end].split())

    def extend_to(self, last: "Span") -> "Span":
        return Span(self.source, self.start, max(self.end, last.end))


@dataclass(frozen=True)
class Message:
    """A template in each language. Calling it with its parameters makes a :class:`Diagnostic`.

    The templates use the fields of ``str.format``, with these format specifiers:

    - ``code`` puts the value in a Markdown code span, so that a reader's text stays text.
    - ``translate`` looks up an author's text in the ``translations`` given to ``render``.
    - ``or``, ``and`` and ``sentences`` join the items of a tuple, as commas do by default.

    >>> TOO_LONG = Message("example.too-long", en="At most {count}.", zh="最多 {count} 个。")
    >>> TOO_LONG(count=3).render("zh")
    '最多 3 个。'
    """

    id: str
    en: str = field(kw_only=True, repr=False)
    zh: str = field(kw_only=True, repr=False)

    def __post_init__(self) -> None:
        if _find_field_names(self.en) != _find_field_names(self.zh):
            raise ValueError(f"The templates of {self.id} must have the same fields.")
        if MESSAGES.setdefault(self.id, self) != self:
            raise ValueError(f"Another message has the identifier {self.id}.")

    def __call__(self, span: Span | None = None, /, **parameters: Parameter) -> "Diagnostic":
        if parameters.keys() != (expected := _find_field_names(self.en)):
            raise TypeError(f"{self.id} takes {sorted(expected)}, not {sorted(parameters)}.")
        return Diagnostic(self.id, parameters, span)


@dataclass(frozen=True)
class Diagnostic:
    """One message, in no particular language. ``span`` is the text that it is about, if any."""

    id: str
    parameters: Mapping[str, Parameter] = field(hash=False)
    span: Span | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return self.render()

    def render(
        self, language: Language = "en", translations: Mapping[str, str] | None = None
    ) -> str:
        """The message as text. ``translations`` maps an author's English to ``language``."""

        def render_value(value: Parameter, specifier: str) -> str:
            if isinstance(value, tuple):
                separator = _SEPARATORS.get(specifier, _SEPARATORS[""])[language]
                return separator.join(render_value(item, specifier) for item in value)
            if isinstance(value, Diagnostic):
                value = value.render(language, translations)
            text = str(value)
            if specifier == "code":
                return "`" + re.sub(r"[`\s]+", " ", text).strip() + "`"
            return (translations or {}).get(text, text) if specifier == "translate" else text

        parts = []
        template = getattr(MESSAGES[self.id], language)
        for literal, name, specifier, _ in Formatter().parse(template):
            parts.append(literal)
            if name:
                parts.append(render_value(self.parameters[name], specifier or ""))
        return "".join(parts)

    def walk(self) -> Iterator["Diagnostic"]:
        """This diagnostic, then those among its parameters."""
        yield self
        for value in self.parameters.values():
            for item in value if isinstance(value, tuple) else (value,):
                if isinstance(item, Diagnostic):
                    yield from item.walk()

    def record(self) -> Record:
        """The diagnostic as JSON. Its span is the offsets alone, and is not read back."""
        parameters = {name: _serialize(value) for name, value in self.parameters.items()}
        offsets = {"span": [self.span.start, self.span.end]} if self.span else {}
        return {"id": self.id, "parameters": parameters, **offsets}

    @classmethod
    def from_record(cls, record: Record) -> Self:
        parameters = {name: _deserialize(value) for name, value in record["parameters"].items()}
        return cls(record["id"], parameters)


def join_sentences(*diagnostics: Diagnostic | None) -> Diagnostic:
    """One diagnostic that renders each of these in turn, skipping any that is None."""
    return _SENTENCES(sentences=tuple(filter(None, diagnostics)))


def _find_field_names(template: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def _serialize(value: Parameter) -> Any:
    if isinstance(value, tuple):
        return [_serialize(item) for item in value]
    return value.record() if isinstance(value, Diagnostic) else value


def _deserialize(value: Any) -> Parameter:
    if isinstance(value, list):
        return tuple(_deserialize(item) for item in value)
    parameter: Parameter = Diagnostic.from_record(value) if isinstance(value, dict) else value
    return parameter


_SENTENCES = Message("sentences", en="{sentences:sentences}", zh="{sentences:sentences}")
