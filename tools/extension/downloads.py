"""What the header offers: the notebook, the PDF and, once there is a repository, a launch."""

import json
import shutil
from pathlib import Path

from tools.pages import BUILD
from tools.translation.translator import CHINESE, get_translator


def pdf(config) -> Path:
    return BUILD / f"from-sigmoid-to-softmax{'-zh' * (config.language == CHINESE)}.pdf"


def write_downloads(app, error: Exception | None) -> None:
    """Wrap each notebook in a script, for the reason that download.js gives."""
    for notebook in Path(app.outdir, "_sources").rglob("*.ipynb"):
        arguments = json.dumps([notebook.name, notebook.read_text(encoding="utf-8")])
        notebook.with_suffix(".ipynb.js").write_text(f"saveNotebook(...{arguments});", "utf-8")


def add_repository_buttons(app, config) -> None:
    options = config.html_theme_options
    if options["repository_url"]:
        options["use_repository_button"] = True
        options["launch_buttons"] = {
            "notebook_interface": "jupyterlab",
            "binderhub_url": "https://mybinder.org",
            "colab_url": "https://colab.research.google.com",
        }


def offer_pdf(app, pagename: str, template: str, context: dict, doctree) -> None:
    """Add the typeset book to the download menu, if `make pdf` has made it."""
    translate = get_translator(app.config.language)
    menus = [menu for menu in context["header_buttons"] if menu["label"] == "download-buttons"]
    if app.config.has_pdf and menus:
        menus[0]["buttons"].append(
            {
                "type": "link",
                "url": context["pathto"](pdf(app.config).name, 1),
                "text": translate("Whole book"),
                "tooltip": translate("The whole book as a PDF"),
                "icon": "fas fa-book",
                "label": "download-book-button",
            }
        )


def copy_pdf(app, error: Exception | None) -> None:
    if app.config.has_pdf and app.builder.format == "html" and not error:
        shutil.copy(pdf(app.config), app.outdir)


def setup(app) -> None:
    app.connect("config-inited", add_repository_buttons)
    app.add_config_value("has_pdf", False, "html")
    app.connect("config-inited", lambda _, config: setattr(config, "has_pdf", pdf(config).exists()))
    app.connect("html-page-context", offer_pdf, priority=600)  # after the theme has made its menu
    app.connect("build-finished", copy_pdf)
    app.connect("build-finished", write_downloads)
