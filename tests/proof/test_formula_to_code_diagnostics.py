"""The model diagnostics in the book's cells and in the library, against the equations."""

import numpy as np
from scipy.stats import binom

from logitbook import fit_binary, with_constant
from tests.proof import chapters
from tests.proof.formula_evaluation import assert_close, assert_sums_close, evaluate_equation

deviance, middle, leverages = chapters.load_functions(
    "15-checking-a-model", "deviance", "middle", "leverages"
)
DOSE, S, N = np.arange(4.0), np.array([1, 4, 3, 8]), np.array([6, 9, 7, 10])


def test_binomial_deviance_residuals_and_log_likelihood():
    fit = fit_binary(DOSE, S, trials=N)
    h = fit.predict_proba(DOSE)[:, 1]
    groups = [{"s": s, "N": n, "h": p} for s, n, p in zip(S, N, h, strict=True)]
    deviances = [evaluate_equation("15", "binomial-deviance", **group) for group in groups]
    assert_close(fit.residuals("deviance") ** 2, deviances)
    assert_close([deviance(S, N, h), fit.deviance], sum(deviances))
    squares = [evaluate_equation("15", "pearson-statistic", **group) for group in groups]
    assert_close(fit.residuals("pearson") ** 2, squares)
    terms = [
        evaluate_equation("15", "binomial-log-likelihood", y=np.arange(n) < s, N=n, h=p)
        for s, n, p in zip(S, N, h, strict=True)
    ]
    assert_close(binom.logpmf(S, N, h), terms)
    assert_close(fit.log_likelihood, sum(terms))


def test_the_sandwich_and_leverage():
    x, y, a = np.array([0.5, 2, -1, 1, 3, 0]), [1, 0, 0, 1, 1, 0], np.array([1, 2, 1, 3, 3, 2])
    fit, X = fit_binary(x, y), with_constant(x)
    formula = evaluate_equation(
        "15", "sandwich-middle", X=X, Y=y, a=a, theta=fit.theta, m=6, n=1, G=3
    )
    assert_sums_close(middle(X, fit.residuals("response"), a), formula)
    sandwich = fit.covariance() @ formula @ fit.covariance() * 3 / 2 * 5 / 4
    np.testing.assert_allclose(fit_binary(x, y, clusters=a).covariance(), sandwich, rtol=1e-6)
    np.testing.assert_allclose(leverages(fit.theta, X), fit.leverage(), rtol=1e-6)
