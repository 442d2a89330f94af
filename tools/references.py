"""Number what the texts label, as the site does, without running or building any page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tools.pages import page_numbers, read_text, written_pages
from tools.translation.translator import CHINESE, Translator, get_translator, read_entries

FENCE = re.compile(r"^(`{3,}).*?^\1$", re.MULTILINE | re.DOTALL)
PLACE = re.compile(r"^(?:\((\S+)\)=\n+(?:(#+) (.+))?|(#+) (.+))", re.MULTILINE)
EXERCISE = re.compile(r"^`{3,}\{exercise\}.*\n(?::label: (\S+))?", re.MULTILINE)
FIGURE = re.compile(r"^name: (\S+)", re.MULTILINE)
DERIVATION = re.compile(r"^:?tags: \[.*derivation", re.MULTILINE)


@dataclass(frozen=True)
class Target:
    """What a label names: its page, what a link calls it, and what replaces a link's %s."""

    page: str
    words: str
    number: str


def find_targets(language: str = "en") -> dict[str, Target]:
    """Map the labels of the pages, sections, figures, exercises and equations in the texts."""
    numbers, written = page_numbers(), written_pages()
    in_order = dict.fromkeys(page for page in [*numbers, *written] if page in written)
    counts: Counter[tuple[str, str]] = Counter()  # the unnumbered pages share theirs
    translate = get_translator(language)
    return {
        label: Target(page, words, number)
        for page in in_order
        for label, words, number in _labels(
            read_text(page), numbers.get(page, ""), counts, translate
        )
        if label
    }


def targets_in(language: str) -> dict[str, Target]:
    """The same, with what a link calls each in the edition's own words."""
    if language != CHINESE:
        return find_targets()
    headings = {page: read_entries(page) for page in written_pages()}
    return {
        label: replace(target, words=headings[target.page].get(target.words, target.words))
        for label, target in find_targets(language).items()
    }


def counted(chapter: str, count: int) -> str:
    return f"{chapter}.{count}" if chapter else str(count)


def _labels(
    text: str, chapter: str, counts: Counter, translate: Translator
) -> Iterator[tuple[str, str, str]]:
    sections = 0
    for place in PLACE.finditer(FENCE.sub("", text)):
        level = place[2] or place[4]
        sections += level == "##"
        yield place[1], place[3] or "", counted(chapter, sections) if level == "##" else chapter
    derivations = "".join(cell[0] for cell in FENCE.finditer(text) if DERIVATION.search(cell[0]))
    for template, labels in {
        "({number})": re.findall(r'\blabel="([\w-]+)"', derivations),
        "Figure {number}": FIGURE.findall(text),
        "Exercise {number}": EXERCISE.findall(text),
    }.items():
        for label in labels:
            counts[chapter, template] += 1
            number = counted(chapter, counts[chapter, template])
            yield label, translate(template, number=number), number
