"""A displayed equation, and the forms in which a notebook stores it."""

from dataclasses import dataclass, field, replace
from textwrap import dedent
from typing import Any

from logitbook.diagnostics import Diagnostic, Language
from logitbook.diagnostics import review as messages
from logitbook.proof.checking.derivation import Derivation
from logitbook.proof.printing.descriptions import describe_constraints
from logitbook.proof.printing.fragments import RELATION_COMMANDS, estimate_width, format_prose
from logitbook.proof.printing.latex_printer import format_latex
from logitbook.proof.semantics.arrays import Array
from logitbook.proof.semantics.lowering import lower_formula
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.serialization import Record, serialize_notation
from logitbook.proof.semantics.symbol_table import SymbolTable
from logitbook.proof.semantics.text_printer import format_formula

MIME_TYPE = "application/vnd.logitbook.equation+json"
# In characters. A wider left side gets a row of its own, unless the whole equation fits in one.
_MAX_HEAD_WIDTH = 16
_MAX_ROW_WIDTH = 59

# Each status's symbol and label. An equation that rests on a theorem names it instead.
_STATUS_MARKS = {
    "definition": ("", messages.DEFINITION),
    "proved": (r"\checkmark\ ", messages.PROVED),
    "exercise": ("", messages.EXERCISE),
    "refuted": (r"\times\ ", messages.REFUTED),
}


@dataclass(frozen=True)
class PrintedStep:
    """One line after the first. Its value and its LaTeX come from the same tree."""

    relation: str
    text: str
    latex: str
    value: Array
    reason: str = ""
    status: str = "definition"
    theorem: str | None = None
    cites: str | None = None  # the label of an equation that its proof uses


@dataclass(frozen=True, repr=False)
class Equation:
    """A definition or a checked chain. As the last value in a cell, it displays itself."""

    head_text: str
    head: str
    steps: tuple[PrintedStep, ...]
    status: str
    names: SymbolTable  # the notation at the time, so that the steps can be parsed again
    label: str | None = None
    title: str = ""
    where: str = ""
    conditions_diagnostic: Diagnostic | None = None
    note_diagnostic: Diagnostic | None = None
    text: str = ""  # a chain, as it was typed
    results: dict[str, str] = field(default_factory=dict)  # the chains that its steps may cite

    @property
    def conditions(self) -> str:
        """The conditions that are printed under the equation, in English."""
        return str(self.conditions_diagnostic or "")

    @property
    def note(self) -> str:
        """The counterexample that is printed under a refuted equation, in English."""
        return str(self.note_diagnostic or "")

    def quoting(self, theorem: str) -> "Equation":
        """Mark the first step as a theorem's, where the checker was given it as a definition."""
        first, *others = self.steps
        quoted = replace(first, status="theorem", theorem=theorem)
        return replace(self, status="theorem", steps=(quoted, *others))

    def record(self) -> Record:
        """All that the book's build needs to typeset the equation and list it in the ledger."""
        theorems = dict.fromkeys(step.theorem for step in self.steps if step.theorem)
        diagnostics = {"conditions": self.conditions_diagnostic, "note": self.note_diagnostic}
        return {
            "label": self.label,
            "title": self.title,
            "status": self.status,
            "theorem": " and ".join(theorems) or None,
            "head": self.head,
            "stacked": self._needs_own_row_for_head(),
            "steps": [
                {
                    "relation": RELATION_COMMANDS[step.relation],
                    "latex": step.latex,
                    "reason": step.reason,
                    "status": step.status,
                    "theorem": step.theorem,
                    "cites": step.cites,
                }
                for step in self.steps
            ],
            "conditions": self.conditions,
            "note": self.note,
            "diagnostics": {key: value and value.record() for key, value in diagnostics.items()},
            "source": self._record_source() if self.text else None,
        }

    def latex(self) -> str:
        """The chain as one aligned display, for JupyterLab."""
        return render_equation_latex(self.record())

    def __repr__(self) -> str:
        rows = [f"  {step.relation} {step.text}" for step in self.steps]
        return "\n".join([self.head_text, *rows, f"[{self.status}]"])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        record = self.record()
        latex = render_equation_latex(record)
        return {"text/plain": repr(self), "text/latex": latex, MIME_TYPE: record}

    def _needs_own_row_for_head(self) -> bool:
        head_width = estimate_width(self.head)
        row_width = head_width + estimate_width(self.steps[0].latex)
        fits_one_row = len(self.steps) == 1 and row_width <= _MAX_ROW_WIDTH
        return head_width > _MAX_HEAD_WIDTH and not fits_one_row

    def _record_source(self) -> Record:
        """What ``Notation.review`` needs to check the chain again, or an edited copy of it."""
        lemmas = self.results if any(step.cites for step in self.steps) else {}
        notation = serialize_notation(self.names, lemmas)
        return {"notation": notation, "text": self.text, "where": self.where}


