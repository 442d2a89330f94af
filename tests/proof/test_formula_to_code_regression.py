"""The library's distribution and regression models against the formulas in the chapters.

Each formula is loaded from its page by its label, and evaluated at high precision.
"""

import numpy as np
import pytest

import logitbook
from logitbook import Logistic, Objective
from tests.proof.formula_evaluation import (
    DESIGN,
    THETA,
    X,
    assert_close,
    assert_sums_close,
    evaluate_equation,
)


@pytest.mark.parametrize(("mu", "gamma"), [(0, 1), (3, 0.5), (-1e6, 1e3)])
@pytest.mark.parametrize("distance", [-700, -40, -1.5, 0, 0.25, 40, 700])
def test_the_distribution(mu, gamma, distance):
    x, distribution = mu + gamma * distance, Logistic(mu, gamma)
    assert_close(
        distribution.cdf(x), evaluate_equation("01", "logistic-cdf", x=x, mu=mu, gamma=gamma)
    )
    assert_close(
        distribution.pdf(x), evaluate_equation("01", "logistic-pdf", x=x, mu=mu, gamma=gamma)
    )
    assert_close(distribution.mean, evaluate_equation("01", "logistic-mean", mu=mu, gamma=gamma))
    assert_close(
        distribution.variance, evaluate_equation("01", "logistic-variance", mu=mu, gamma=gamma)
    )


@pytest.mark.parametrize("p", [1e-300, 1e-9, 0.3, 0.5 + 1e-9, 1 - 1e-15])
def test_the_inverses(p):
    assert_close(
        Logistic(2, 3).quantile(p), evaluate_equation("01", "logistic-quantile", p=p, mu=2, gamma=3)
    )
    assert_close(logitbook.logit(p), evaluate_equation("02", "logit", p=p))


@pytest.mark.parametrize("z", [-700, -40, -1, 0, 1e-12, 2, 40, 700])
def test_the_sigmoid(z):
    assert_close(logitbook.sigmoid(z), evaluate_equation("02", "sigmoid", z=z))
    assert_close(logitbook.log_sigmoid(z), evaluate_equation("11", "stable-log-sigmoid", z=z))


@pytest.mark.parametrize(
    "z", [[0.5, -1, 2], [1000, 999, 400], [-1000, -1001, -1700], [0, -40, -50]]
)
def test_the_softmax(z):
    assert_close(logitbook.log_sum_exp(z), evaluate_equation("06", "log-sum-exp", z=z, K=3))
    assert_close(
        logitbook.softmax(z), [evaluate_equation("06", "softmax", z=z, K=3, k=k) for k in (1, 2, 3)]
    )


SCALES = pytest.mark.parametrize("scale", [1, 20, 130])  # scores differ by up to about 700


@SCALES
@pytest.mark.parametrize("y", [[1, 0, 0, 1], [0, 0, 1, 1]])  # with and without misclassified rows
def test_the_binary_model(scale, y):
    theta, model = scale * THETA[0], Objective.binary(X, y)

    def evaluate_formula(label):
        return evaluate_equation("03", label, theta=theta, Y=y, **DESIGN)

    rows = [evaluate_equation("03", "binary-model", theta=theta, x=x, n=2) for x in X]
    assert_close(model.probabilities(theta), rows)
    assert_close(model.log_likelihood(theta), evaluate_formula("log-likelihood"))
    assert_close(model.cost(theta), evaluate_formula("binary-cost"))
    assert_sums_close(
        model.log_likelihood_gradient(theta), evaluate_formula("binary-gradient-matrix")
    )
    assert_sums_close(
        model.log_likelihood_hessian(theta), evaluate_formula("binary-hessian-matrix")
    )


@SCALES
def test_the_multinomial_model(scale):
    y = np.array([0, 2, 1, 1])
    theta, model = scale * THETA[:2], Objective.multinomial(X, y)

    def evaluate_formula(label, **extra_values):
        return evaluate_equation("05", label, theta=theta, Y=y + 1, K=3, **DESIGN, **extra_values)

    for x, p in zip(X, model.probabilities(theta), strict=True):
        assert_close(p[:2], [evaluate_formula("multinomial-probability", x=x, k=k) for k in (1, 2)])
        assert_close(p[2], evaluate_formula("multinomial-reference", x=x))
    assert_close(model.log_likelihood(theta), evaluate_formula("multinomial-log-likelihood"))
    gradient = [evaluate_formula("multinomial-gradient", c=c) for c in (1, 2)]
    assert_sums_close(model.log_likelihood_gradient(theta), gradient)


@SCALES
@pytest.mark.parametrize("y", [[0, 2, 1, 1], [2, 2, 0, 1]])
def test_the_softmax_model(scale, y):
    theta, model, classes = scale * THETA, Objective.softmax(X, y), (1, 2, 3)

    def evaluate_formula(label, **extra_values):
        return evaluate_equation(
            "06", label, theta=theta, Y=np.add(y, 1), K=3, **DESIGN, **extra_values
        )

    rows = [[evaluate_formula("softmax", z=theta @ x, k=k) for k in classes] for x in X]
    assert_close(model.probabilities(theta), rows)
    assert_close(model.cost(theta), evaluate_formula("softmax-cost"))
    assert_sums_close(
        model.cost_gradient(theta), [evaluate_formula("softmax-gradient", c=c) for c in classes]
    )
    blocks = [[evaluate_formula("softmax-hessian", k=k, c=c) for c in classes] for k in classes]
    assert_sums_close(model.cost_hessian(theta), np.block(blocks))
