"""Translate the book's cell conventions into what MyST-NB understands."""

import json
import re
from html import escape
from itertools import groupby

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from tools.markup import EQUATION_MIME, FOLDED_TAGS, is_picture, tags
from tools.translation.translator import Translator, get_translator

TIES = re.compile(r"(?<=\d) (?=°)|(?<=Chapter) (?=\d)|(?<=第) (?=[\d%])|(?<=[\ds]) (?=[章节])")


def convert_cells(app, docname: str, source: list[str]) -> None:
    notebook = nbformat.reads(source[0], 4)
    cells, translate = [], get_translator(app.config.language)
    for in_solution, run in groupby(notebook.cells, lambda cell: "solution" in tags(cell)):
        group = list(run)
        for cell in group:
            if cell.cell_type == "code":
                fold(cell, translate)
                present_outputs(cell)
            else:
                cell.source = tied(cell.source)
        cells += as_solution(group, translate) if in_solution else group
    notebook.cells = cells
    source[0] = nbformat.writes(notebook)


def tied(markdown: str) -> str:
    """Keep numbers on the same line as their words."""
    return TIES.sub("\N{NO-BREAK SPACE}", markdown)


def fold(cell: NotebookNode, translate: Translator) -> None:
    if tags(cell) & {"marking", "confirm"}:
        cell.metadata.tags.append("remove-input" if cell.outputs else "remove-cell")
        return
    if tags(cell) & FOLDED_TAGS:
        cell.metadata.tags.append("hide-input")
        cell.metadata.mystnb = {
            "code_prompt_show": translate("Show code"),
            "code_prompt_hide": translate("Hide code"),
        }


def present_outputs(cell: NotebookNode) -> None:
    for output in cell.outputs:
        if record := output.get("data", {}).get(EQUATION_MIME):
            output.data = {"text/markdown": f"```{{equation}}\n{json.dumps(record)}\n```"}
        elif is_picture(output):
            alt = cell.metadata.get("alt", "")
            caption = tied(cell.metadata.get("caption", ""))
            if "image/svg+xml" in output.data:
                output.data.pop("image/png", None)
            cell.metadata.setdefault("mystnb", {})
            cell.metadata.mystnb.update(
                image={"alt": alt}, figure={"name": cell.metadata.get("name"), "caption": caption}
            )
            if html := output.data.get("text/html"):
                before, after = re.split(r'(?<=role="img" aria-label=")[^"]*', html, maxsplit=1)
                output.data["text/html"] = before + escape(alt) + after


def as_solution(cells: list[NotebookNode], translate: Translator) -> list[NotebookNode]:
    def raw(html: str, latex: str) -> NotebookNode:
        return new_markdown_cell(f"```{{raw}} html\n{html}\n```\n```{{raw}} latex\n{latex}\n```")

    summary = f"<summary>{translate('Solution')}</summary>"
    opening = raw(f'<details class="solution">{summary}', r"\booksolution")
    return [opening, *cells, raw("</details>", r"\bookendsolution")]


def setup(app) -> None:
    app.connect("source-read", convert_cells)
