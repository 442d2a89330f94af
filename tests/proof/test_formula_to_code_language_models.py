"""The book's code for sampling, attention and distillation, against its equations."""

import itertools

import numpy as np
import pytest

from tests.proof.chapters import load_functions
from tests.proof.formula_evaluation import assert_close, evaluate_equation

FUNCTION_NAMES = ["next_probabilities", "attention", "attend_online", "distillation_gradient"]
next_probabilities, attention, attend_online, distillation_gradient = load_functions(
    "20-softmax-in-language-models", *FUNCTION_NAMES
)
Z = np.array([0.5, -1, 2])
QUERIES, KEYS = np.random.default_rng(0).normal(size=(2, 3, 2))
VALUES = np.array([1.5, -2, 0.25])


@pytest.mark.parametrize("T", [0.25, 1, 7])
def test_temperature_and_distillation(T):
    tempered = [
        evaluate_equation("20", "temperature-as-power", z=Z, T=T, K=3, k=k) for k in (1, 2, 3)
    ]
    assert_close(next_probabilities(Z, T), tempered)
    values = {"z": Z, "w": VALUES, "T": T, "K": 3}
    gradient = [evaluate_equation("20", "distillation-gradient", c=c, **values) for c in (1, 2, 3)]
    assert_close(distillation_gradient(Z, VALUES, T), gradient)


@pytest.mark.parametrize(
    ("settings", "probabilities"),
    [({"top_k": 1}, [0, 1, 0]), ({"top_p": 0.45}, [0, 1, 0]), ({"top_p": 0.55}, [0, 5 / 8, 3 / 8])],
)
def test_top_k_and_top_p_truncation(settings, probabilities):
    assert_close(next_probabilities(np.log([0.2, 0.5, 0.3]), **settings), probabilities)


@pytest.mark.parametrize("position", [1, 2, 3])
def test_a_position_attends_to_itself_and_the_past(position):
    values = {
        "q": QUERIES[position - 1],
        "k": KEYS[:position],
        "v": VALUES[:position],
        "N": position,
        "d": 2,
    }
    output = attention(QUERIES, KEYS, VALUES)[0][position - 1]
    assert_close(output, evaluate_equation("20", "attention-output", **values))


@pytest.mark.parametrize("scores", [Z, 1000 + Z, [-2000, -2001, -1999], [900, 0, -900]])
def test_online_attention(scores):
    formula = evaluate_equation("20", "online-result", s=scores, v=VALUES, N=3)
    assert_close(attend_online(scores, VALUES), formula)


def test_independent_signs_meet_the_assumption():
    signs = np.array(list(itertools.product([-1, 1], repeat=4)))
    values = {"u": signs[:, :2] * signs[:, 2:], "m": 16, "d": 2}
    pairs = [{"r": r, "r'": other} for r in (1, 2) for other in (1, 2)]
    moments = [evaluate_equation("20", "term-moments", **pair, **values) for pair in pairs]
    assert_close(moments, [1, 0, 0, 1])
    assert_close(evaluate_equation("20", "dot-product-square", **values), 2)
