"""The checker: it proves a statement for every size, refutes it, or reports it as undecided."""

from logitbook.proof.equation import Equation, render_equation_latex
from logitbook.proof.errors import AmbiguityError, FormulaError, StepError
from logitbook.proof.expression import Expression
from logitbook.proof.notation import Notation
from logitbook.proof.refuter.counterexample import Counterexample, format_number
from logitbook.proof.review import Finding, Review
from logitbook.proof.syntax.derivations import split_derivation
from logitbook.proof.verdict import Verdict, check

__all__ = [
    "AmbiguityError",
    "Counterexample",
    "Equation",
    "Expression",
    "Finding",
    "FormulaError",
    "Notation",
    "Review",
    "StepError",
    "Verdict",
    "check",
    "format_number",
    "render_equation_latex",
    "split_derivation",
]
