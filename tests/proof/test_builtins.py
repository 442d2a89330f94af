"""The registry of built-in functions."""

import math

import pytest
import sympy

from logitbook import formulas
from logitbook.proof import Notation
from logitbook.proof.semantics import builtins

SCALAR_FUNCTIONS = [
    function
    for function in builtins.FUNCTIONS.values()
    if not isinstance(function, builtins.MatrixFunction)
]


def get_statuses(text):
    return [step.status for step in formulas.binary().review(text).steps]


@pytest.mark.parametrize("function", SCALAR_FUNCTIONS, ids=lambda function: function.name)
@pytest.mark.parametrize("values", [(0.75, 0.5), (3, 3)])
def test_the_symbolic_and_numeric_definitions_agree(function, values):
    arguments = values[: function.arity]
    expected = float(function.symbolic(*map(sympy.Rational, arguments)).doit())
    for name in (function.name, *function.aliases):
        expression = Notation().parse(f"{name}({', '.join(map(str, arguments))})")
        assert math.isclose(expression.evaluate(), expected, rel_tol=1e-12)


@pytest.mark.parametrize("function", builtins.FUNCTIONS.values(), ids=lambda f: f.name)
def test_a_call_reads_back_from_its_latex(function):
    notation = formulas.binary()
    arguments = {"diag": "w", "inv": "W"}.get(
        function.name, ", ".join(["j", "n"][: function.arity])
    )
    expression = notation.parse(f"{function.name}({arguments})")
    assert notation.parse(expression.latex) == expression


def test_one_entry_adds_a_function(monkeypatch):
    text = r"\frac{d}{dz} \tanh z = \operatorname{sech}^2 z = sech(z)"
    assert get_statuses(text) == ["unread", "unread"]
    sech = builtins.Function(
        "sech",
        symbolic=lambda u: 1 / sympy.cosh(u, evaluate=False),
        numeric=lambda calculator, u: calculator.mp.sech(u),
    )
    monkeypatch.setitem(builtins.FUNCTIONS, "sech", sech)
    assert get_statuses(text) == ["proved", "refuted"]
    assert get_statuses("sech(theta)[j] = 1/cosh(theta[j])") == ["proved"]
    assert Notation().parse("sech(0)").latex == r"\operatorname{sech}(0)"
