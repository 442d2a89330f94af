"""Data for the reader's own derivations: under each of the book's, and in the {checker} form."""

import hashlib
from pathlib import Path
from textwrap import dedent

import yaml
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from logitbook import formulas
from logitbook.proof import Notation, split_derivation
from tools.extension.answering import embedded
from tools.pages import TEXT
from tools.translation.page import ChinesePage
from tools.translation.translator import CHINESE


def trial_html(record: dict) -> str:
    """What answering/derivations.js needs to offer an equation's lines. A definition has none."""
    source = record.get("source")
    if not source or record["status"] == "definition":
        return ""
    text = dedent(source["text"]).strip()
    first, *_, last = split_derivation(text)
    data = {
        **{part: source[part] for part in ("notation", "where")},
        **{part: record[part] for part in ("head", "stacked", "conditions")},
        "text": dedent(source.get("shown", text)).strip(),
        # A reader's draft is kept for as long as the derivation stays the same.
        "key": hashlib.sha256(text.encode()).hexdigest()[:12],
        "steps": [{"relation": s["relation"], "latex": s["latex"]} for s in record["steps"]],
        "ends": [first.text.strip(), f"{last.relation} {last.text.strip()}"],
        "sound": record["status"] == "proved",
    }
    return f'<div class="try">{embedded(data)}</div>\n'


class CheckerDirective(SphinxDirective):
    """The form's notations and examples are in a YAML file named after the page."""

    def run(self) -> list[nodes.Node]:
        path = TEXT / f"{Path(self.env.docname).name}.yml"
        self.env.note_dependency(str(path))
        data = yaml.safe_load(path.read_text(encoding="utf-8"))
        translate = ChinesePage(path.stem).translate if self.config.language == CHINESE else str
        for example in data["examples"]:
            example["title"] = translate(example["title"])
        for name, title in data["notations"].items():
            notation = Notation() if name == "own" else getattr(formulas, name)()
            data["notations"][name] = {"title": translate(title), "record": notation.record()}
        return [nodes.raw("", f'<div class="checker">{embedded(data)}</div>\n', format="html")]


def setup(app) -> None:
    app.add_directive("checker", CheckerDirective)
