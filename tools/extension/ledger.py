"""The {ledger} directive: every displayed equation in the book, with its status, and the totals."""

from collections import Counter
from pathlib import Path

from docutils import nodes
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from tools.extension.equations import LEDGER, Equation, equation_number, mark, split_math
from tools.pages import page_numbers
from tools.translation.translator import Translator, get_translator

TOTALS = {
    "proved": "Proved",
    "definition": "Definitions",
    "theorem": "Resting on a named theorem",
    "exercise": "Posed as exercises",
    "refuted": "Shown as refuted slips",
    "undecided": "Shown as undecided",
}


class Ledger(nodes.General, nodes.Element):
    """Stands for the tables until every page has been read."""


class LedgerDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [Ledger()]


def collect(app, doctree: nodes.document) -> None:
    found = [dict(node.attributes) for node in doctree.findall(Equation)]
    app.env.metadata[app.env.docname]["equations"] = found


def table(rows: list[list[list[nodes.Node]]], widths: list[int], name: str) -> nodes.table:
    body = nodes.tbody()
    for row in rows:
        body += nodes.row("", *(nodes.entry("", nodes.paragraph("", "", *cell)) for cell in row))
    columns = [nodes.colspec(colwidth=width) for width in widths]
    group = nodes.tgroup("", *columns, body, cols=len(widths))
    return nodes.table("", group, classes=[name, "colwidths-given", "longtable"])


def totals(equations: list[dict], translate: Translator) -> nodes.table:
    counts = Counter(equation["record"]["status"] for equation in equations)
    lines = [(translate(text), counts[status]) for status, text in TOTALS.items() if counts[status]]
    rows = [[[nodes.Text(words)], [nodes.Text(str(count))]] for words, count in lines]
    rows.append([[nodes.strong(text=text)] for text in (translate("All"), str(len(equations)))])
    return table(rows, [80, 20], "ledger-totals")


def entry(app, equation: dict) -> list[list[nodes.Node]]:
    record, number = equation["record"], equation_number(app.env, equation)
    title = [
        nodes.math(text=piece) if is_math else nodes.Text(piece)
        for piece, is_math in split_math(record["title"] or f"${record['head']}$")
    ]
    return [
        [nodes.Text(f"({number})" if number else "–")],
        [make_refnode(app.builder, LEDGER, equation["docname"], equation["ids"][0], title)],
        [nodes.inline(text=mark(app.builder, record), classes=["status", record["status"]])],
    ]


def listing(app, equations: list[dict]) -> nodes.table:
    """A page's equations, each in a row to which its mark can link."""
    listed = table([entry(app, equation) for equation in equations], [11, 66, 23], "ledger")
    for row, equation in zip(listed.findall(nodes.row), equations, strict=True):
        row["ids"].append(f"ledger-{Path(equation['docname']).name}-{equation['ids'][0]}")
    return listed


def fill(app, doctree: nodes.document, docname: str) -> None:
    for placeholder in list(doctree.findall(Ledger)):
        everything, content = [], []
        for name, chapter in page_numbers().items():
            page = f"book/{name}"
            if equations := app.env.metadata.get(page, {}).get("equations"):
                title = app.env.titles[page].astext()
                content.append(nodes.rubric(text=f"{chapter}. {title}" if chapter else title))
                content.append(listing(app, equations))
                everything += equations
        translate = get_translator(app.config.language)
        placeholder.replace_self([totals(everything, translate), *content])


def setup(app) -> None:
    app.add_directive("ledger", LedgerDirective)
    app.connect("doctree-read", collect)
    app.connect("env-updated", lambda app, env: [LEDGER] if LEDGER in env.found_docs else [])
    app.connect("doctree-resolved", fill)
