"""Lead each entry of the glossary to its definition: where its chapter first puts it in bold."""

from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.nodes import make_refnode

from tools.pages import page_numbers
from tools.translation.page import ChinesePage, letters
from tools.translation.translator import CHINESE

GLOSSARY = "book/glossary"
logger = logging.getLogger(__name__)


def anchor_of(term: str) -> str:
    """The same for a term and its plural."""
    return nodes.make_id(f"term-{term.replace('’', '')}".replace("'", "")).removesuffix("s")


def spellings(row: nodes.row) -> list[str]:
    return row[0].astext().split(", ")


def note_terms(app, doctree: nodes.document) -> None:
    anchors, english = set(), {}
    if app.config.language == CHINESE:
        english = ChinesePage(Path(app.env.docname).name).english_of_bold()
    for bold in doctree.findall(nodes.strong):
        for term in english.get(letters(bold.astext()), [bold.astext()]):
            if (anchor := anchor_of(term)) not in anchors:
                anchors.add(anchor)
                bold["ids"].append(anchor)
    app.env.metadata[app.env.docname]["terms"] = anchors


class LinkDefinitions(SphinxPostTransform):
    default_priority = 5  # before references are resolved

    def run(self, **kwargs) -> None:
        labels = self.env.get_domain("std").anonlabels
        for link in list(self.document.findall(addnodes.pending_xref)):
            row = link.parent.parent.parent if link.get("refdoc") == GLOSSARY else None
            if isinstance(row, nodes.row) and link["reftarget"] in labels:
                self.lead(row, link, labels[link["reftarget"]][0])

    def lead(self, row: nodes.row, link: addnodes.pending_xref, chapter: str) -> None:
        anchors = [anchor_of(term) for term in spellings(row)]
        row["ids"] = anchors[:1]
        if found := [anchor for anchor in anchors if anchor in self.env.metadata[chapter]["terms"]]:
            title = self.env.titles[chapter].astext()
            number = nodes.Text(page_numbers().get(Path(chapter).name) or title)
            link.replace_self(make_refnode(self.app.builder, GLOSSARY, chapter, found[0], number))
        else:
            message = "The glossary says that %s defines %r, but it is not in bold there."
            logger.warning(message, chapter, row[0].astext(), location=link)


class TargetsInPrint(SphinxPostTransform):
    """LaTeX writes no label for bold text."""

    default_priority = 460
    formats = ("latex",)

    def run(self, **kwargs) -> None:
        for bold in list(self.document.findall(nodes.strong)):
            if bold["ids"]:
                bold.parent.insert(bold.parent.index(bold), nodes.target(ids=bold["ids"]))


def setup(app) -> None:
    app.connect("doctree-read", note_terms)
    app.connect("env-updated", lambda app, env: [GLOSSARY] if GLOSSARY in env.found_docs else [])
    app.add_post_transform(LinkDefinitions)
    app.add_post_transform(TargetsInPrint)