def build_definition(
    symbols: SymbolTable, head: Node, body: Node, label: str | None, title: str
) -> Equation:
    value = lower_formula(symbols, body)
    step = PrintedStep("=", format_formula(body), format_latex(symbols, body), value)
    head_text, head_latex = format_formula(head), format_latex(symbols, head)
    return Equation(head_text, head_latex, (step,), "definition", symbols, label, title)


def build_equation(
    derivation: Derivation,
    step_statuses: list[str],
    status: str,
    label: str | None,
    title: str,
    text: str = "",
) -> Equation:
    symbols = derivation.symbols
    return Equation(
        derivation.lines[0].text,
        format_latex(symbols, derivation.get_tree(0)),
        tuple(_build_step(derivation, *step) for step in enumerate(step_statuses, 1)),
        status,
        dict(symbols),
        label,
        title,
        derivation.where,
        None if status == "definition" else describe_constraints(derivation.constraints),
        text=dedent(text).strip(),
        results=dict(derivation.lemmas),
    )


def _build_step(derivation: Derivation, line_index: int, status: str) -> PrintedStep:
    line, tree = derivation.lines[line_index], derivation.get_tree(line_index)
    theorem, reason = derivation.get_named_theorem(line_index), line.reason
    if status != "theorem":  # the step did not need its theorem, which is then only a reason
        theorem, reason = None, reason or theorem or ""
    return PrintedStep(
        line.relation,
        line.text,
        format_latex(derivation.symbols, tree),
        lower_formula(derivation.symbols, tree),
        reason,
        status,
        theorem,
        derivation.get_cited_label(line_index),
    )


def mark_as_exercise(equation: Equation) -> Equation:
    steps = tuple(replace(step, status="exercise") for step in equation.steps)
    return replace(equation, steps=steps, status="exercise")


def render_equation_latex(record: Record, language: Language = "en") -> str:
    """An equation's record as one aligned display. Its reasons are taken as they stand."""
    conditions, note = (
        format_prose(Diagnostic.from_record(diagnostic).render(language)) if diagnostic else ""
        for diagnostic in (record["diagnostics"]["conditions"], record["diagnostics"]["note"])
    )
    rows = [f"&{record['head']}"] if record["stacked"] else []
    for step in record["steps"]:
        reason = step["reason"]
        if step["theorem"]:
            reason = messages.REASON_WITH_THEOREM(reason=reason, theorem=step["theorem"]).render(
                language
            )
        cross = r"\times\ " if step["status"] == "refuted" else ""
        left_side = "" if rows else record["head"]
        remark = rf"&&\quad {{\small {cross}{format_prose(reason)}}}"
        rows.append(f"{left_side} &{step['relation']} {step['latex']} {remark}")
    if record["theorem"]:
        symbol, label = "", messages.RESTS_ON(theorem=record["theorem"])
    else:
        symbol, make_label = _STATUS_MARKS[record["status"]]
        label = make_label()
    mark = symbol + format_prose(label.render(language))
    rows.append(rf"&\quad {{\small {conditions}}} &&\quad {{\small {mark}}}")
    display = r"\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}"
    if note:
        display = rf"\begin{{gathered}}{display} \\ {{\small {note}}}\end{{gathered}}"
    return rf"$\displaystyle {display}$"
