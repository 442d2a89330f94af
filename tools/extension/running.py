"""Give Sphinx each page from book/text, executed on all cores.

Sphinx finds book/NAME.ipynb, which gives the page its address and its download and launch buttons.
What it reads in that file's place is the text.
"""

import shutil
from pathlib import Path

import nbformat
from sphinx.util import logging

from tools.execution import executed, on_all_cores
from tools.extension import editions
from tools.markup import METADATA
from tools.notebooks import readers_notebook, stamp_of
from tools.pages import ROOT, TEXT, digest, folder_digest, library_digest
from tools.references import find_targets
from tools.rules import faults_in_outputs
from tools.translation.catalogue import CATALOGUES
from tools.translation.page import ChinesePage
from tools.translation.translator import CHINESE, SHARED

logger = logging.getLogger(__name__)
pages: dict[str, list[nbformat.NotebookNode]] = {}
faulty: set[str] = set()


def downloads(app) -> Path:
    return Path(app.doctreedir, "downloads")


def execute_outdated(app, env, docnames: list[str]) -> None:
    def run(docname: str) -> None:
        name = Path(docname).name
        cells = executed(name)
        notebook = readers_notebook(name, cells)
        nbformat.write(notebook, downloads(app) / f"{name}.ipynb")
        faults = faults_in_outputs(cells)
        # nbval compares the outputs of cells, but not the numbers in the prose.
        if stamp_of(notebook) != stamp_of(nbformat.read(env.doc2path(docname), 4)):
            faults.append("the notebook is out of date: run `make notebooks`")
        for fault in faults:
            logger.warning(fault, location=docname)
            faulty.add(docname)
        pages[docname] = cells
        logger.info(f"prepared {docname}")

    downloads(app).mkdir(parents=True, exist_ok=True)
    if editions.is_chinese_edition(app):
        for docname in docnames:  # in turn, as matplotlib measures text on one thread only
            translate(app, docname)
        return
    for failure in (failures := on_all_cores(run, docnames)):
        logger.warning(failure)
    if not failures:
        editions.start_chinese(app)


def translate(app, docname: str) -> None:
    name = Path(docname).name
    page = ChinesePage(name)
    pages[docname] = page.cells()
    notebook = readers_notebook(name, pages[docname], CHINESE)
    nbformat.write(notebook, downloads(app) / f"{name}.ipynb")
    editions.with_english_headings(name, pages[docname])
    page.note_misses(Path(app.doctreedir, "untranslated"))


def read_the_text(app, docname: str, source: list[str]) -> None:
    name = Path(docname).name
    if docname in faulty or docname not in pages:
        app.env.note_reread()  # or the next build would pass over the fault
    cells = pages.pop(docname, [nbformat.v4.new_markdown_cell(f"# {name} failed")])
    source[0] = nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=METADATA))
    app.env.note_dependency(str(TEXT / f"{name}.md"))
    if editions.is_chinese_edition(app):
        for catalogue in (CATALOGUES / f"{name}.po", CATALOGUES / f"{SHARED}.po"):
            app.env.note_dependency(str(catalogue))


def offer_fresh_notebooks(app, error: Exception | None) -> None:
    for copy in Path(app.outdir, "_sources").rglob("*.ipynb"):
        if (fresh := downloads(app) / copy.name).exists():
            shutil.copy(fresh, copy)


def setup(app) -> None:
    # When a value marked "env" changes, Sphinx reads every page again.
    inputs = digest([library_digest(), folder_digest(ROOT / "tools"), find_targets()])
    app.add_config_value("book_inputs", inputs, "env")
    app.connect("env-before-read-docs", execute_outdated)
    app.connect("source-read", read_the_text, priority=100)
    app.connect("build-finished", offer_fresh_notebooks, priority=100)
