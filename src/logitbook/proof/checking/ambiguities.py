"""Verdicts that are right for the step as it was resolved, but may not be for what was meant."""

import re
from collections.abc import Iterator

from sympy import Float

from logitbook.diagnostics import Diagnostic
from logitbook.diagnostics import review as messages
from logitbook.proof.checking.derivation import Derivation
from logitbook.proof.printing.descriptions import describe_constraints
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.dependencies import (
    find_condition_dependencies,
    find_dependencies,
    find_variable_names,
)
from logitbook.proof.semantics.nodes import Node, Reference, find_free_names
from logitbook.proof.semantics.text_printer import format_formula
from logitbook.proof.verdict import Verdict

type Sides = tuple[Node, Node]

_CONDITION_IN_REASON = re.compile(r"(?:for|if|when|assuming|provided)\b.*(?:[<>≤≥≠]|\\[gln]eq?\b)")
_PERCENTAGE = re.compile(r"(-?\d+(?:\.\d+)?) / 100")
_DECIMAL = re.compile(r"-?\d+\.\d\d+")


def find_ambiguity(derivation: Derivation, line_index: int, verdict: Verdict) -> Diagnostic | None:
    """What to ask the reader instead of giving this verdict, if anything."""
    if verdict.status == "undecided":
        return None
    left, right = sides = derivation.get_tree(line_index - 1), derivation.get_tree(line_index)
    if question := _check_jointly_defined_entries(derivation, sides):
        return question
    counterexample = verdict.counterexample
    if not counterexample:
        question = _check_related_variables(derivation, sides, is_proved=True)
        return question or _check_weak_conditions(derivation, line_index)

    if _CONDITION_IN_REASON.match(derivation.lines[line_index].reason):
        return messages.CONDITION_IN_REASON()
    is_rounded = _is_rounding_of(left, counterexample.rhs) or _is_rounding_of(
        right, counterexample.lhs
    )
    if is_rounded and not counterexample.values:
        return messages.ROUNDED_DECIMAL()
    if _may_sum_over_pairs(left, right) or _may_sum_over_pairs(right, left):
        return messages.SUM_OVER_PAIRS()
    return _check_related_variables(derivation, sides, is_proved=False)


def _is_rounding_of(side: Node, value: Float | None) -> bool:
    """Whether a side is a decimal or percentage that equals ``value`` to the digits that it has."""
    if not (value and value.is_finite):
        return False
    text, scale = format_formula(side), 1
    if percentage := _PERCENTAGE.fullmatch(text):
        text, scale = percentage[1], 100
    elif not _DECIMAL.fullmatch(text):
        return False
    decimal_count = len(text.partition(".")[2])
    return f"{float(value) * scale:.{decimal_count}f}" == text


def _may_sum_over_pairs(side: Node, other_side: Node) -> bool:
    """Σ over i ≠ j of p_i p_j, with no j on the other side, may run over both indices."""
    has_sum, index_names, unequal_names = False, set[str](), set[str]()
    for node in nodes.walk(side):
        match node:
            case nodes.Binder("sum"):
                has_sum = True
            case Reference(indices=indices) | nodes.Subscript(indices=indices):
                index_names.update(*map(find_free_names, indices))
            case nodes.Comparison(operators=("!=", *_)):
                unequal_names |= find_free_names(node)
    one_sided_names = find_free_names(side) - find_free_names(other_side)
    return has_sum and bool(one_sided_names & index_names & unequal_names)


def _find_derivatives(sides: Sides) -> Iterator[tuple[Reference, Node]]:
    """Each derivative's target and body."""
    for side in sides:
        for node in nodes.walk(side):
            if isinstance(node, nodes.Derivative):
                yield from ((target, node.body) for target in node.targets)


def _check_related_variables(
    derivation: Derivation, sides: Sides, *, is_proved: bool
) -> Diagnostic | None:
    """Readers assume that some independent variables, such as z and θ, depend on each other.

    That may make a false step true. It affects a true step that differentiates by one of the
    pair, or has a condition on the one that it does not use.
    """
    symbols, constraints = derivation.symbols, derivation.constraints
    derivatives = list(_find_derivatives(sides))
    condition_names = [find_condition_dependencies(symbols, c) for c in constraints.local]
    used_names = find_dependencies(symbols, sides).union(*condition_names)
    pairs = [(name, symbols[name].related_name) for name in sorted(used_names)]
    if is_proved:
        affected = {target.name for target, _ in derivatives} | (
            used_names - constraints.free_names
        )
        pairs = [pair for pair in pairs if not affected.isdisjoint(pair)]
    else:  # whoever writes dp/dz assumes that p depends on z
        for target, body in derivatives:
            if nodes.get_name(body) in find_variable_names(symbols) - {target.name}:
                pairs.append((nodes.get_name(body), target.name))
    for name, related_name in pairs:
        pair = {name, related_name}
        if pair <= used_names and not any(pair <= names for names in condition_names):
            return messages.INDEPENDENT_VARIABLES(name=name, related_name=related_name)
    return None


def _check_jointly_defined_entries(derivation: Derivation, sides: Sides) -> Diagnostic | None:
    """With h_i = x_1 + … + x_i, whoever writes ∂h_2/∂h_1 does not mean h_2 to be constant."""
    for target, body in _find_derivatives(sides):
        declaration = derivation.symbols.get(target.name)
        if not (target.indices and declaration and declaration.body):
            continue
        free_names = find_free_names(body)
        for node in nodes.walk(body):
            is_entry = isinstance(node, Reference) and node.name == target.name and node.indices
            if is_entry and node != target and find_free_names(node) <= free_names:
                return messages.JOINTLY_DEFINED_ENTRIES(target.span, name=target.name)
    return None


def _check_weak_conditions(derivation: Derivation, line_index: int) -> Diagnostic | None:
    """In "z[c] = 0" a reader may mean only the formula's c, and by "alpha >= 0" allow 0."""
    if not derivation.constraints.local:
        return None
    weak = derivation.build_constraints(is_weak=True)
    descriptions = {
        describe_constraints(constraints, include_standing=True)
        for constraints in (weak, derivation.constraints)
    }
    if len(descriptions) > 1 and derivation.build_claim(line_index, weak).find_numeric_mismatch():
        return messages.STRONG_CONDITIONS()
    return None
