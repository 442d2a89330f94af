"""`Notation.review`, `declare` and `record`: what a reader's browser calls."""

import json
from dataclasses import replace

import pytest

from logitbook import formulas
from logitbook.proof import FormulaError, Notation, StepError


def get_statuses(review):
    return [step.status for step in review.steps]


def test_every_step_gets_a_verdict_after_a_bad_one():
    review = formulas.binary().review(
        r"""
        g(-z)
        = g(z)
        = 1/(1 + e^{-z})
        = 1/(1 + e^{-z}
        = g(z)
        = g(z)*(sin(z)**2 + cos(z)**2)
        >= 0*z - 1 + g(z)*(sin(z)**2 + cos(z)**2)
        """
    )
    assert get_statuses(review) == ["refuted", "proved", "unread", "unread", "undecided", "proved"]
    assert review.steps[0].message.startswith("At $z = ")
    assert "line before" in review.steps[3].message
    assert [bool(step.latex) for step in review.steps] == [True, True, False, True, True, True]


@pytest.mark.parametrize("text", ["", "z", "=", "= = =", "z := 1", "X @ X = X", "q = 1", "\0 = ☃"])
def test_invalid_text_is_unread_and_raises_nothing(text):
    review = formulas.binary().review(text)
    assert set(get_statuses(review)) == {"unread"} and all(step.message for step in review.steps)
    assert json.dumps(review.record()) and repr(review) and review._repr_latex_()


def test_a_condition_that_cannot_be_read_is_not_ignored():
    assert get_statuses(formulas.binary().review("z = z = z", "z >")) == ["unread", "unread"]


def test_a_readers_text_stays_text():
    latex = formulas.binary().review(r"z = z = \href{x}{y} ?? $ }  # $\href{x}{y}$")._repr_latex_()
    assert r"\href" not in latex and latex.count("$") == 2


def test_a_review_prints_even_the_standing_conditions():
    assert formulas.binary().review("y**2 = y").conditions == r"for $y \in \{0, 1\}$"


def test_a_reader_declares_their_own_notation():
    notation = Notation()
    notation.declare(
        r"""
        i = 1, \dots, N
        k, l \in \{1, ..., C\}     # classes
        a_k
        t > 0
        q_k = e^{a_k/t} / \sum_l e^{a_l/t}
        """
    )
    assert get_statuses(notation.review(r"\sum_k q_k = 1 = \sum_i 1/N = t")) == [
        "proved",
        "proved",
        "refuted",
    ]
    with pytest.raises(FormulaError, match="u = nothing"):
        notation.declare("u = nothing")


@pytest.mark.parametrize("model", ["distribution", "binary", "multinomial", "softmax"])
def test_a_notation_survives_json(model):
    notation = getattr(formulas, model)()
    copy = Notation.from_record(json.loads(json.dumps(notation.record())))
    assert copy.record() == notation.record()
    for name, declaration in notation.names.items():
        assert copy.names[name] == replace(declaration, title="")


def test_separate_equations_are_not_compared_with_each_other():
    review = formulas.binary().review("g(0) = 1/2\ng(-z) = 1 - g(z)")
    assert get_statuses(review) == ["proved", "proved"]
    assert [step.head for step in review.steps] == ["", "g(-z)"]


CITING_STEP = "b + exp(t) + exp(u) >= b + 2 + t + u  # [tangents]"


@pytest.fixture
def tangents():
    notation = Notation()
    notation.declare("t \n u \n b \n v = u")
    notation.derive("exp(t) + exp(v) >= 1 + t + exp(v) >= 2 + t + v", label="tangents")
    return notation


def test_a_step_may_cite_a_proved_equation(tangents):
    with pytest.raises(StepError, match="undecided"):
        tangents.derive(CITING_STEP.partition("#")[0])
    equation = tangents.derive(CITING_STEP)
    assert (equation.status, equation.steps[0].cites) == ("proved", "tangents")


def test_a_citation_proves_only_what_follows_from_it(tangents):
    assert get_statuses(tangents.review(CITING_STEP.replace(">=", "<="))) == ["refuted"]
    assert get_statuses(tangents.review(CITING_STEP.replace(">=", ">"))) == ["refuted"]
    with pytest.raises(StepError, match="undecided"):
        tangents.derive("sin(t)**2 + cos(t)**2 = 1  # [tangents]")


def test_a_citation_is_invalid_once_its_names_change(tangents):
    tangents.define("v = 2*u")
    assert get_statuses(tangents.review(CITING_STEP)) == ["undecided"]
