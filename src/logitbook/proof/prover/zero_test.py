"""Proving that a term is zero: by its normal form, by case analysis, or by a sufficient goal."""

from collections.abc import Iterator
from typing import Any

from sympy import Add, Expr, S, default_sort_key, oo, preorder_traversal

from logitbook.proof.prover.normalizer import normalize
from logitbook.proof.prover.rational_functions import factor_term, reduce_fraction
from logitbook.proof.prover.scope import Bounds, Domain, Scope
from logitbook.proof.prover.sign_analysis import POSITIVE, infer_signs
from logitbook.proof.prover.sums import count_terms, merge_sums, reindex_sums, split_sums
from logitbook.proof.prover.terms import (
    Delta,
    Entry,
    Exp,
    Log,
    SumTerm,
    UnitStep,
    build_binder,
    find_unknowns,
)

MAX_SEARCH_DEPTH = 5  # the longest chain of sufficient goals; case splits do not count

# Each value of UnitStep(u), with the nonzero values of u that give it.
_STEP_CASES = [
    (S.Zero, Bounds(-oo, S.Zero, low_open=True, high_open=True)),
    (S.One, Bounds(S.Zero, oo, low_open=True)),
]


def prove_zero(scope: Scope, term: Expr, max_depth: int = MAX_SEARCH_DEPTH) -> bool:
    """Return whether ``term`` is proved to be zero for every allowed value of its variables."""
    numerator, _ = reduce_fraction(normalize(scope, term))
    if numerator == 0:
        return True
    if cases := _split_on_variable(scope, numerator) or _split_on_indicator(scope, numerator):
        return all(prove_zero(scope, case, max_depth) for case in cases)
    if max_depth <= 0:
        return False
    goals = _generate_sufficient_goals(scope, numerator)
    return any(prove_zero(scope, goal, max_depth - 1) for goal in goals)


def _split_on_variable(scope: Scope, term: Expr) -> list[Expr]:
    """Return ``term`` at each value of the first variable or entry that has a finite domain."""
    arrays = {entry.args[0] for entry in term.atoms(Entry)}
    subterms = set(preorder_traversal(term)) - arrays
    variables = filter(scope.is_free, filter(scope.get_domain, subterms))
    for variable in sorted(variables, key=default_sort_key):
        values = scope.domains[scope.get_symbol(variable)].list_values()
        if values and all(value.is_number for value in values):
            return [term.xreplace({variable: value}) for value in values]
    return []


def _split_on_indicator(scope: Scope, term: Expr) -> list[Expr]:
    """Return ``term`` in each case of its innermost UnitStep or Delta."""
    indicators = list(filter(scope.is_free, term.atoms(UnitStep, Delta)))
    if not indicators:
        return []
    indicator = min(indicators, key=_rank_indicator)
    argument = indicator.args[0]
    zero_case = term.xreplace({UnitStep(argument): S.One, Delta(argument): S.One})
    zero_case = _assume_equal(scope, zero_case, argument, S.Zero)
    if isinstance(indicator, Delta):
        return [term.xreplace({indicator: S.Zero}), zero_case]

    cases = [zero_case] if 0 in infer_signs(scope, argument) else []
    for step_value, bounds in _STEP_CASES:
        case = term.xreplace({indicator: step_value, Delta(argument): S.Zero})
        if case.has(UnitStep, Delta):  # the other indicators may depend on the argument's sign
            argument_value = scope.declare_variable("gap", Domain((bounds,)))
            case = _assume_equal(scope, case, argument, argument_value)
        cases.append(case)
    return cases


def _rank_indicator(indicator: Expr) -> tuple[int, bool, Any]:
    """The sort key: fewest nested indicators first, and then UnitStep before Delta."""
    nested_count = len(indicator.atoms(UnitStep, Delta))
    return nested_count, isinstance(indicator, Delta), default_sort_key(indicator)


def _assume_equal(scope: Scope, term: Expr, left: Expr, right: Expr) -> Expr:
    """Use left = right to eliminate an unknown from ``term``: δ(j, k)·p[j] is δ(j, k)·p[k]."""

    def rank_unknown(unknown: Expr) -> tuple[bool, Any]:
        return bool(scope.get_domain(unknown)), default_sort_key(unknown)

    for unknown in reversed(sorted(find_unknowns(left), key=rank_unknown)):
        solution = scope.solve_linear(unknown, left - right)
        if solution is not None:
            return scope.substitute(term, unknown, solution)
    # If left = 0, one of its factors is zero, and so is a term that has all of them.
    has_every_factor = _find_numerator_factors(left) <= _find_numerator_factors(term)
    return S.Zero if right == 0 and has_every_factor else term


def _find_numerator_factors(term: Expr) -> set[Expr]:
    _, factors = factor_term(term)
    return {factor for factor, exponent in factors if exponent > 0}


def _generate_sufficient_goals(scope: Scope, term: Expr) -> Iterator[Expr]:
    """Yield other terms. If any one of them is identically zero, then so is ``term``."""
    for transform in (split_sums, reindex_sums):
        transformed = transform(scope, term)
        if transformed != term:
            yield transformed

    for body, index, remainder in merge_sums(scope, term):
        first, last = scope.get_limits(index)
        if remainder == 0:
            yield body
        elif scope.is_at_most(first, last):
            yield body + remainder / count_terms(scope, index)
        if remainder != 0 and prove_zero(scope, body, max_depth=1):
            yield remainder
        merged = build_binder(SumTerm, body, index, first, last) + remainder
        merged_numerator, _ = reduce_fraction(normalize(scope, merged))
        if merged_numerator not in (term, -term):
            yield merged

    # a + b = 0 if log(−a/b) = 0.
    addends = Add.make_args(term)
    if len(addends) == 2 and term.has(Exp):
        a, b = addends
        ratio = -a / b
        if infer_signs(scope, ratio) == POSITIVE and infer_signs(scope, b**2) == POSITIVE:
            yield Log(ratio)
