"""Penalised fits reach the true minimum, even where the penalty is all that settles it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special
from sklearn import datasets
from sklearn.linear_model import LogisticRegression

from logitbook import fit_binary, fit_multinomial, fit_softmax

pytestmark = pytest.mark.filterwarnings("error")

MODELS = [(fit_binary, 2), (fit_multinomial, 3), (fit_softmax, 4)]


def simulate(m, K, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(m, 3))
    return X, (X @ random.normal(size=(3, K)) + random.gumbel(size=(m, K))).argmax(axis=1)


@pytest.mark.parametrize("standardised", [False, True])
@pytest.mark.parametrize("name", ["breast_cancer", "iris", "wine", "digits"])
def test_probabilities_match_a_tightly_converged_scikit_learn(name, standardised):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    if standardised:
        X = (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-9)
    reference = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y)
    fit = (fit_binary if y.max() == 1 else fit_softmax)(X, y, l2=1)
    assert_allclose(fit.predict_proba(X), reference.predict_proba(X), rtol=0, atol=1e-6)


@pytest.mark.parametrize(("unit", "l2"), [(1, 1e-10), (1e6, 1e-4), (1e15, 1)])
@pytest.mark.parametrize("m", [200, 8_000])
@pytest.mark.parametrize(("fit_model", "K"), MODELS)
def test_a_faint_penalty_still_shares_out_a_repeated_column(fit_model, K, m, unit, l2):
    """Columns x and 2x act as the one column √5·x, and take 1/√5 and 2/√5 of its coefficient."""
    X, y = simulate(m, K)
    x = X[:, 0] * unit
    fit = fit_model(np.column_stack([x, 2 * x, X[:, 1:]]), y, l2)
    merged = fit_model(np.column_stack([5**0.5 * x, X[:, 1:]]), y, l2)
    assert_allclose(fit.coef[..., :2], merged.coef[..., :1] * [1, 2] / 5**0.5, 1e-3)
    assert_allclose(fit.log_likelihood, merged.log_likelihood, 1e-8)


@pytest.mark.parametrize(("fit_model", "K"), MODELS)
def test_a_total_beside_its_parts_gets_the_shortest_coefficients(fit_model, K):
    X, y = simulate(300, K)
    X = np.round(X * [1e3, 1e5, 10])
    fit = fit_model(np.column_stack([X, X[:, 0] + X[:, 1]]), y, l2=1e-8)
    parts = np.column_stack([np.eye(3), [1, 1, 0]])
    assert_allclose(fit.coef, fit_model(X, y).coef @ np.linalg.pinv(parts).T, 1e-4)


@pytest.mark.parametrize("l2", [1e-8, 1, 100])
def test_start_and_end_times_that_differ_by_seconds(l2):
    X, y = simulate(500, 2)
    start = np.round(1.7e9 + 3e7 * X[:, 1])
    end = start + np.round(5 + X[:, 0])
    fit = fit_binary(np.column_stack([start, end]), y, l2)

    # Their sum and difference, over √2, carry the same penalty and are far from collinear.
    Z = np.column_stack([np.ones(len(y)), (start + end - 3.4e9) / 2**0.5, (end - start) / 2**0.5])
    theta, ridge = np.zeros(3), np.array([0, l2, l2])
    for _ in range(20):
        p = special.expit(Z @ theta)
        hessian = Z.T * p * (1 - p) @ Z + np.diag(ridge)
        theta += np.linalg.solve(hessian, (y - p) @ Z - ridge * theta)
    assert_allclose(fit.predict_proba(np.column_stack([start, end]))[:, 1], p, atol=1e-6)


@pytest.mark.parametrize(("fit_model", "K"), MODELS)
def test_a_weak_penalty_shares_out_a_repeated_column_among_many(fit_model, K):
    """The cost hardly depends on the shares, so a solver that watches only the cost stops early."""
    random = np.random.default_rng(0)
    X = random.normal(size=(4_000, 60))
    y = (X @ random.normal(size=(60, K)) / 8 + random.gumbel(size=(4_000, K))).argmax(axis=1)
    coef = fit_model(np.column_stack([X, 2 * X[:, 0]]), y, l2=0.001).coef
    assert_allclose(coef[..., -1], 2 * coef[..., 0], atol=1e-5)


def test_a_missing_value_among_collinear_columns_is_named():
    X, y = simulate(60_000, 2)
    X = np.column_stack([X, X[:, 0]])
    X[59_001, 1] = np.nan
    with pytest.raises(ValueError, match="column 1, row 59001"):
        fit_binary(X, y, l2=1e-9)


@pytest.mark.parametrize(("m", "n", "K"), [(10_000, 30, 2), (8_000, 30, 6)])
def test_the_worst_row_of_a_large_table(m, n, K):
    random = np.random.default_rng(0)
    X = random.normal(size=(m, n))
    y = (X @ random.normal(size=(n, K)) * 2 / n**0.5 + random.gumbel(size=(m, K))).argmax(axis=1)
    reference = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y)
    fit = (fit_binary if K == 2 else fit_softmax)(X, y, l2=1)
    assert_allclose(fit.predict_proba(X), reference.predict_proba(X), rtol=0, atol=5e-6)
