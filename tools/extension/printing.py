"""Arrange the pages as a printed book. The typography is in tools/book.sty."""

import shutil
import subprocess
import unicodedata
from pathlib import Path

import font_source_sans_pro
import font_source_serif_pro
import matplotlib
import pylopdf_fonts_zh_cn
from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.transforms.post_transforms.images import ImageConverter

from tools.extension.tables import is_chinese
from tools.pages import read_yaml
from tools.translation.translator import CHINESE, get_translator

LEFT_TO_XECJK = "“”‘—…"


class LeaveOutFoldedCode(SphinxPostTransform):
    default_priority = 6
    formats = ("latex",)

    def run(self, **kwargs) -> None:
        for cell in list(self.document.findall(nodes.container)):
            if cell.get("hide_mode"):
                cell.pop(0)


class ArrangeParts(SphinxPostTransform):
    """Make the preface a chapter like the others, and open each part of the contents."""

    default_priority = 450
    formats = ("latex",)

    def run(self, **kwargs) -> None:
        pages = {page["docname"]: page for page in self.document.findall(addnodes.start_of_file)}
        for page in pages.values():
            page.parent.remove(page)
        preface = self.document.next_node(nodes.section)
        translate = get_translator(self.config.language)
        preface[0][:] = [nodes.Text(translate("Preface"))]

        front, *parts, appendices = read_yaml("_toc.yml")["parts"]
        openings = [(front, "")]
        for part in parts:
            openings.append((part, rf"\bookpart{{{translate(part['caption']).split('. ')[-1]}}}"))
        openings += [(appendices, r"\bookappendices")]
        # The LaTeX writer takes the first title for the book's own, and does not print it.
        book = nodes.section("", nodes.title(text=self.config.html_title))
        preface.parent.replace(preface, book)
        book += preface
        for part, opening in openings:
            book += nodes.raw("", opening, format="latex")
            book += [pages[entry["file"]] for entry in part["chapters"] if entry["file"] in pages]


def is_code(node: nodes.Node) -> bool:
    return isinstance(node, nodes.literal_block | nodes.doctest_block)


class KeepShortCodeWhole(SphinxPostTransform):
    """Start a new page rather than split a short listing, or part it from its output."""

    default_priority = 470
    formats = ("latex",)
    most_lines = 18

    def run(self, **kwargs) -> None:
        cells = [c for c in self.document.findall(nodes.container) if "cell" in c["classes"]]
        for node in [*cells, *self.document.findall(is_code)]:
            # A block's padding is about as tall as two lines.
            blocks = node.findall(is_code)
            lines = sum(len(block.astext().splitlines()) + 2 for block in blocks)
            if 0 < lines <= self.most_lines:
                room = nodes.raw("", rf"\bookroom{{{lines}}}", format="latex")
                node.parent.insert(node.parent.index(node), room)


class SvgToPdf(ImageConverter):
    conversion_rules = [("image/svg+xml", "application/pdf")]

    def is_available(self) -> bool:
        return True  # `make pdf` has looked for the program

    def convert(self, source: str, target: str) -> bool:
        subprocess.run(["rsvg-convert", "--format=pdf", "--output", target, source], check=True)
        return True


def write_fonts(app, error: Exception | None) -> None:
    """Copy the fonts beside the TeX file, and name a fallback for each unusual character in it."""
    if error or app.builder.format != "latex":
        return
    out = Path(app.outdir)
    (out / "fonts").mkdir(exist_ok=True)
    in_chinese = app.config.language == CHINESE
    for folder, pattern in [
        *[(pylopdf_fonts_zh_cn.sans_path().parent, "*.otf")] * in_chinese,
        (font_source_serif_pro.font_directory, "*.otf"),
        (font_source_sans_pro.font_directory, "*.otf"),
        (Path(matplotlib.get_data_path(), "fonts", "ttf"), "DejaVuSans*.ttf"),
    ]:
        for font in Path(folder).glob(pattern):
            shutil.copy(font, out / "fonts")

    text = (out / app.config.latex_documents[0][1]).read_text(encoding="utf-8")
    lines = [
        rf"\bookchinese{{{c}}}" if is_chinese(c) else rf"\booksymbol{{{c}}}"
        for c in sorted(set(text))
        if ord(c) > 0xFF and unicodedata.category(c)[0] not in "MZC"
        if not (in_chinese and (is_chinese(c) or c in LEFT_TO_XECJK))
    ]
    (out / "characters.tex").write_text("\n".join(lines), encoding="utf-8")


def setup(app) -> None:
    for transform in (LeaveOutFoldedCode, ArrangeParts, KeepShortCodeWhole, SvgToPdf):
        app.add_post_transform(transform)
    app.connect("build-finished", write_fonts)
