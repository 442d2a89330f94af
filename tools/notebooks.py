"""Make a page's notebook, which must read well in any Jupyter, untrusted and with no extension."""

import base64
import io
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from tools.execution import PageError
from tools.markup import (
    EQUATION_MIME,
    FOLDED_TAGS,
    METADATA,
    expand_listings,
    is_picture,
    is_visible_code,
    tags,
)
from tools.pages import digest, page_numbers, read_text, read_yaml
from tools.plain import ANCHOR, PlainWriter, anchor, cut_at_anchors, folded
from tools.references import targets_in
from tools.translation.translator import Translator

RECORDS = "application/vnd.logitbook."
HIDDEN = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # the second is Colab's
RUN_FROM_CLONE = (
    '*To run this notebook, install `logitbook` with `pip install ".[notebooks]"` in a copy of the '
    "book's repository. Then choose Run All: each cell needs those above it. The numbers in the "
    "sentences stay as published.*"
)
RUN_FROM_URL = (
    "*To run this notebook, install `logitbook` with {command}. Then choose Run All: each cell "
    "needs those above it. The numbers in the sentences stay as published.*"
)
COLAB_SETUP = """\
# On Colab, this cell installs logitbook.
if "google.colab" in str(shell := get_ipython()):  # noqa: F821
    shell.run_line_magic("pip", "install --quiet '{package}'")  # noqa: E501"""
# JupyterLab shows the first line of a hidden cell, so that line must give nothing away.
MARKING_COVER = "# This cell sets up the marking. It holds the answer.\n"
SOLUTION_COVER = "%%capture hidden_solution\n# The solution's code, and the test of the marking.\n"
SLIDER_NOTE = "*Run the notebook to get the slider.*"


def readers_notebook(name: str, cells: list[NotebookNode], language: str = "en") -> NotebookNode:
    """Turn a page's executed cells into its notebook."""
    writer = PlainWriter(name, page_numbers().get(name, ""), targets_in(language), language)
    _check_equation_numbers(cells, writer)
    plain = []
    for hidden, run in groupby(cells, lambda cell: bool(tags(cell) & {"solution", "confirm"})):
        plain += (_solution if hidden else _open_cells)(list(run), writer)
    if any(cell.cell_type == "code" for cell in plain):
        plain[1:1] = _installation(writer.translate)
    _number_cells(plain)
    stamp = {"text": text_digest(name), "cells": _cells_digest(plain)}
    return new_notebook(cells=plain, metadata=METADATA | {"logitbook": stamp})


def stamp_of(notebook: NotebookNode) -> dict[str, str]:
    """Return the digests of the text that a notebook came from, and of its cells as written."""
    return notebook.metadata.get("logitbook", {})


def text_digest(name: str) -> str:
    return digest([expand_listings(read_text(name)), _repository()])


def is_edited(notebook: NotebookNode) -> bool:
    return stamp_of(notebook).get("cells") != _cells_digest(notebook.cells)


def _cells_digest(cells: list[NotebookNode]) -> str:
    # JupyterLab adds an empty cell after running the last one, and that is no edit.
    return digest([cell.source for cell in cells if cell.source])


def _repository() -> str:
    return read_yaml("_config.yml")["repository"]["url"]


def _installation(translate: Translator) -> list[NotebookNode]:
    if not (url := _repository()):
        return [new_markdown_cell(translate(RUN_FROM_CLONE))]
    package = f"logitbook[notebooks] @ git+{url}"
    return [
        new_markdown_cell(translate(RUN_FROM_URL, command=f'`pip install "{package}"`')),
        new_code_cell(COLAB_SETUP.format(package=package), metadata=HIDDEN),
    ]


def _open_cells(cells: list[NotebookNode], writer: PlainWriter) -> Iterator[NotebookNode]:
    for cell in cells:
        if cell.cell_type == "markdown":
            yield from map(new_markdown_cell, cut_at_anchors(writer.write(cell.source)))
            continue
        yield from map(new_markdown_cell, cut_at_anchors(_heading(cell, writer)))
        yield new_code_cell(
            MARKING_COVER * ("marking" in tags(cell)) + cell.source,
            outputs=[_portable(output) for output in cell.outputs],
            metadata={"tags": sorted(tags(cell))} | (HIDDEN if tags(cell) & FOLDED_TAGS else {}),
        )
        if caption := _caption(cell, writer):
            has_slider = any("text/html" in output.get("data", {}) for output in cell.outputs)
            yield new_markdown_cell(caption + f" {writer.translate(SLIDER_NOTE)}" * has_slider)


