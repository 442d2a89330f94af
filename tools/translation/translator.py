"""Look up English text in a catalogue. book/_static/translating.js does so in a web page."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from tools.translation.catalogue import translations
from tools.translation.prose import PLACEHOLDER, has_words

CHINESE = "zh_CN"
SHARED = "shared"

NUMBER = r"(?<![\w.])[-−+]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?%?"
QUOTATION = r"(?<=“)[^“”]*(?=”)"
# A part of a text that a page may have computed, or a catalogue's placeholder for one.
VALUE = re.compile(rf"(<\d+>|{QUOTATION}|{NUMBER})")
SPACE_BETWEEN_HAN = re.compile(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")
TEX_COMMAND = re.compile(r"\\[a-zA-Z]+")


class Translator:
    """Translates by exact lookup. Text with no entry stays in English, and joins `untranslated`."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        self.entries = entries
        self.untranslated: set[str] = set()
        # The entries that have placeholders, by the text between their values.
        self._templates: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for english in entries:
            if PLACEHOLDER.search(english):
                self._templates[_split_values(english)[0]].append(english)

    def __call__(self, template: str, /, **values: object) -> str:
        """Look up `template`, and then fill its {name} fields with `values`."""
        translation = self.entries.get(template, template)
        if not values:
            return translation
        return SPACE_BETWEEN_HAN.sub("", translation.format(**values))

    def translate_output(self, text: str) -> str:
        """Translate text that a page has computed, such as the value of an f-string."""
        translation = self.find_translation(text)
        if translation is not None:
            return translation
        if has_words(TEX_COMMAND.sub("", text)):
            self.untranslated.add(text)
        return text

    def find_translation(self, text: str) -> str | None:
        """Look up `text` as it is, and then with placeholders for its numbers and quotations."""
        if text in self.entries:
            return self.entries[text]
        key, values = _split_values(text)
        for english in self._templates.get(key, []):
            bindings = _bind_placeholders(english, values)
            if bindings is not None:
                return _fill_placeholders(self.entries[english], bindings)
        return None


def _split_values(text: str) -> tuple[tuple[str, ...], list[str]]:
    """Split "slope 2.5" into ("slope ", "") and ["2.5"]. "slope <1>" has the same first part."""
    parts = VALUE.split(text)
    return tuple(parts[::2]), parts[1::2]


def _bind_placeholders(english: str, values: list[str]) -> dict[str, str] | None:
    """Map each placeholder to its value. Return None if a literal number in `english` differs."""
    bindings = {}
    for expected, value in zip(_split_values(english)[1], values, strict=True):
        if PLACEHOLDER.fullmatch(expected):
            bindings[expected] = value
        elif expected != value:
            return None
    return bindings


def _fill_placeholders(template: str, bindings: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda placeholder: bindings[placeholder[0]], template)


@cache
def get_translator(language: str) -> Translator:
    """Return the translator of the text that belongs to no one page. For English it is empty."""
    return Translator(read_entries(SHARED) if language == CHINESE else {})


def read_entries(name: str, context: str | None = None) -> dict[str, str]:
    """Map English to Chinese, for the current entries of a catalogue that have this msgctxt."""
    return {
        passage.text: chinese
        for passage, chinese in translations(name).items()
        if passage.context == context
    }
