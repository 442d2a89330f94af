"""Side conditions: the sign constraints under which an expression is defined."""

from dataclasses import dataclass
from enum import Enum, auto

from sympy import Expr

from logitbook.diagnostics import Diagnostic
from logitbook.diagnostics import prover as messages
from logitbook.proof.prover.scope import Scope
from logitbook.proof.prover.sign_analysis import (
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
    infer_signs,
)
from logitbook.proof.prover.source_map import SourceMap


class Requirement(Enum):
    """What a side condition requires of its term."""

    POSITIVE = auto()
    NONNEGATIVE = auto()
    NONZERO = auto()
    IN_RANGE = auto()  # the term is the distance from a subscript to one limit of its range
    SOME_BRANCH_TAKEN = auto()  # the term is 1 where a piecewise function has a value
    # These two hold at the allowed values. A derivative needs them in a neighbourhood as well.
    BRANCH_SKIPPED = auto()  # the term is 1 where a branch that was left out would be taken
    BRANCHES_JOINED = auto()  # the term is 0; a derivative was taken across a breakpoint


ALLOWED_SIGNS: dict[Requirement, Signs] = {
    Requirement.POSITIVE: POSITIVE,
    Requirement.NONNEGATIVE: NONNEGATIVE,
    Requirement.NONZERO: NONZERO,
    Requirement.IN_RANGE: NONNEGATIVE,
    Requirement.SOME_BRANCH_TAKEN: POSITIVE,
    Requirement.BRANCH_SKIPPED: ZERO,
    Requirement.BRANCHES_JOINED: ZERO,
}

# BRANCHES_JOINED is always satisfied, so it has no message.
_SOURCE_MESSAGES = {
    Requirement.POSITIVE: messages.REQUIRES_POSITIVE,
    Requirement.NONNEGATIVE: messages.REQUIRES_NONNEGATIVE,
    Requirement.NONZERO: messages.REQUIRES_NONZERO,
    Requirement.SOME_BRANCH_TAKEN: messages.REQUIRES_SOME_BRANCH,
    Requirement.BRANCH_SKIPPED: messages.REQUIRES_SKIPPED_BRANCH,
}
_DERIVATIVE_MESSAGES = {
    Requirement.POSITIVE: messages.DERIVATIVE_REQUIRES_POSITIVE,
    Requirement.NONZERO: messages.DERIVATIVE_REQUIRES_NONZERO,
}


@dataclass(frozen=True)
class SideCondition:
    """A requirement on ``term`` that must hold for one side of a statement to be defined.

    ``source`` is the input expression that it comes from, or None if it comes from a rule of
    differentiation. ``is_necessary`` means that the side is undefined wherever the condition
    fails. It is False under a derivative, or in a branch that may not be taken.
    """

    term: Expr
    requirement: Requirement
    source: Expr | None
    is_necessary: bool = True

    def describe(self, source_map: SourceMap) -> Diagnostic:
        """Return the hint for a failure to prove this condition."""
        if self.source is None:
            return _DERIVATIVE_MESSAGES[self.requirement]()
        span = source_map.find_span(self.source)
        if self.requirement is Requirement.IN_RANGE:
            subscript, first, last = map(source_map.format, self.source.args[1:])
            return messages.SUBSCRIPT_RANGE(span, subscript=subscript, first=first, last=last)
        return _SOURCE_MESSAGES[self.requirement](span, expression=source_map.format(self.source))


def prove_requirement(scope: Scope, term: Expr, requirement: Requirement) -> bool:
    """Return whether sign analysis shows that ``term`` meets ``requirement``."""
    return infer_signs(scope, term) <= ALLOWED_SIGNS[requirement]
