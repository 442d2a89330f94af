"""Rewrite a page's MyST as the plain Markdown that every Jupyter front end reads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tools.references import Target, counted
from tools.translation.translator import Translator, get_translator

BLOCK = re.compile(
    r"^(?P<fence>`{3,}|:{3,})(?:\{(?P<directive>[\w-]+)\})? *(?P<title>[^\n]*)\n"
    r"(?P<options>(?::[\w-]+:[^\n]*\n)*)(?P<body>.*?)^(?P=fence)$"
    r"|^(?P<labels>(?:\(\S+\)=\n+)*)(?P<level>#+) (?P<heading>[^\n]+)"
    r"|^\((?P<label>\S+)\)=\n"
    r"|^(?P<term>[^\n]+)\n: +",
    re.MULTILINE | re.DOTALL,
)
ROLE = re.compile(r"\{[\w:]+\}`(?:(?P<words>[^`<]+?)\s*<)?(?P<label>[^`<>]+)>?`")
# In a notebook that is not yet open, JupyterLab finds a cell's id but not an anchor. Other viewers
# find only anchors. One address serves both, if the anchor's cell has the label for its id.
PLACE = "cell-id="
ANCHOR = re.compile(rf'<a id="{PLACE}([\w-]+)"></a>')


def anchor(label: str) -> str:
    return f'<a id="{PLACE}{label}"></a>'


def cut_at_anchors(markdown: str) -> Iterator[str]:
    """Cut Markdown into cells, so that each anchor opens one."""
    has_fold = "<details>" in markdown
    for piece in [markdown] if has_fold else re.split(r"(?m)^(?=<a id=)", markdown):
        # An anchor inside a fold or a box moves to a cell of its own, just above.
        labels = ANCHOR.findall(piece)
        own = anchor(labels.pop()) if labels and not has_fold and ANCHOR.match(piece) else ""
        yield from map(anchor, labels)
        if rest := (own + ANCHOR.sub("", piece)).strip():
            yield rest


def folded(summary: str, body: str) -> str:
    return f"<details>\n<summary><b>{summary}</b></summary>\n\n{body}\n\n</details>"


@dataclass
class PlainWriter:
    """Rewrites one page's Markdown, which it must be given in order, for it counts as it goes."""

    page: str
    chapter: str
    targets: dict[str, Target]
    language: str = "en"
    sections: int = 0
    exercises: int = 0

    @property
    def translate(self) -> Translator:
        return get_translator(self.language)

    def write(self, myst: str) -> str:
        return ROLE.sub(self._link, BLOCK.sub(self._block, myst)).strip()

    def _link(self, role: re.Match) -> str:
        if not (target := self.targets.get(role["label"])):
            return role["words"] or role["label"]  # the build reports a broken reference
        words = (role["words"] or target.words).replace("%s", target.number)
        file = "" if target.page == self.page else f"{target.page}.ipynb"
        return f"[{words}]({file}#{PLACE}{role['label']})"

    def _block(self, block: re.Match) -> str:
        if block["directive"]:
            return self._directive(block)
        if block["heading"]:
            anchors = "".join(map(anchor, re.findall(r"\((\S+)\)=", block["labels"])))
            heading = f"{block['level']} {self._number(block['level'])}{block['heading']}"
            return f"{anchors}\n\n{heading}".lstrip()
        if block["label"]:
            return anchor(block["label"]) + "\n\n"
        return f"**{block['term']}**\n\n" if block["term"] else block[0]

    def _number(self, level: str) -> str:
        self.sections += level == "##"
        numbers = {"#": f"{self.chapter}. ", "##": f"{self.chapter}.{self.sections}. "}
        return numbers.get(level, "") if self.chapter else ""

    def _directive(self, block: re.Match) -> str:
        kind, title, body = block["directive"], block["title"], block["body"]
        if kind == "eval-rst":
            names = re.findall(r"^\.\. auto\w+:: ([\w.]+)", body, re.MULTILINE)
            names = [
                name if name.startswith("logitbook") else f"logitbook.{name}" for name in names
            ]
            return "\n".join(
                "- " + self.translate('`help("{name}")` prints its reference.', name=name)
                for name in names
            )
        if kind == "ledger":
            return self.translate("The list is in the book's web pages and its PDF.")
        if kind == "checker":
            return self.translate(
                "The form is in the book's web pages. In a notebook, use the call shown below."
            )
        labels = re.findall(r"^:(?:label|name): (\S+)", block["options"], re.MULTILINE)
        anchors, body = "".join(map(anchor, labels)), self.write(body)
        if kind == "exercise":
            self.exercises += 1
            number = counted(self.chapter, self.exercises)
            title = re.sub(r"(?<=\()\w+(?=, ★)", lambda kind: self.translate(kind[0]), title)
            heading = self.translate("Exercise {number}", number=number)
            return f"{anchors}\n\n### {heading}: {title}\n\n{body}".lstrip()
        title = title or kind.capitalize()
        if kind == "dropdown":
            return folded(anchors + title, body)
        # Jupyter would take the > before a formula's second line for "greater than".
        body = re.sub(r"\$[^$]+\$", lambda formula: formula[0].replace("\n", " "), body)
        return re.sub(r"(?m)^", "> ", f"{anchors}**{title}**\n\n{body}")
