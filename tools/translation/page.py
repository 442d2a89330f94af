"""Put one page into Chinese: its text before the numbers are filled in, and its outputs after."""

import re
from pathlib import Path

from nbformat import NotebookNode

from logitbook import exercises
from logitbook.diagnostics import Diagnostic
from logitbook.proof import render_equation_latex
from tools.execution import executed
from tools.markup import EQUATION_MIME, tags
from tools.translation import figures
from tools.translation.passages import PROMPT, REASON, occurrences
from tools.translation.prose import CODE, MATH, reworded, reworded_passage
from tools.translation.translator import SHARED, Translator, read_entries

EMPHASIS = re.compile(r"(\*\*?)([^*]+)\1")
PLAIN_KINDS = ("equation title", "reason", "theorem", "prompt", "menu", "hint", "test case")
BOLD = re.compile(r"\*\*(.+?)\*\*")


def letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def with_firm_emphasis(markdown: str) -> str:
    """CommonMark ends no emphasis between a full stop and a letter, unless that is an entity."""
    bare = MATH.sub(_blanked, CODE.sub(_blanked, markdown))
    touching = set()
    for span in EMPHASIS.finditer(bare):
        for inside, outside in ((span[2][0], span.start() - 1), (span[2][-1], span.end())):
            if not inside.isalnum() and bare[outside : outside + 1].isalnum():
                touching.add(outside)
    return "".join(f"&#{ord(c)};" if at in touching else c for at, c in enumerate(markdown))


def _blanked(found: re.Match) -> str:
    return "$" * len(found[0])


class ChinesePage:
    """A passage with no current translation stays in English."""

    def __init__(self, name: str) -> None:
        self.name, self.own = name, read_entries(name)
        plain_entries = {
            passage.text: self.own[passage.text]
            for passage in occurrences(name)
            if passage.kind in PLAIN_KINDS and passage.text in self.own
        }
        self.translator = Translator(read_entries(SHARED) | plain_entries)
        self.label_translator = figures.load_label_translator(name)

    def translate(self, text: str) -> str:
        """Translate an author's plain text, such as a reason or a hint."""
        return self.translator.translate_output(text)

    def cells(self) -> list[NotebookNode]:
        cells = executed(self.name, self._reword)
        for output in (output for cell in cells for output in cell.get("outputs", [])):
            if EQUATION_MIME in output.get("data", {}):
                self._translate_equation(output.data)
            elif exercises.MIME_TYPE in output.get("data", {}):
                self._translate_exercise(output.data)
            elif "image/svg+xml" in output.get("data", {}):
                self._translate_figure(output.data)
        return cells

    def english_of_bold(self) -> dict[str, list[str]]:
        """Map the letters of each term in bold to the English terms that it stands for."""
        terms: dict[str, list[str]] = {}
        for english, chinese in self.own.items():
            for term, words in zip(BOLD.findall(english), BOLD.findall(chinese), strict=False):
                terms.setdefault(letters(words), []).append(term)
        return terms

    def note_misses(self, folder: Path) -> None:
        """Keep a list of the words that only running the page brought to light, for a test."""
        folder.mkdir(parents=True, exist_ok=True)
        missed = sorted(self.translator.untranslated | self.label_translator.untranslated)
        (folder / f"{self.name}.txt").write_text("\n".join(missed), encoding="utf-8")

    def _passage(self, english: str) -> str:
        return with_firm_emphasis(self.own[english]) if english in self.own else english

    def _reword(self, cell: NotebookNode) -> None:
        if cell.cell_type == "markdown":
            cell.source = reworded(cell.source, self._passage)
        if "caption" in cell.metadata:
            cell.metadata.caption = reworded_passage(cell.metadata.caption, self._passage)
            cell.metadata.alt = reworded_passage(cell.metadata.get("alt", ""), self._passage)
        if "answer" in tags(cell):
            cell.source = PROMPT.sub(lambda call: self._within(call, 1), cell.source)

    def _within(self, found: re.Match, group: int) -> str:
        return found[0].removesuffix(found[group]) + self.translate(found[group].strip())

    def _translate_equation(self, data: NotebookNode) -> None:
        record = data[EQUATION_MIME]
        record["title"] = self.translate(record["title"])
        for step in record["steps"]:
            step["reason"] = self.translate(step["reason"])
            if step["theorem"]:
                step["theorem"] = self.translate(step["theorem"])
        theorems = dict.fromkeys(step["theorem"] for step in record["steps"] if step["theorem"])
        record["theorem"] = "、".join(theorems) or None
        for key, diagnostic in record["diagnostics"].items():
            if diagnostic:
                record[key] = Diagnostic.from_record(diagnostic).render("zh")
        if source := record["source"]:
            source["shown"] = REASON.sub(lambda reason: self._within(reason, 2), source["text"])
        data["text/latex"] = render_equation_latex(record, "zh")

    def _translate_exercise(self, data: NotebookNode) -> None:
        record = data[exercises.MIME_TYPE]
        data[exercises.MIME_TYPE] = exercises.translate_record(record, "zh", self.translate)

    def _translate_figure(self, data: NotebookNode) -> None:
        translate = self.label_translator.translate_output
        data["image/svg+xml"] = figures.relabelled(data["image/svg+xml"], translate)
        data["image/png"] = figures.as_png(data["image/svg+xml"]) or data["image/png"]
        if "text/html" in data:
            data["text/html"] = figures.relabelled_slider(data["text/html"], translate)
