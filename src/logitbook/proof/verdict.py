"""``check``: prove a statement, refute it, or report that it is undecided."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from sympy import Expr, Set, oo

from logitbook.diagnostics import Diagnostic
from logitbook.diagnostics import prover as messages
from logitbook.diagnostics.errors import DiagnosticError
from logitbook.proof.budget import MAX_STEPS, BudgetExceededError, limit_work
from logitbook.proof.numeric.comparison import find_numeric_mismatch
from logitbook.proof.numeric.point import PointFactory
from logitbook.proof.numeric.sympy_point import SympyStatement, build_point_factory
from logitbook.proof.prover.converter import TermConverter
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.prover.side_conditions import Requirement
from logitbook.proof.prover.sign_analysis import infer_signs
from logitbook.proof.prover.source_map import SourceMap
from logitbook.proof.prover.sums import count_terms
from logitbook.proof.prover.validation import (
    format_argument,
    infer_integer_symbols,
    to_real_expression,
    validate_statement,
)
from logitbook.proof.prover.variables import VariableTable
from logitbook.proof.prover.zero_test import prove_zero
from logitbook.proof.refuter.counterexample import Counterexample
from logitbook.proof.refuter.search import Side, find_counterexample

DEFAULT_TIMEOUT_SECONDS = 120.0

# The signs of lhs − rhs that each relation allows.
RELATION_SIGNS = {"=": {0}, "<=": {-1, 0}, ">=": {0, 1}, "<": {-1}, ">": {1}}

# A counterexample is found early or not at all, so the search gets this fraction of the steps.
_SEARCH_STEPS_DIVISOR = 3


@dataclass(frozen=True)
class Verdict:
    """The result of :func:`check`. It is true only if the statement was proved.

    ``diagnostic`` says why a statement is undecided.
    """

    status: Literal["proved", "refuted", "undecided"]
    counterexample: Counterexample | None = None
    diagnostic: Diagnostic | None = None

    @property
    def hint(self) -> str:
        """``diagnostic`` in English, or "" if there is none."""
        return self.diagnostic.render() if self.diagnostic else ""

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        return f"{self.status.capitalize()}. {self.counterexample or self.hint}".strip()


@dataclass(frozen=True)
class Problem:
    """A statement in two forms: SymPy for the prover, and points for the numerical check."""

    lhs: Expr
    rhs: Expr
    relation: str
    where: Mapping[Expr, Set]
    given: Mapping[Expr, Expr]
    make_point: PointFactory
    integer_symbols: frozenset[Expr] = frozenset()  # besides those with the integer assumption
    max_steps: int = MAX_STEPS  # for the proof
    source_map: SourceMap = field(default_factory=SourceMap, compare=False)

    def find_numeric_mismatch(self, deadline: float = math.inf) -> Diagnostic | None:
        """Return the reason for which the numerical check vetoes a proof, or None."""
        with limit_work(deadline):
            return find_numeric_mismatch(self.make_point, RELATION_SIGNS[self.relation])

    def decide(
        self, seconds: float = DEFAULT_TIMEOUT_SECONDS, lemma: "Problem | None" = None
    ) -> Verdict:
        """Prove or refute the statement. ``lemma`` is already proved under the same conditions."""
        deadline = time.monotonic() + seconds
        try:
            verdict = self._prove_or_refute(deadline, lemma)
        except UndecidedError as error:
            verdict = Verdict("undecided", diagnostic=error.diagnostic)
        except BudgetExceededError:
            verdict = Verdict("undecided", diagnostic=messages.TOO_LARGE())
        if verdict.status == "undecided" and time.monotonic() > deadline:
            return Verdict("undecided", diagnostic=messages.TIMEOUT(seconds=f"{seconds:g}"))
        return verdict

    def _prove_or_refute(self, deadline: float, lemma: "Problem | None") -> Verdict:
        with limit_work(deadline):
            table = VariableTable(self.where, self.given, self.integer_symbols, self.source_map)
            left_converter = TermConverter(table.scope, table.resolve_symbol)
            right_converter = TermConverter(table.scope, table.resolve_symbol)
            left = left_converter.convert_extended(self.lhs, {})
            right = right_converter.convert_extended(self.rhs, {})
            converters = [left_converter, right_converter]
            # A subscript that can leave its range is probably an error in the notation, so the
            # statement is not refuted either.
            for converter in converters:
                converter.prove_side_conditions(only=Requirement.IN_RANGE)

        def search() -> Counterexample | None:
            left_side = Side(left, left_converter.side_conditions)
            right_side = Side(right, right_converter.side_conditions)
            allowed_signs = RELATION_SIGNS[self.relation]
            with limit_work(deadline, self.max_steps // _SEARCH_STEPS_DIVISOR):
                return find_counterexample(
                    table, left_side, right_side, allowed_signs, self.make_point
                )

        # The prover is slowest on a false statement, so the numerical check runs first.
        mismatch = self.find_numeric_mismatch(deadline)
        if mismatch and (counterexample := search()):
            return Verdict("refuted", counterexample)
        try:
            with limit_work(deadline, self.max_steps):
                _prove(converters, left, right, self.relation, lemma)
        except (UndecidedError, BudgetExceededError):
            if not mismatch and (counterexample := search()):
                return Verdict("refuted", counterexample)
            raise
        return Verdict("undecided", diagnostic=mismatch) if mismatch else Verdict("proved")


def check(
    lhs: Any,
    rhs: Any,
    where: Mapping[Expr, Set] | None = None,
    *,
    relation: str = "=",
    given: Mapping[Expr, Any] | None = None,
    seconds: float = DEFAULT_TIMEOUT_SECONDS,
) -> Verdict:
    """Decide whether ``lhs = rhs`` for every size and every allowed real value.

    ``where`` gives the set in which a symbol, or every entry of an array, lies; symbols also keep
    their own assumptions. ``given`` fixes some entries, as in ``{x[Wild("i"), 0]: 1}``.
    ``relation`` may also be ``<=``, ``>=``, ``<`` or ``>``. The work is limited by a step count;
    ``seconds`` is an additional timeout, after which the verdict is "undecided".

    >>> from sympy import Derivative, IndexedBase, Range, Sum, symbols
    >>> j, n = symbols("j n", integer=True, positive=True)
    >>> theta = IndexedBase("theta")
    >>> derivative = Derivative(Sum(theta[j] ** 2, (j, 1, n)), theta[j])
    >>> check(derivative, 2 * theta[j], where={j: Range(1, n + 1)})
    Proved.
    >>> check(derivative, 2 * theta[j]).status  # j might exceed n
    'refuted'
    """
    if relation not in RELATION_SIGNS:
        raise DiagnosticError(
            messages.INVALID_RELATION(relations=tuple(RELATION_SIGNS), value=repr(relation))
        )
    if not isinstance(where or {}, Mapping):
        raise DiagnosticError(messages.INVALID_WHERE())
    if not seconds > 0:
        raise DiagnosticError(messages.INVALID_SECONDS(value=repr(seconds)))
    where = where or {}
    lhs = to_real_expression(lhs, messages.LEFT_SIDE())
    rhs = to_real_expression(rhs, messages.RIGHT_SIDE())
    given = {
        entry: to_real_expression(value, messages.GIVEN_VALUE(entry=format_argument(entry)))
        for entry, value in (given or {}).items()
    }
    sides = lhs, rhs
    try:
        validate_statement(sides, where, given)
        integer_symbols = infer_integer_symbols(sides, where, given)
        make_point = build_point_factory(SympyStatement(sides, where, given, integer_symbols))
    except UndecidedError as error:
        return Verdict("undecided", diagnostic=error.diagnostic)
    except RecursionError:
        return Verdict("undecided", diagnostic=messages.TOO_LARGE())
    return Problem(lhs, rhs, relation, where, given, make_point, integer_symbols).decide(seconds)


def _prove(
    converters: list[TermConverter], left: Expr, right: Expr, relation: str, lemma: Problem | None
) -> None:
    """Raise ``UndecidedError`` unless both sides are defined and satisfy ``relation``."""
    for converter in converters:
        converter.prove_side_conditions()
    scope = converters[0].scope
    allowed_signs = RELATION_SIGNS[relation]
    allows_equality = 0 in allowed_signs
    if {left, right} & {oo, -oo}:
        if left == right and allows_equality:
            return
        raise UndecidedError(messages.INFINITE_SIDE())

    difference = left - right
    if lemma:
        converter = TermConverter(scope, converters[0].resolve_symbol)
        lemma_difference = converter.convert(lemma.lhs, {}) - converter.convert(lemma.rhs, {})
        for orientation in (1, -1):
            lemma_signs = {orientation * sign for sign in RELATION_SIGNS[lemma.relation]}
            is_strong_enough = lemma_signs <= allowed_signs
            if is_strong_enough and prove_zero(scope, difference - orientation * lemma_difference):
                return
    if relation != "=" and infer_signs(scope, difference) <= allowed_signs:
        return
    if allows_equality and prove_zero(scope, difference):
        return

    finite_indices = [index for index, (_, last) in scope.index_limits.items() if last != oo]
    if any(count_terms(scope, index) is None for index in finite_indices):
        raise UndecidedError(messages.BACKWARD_SUM())
    raise UndecidedError(messages.NO_IDENTITY() if relation == "=" else messages.NO_SIGN())
