"""A verdict depends on a step count, and not on the clock, on threads or on earlier checks."""

import _thread
import itertools
import sys
import threading

import pytest
import sympy

from logitbook import formulas
from logitbook.proof import budget, check
from logitbook.proof.prover import rational_functions

z = sympy.Symbol("z")
VARIABLES = sympy.symbols("v0:12")
HUGE_SIDES = (sum(VARIABLES) + 1) ** 500, (sum(VARIABLES) ** 2 + 2 * sum(VARIABLES) + 1) ** 250


def test_a_check_needs_no_thread(monkeypatch):
    monkeypatch.delattr(threading.Thread, "start")
    monkeypatch.delattr(_thread, "start_new_thread")
    steps = formulas.binary().review("g'(z) = g(z)*g(-z) = g(z)").steps
    assert [step.status for step in steps] == ["proved", "refuted"]


def test_the_step_limit_applies_with_a_frozen_clock(monkeypatch):
    monkeypatch.setattr(budget.time, "monotonic", lambda: 0.0)
    assert "too large" in check(*HUGE_SIDES).hint


def test_seconds_is_a_timeout(monkeypatch):
    monkeypatch.setattr(budget.time, "monotonic", itertools.count().__next__)
    assert "3 seconds" in check((z + 1) ** 2, z**2 + 2 * z + 1, seconds=3).hint


def test_a_cache_hit_costs_as_many_steps_as_a_miss():
    rational_functions.reduce_fraction.cache_clear()
    costs = []
    for _ in range(2):
        with budget.limit_work():
            rational_functions.reduce_fraction((z + 1) ** 9 / (z**2 - 1))
            costs.append(budget.get_spent_steps())
    assert costs[0] == costs[1] > 0


def test_sympy_is_interrupted_and_the_trace_function_is_restored(monkeypatch):
    monkeypatch.setattr(budget, "MAX_SYMPY_CALLS", 10_000)
    previous_trace = sys.gettrace()
    with pytest.raises(budget.BudgetExceededError), budget.limit_sympy_calls():
        sympy.integrate(sympy.exp(z**3) * sympy.log(1 + z**5), z)
    assert sys.gettrace() is previous_trace


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9**9 = 1",
        "sum[k, 1, 10**9](k*z) = z",
        "factorial(10**8) = 1",
        "(z + y + alpha + 1)**900 = 1",
        "g" + "'" * 40 + "(z) = 0",
        "twice(" * 22 + "z" + ")" * 22 + " = 0",
        "exp(exp(exp(exp(exp(exp(z)))))) = 0",
        "exp(" * 25 + "z" + ")" * 25 + " = 0",
        "(" * 500 + "z" + ")" * 500 + " = z",
        "z + " * 20_000 + "z = 0",
    ],
    ids=lambda text: text[:24],
)
def test_oversized_input_ends_with_a_message(text):
    notation = formulas.binary()
    notation.define("twice(t) = t*(1 - t)")
    (step,) = notation.review(text).steps
    assert step.status != "proved" and step.message
