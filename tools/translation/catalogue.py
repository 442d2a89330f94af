"""Read, check and write the gettext catalogues in book/zh, one for each page."""

import re
from difflib import get_close_matches

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from tools.pages import BOOK
from tools.translation.passages import Passage
from tools.translation.prose import CODE, LINE_BREAK, MATH, PLACEHOLDER, ROLE

CATALOGUES = BOOK / "zh"
FIELD = re.compile(r"\{\w+\}")  # in a template of shared.po
HEADER = (
    'msgid ""\nmsgstr ""\n"Language: zh_CN\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n\n'
)


def read(name: str) -> Catalog:
    if not (path := CATALOGUES / f"{name}.po").exists():
        return Catalog()
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def translations(name: str) -> dict[Passage, str]:
    """Return the translations that may be shown: those that are current and keep the formulas."""
    return {
        Passage("", message.id, context=message.context): message.string
        for message in read(name)
        if message.id and message.string and not message.fuzzy
        if not differences(message.id, message.string)
    }


def fixed_parts(text: str) -> set[str]:
    """Return what a translation must keep: formulas, code, references, links and placeholders."""
    bare = ROLE.sub("", text)
    roles = {
        f"{{{role['role']}}} to {role['label']}" + " with %s" * ("%s" in role[0])
        for role in ROLE.finditer(text)
    }
    places = {place[0] for place in PLACEHOLDER.finditer(text)}
    links = re.findall(r"(?<=\])\(https?://\S+?\)", bare)
    without_code = CODE.sub("", bare)
    fields = FIELD.findall(MATH.sub("", without_code))
    return {*roles, *places, *fields, *links, *CODE.findall(bare), *MATH.findall(without_code)}


def differences(english: str, chinese: str) -> list[str]:
    wanted, found = fixed_parts(english), fixed_parts(chinese)
    faults = [f"lacks {part}" for part in sorted(wanted - found)]
    faults += [f"adds {part}" for part in sorted(found - wanted)]
    lines = [
        [sorted(PLACEHOLDER.findall(line)) for line in text.split(LINE_BREAK)]
        for text in (english, chinese)
    ]
    if LINE_BREAK in english and lines[0] != lines[1]:
        faults.append(f"must keep each {LINE_BREAK}, and each placeholder on its line")
    # The glossary's links find a term by its place among the bold words of its passage.
    marks = [MATH.sub("", CODE.sub("", text)).count("**") for text in (english, chinese)]
    if marks[0] != marks[1]:
        faults.append(f"must have {marks[0] // 2} spans in bold")
    return faults


def earlier_versions(name: str, current: list[Passage]) -> dict[Passage, tuple[str, str]]:
    """Pair each untranslated passage with the English and Chinese that it seems to replace."""
    done, texts = translations(name), {passage.text for passage in current}
    old = {
        "".join(message.previous_id) or message.id: message.string
        for message in read(name)
        if message.id and message.string and (message.fuzzy or message.id not in texts)
    }
    return {
        passage: (english, old[english])
        for passage in current
        if passage not in done
        for english in get_close_matches(passage.text, old, n=1, cutoff=0.5)
    }


def write(name: str, current: list[Passage], new: dict[Passage, str]) -> None:
    """Write the catalogue in the page's order. An outdated translation stays, marked fuzzy."""
    done, earlier = translations(name) | new, earlier_versions(name, current)
    catalogue = Catalog()
    for passage in current:
        before, chinese = ("", done[passage]) if passage in done else earlier.get(passage, ("", ""))
        message = catalogue.add(
            passage.text,
            chinese,
            auto_comments=[passage.kind],
            previous_id=[before] if before else (),
            context=passage.context,
        )
        message.flags = {"fuzzy"} if before else set()  # Babel takes any % for a format
    with (CATALOGUES / f"{name}.po").open("wb") as file:
        file.write(HEADER.encode())
        write_po(file, catalogue, width=None, omit_header=True, include_previous=True)
