"""The prover's diagnostics: their text in both languages, and their use of a `SourceMap`."""

from dataclasses import replace

import pytest
from sympy import Dummy, IndexedBase, Integral, Piecewise, Rational, S, Sum, exp, log, symbols

from logitbook.diagnostics import Span
from logitbook.proof import check
from logitbook.proof.numeric.sympy_point import SympyStatement, build_point_factory
from logitbook.proof.prover.nodes import At, Within
from logitbook.proof.prover.source_map import SourceMap
from logitbook.proof.prover.terms import Entry, Exp, Log
from logitbook.proof.verdict import Problem

z = symbols("z", real=True)
i, n = symbols("i n", integer=True)
x = IndexedBase("x")
anonymous_index = Dummy(integer=True)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (2 * Within(x[i], i, S.One, n), "2*x[i]"),
        (Sum(x[anonymous_index, i], (anonymous_index, 1, n)), "Sum(x[j, i], (j, 1, n))"),
        (Dummy("k") + 1, "k + 1"),
        (Log(Entry(Dummy("x"), i)) * Exp(z), "exp(z)*log(x[i])"),
        (At(z**2, z, n), "(z**2 | z = n)"),
        (Piecewise((1, z > 0), (0, True)), "indicator(z > 0)"),
        (Piecewise((z, z > 0), (0, True)), "Piecewise((z, z > 0), (0, True))"),
    ],
)
def test_the_default_source_map_hides_internal_nodes(expression, expected):
    assert SourceMap().format(expression) == expected


@pytest.mark.parametrize(("rate", "expected"), [(n, "n"), (x[i], "x[i]")])
def test_a_side_condition_of_an_antiderivative_names_the_parameter(rate, expected):
    t = symbols("t", real=True)
    verdict = check(Integral(exp(rate * t), (t, 0, 1)), Integral(exp(rate * t), (t, 0, 1)))
    assert verdict.diagnostic.id == "prover.requires-nonzero"
    assert verdict.diagnostic.parameters == {"expression": expected}


def test_a_hint_uses_the_source_map_of_the_problem():
    span = Span("log(my z)", 4, 8)

    class FixedSourceMap(SourceMap):
        def format(self, expression):
            return span.text

        def find_span(self, expression):
            return span

    sides = log(z), log(z)
    make_point = build_point_factory(SympyStatement(sides, {}, {}, frozenset()))
    problem = Problem(*sides, "=", {}, {}, make_point)
    assert problem.decide().diagnostic.parameters == {"expression": "z"}
    diagnostic = replace(problem, source_map=FixedSourceMap()).decide().diagnostic
    assert (diagnostic.parameters, diagnostic.span) == ({"expression": "my z"}, span)


@pytest.mark.parametrize(
    ("sides", "english", "chinese"),
    [
        ((1, 2), "The left side is 1 and the right side is 2.", "左边为 1，右边为 2。"),
        (
            (log(z**2), 2 * log(z)),
            "At z = -1, the left side is 0 and the right side is not a real number.",
            "当 z = -1 时，左边为 0，右边不是实数。",
        ),
        (
            (1, 1 + Rational(1, 10**9)),
            "The left side is 1 and the right side is 1 (they differ by 1.0e-9).",
            "左边为 1，右边为 1（两者相差 1.0e-9）。",
        ),
    ],
)
def test_a_counterexample_is_described_in_both_languages(sides, english, chinese):
    verdict = check(*sides)
    assert (verdict.diagnostic, verdict.hint) == (None, "")
    assert str(verdict.counterexample) == english
    assert verdict.counterexample.describe().render("zh") == chinese
