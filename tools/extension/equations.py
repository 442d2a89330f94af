"""Typeset the checker's equation records, in HTML and in LaTeX."""

import json
import re
from collections.abc import Callable
from html import escape

from docutils import nodes
from sphinx.domains.math import MathDomain
from sphinx.util.docutils import SphinxDirective

from tools.extension.numbering import number_of
from tools.extension.proving import trial_html
from tools.translation.translator import get_translator

LEDGER = "book/what-was-checked"
MARKS = {
    "proved": "✓ proved",
    "definition": "definition",
    "theorem": "rests on {theorem}",
    "exercise": "exercise",
    "refuted": "✗ refuted",
    "undecided": "? undecided",
}
FAILED = {"refuted": "✗", "undecided": "?"}


class Equation(nodes.General, nodes.Element):
    """A displayed equation. It carries its record, its page and its anchor."""


class NumberedEquation(Equation):
    """One that has a label."""


class EquationDirective(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        record = json.loads("".join(self.content))
        docname, label = self.env.docname, record["label"]
        if label:
            self.env.get_domain("math").note_equation(docname, label, location=docname)
        anchor = nodes.make_id(f"equation-{label or self.env.new_serialno('unlabelled') + 1}")
        kind = NumberedEquation if label else Equation
        return [kind(record=record, docname=docname, ids=[anchor])]


def mark(builder, record: dict) -> str:
    translate = get_translator(builder.config.language)
    return translate(MARKS[record["status"]], theorem=record["theorem"])


def split_math(text: str) -> list[tuple[str, bool]]:
    """Cut text with $…$ in it into pieces, each with whether it is mathematics."""
    pieces = re.split(r"\$([^$]+)\$", text or "")
    pieces[::2] = [words.replace("'", "’") for words in pieces[::2]]
    return [(piece, index % 2 == 1) for index, piece in enumerate(pieces) if piece]


def typeset(text: str, plain: Callable[[str], str], math: Callable[[str], str]) -> str:
    return "".join(math(piece) if is_math else plain(piece) for piece, is_math in split_math(text))


def equation_number(env, node: Equation) -> str:
    return number_of(env, node["docname"], "displaymath", node["ids"][0])


def line(step: dict) -> str:
    return rf"\displaystyle {{}}{step['relation']} {step['latex']}"


def html_math(tex: str) -> str:
    return rf'<span class="math notranslate nohighlight">\({escape(tex)}\)</span>'


def html_text(text: str) -> str:
    return typeset(text, escape, html_math)


def basis(builder, step: dict) -> tuple[str, str]:
    """What a step stands on besides algebra: a mark's words, and the address of a cited result."""
    if label := step["cites"]:
        docname, _ = builder.env.get_domain("math").equations[label]
        anchor = nodes.make_id(f"equation-{label}")
        number = number_of(builder.env, docname, "displaymath", anchor)
        translate = get_translator(builder.config.language)
        return translate("by ({number})", number=number), f"{docname}#{anchor}"
    return (mark(builder, step) if step["status"] == "theorem" else ""), ""


def html_reason(builder, node: Equation, step: dict) -> str:
    words, cited = basis(builder, step)
    reason = html_text(step["reason"])
    if cited:
        docname, anchor = cited.split("#")
        page = builder.get_relative_uri(node["docname"], docname).rstrip("#")
        return f'{reason} <a class="cited" href="{page}#{anchor}">{words}</a>'
    return f'{reason} <span class="status theorem">{escape(words)}</span>' if words else reason


def visit_html(translator, node: Equation) -> None:
    record, builder = node["record"], translator.builder
    head = html_math(r"\displaystyle " + record["head"])
    chain = f'<div class="head">{head}</div>'
    for step in record["steps"]:
        sign = FAILED.get(step["status"], "")
        failed = " failed" if sign else ""
        chain += f'<div class="step{failed}">{html_math(line(step))}</div>'
        if reason := f"{sign} {html_reason(builder, node, step)}".strip():
            chain += f'<div class="reason{failed}">{reason}</div>'

    anchor, number = node["ids"][0], equation_number(builder.env, node)
    tag = f'<a class="number" href="#{anchor}">({number})</a> ' if number else ""
    ledger = builder.get_relative_uri(node["docname"], LEDGER)
    ledger += f"#ledger-{node['docname'].rpartition('/')[2]}-{anchor}"
    tag += (
        f'<a class="status {record["status"]}" href="{ledger}">{escape(mark(builder, record))}</a>'
    )
    foot = "".join(
        f'<div class="{key}">{html_text(record[key])}</div>'
        for key in ("conditions", "note")
        if record[key]
    )
    translate = get_translator(builder.config.language)
    title = record["title"] or translate("Equation")
    title = escape(title.replace("$", ""))
    translator.body.append(
        f'<div class="equation" id="{anchor}" role="group" aria-label="{title}"'
        f"{' data-stacked' if record['stacked'] else ''}>"
        f'<div class="chain">{chain}</div><div class="tag">{tag}</div>{foot}</div>\n'
    )
    translator.body.append(trial_html(record))
    raise nodes.SkipNode


def visit_latex(translator, node: Equation) -> None:
    """Write the parts of the equation. The macros in book.sty choose a layout that fits."""
    record = node["record"]

    def text(words: str) -> str:
        return typeset(words, translator.encode, "${}$".format)

    steps = ""
    for step in record["steps"]:
        sign = FAILED.get(step["status"])
        reason, (words, cited) = text(step["reason"]), basis(translator.builder, step)
        if words:
            reason += f" {words}" if cited else rf"\bookstatus{{theorem}}{{{text(words)}}}"
        reason = rf"\bookfailed{{{text(sign)} {reason}}}" if sign else reason
        steps += rf"\bookstep{{{line(step)}}}{{{reason}}}"

    number = equation_number(translator.builder.env, node)
    target = translator.hypertarget(node["ids"][0], anchor=False)
    if number:
        target += rf"\label{{equation:{node['docname']}:{record['label']}}}"
    arguments = [
        rf"\booktarget{{{number}}}{target}",
        rf"\displaystyle {record['head']}",
        steps,
        (f"({number})" if number else "")
        + rf"\bookstatus{{{record['status']}}}{{{text(mark(translator.builder, record))}}}",
        text(record["conditions"]),
        text(record["note"]),
    ]
    command = r"\bookstackedequation" if record["stacked"] else r"\bookequation"
    translator.body.append("\n" + command + "".join(f"{{{part}}}" for part in arguments) + "\n")
    raise nodes.SkipNode


def setup(app) -> None:
    app.add_directive("equation", EquationDirective)
    for kind in (Equation, NumberedEquation):
        app.add_node(kind, html=(visit_html, None), latex=(visit_latex, None))
    MathDomain.enumerable_nodes[NumberedEquation] = ("displaymath", None)
