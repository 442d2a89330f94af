"""Build the Chinese edition beside the English one, and link each page to its twin.

A Sphinx application has one language, so a second one runs in a process of its own. It starts once
the pages have been executed, and takes their outputs from the cache.
"""

import json
import subprocess
import sys
from pathlib import Path

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from tools.markup import read_page
from tools.pages import ROOT
from tools.translation.catalogue import CATALOGUES
from tools.translation.fonts import write_web_font
from tools.translation.prose import spans
from tools.translation.translator import CHINESE, get_translator

FOLDER = "zh"
logger = logging.getLogger(__name__)


def is_chinese_edition(app) -> bool:
    return app.config.language == CHINESE


def has_two_editions(app) -> bool:
    return app.config.both_editions and CATALOGUES.exists()


def start_chinese(app) -> None:
    if has_two_editions(app) and not is_chinese_edition(app):
        folders = [Path(app.outdir, FOLDER), Path(app.doctreedir, FOLDER)]
        command = [sys.executable, "-m", "tools.translation.building", app.builder.name, *folders]
        app.chinese_build = subprocess.Popen(
            command, cwd=ROOT, stderr=subprocess.PIPE, encoding="utf-8"
        )


def finish_chinese(app, error: Exception | None) -> None:
    if not (build := getattr(app, "chinese_build", None)):
        return
    if error:
        build.terminate()
    warnings = build.communicate()[1]
    if build.returncode and not error:
        logger.warning(f"in the Chinese edition:\n{warnings}")
        app.statuscode = 1  # Sphinx has counted its warnings by now


def with_english_headings(name: str, cells: list) -> None:
    """Sphinx makes a section's anchor from its heading, so the Chinese goes in after that."""
    for english, cell in zip(read_page(name), cells, strict=True):
        if cell.cell_type == "markdown":
            pairs = zip(_headings(english.source), _headings(cell.source), strict=True)
            for old, new in reversed(list(pairs)):
                heading = f"{english.source[old]}\n```{{retitle}}\n{cell.source[new]}\n```"
                cell.source = cell.source[: new.start] + heading + cell.source[new.stop :]


def _headings(markdown: str) -> list[slice]:
    return [slice(start, end) for kind, start, end in spans(markdown) if kind == "heading"]


class NewTitle(nodes.General, nodes.TextElement):
    """The words that are to replace the heading above."""


class RetitleDirective(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        return [NewTitle("", "", *self.state.inline_text(self.content[0], self.lineno)[0])]


class Retitle(SphinxTransform):
    default_priority = 100

    def apply(self, **kwargs) -> None:
        for new in list(self.document.findall(NewTitle)):
            section = new.parent
            section.remove(new)
            section[0][:] = new.children


def translate_contents(app, doctree: nodes.document) -> None:
    for part in doctree.findall(lambda node: getattr(node, "tagname", "") == "toctree"):
        part["caption"] = get_translator(app.config.language)(part["caption"])


def add_catalogue_and_font(app) -> None:
    if is_chinese_edition(app) and app.builder.format == "html":
        entries = json.dumps(list(get_translator(CHINESE).entries.items()), ensure_ascii=False)
        script = Path(app.outdir, "_static", "catalogue.js")
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(f"translate.catalogue = new Map({entries});", encoding="utf-8")
        write_web_font(script.with_name("han.woff"))
        app.add_js_file(script.name, priority=410)


def add_switch(app, pagename: str, template: str, context: dict, doctree) -> None:
    if has_two_editions(app):
        to_english = is_chinese_edition(app)
        twin = context["pathto"](f"{'..' if to_english else FOLDER}/{pagename}.html", 1)
        code, name = ("en", "English") if to_english else ("zh-CN", "中文")
        context["twin"] = {"url": twin, "code": code, "name": name}


def setup(app) -> None:
    app.add_config_value("both_editions", True, "html")
    app.add_directive("retitle", RetitleDirective)
    app.add_transform(Retitle)
    app.add_js_file("translating.js", priority=400)
    templates = str(Path(__file__).with_name("templates"))
    app.connect("config-inited", lambda app, config: config.templates_path.append(templates))
    app.connect("builder-inited", add_catalogue_and_font)
    app.connect("doctree-read", translate_contents, priority=200)
    app.connect("html-page-context", add_switch)
    app.connect("build-finished", finish_chinese, priority=900)
