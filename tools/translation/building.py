"""Run Sphinx for the Chinese edition. tools/extension/editions.py starts this."""

import sys

from jupyter_book.sphinx import build_sphinx

from tools.pages import ROOT, read_yaml
from tools.translation.translator import CHINESE, get_translator


def settings() -> dict:
    """Return what differs from _config.yml."""
    translate, book = get_translator(CHINESE), read_yaml("_config.yml")
    english = book["sphinx"]["config"]
    title, author = translate(book["title"]), translate(book["author"])
    preamble = english["latex_elements"]["preamble"] + r"\usepackage{chinese}"
    preamble += rf"\AtBeginDocument{{\title{{{title}}}\author{{{author}}}}}"
    return {
        "language": CHINESE,
        "html_title": title,
        "author": author,
        "numfig_format": {kind: translate(text) for kind, text in english["numfig_format"].items()},
        "external_toc_path": (ROOT / "_toc.yml").as_posix(),
        "latex_individualpages": False,
        "latex_additional_files": [*english["latex_additional_files"], "tools/chinese.sty"],
        "latex_elements": english["latex_elements"] | {"preamble": preamble},
    }


if __name__ == "__main__":
    builder, folder, doctrees = sys.argv[1:]
    outcome = build_sphinx(
        ROOT,
        folder,
        noconfig=True,
        path_config=ROOT / "_config.yml",
        confoverrides=settings(),
        doctreedir=doctrees,
        builder=builder,
        quiet=True,
        warningiserror=True,
        keep_going=True,
    )
    sys.exit(bool(outcome))
