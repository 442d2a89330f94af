"""Statements unlike those in the book, each with its recorded verdict. See `statements.txt`."""

import re
from functools import cache
from pathlib import Path

import pytest

from logitbook.diagnostics import LANGUAGES
from logitbook.diagnostics.errors import DiagnosticError
from logitbook.proof import check
from tests.proof.verdicts import assert_verdict

PRELUDE = """
from sympy import *
from sympy import Derivative as D, KroneckerDelta as delta

m, n, K = symbols("m n K", integer=True, positive=True)
i, j, k, c, r = symbols("i j k c r", integer=True)
z, t, mu, p = symbols("z t mu p", real=True)
gamma, half, f = Symbol("gamma", positive=True), Rational(1, 2), Function("f")
a, b, x, y = map(IndexedBase, "abxy")
rows, classes, naturals = (i, 1, m), (k, 1, K), (k, 0, oo)
POSITIVE, NEGATIVE = Interval.open(0, oo), Interval.open(-oo, 0)
UNIT, CLASS, FEATURE = {p: Interval.open(0, 1)}, {c: Range(1, K + 1)}, {j: Range(1, n + 1)}
ZERO_ONE, PLUS_MINUS = {y: FiniteSet(0, 1)}, {y: FiniteSet(-1, 1)}

make_function_class = lambda name: type(name, (Function,), {})
g = lambda u: 1/(1 + exp(-u))
normal_pdf = lambda u: exp(-u**2/2)/sqrt(2*pi)
probit = lambda u: (1 + erf(u/sqrt(2)))/2
cloglog = lambda u: 1 - exp(-exp(u))
cauchit = lambda u: half + atan(u)/pi
softplus = lambda u: log(1 + exp(u))
huber = lambda u, d: Piecewise((u**2/2, Abs(u) <= d), (d*(Abs(u) - half*d), True))
score = Sum(a[j]*x[i, j], (j, 1, n))
poisson = gamma**k*exp(-gamma)/factorial(k)
"""
TEXT = Path(__file__).with_name("statements.txt").read_text(encoding="utf-8")
LINES = [line for line in TEXT.splitlines() if line and not line.startswith("#")]

# The text of an internal node or variable, as SymPy would print it.
INTERNAL_TERM = re.compile(
    r"Dummy|\b_\w|\bbound\d|\b(At|Within|Entry|Exp|Log|UnitStep|Delta|Apply|\w+Term)\(|\(·\)"
    r"|Piecewise\(\(1, [^()]*\), \(0, True\)\)"
)


@cache
def build_namespace():
    namespace = {"check": check}
    exec(PRELUDE, namespace)
    return namespace


@cache
def run_check(arguments):
    """Return the verdict, or the `DiagnosticError` that `check` raises. Two tests share it."""
    try:
        return eval(f"check({arguments})", build_namespace())
    except DiagnosticError as error:
        return error


@pytest.mark.parametrize("line", LINES)
def test_verdict(line):
    expected, arguments = line.split(maxsplit=1)
    result = run_check(arguments)
    if expected == "error":
        assert isinstance(result, ValueError)
    else:
        assert not isinstance(result, ValueError), result
        assert_verdict(expected, result.status, result.diagnostic)


@pytest.mark.parametrize(
    "line", [line for line in LINES if not line.startswith(("proved", "refuted"))]
)
def test_a_hint_contains_no_internal_term(line):
    _, arguments = line.split(maxsplit=1)
    diagnostic = run_check(arguments).diagnostic
    for language in LANGUAGES:
        assert not INTERNAL_TERM.search(diagnostic.render(language))
