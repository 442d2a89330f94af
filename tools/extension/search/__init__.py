"""Search that returns sections. Pagefind indexes them; book/_static/search/ shows the results."""

import base64
import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from pagefind_bin import get_executable

from tools.extension.search.sections import Section, sections_of_book
from tools.extension.search.words import RULES, terms
from tools.translation.translator import get_translator

HERE = Path(__file__).parent
# Of all that Pagefind writes, these are its engine and the index.
NEEDED = ("pagefind.js", "pagefind-entry.json", "wasm.en.pagefind", "*.pf_*")
WEIGHTS = {"title": 6, "prose": 1, "solution": 0.5, "code": 0.3}


def as_page(section: Section) -> str:
    """A section as Pagefind should see it: only its terms, with a weight for each passage."""
    passages = [("title", section.title), *section.passages]
    body = "".join(
        f'<p data-pagefind-weight="{WEIGHTS[kind]}">{" ".join(terms(text))}</p>\n'
        for kind, text in passages
    )
    return f'<html lang="en"><body>{body}</body></html>'


def indexed(sections: list[Section]) -> dict[str, str]:
    """Pagefind's files by name, in base64. The address of a result is its place in the list."""
    with TemporaryDirectory() as folder:
        for place, section in enumerate(sections):
            Path(folder, f"{place}.html").write_text(as_page(section), encoding="utf-8")
        subprocess.run([get_executable(), "--silent", "--site", folder], check=True, cwd=folder)
        bundle = Path(folder, "pagefind")
        return {
            path.relative_to(bundle).as_posix(): base64.b64encode(path.read_bytes()).decode()
            for pattern in NEEDED
            for path in bundle.rglob(pattern)
        }


def write_index(app, error: Exception | None) -> None:
    """Write it all as one script, the only thing that a page opened from a file may load."""
    if error or app.builder.format != "html":
        return
    sections = sections_of_book(Path(app.outdir), sorted(app.env.found_docs))
    index = {"rules": RULES, "sections": [vars(s) for s in sections], "files": indexed(sections)}
    script = f"const INDEX = {json.dumps(index, ensure_ascii=False)};"
    Path(app.outdir, "_static", "search", "index.js").write_text(script, encoding="utf-8")


def replace_sphinx_search(app) -> None:
    app.builder.search = False


def search_page(app) -> list[tuple[str, dict, str]]:
    translate = get_translator(app.config.language)
    words = {"title": translate("Search"), "without_scripts": translate("Search needs JavaScript.")}
    return [("search", words, "results.html")]


def setup(app) -> None:
    app.connect("config-inited", lambda app, config: config.templates_path.append(str(HERE)))
    app.connect("builder-inited", replace_sphinx_search)
    app.connect("html-collect-pages", search_page)
    app.connect("build-finished", write_index)
