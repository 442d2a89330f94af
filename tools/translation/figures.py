"""Change the words in a figure that has been drawn. All else, the layout included, stays."""

import base64
import json
import re
import shutil
import subprocess
from collections.abc import Callable, Mapping
from functools import cache
from html import escape, unescape

import font_source_sans_pro
import pylopdf_fonts_zh_cn
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path

from tools.pages import digest
from tools.translation.prose import LINE_BREAK
from tools.translation.translator import SHARED, Translator, read_entries

# logitbook.figures.svg marks the labels. Within one, the type is 100 units high.
LABEL = re.compile(
    r'(?P<tag><g data-words="(?P<words>[^"]*)" data-align="(?P<align>\w+)"[^>]*>)(?P<old>.*?)</g>'
)
DEFINITIONS = re.compile(r"<defs>.*?</defs>")
SLIDER_WORDS = re.compile(r'(<label[^>]*>\s*<span>|class="slider-value"[^>]*>)([^<]*)')
SHARE_TO_THE_LEFT = {"left": 0, "center": 0.5, "right": 1}
COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}
Translate = Callable[[str], str]

fontManager.addfont(font_source_sans_pro.font_files_ttf["SourceSansPro"])
fontManager.addfont(pylopdf_fonts_zh_cn.sans_path())
ENGLISH_FONT, CHINESE_FONT = (
    FontProperties(family=families, size=100, math_fontfamily="cm")
    for families in (["Source Sans Pro", "DejaVu Sans"], ["Noto Sans SC", "DejaVu Sans"])
)


class LabelTranslator(Translator):
    """Translates the labels in figures, which matplotlib draws one line at a time."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        labels, lines = {}, {}
        for english, chinese in entries.items():
            label = " ".join(english.split())  # as in the SVG
            labels[label] = chinese
            lines.update(zip(label.split(LINE_BREAK), chinese.split(LINE_BREAK), strict=False))
        super().__init__(lines | labels)

    def translate_output(self, text: str) -> str:
        """A label "name: value" with no entry, such as a slider's title, is translated in parts."""
        name, separator, value = text.partition(": ")
        if separator and self.find_translation(text) is None:
            return f"{self.translate_output(name)}：{self.translate_output(value)}"
        return super().translate_output(text)


def load_label_translator(name: str) -> LabelTranslator:
    return LabelTranslator(read_entries(SHARED, "figure") | read_entries(name, "figure"))


def relabelled(svg: str, translate: Translate) -> str:
    # A slider's frames repeat their labels, and a page holds several sliders.
    prefix, outlines = f"t{digest(svg)[:6]}-", {}

    def replace(label: re.Match) -> str:
        english = unescape(label["words"])
        if (chinese := translate(english.strip())) == english.strip():
            return label[0]
        spare = _width(english, ENGLISH_FONT) - _width(chinese, CHINESE_FONT)
        name = outlines.setdefault(chinese, f"{prefix}{len(outlines)}")
        tag = label["tag"].replace(f'"{label["words"]}"', f'"{escape(chinese)}"', 1)
        letters = "".join(DEFINITIONS.findall(label["old"]))  # other labels may use these
        shift = spare * SHARE_TO_THE_LEFT[label["align"]]
        return f'{tag}{letters}<use href="#{name}" x="{shift:.0f}"/></g>'

    svg = LABEL.sub(replace, svg)
    paths = "".join(f'<path id="{name}" d="{_outline(text)}"/>' for text, name in outlines.items())
    return svg.replace("</svg>", f"<defs>{paths}</defs></svg>")


def relabelled_slider(html: str, translate: Translate) -> str:
    def translated(words: re.Match) -> str:
        return words[1] + escape(translate(unescape(words[2])))

    html = SLIDER_WORDS.sub(translated, relabelled(html, translate))
    html = re.sub(r'(autocomplete="off" aria-label="|aria-valuetext=")([^"]*)', translated, html)

    def translated_values(values: re.Match) -> str:
        return escape(json.dumps([translate(value) for value in json.loads(unescape(values[0]))]))

    return re.sub(r'(?<=data-values=")[^"]*', translated_values, html)


def as_png(svg: str) -> str | None:
    """Return the figure for a notebook, in base64, if librsvg is installed."""
    if not (program := shutil.which("rsvg-convert")):
        return None
    command = [program, "--dpi-x", "110", "--dpi-y", "110", "--background-color", "white"]
    drawn = subprocess.run(command, input=svg.encode(), capture_output=True, check=True)
    return base64.b64encode(drawn.stdout).decode()


@cache
def _width(text: str, font: FontProperties) -> float:
    return text_to_path.get_text_width_height_descent(text, font, ismath=text.count("$") > 1)[0]


@cache
def _outline(text: str) -> str:
    segments = TextPath((0, 0), text, prop=CHINESE_FONT).iter_segments(simplify=False)
    return "".join(
        COMMANDS[code] + " ".join(f"{number:.1f}" for number in points) if code in COMMANDS else "Z"
        for points, code in segments
    )
