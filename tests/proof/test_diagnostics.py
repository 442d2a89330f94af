"""The checker's messages, as data and in each language."""

import json
import re

import pytest

from logitbook import formulas
from logitbook.diagnostics import Diagnostic, Message
from logitbook.proof import FormulaError


def review_step(text, where="", declarations=""):
    notation = formulas.binary()
    notation.declare(declarations)
    return notation.review(text, where).steps[-1]


@pytest.mark.parametrize(
    ("text", "expected_id", "expected_span"),
    [
        ("z = 1 + thet", "semantics.misspelt-name", "thet"),
        (r"z = 2 \cdot (θ + 𝐘)", "semantics.shape-mismatch", "θ + 𝐘"),
        ("z = (z + 1", "syntax.unclosed-bracket", "("),
        ("z = z ? 1", "syntax.invalid-character", "?"),
        ("z = 3 + 1/2z", "syntax.ambiguous", "1/2z"),
        (r"z = z \frac{z−1}{z−1}", "prover.requires-nonzero", "z−1"),
    ],
)
def test_a_diagnostic_has_an_identifier_and_the_span_of_its_cause(text, expected_id, expected_span):
    diagnostic = review_step(text).diagnostic
    assert expected_id in [part.id for part in diagnostic.walk()]
    assert (diagnostic.span.source, diagnostic.span.text) == (text, expected_span)


@pytest.mark.parametrize(
    ("text", "declarations", "expected_quote"),
    [
        ("1{y = 1}/1{y = 1} = 1", "", "1{y = 1}"),
        (r"\frac{θᵀx}{θᵀx} = 1", "", "θᵀx"),
        ("(z if z > 0 else 0)/(z if z > 0 else 0) = 1", "", "z if z > 0 else 0"),
        ("f(θ_1) = f(θ_1)", "f(u) = 1/(1 - u)", "1 - theta[1]"),
        ("f(x) = f(x)", "f(x) = 1/sum[j](x[j])", "sum[j, 0, n](x[j])"),
    ],
)
def test_a_hint_quotes_the_reader_and_no_internal_term(text, declarations, expected_quote):
    message = review_step(text, declarations=declarations).message
    assert f"where {expected_quote} is nonzero" in message


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("z = 2z", ""),
        ("X @ X = X", ""),
        ("z/z = 1", ""),
        ("z = z", "z"),
        (r"z = \sum_i y_i + h_i", ""),
    ],
)
def test_a_message_is_rendered_in_chinese_from_its_record(text, where):
    diagnostic = review_step(text, where).diagnostic
    copy = Diagnostic.from_record(json.loads(json.dumps(diagnostic.record())))
    assert copy == diagnostic
    assert re.search("[\u4e00-\u9fff]", chinese := copy.render("zh"))
    assert not re.search(r"[a-z]{2,} [a-z]{2,}", chinese)


def test_a_review_renders_its_conditions_in_each_language():
    review = formulas.binary().review("h(x) = 1/2", "theta[j] = 0")
    assert review.record()["conditions"].endswith(r"$\theta_{j} = 0$ at every $j$")
    assert review.record("zh")["conditions"].endswith(r"$\theta_{j} = 0$ 对每个 $j$ 成立")


def test_an_error_in_a_declaration_keeps_its_cause():
    with pytest.raises(FormulaError) as error:
        formulas.binary().declare("u = nothing")
    assert "nothing 尚未声明" in error.value.diagnostic.render("zh")


def test_a_message_must_have_the_same_fields_in_each_language():
    with pytest.raises(ValueError, match="same fields"):
        Message("test.mismatch", en="{name} is missing.", zh="缺少 {text}。")


def test_names_can_be_listed_after_an_index_is_declared_again():
    notation = formulas.binary()
    notation.declare("i > 0")
    entries = {entry["typed"]: entry["latex"] for entry in notation.list_names()}
    assert entries["J(theta)"] == r"J(\theta) = \dots"
