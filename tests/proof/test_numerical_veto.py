"""With a bug injected into the prover, there is still no false verdict.

Each case also shows that the bug would give one without the numerical evaluator.
"""

from dataclasses import replace

import pytest
import sympy

from logitbook import formulas
from logitbook.proof import check, verdict
from logitbook.proof.prover import converter, derivatives, integrals, limits, normalizer, series
from logitbook.proof.prover.terms import Log
from logitbook.proof.refuter import search
from logitbook.proof.semantics import builtins, constraints


def break_atan_derivative(monkeypatch):
    monkeypatch.setitem(derivatives._DERIVATIVES, "atan", lambda u: 1 / (2 + u**2))


def double_derivatives(monkeypatch):
    monkeypatch.setattr(converter, "differentiate", lambda *a: 2 * derivatives.differentiate(*a))


def break_atan_limit(monkeypatch):
    monkeypatch.setitem(limits._LIMITS_AT_INFINITY, "atan", sympy.S.One)


def break_growth_order(monkeypatch):
    monkeypatch.setattr(limits, "_classify_growth", lambda *_: 0)


def break_known_series(monkeypatch):
    monkeypatch.setitem(series._KNOWN_SERIES, (1, -2), sympy.pi**2 / 8)


def halve_integrals(monkeypatch):
    original = integrals.integrate
    monkeypatch.setattr(integrals, "integrate", lambda *a: original(*a) / 2)


def break_log_rule(monkeypatch):
    monkeypatch.setitem(normalizer._RULES, Log, lambda scope, u: u - 1)


def break_cosh_lowering(monkeypatch):
    sinh, cosh = builtins.FUNCTIONS["sinh"], builtins.FUNCTIONS["cosh"]
    monkeypatch.setitem(builtins.FUNCTIONS, "cosh", replace(cosh, symbolic=sinh.symbolic))


def ignore_guards(monkeypatch):
    monkeypatch.setattr(constraints, "_covers_all_entries", lambda condition: True)


def open_closed_bounds(monkeypatch):
    original = constraints._narrow_domain
    monkeypatch.setattr(
        constraints,
        "_narrow_domain",
        lambda domain, bounds: original(
            domain, [(">" if operator == ">=" else operator, u) for operator, u in bounds]
        ),
    )


def double_bounds(monkeypatch):
    original = constraints._narrow_domain
    monkeypatch.setattr(
        constraints,
        "_narrow_domain",
        lambda domain, bounds: original(domain, [(operator, 2 * u) for operator, u in bounds]),
    )


def drop_conditions(monkeypatch):
    monkeypatch.setattr(constraints, "_narrow_domain", lambda domain, bounds: domain)


# The bug; a false step that it proves; a true step that it refutes, if any; the conditions.
BUGS = [
    (
        break_atan_derivative,
        "diff[z](atan(z)) = 1/(2 + z**2)",
        "diff[z](atan(z)) = 1/(1 + z**2)",
        "",
    ),
    (double_derivatives, "g'(z) = 2*g(z)*g(-z)", "g'(z) = g(z)*g(-z)", ""),
    (double_derivatives, "grad[theta](theta.T @ x) = 2*x", "grad[theta](theta.T @ x) = x", ""),
    (break_atan_limit, "lim[z, oo](atan(z)) = 1", "lim[z, oo](atan(z)) = pi/2", ""),
    (break_growth_order, "lim[z, oo](z*exp(-z)) = 1", "lim[z, oo](z*exp(-z)) = 0", ""),
    (break_known_series, "sum[k, 1, oo](1/k**2) = pi**2/8", "sum[k, 1, oo](1/k**2) = pi**2/6", ""),
    (halve_integrals, "integral[z, -oo, oo](g'(z)) = 1/2", "integral[z, -oo, oo](g'(z)) = 1", ""),
    (break_log_rule, "log(z) = z - 1", "", "z > 0"),
    (break_cosh_lowering, "cosh(-z) = -cosh(z)", "cosh(-z) = cosh(z)", ""),
    (ignore_guards, "h(x) = 1/2", "", "theta[j] = 0 and j >= 1"),
    (open_closed_bounds, "z > 0", "", "z >= 0"),
    (double_bounds, "z > 2", "", "z > 1"),
]


def get_status(text, where):
    return formulas.binary().review(text, where).steps[0].status


def disable_numerical_check(monkeypatch):
    monkeypatch.setattr(verdict, "find_numeric_mismatch", lambda *_: None)
    monkeypatch.setattr(search, "confirm_side_values", lambda *_: True)


@pytest.mark.parametrize(("inject_bug", "false_step", "true_step", "where"), BUGS)
def test_a_bug_in_the_prover_gives_no_false_verdict(
    monkeypatch, inject_bug, false_step, true_step, where
):
    inject_bug(monkeypatch)
    assert get_status(false_step, where) in ("refuted", "undecided")
    assert not true_step or get_status(true_step, where) in ("proved", "undecided")

    disable_numerical_check(monkeypatch)
    assert get_status(false_step, where) == "proved"
    assert not true_step or get_status(true_step, where) == "refuted"


def test_a_counterexample_meets_a_condition_that_the_prover_has_lost(monkeypatch):
    drop_conditions(monkeypatch)
    assert get_status("abs(z) = z", "z > 0") == "undecided"


def test_plain_sympy_is_checked_numerically_too(monkeypatch):
    z = sympy.Symbol("z")
    derivative = sympy.Derivative(sympy.atan(z), z)
    break_atan_derivative(monkeypatch)
    claims = [(derivative, 1 / (2 + z**2)), (derivative, 1 / (1 + z**2))]
    assert [check(*claim).status for claim in claims] == ["undecided", "undecided"]
    disable_numerical_check(monkeypatch)
    assert [check(*claim).status for claim in claims] == ["proved", "refuted"]


def test_numerical_agreement_is_not_a_proof():
    (claim,) = formulas.binary().claims("sin(z)**2 + cos(z)**2 = 1")
    assert claim.find_numeric_mismatch() is None
    assert claim.check().status == "undecided"


def test_conditions_that_nothing_meets_prove_nothing():
    (step,) = formulas.binary().review("z = z", "theta[0] > 1 and theta[0] < 0").steps
    assert step.status == "undecided" and "No values" in step.message


def test_a_costly_step_on_a_theorem_is_not_judged_by_one_point():
    notation = formulas.distribution()
    notation.declare("z \n whole r >= 1 \n f0(z) = exp(-z)/(1 + exp(-z))**2")
    series = "sum[r, 1, oo]((-1)**(r - 1) * r * integral[z, 0, oo](z**2 * exp(-r*z)))"
    (claim,) = notation.claims(f"gamma**2 * integral[z, 0, oo](z**2 * f0(z)) = gamma**3 * {series}")
    assert claim.find_numeric_mismatch().id == "prover.numeric-mismatch"
