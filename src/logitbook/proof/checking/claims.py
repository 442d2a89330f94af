"""What one step of a derivation asserts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from sympy import Interval, Symbol

from logitbook.diagnostics import review as messages
from logitbook.diagnostics.prover import TOO_LARGE
from logitbook.proof.budget import BudgetExceededError, limit_work
from logitbook.proof.errors import FormulaError, ShapeError, UndecidableError
from logitbook.proof.evaluation.formula_point import FormulaPoint, FormulaStatement
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.semantics.arrays import Array
from logitbook.proof.semantics.constraints import ConstraintSet
from logitbook.proof.semantics.lowering import lower_formula
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.shapes import broadcast_shapes
from logitbook.proof.semantics.source_map import FormulaSourceMap
from logitbook.proof.semantics.symbol_table import SymbolTable
from logitbook.proof.verdict import DEFAULT_TIMEOUT_SECONDS, Problem, Verdict

_AXIS_NAMES = ("row", "column", "layer", "block")


@contextmanager
def limit_unfolding() -> Iterator[None]:
    """Bound the work of unfolding definitions, which can grow exponentially."""
    try:
        with limit_work():
            yield
    except BudgetExceededError:
        raise UndecidableError(TOO_LARGE()) from None
    except UndecidedError as error:
        raise UndecidableError(error.diagnostic) from None


@dataclass(frozen=True)
class Claim(Problem):
    """A step. If it cites an equation, ``lemma`` is that equation, proved by ``lemma_steps``."""

    lemma: "Claim | None" = None
    lemma_steps: tuple["Claim", ...] = ()

    def check(self, seconds: float = DEFAULT_TIMEOUT_SECONDS) -> Verdict:
        # The lemma is proved again, since the conditions or the names may have changed.
        is_lemma_proved = all(step.check(seconds) for step in self.lemma_steps)
        return self.decide(seconds, self.lemma if is_lemma_proved else None)


def build_claim(constraints: ConstraintSet, left: Node, relation: str, right: Node) -> Claim:
    """Arrays are compared entry by entry."""
    source_map = FormulaSourceMap()
    with limit_unfolding():
        sides = [lower_formula(constraints.prover_symbols, u, source_map) for u in (left, right)]
        constraints.require_unambiguous(left)
        constraints.require_unambiguous(right)
        entry_domains = build_entry_indices(constraints.symbols, *sides)
        if entry_domains and relation != "=":
            raise FormulaError(messages.ARRAY_INEQUALITY())
        indices = list(entry_domains)
        lhs, rhs = (side.get_entry(*indices[: side.shape.rank]) for side in sides)
        statement = FormulaStatement(
            (left, right), constraints.symbols, constraints.sampled, tuple(map(str, indices))
        )
        return Claim(
            lhs,
            rhs,
            relation,
            constraints.domains | entry_domains,
            constraints.fixed_entries,
            partial(FormulaPoint, statement),
            source_map=source_map,
        )


def build_entry_indices(symbols: SymbolTable, left: Array, right: Array) -> dict[Symbol, Interval]:
    """Indices, with their ranges, for any entry of two arrays. Only 0 may equal a whole array."""
    try:
        shape = broadcast_shapes(left.shape, right.shape)
    except ShapeError as error:
        raise ShapeError(messages.SIDES_MISMATCH(reason=error.diagnostic)) from None
    for side in (left, right):
        if shape.axes and not side.shape.axes and side.get_entry() != 0:
            raise FormulaError(messages.SCALAR_EQUALS_ARRAY(shape=shape.describe()))
    if shape.rank > len(_AXIS_NAMES):
        raise FormulaError(messages.TOO_MANY_AXES(limit=len(_AXIS_NAMES)))
    domains = {}
    for name, axis in zip(("entry",) if shape.rank == 1 else _AXIS_NAMES, shape.axes, strict=False):
        while name in symbols:
            name += "'"
        domains[Symbol(name, integer=True)] = Interval(*axis)
    return domains
