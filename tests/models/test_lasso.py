"""The lasso and the elastic net: against scikit-learn, and against the conditions for a minimum."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import datasets
from sklearn.linear_model import LogisticRegression

from logitbook import SeparationError, fit_binary, fit_softmax, lasso_path

pytestmark = pytest.mark.filterwarnings("error")


def simulate(m, n, K=2, shared=0.5):
    random = np.random.default_rng(m + n)
    X = random.normal(size=(m, n)) + shared * random.normal(size=(m, 1))
    return X, (X[:, :5] @ random.normal(size=(5, K)) + random.gumbel(size=(m, K))).argmax(axis=1)


def assert_is_the_minimum(fit, X, y):
    """The pull on each coefficient is l1 if it is nonzero, and at most l1 if it is 0."""
    coef = np.atleast_2d(fit.coef)
    errors = (np.eye(len(fit.classes))[y] - fit.predict_proba(X)).T[-len(coef) :]
    pull = errors @ (X - X.mean(axis=0)) - fit.l2 * coef
    excess = np.where(coef == 0, np.maximum(abs(pull) - fit.l1, 0), pull - fit.l1 * np.sign(coef))
    assert np.all(abs(excess) <= 1e-6 * len(y) * X.std(axis=0) + 1e-9)
    assert_allclose(errors.mean(axis=1), 0, atol=1e-6)


@pytest.mark.parametrize(("K", "l1", "l2"), [(2, 6, 0), (2, 4, 4), (3, 5, 0), (4, 4, 2)])
def test_it_matches_scikit_learn(K, l1, l2):
    X, y = simulate(150, 12, K)
    fit = (fit_binary if K == 2 else fit_softmax)(X, y, l2, l1=l1)
    peer = LogisticRegression(alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), tol=1e-11).fit(X, y)
    assert_allclose(np.atleast_2d(fit.coef), peer.coef_, atol=1e-6)
    assert np.array_equal(np.atleast_2d(fit.coef) == 0, peer.coef_ == 0) and 0 in fit.coef


@pytest.mark.parametrize(
    ("shape", "l1"),
    [
        ((60, 900), 2),
        ((40, 300), 0.01),
        ((80, 200, 4), 1),
        ((20_000, 12), 100),
        ((6_000, 8, 3), 30),
        ((3_000, 150, 2, 30), 3),
    ],
)
def test_wide_tall_and_correlated_tables(shape, l1):
    X, y = simulate(*shape)
    X = np.column_stack([X, X[:, 0], -2 * X[:, 1], np.ones(len(y))])
    assert_is_the_minimum((fit_binary if y.max() == 1 else fit_softmax)(X, y, l1=l1), X, y)


@pytest.mark.parametrize("name", ["breast_cancer", "wine"])
def test_the_path_on_raw_real_data(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    penalties, fits = path = lasso_path(X, y)
    assert [fit.l1 for fit in fits] == penalties.tolist() and len(fits) == 50
    assert not path.coef[0].any() and path.coef[1].any()
    for fit in [*fits[::7], *lasso_path(X, y, penalties=[0.01, 1]).fits]:
        assert_is_the_minimum(fit, X, y)


def test_softmax_with_two_classes_halves_the_binary_fit():
    X, y = simulate(60, 8)
    half = fit_binary(X, y, l1=2).theta / 2
    assert_allclose(fit_softmax(X, y, l1=2).theta, [-half, half], atol=1e-8)


def test_weights_are_counts():
    (X, y), counts = simulate(60, 8), np.arange(60) % 3
    repeated = fit_binary(X.repeat(counts, axis=0), y.repeat(counts), l1=2)
    assert_allclose(fit_binary(X, y, weights=counts, l1=2).theta, repeated.theta, atol=1e-8)


def test_what_the_lasso_cannot_give_is_refused():
    with pytest.raises(ValueError, match="l1=0"):
        fit_binary(*simulate(60, 8), l1=2).standard_errors()
    with pytest.raises(SeparationError, match="penalty is too small"):
        fit_binary([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1], l1=1e-18)
