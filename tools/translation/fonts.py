"""A web font with just the edition's characters, for a reader who has no good Chinese font."""

from pathlib import Path

import pylopdf_fonts_zh_cn
from fontTools import subset

from logitbook import diagnostics
from tools.translation.catalogue import CATALOGUES


def write_web_font(target: Path) -> None:
    catalogues = [*CATALOGUES.glob("*.po"), *Path(diagnostics.__file__).parent.glob("*.py")]
    if target.exists() and all(c.stat().st_mtime < target.stat().st_mtime for c in catalogues):
        return
    options = subset.Options(flavor="woff", layout_features=[], hinting=False, name_IDs=["*"])
    font, subsetter = (
        subset.load_font(pylopdf_fonts_zh_cn.sans_path(), options),
        subset.Subsetter(options),
    )
    glossary = CATALOGUES.parent.glob("text/glossary.md")
    subsetter.populate(text="".join(path.read_text("utf-8") for path in [*catalogues, *glossary]))
    subsetter.subset(font)
    subset.save_font(font, target, options)
