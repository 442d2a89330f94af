"""The ordinal, choice and preference models in the book and the library, against the equations."""

import numpy as np
import pytest

from logitbook import datasets, fit_ordinal
from tests.proof import chapters
from tests.proof.formula_evaluation import assert_close, assert_sums_close, evaluate_equation

below_and_above, choice_cost, elo, dpo_cost = chapters.load_functions(
    "18-order-choice-and-preference", "below_and_above", "choice_cost", "elo", "dpo_cost"
)
THETA = np.array([0.8, -0.5])
OPTIONS = np.array([[0.5, -1.25], [2, 0.75], [-1.5, 0.25]])


@pytest.mark.parametrize("x", OPTIONS)
def test_the_ordinal_row(x):
    (below,), (above,) = below_and_above(THETA, [-1, 0.5], x[None], np.array([1]))
    row = {"theta": THETA, "x": x, "n": 2, "a": -1, "d": 1.5}
    assert_close(1 - below - above, evaluate_equation("18", "ordinal-class-probability", **row))
    gradient = [evaluate_equation("18", "ordinal-gradient", j=j, **row) for j in (1, 2)]
    assert_close((below - above) * x, gradient)


def test_the_library_fits_the_printed_ordinal_model():
    voters = datasets.anes96()
    fit, x = fit_ordinal(voters[["conservatism", "age"]], voters["party"]), [5, 40]
    values = {"theta": fit.coef, "b": fit.cutpoints, "x": x, "n": 2, "K": 7}
    expected = [evaluate_equation("18", "ordinal-model", k=k, **values) for k in range(1, 7)]
    assert_close(fit.predict_proba([x])[0].cumsum()[:-1], expected)


@pytest.mark.parametrize("y", [1, 2, 3])
def test_the_conditional_logit(y):
    cost, gradient = choice_cost(THETA, OPTIONS[None], np.eye(3)[[y - 1]])
    values = {"theta": THETA, "x": OPTIONS, "n": 2, "K": 3}
    assert_close(np.exp(-cost), evaluate_equation("18", "conditional-logit", k=y, **values))
    expected = [
        evaluate_equation("18", "conditional-logit-gradient", y=y, j=j, **values) for j in (1, 2)
    ]
    assert_sums_close(-gradient, expected)


@pytest.mark.parametrize(("y", "winner", "loser"), [(1, 0, 2), (0, 2, 0)])
def test_the_elo_update(y, winner, loser):
    theta, points = np.array([0.3, -0.2, 1.1]), 400 / np.log(10)
    ratings = elo([winner], [loser], 0.1 * points, points * theta)[-1]
    assert_close(
        ratings[0],
        evaluate_equation("18", "elo-update", theta=theta, alpha=0.1, y=y, k=1, c=3, K=3),
    )


@pytest.mark.parametrize("beta", [0.1, 2])
def test_the_dpo_loss(beta):
    reference = [0.5, 0.3, 0.2]
    values = {"r": [0.4, -0.3, 0.9], "rho": reference, "beta": beta, "K": 3}
    policy = [evaluate_equation("18", "tilted-policy", k=k, **values) for k in (1, 2, 3)]
    loss = dpo_cost(np.log(policy), reference, beta, [0], [2])
    assert_close(loss, evaluate_equation("18", "dpo-loss", k=1, c=3, **values))
