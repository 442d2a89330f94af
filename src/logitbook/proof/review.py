"""A verdict on each step of a reader's own derivation."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from logitbook.diagnostics import Diagnostic, Language
from logitbook.diagnostics import review as messages
from logitbook.diagnostics.errors import DiagnosticError
from logitbook.proof.checking.ambiguities import find_ambiguity
from logitbook.proof.checking.derivation import Derivation
from logitbook.proof.errors import FormulaError, UndecidableError
from logitbook.proof.printing.descriptions import describe_constraints, describe_counterexample
from logitbook.proof.printing.fragments import RELATION_COMMANDS, format_prose
from logitbook.proof.printing.latex_printer import try_format_latex
from logitbook.proof.refuter.counterexample import Counterexample

type Status = Literal["proved", "refuted", "undecided", "unread"]

_STATUS_LABELS = {
    "proved": messages.STEP_PROVED,
    "refuted": messages.STEP_REFUTED,
    "undecided": messages.STEP_UNDECIDED,
    "unread": messages.STEP_UNREAD,
}


@dataclass(frozen=True)
class Finding:
    """The verdict on one step. ``latex`` is empty if the line could not be read.

    A step that starts a further chain has that chain's first line as its ``head``.
    """

    status: Status
    diagnostic: Diagnostic | None = None
    relation: str = ""
    text: str = ""
    latex: str = ""
    reason: str = ""
    counterexample: Counterexample | None = None
    head_text: str = ""
    head: str = ""

    @property
    def message(self) -> str:
        """The diagnostic in English. Only a counterexample has ``$…$`` in it."""
        return self.render_message("en")

    def render_message(self, language: Language) -> str:
        text = self.diagnostic.render(language) if self.diagnostic else ""
        return text if self.counterexample else _escape_dollars(text)


@dataclass(frozen=True, repr=False)
class Review:
    """A chain, typeset as it was understood, with a verdict beside each step."""

    head_text: str
    head: str
    steps: tuple[Finding, ...]
    conditions_diagnostic: Diagnostic | None = None

    @classmethod
    def from_error(cls, diagnostic: Diagnostic) -> Self:
        """The review of a text that could not be divided into steps."""
        return cls("", "", (Finding("unread", diagnostic),))

    @property
    def conditions(self) -> str:
        """The conditions under which the steps were checked, in English."""
        return str(self.conditions_diagnostic or "")

    def record(self, language: Language = "en") -> dict[str, Any]:
        """The review as JSON, with its messages in ``language``."""
        steps = [
            {
                "status": step.status,
                "message": step.render_message(language),
                "relation": RELATION_COMMANDS.get(step.relation, ""),
                "text": step.text,
                "latex": step.latex,
                "reason": step.reason,
                "head_text": step.head_text,
                "head": step.head,
            }
            for step in self.steps
        ]
        conditions = self.conditions_diagnostic
        return {
            "head_text": self.head_text,
            "head": self.head,
            "steps": steps,
            "conditions": conditions.render(language) if conditions else "",
        }

    def __repr__(self) -> str:
        rows = [self.head_text]
        for step in self.steps:
            if step.head_text:
                rows.append(step.head_text)
            rows.append(f"  {step.relation} {step.text}  [{step.status}] {step.message}".rstrip())
        return "\n".join([*rows, self.conditions]).strip()

    def _repr_latex_(self) -> str:
        rows = [f"&{_format_line(self.head, self.head_text)}"]
        for step in self.steps:
            if step.head_text:
                rows.append(f"&{_format_line(step.head, step.head_text)}")
            line = (
                f"{RELATION_COMMANDS.get(step.relation, '')} {_format_line(step.latex, step.text)}"
            )
            label = format_prose(str(_STATUS_LABELS[step.status]()))
            rows.append(rf"&{line} &&\quad {{\small {label}}}")
            if step.message:
                rows.append(rf"&\qquad {{\small {format_prose(step.message)}}}")
        if self.conditions:
            rows.append(rf"&{{\small {format_prose(self.conditions)}}}")
        return r"$\displaystyle \begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}$"


def review_derivation(derivation: Derivation) -> Review:
    lines, steps = derivation.lines, []
    for index, line in enumerate(lines[1:], 1):
        if line.relation:
            step = review_step(derivation, index)
            if index > 1 and not lines[index - 1].relation:
                head = _typeset_line(derivation, index - 1)
                step = replace(step, head_text=lines[index - 1].text, head=head)
            steps.append(step)
        elif index + 1 == len(lines) or not lines[index + 1].relation:  # a chain of one line
            latex = _typeset_line(derivation, index)
            steps.append(Finding("unread", messages.NO_STEP(), text=line.text, latex=latex))
    conditions = None
    with suppress(ValueError):  # each step has already reported an invalid condition
        conditions = describe_constraints(derivation.constraints, include_standing=True)
    findings = tuple(steps) or (Finding("unread", messages.NO_STEP()),)
    return Review(lines[0].text, _typeset_line(derivation, 0), findings, conditions)


def review_step(derivation: Derivation, line_index: int) -> Finding:
    """The verdict on one line against the line before it. Nothing in the text makes it raise."""
    line, latex = derivation.lines[line_index], _typeset_line(derivation, line_index)
    follows_step = derivation.lines[line_index - 1].relation
    if latex and follows_step and not _typeset_line(derivation, line_index - 1):
        finding = Finding("unread", messages.PREVIOUS_LINE_UNREAD())
    else:
        try:
            finding = _check_step(derivation, line_index)
        except UndecidableError as error:
            finding = Finding("undecided", error.diagnostic)
        except DiagnosticError as error:
            finding = Finding("unread", error.diagnostic)
        except Exception:  # SymPy fails in many ways, and the other steps still need verdicts
            finding = Finding("undecided", messages.INTERNAL_FAILURE())
    return replace(finding, relation=line.relation, text=line.text, latex=latex, reason=line.reason)


def _check_step(derivation: Derivation, line_index: int) -> Finding:
    derivation.get_tree(line_index)  # this line's error comes before any in the conditions
    verdict = derivation.build_claim(line_index).check()
    if question := find_ambiguity(derivation, line_index, verdict):
        return Finding("undecided", question)
    if counterexample := verdict.counterexample:
        description = describe_counterexample(derivation.symbols, counterexample)
        return Finding("refuted", description, counterexample=counterexample)
    if not verdict and (theorem := derivation.get_named_theorem(line_index)):
        return Finding("undecided", messages.UNPROVED_THEOREM(theorem=theorem))
    return Finding(verdict.status, verdict.diagnostic)


def _typeset_line(derivation: Derivation, line_index: int) -> str:
    tree = derivation.trees[line_index]
    return "" if isinstance(tree, FormulaError) else try_format_latex(derivation.symbols, tree)


def _format_line(latex: str, text: str) -> str:
    """A line that could not be typeset is shown as it was typed."""
    return latex or format_prose(_escape_dollars(text))


def _escape_dollars(text: str) -> str:
    """Text that may quote the reader must not open a formula."""
    return text.replace("$", "＄")