def _solution(cells: list[NotebookNode], writer: PlainWriter) -> Iterator[NotebookNode]:
    """Fold a solution into Markdown, which Run All leaves shut, and run its code out of sight."""
    parts, pictures = [], {}
    for cell in cells:
        if cell.cell_type == "markdown":
            parts.append(writer.write(cell.source))
            continue
        parts += [_heading(cell, writer), f"```python\n{cell.source}\n```" * is_visible_code(cell)]
        for output in map(_portable, cell.outputs):
            if is_picture(output):
                file = f"{cell.metadata.get('name')}.png"
                pictures[file] = {"image/png": output.data["image/png"]}
                parts.append(f"![{cell.metadata.get('alt', '')}](attachment:{file})")
            else:
                parts.append(_as_markdown(output))
        parts.append(_caption(cell, writer))
    if body := "\n\n".join(filter(None, parts)):
        *anchors, solution = cut_at_anchors(folded(writer.translate("Solution"), body))
        yield from map(new_markdown_cell, anchors)
        yield new_markdown_cell(solution, **({"attachments": pictures} if pictures else {}))
    if code := "\n\n".join(cell.source for cell in cells if cell.cell_type == "code"):
        yield new_code_cell(SOLUTION_COVER + code, metadata=HIDDEN | {"tags": ["solution"]})


def _numbered_equations(cell: NotebookNode) -> list[dict]:
    records = [output.get("data", {}).get(EQUATION_MIME) for output in cell.get("outputs", [])]
    return [record for record in records if record and record["label"]]


def _check_equation_numbers(cells: list[NotebookNode], writer: PlainWriter) -> None:
    shown = [record["label"] for cell in cells for record in _numbered_equations(cell)]
    page = {label: target for label, target in writer.targets.items() if target.page == writer.page}
    found = [label for label, target in page.items() if target.words == f"({target.number})"]
    if shown != found:
        raise PageError(
            f'{writer.page}: write each equation\'s label="…" once in the book, in a derivation '
            f"cell, in the order of display. Displayed: {shown}. Found in the text: {found}."
        )


def _heading(cell: NotebookNode, writer: PlainWriter) -> str:
    """Return the anchors and numbers that go above a cell, where running it cannot erase them."""
    lines = [
        f"{anchor(record['label'])}**{writer.targets[record['label']].words}** {record['title']}"
        for record in _numbered_equations(cell)
    ]
    return anchor(cell.metadata.name) if "name" in cell.metadata else "\n\n".join(lines).strip()


def _caption(cell: NotebookNode, writer: PlainWriter) -> str:
    if not (target := writer.targets.get(cell.metadata.get("name"))):
        return ""
    return f"**{target.words}.** {writer.write(cell.metadata.get('caption', ''))}"


def _portable(output: NotebookNode) -> NotebookNode:
    """Leave out the build's records, and the forms of a picture that need trust."""
    if "data" not in output:
        return output
    data = {mime: value for mime, value in output.data.items() if not mime.startswith(RECORDS)}
    if "image/png" in data:
        data = {"text/plain": data["text/plain"], "image/png": _smaller(data["image/png"])}
    return new_output(output.output_type, data)


def _smaller(png: str) -> str:
    picture, buffer = Image.open(io.BytesIO(base64.b64decode(png))), io.BytesIO()
    picture.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(buffer, "png")
    return base64.b64encode(buffer.getvalue()).decode()


def _as_markdown(output: NotebookNode) -> str:
    data = output.get("data", {})
    text = (output.get("text") or data.get("text/plain", "")).rstrip()
    return data.get("text/latex") or data.get("text/markdown") or f"```text\n{text}\n```"


def _number_cells(cells: list[NotebookNode]) -> None:
    seen: Counter[str] = Counter()
    for cell in cells:
        # An id that depends only on the cell's own text keeps a notebook's diffs small.
        seen[cell.source] += 1
        place = ANCHOR.match(cell.source)
        cell.id = place[1] if place else digest([seen[cell.source], cell.source])[:8]
    for count, cell in enumerate((cell for cell in cells if cell.cell_type == "code"), 1):
        for node in [cell, *cell.outputs]:
            if "execution_count" in node:
                node.execution_count = count
