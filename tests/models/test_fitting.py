"""Small hard inputs with known answers, and the invariances of the unpenalised fit."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from logitbook import datasets, fit_binary, fit_multinomial, fit_softmax

pytestmark = pytest.mark.filterwarnings("error")

k = np.arange(1, 13)
Y = np.array([0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1])
Y3 = np.array([0, 0, 1, 0, 2, 1, 0, 2, 1, 2, 1, 2])
B = np.array([3, 1, 4, 1, 5, 9, 2, 6, 5, 8, 5, 2])
INTERCEPT, SLOPE, LOG_LIKELIHOOD = -2.1443982194, 0.3299074184, -6.8046821926


@pytest.mark.parametrize(
    ("x", "unit"),
    [
        (k.tolist(), 1),
        (1.7e9 + 86400 * k, 86400),
        (1e15 + k, 1),
        (1_700_000_000 * 10**9 + 2**40 * k, 2**40),
        (1e-8 * k, 1e-8),
        (1e-200 * k, 1e-200),
        (1e200 * k, 1e200),
        ((10 * k).astype(np.int8), 10),
        ((20 * k).astype(np.uint8), 20),
        ((1e6 + k).astype(np.float32), 1),
        (pd.Series(k, dtype="Int64", name="k"), 1),
    ],
)
def test_units_and_offsets_do_not_matter(x, unit):
    fit, plain = fit_binary(x, Y), fit_binary(k, Y)
    assert_allclose([fit.coef[0] * unit, fit.log_likelihood], [SLOPE, LOG_LIKELIHOOD], 1e-9)
    assert_allclose(fit.standard_errors()[1] * unit, plain.standard_errors()[1], 1e-9)
    assert_allclose(fit.predict_proba(x), plain.predict_proba(k), 1e-9)
    assert_allclose(fit.marginal_effects().upper * unit, plain.marginal_effects().upper, 1e-9)
    upper = [f.intervals(method="profile").upper[1] for f in (fit, plain)]
    assert_allclose(upper[0] * unit, upper[1], 1e-7)


@pytest.mark.parametrize(("degree", "m"), [(2, 200), (3, 200), (2, 60_000), (3, 60_000)])
def test_a_year_and_its_powers(degree, m):
    random = np.random.default_rng(0)
    t = random.integers(-10, 11, m).astype(float)
    y = random.logistic(size=m) < 0.1 * t - 0.01 * t**2
    powers = np.arange(1, degree + 1)
    raw, centred = (fit_binary(base[:, None] ** powers, y) for base in (t + 2010, t))
    assert_allclose(raw.log_likelihood, centred.log_likelihood, 1e-11)
    assert_allclose(raw.coef[-1], centred.coef[-1], 1e-6)
    assert_allclose(raw.standard_errors()[-1], centred.standard_errors()[-1], 1e-8)


@pytest.mark.parametrize(
    "y",
    [
        Y[:, None],
        Y + 1,
        2 * Y - 1,
        Y.astype(bool),
        Y.astype(float),
        np.array(["no", "yes"])[Y],
        [["no", "yes"][label] for label in Y],
        pd.Series(Y).map({0: "no", 1: "yes"}),
        pd.Series(Y, dtype="boolean"),
        pd.DataFrame({"y": Y}),
        pd.DataFrame({"cat": Y}),
        pd.Categorical.from_codes(Y, ["low", "high", "unused"], ordered=True),
        pd.Series(pd.Categorical.from_codes(1 - Y, ["yes", "no"])),
        pd.Series(pd.Categorical.from_codes(2 * Y, ["well", "unused", "ill"], ordered=True)),
    ],
)
def test_any_kind_of_label(y):
    fit = fit_binary(k, y)
    assert_allclose(fit.theta, [INTERCEPT, SLOPE], 1e-9)
    assert fit.predict([1, 12]).tolist() == np.ravel(y)[[0, -1]].tolist()


def test_newton_overshoots():
    x = [[1, -1, -291, -14, 0, 39, 27, -1], [2, 500, -106, 2, 2, 4, 0, 0]]
    fit = fit_binary(np.transpose(x), [0, 0, 0, 0, 1, 1, 1, 1])
    assert_allclose(
        [*fit.theta, fit.log_likelihood], [2.30679, 0.440856, -1.13194, -1.7844717], 1e-5
    )


@pytest.mark.parametrize("far", [1e4, 1e6, 2e8])
@pytest.mark.parametrize("l2", [0, 1])
def test_a_far_outlier_on_its_own_side_changes_nothing(far, l2):
    assert_allclose(fit_binary([*k, far], [*Y, 1], l2).theta, fit_binary(k, Y, l2).theta, 1e-6)


@pytest.mark.parametrize("far", [1e4, 1e6, 2e8])
def test_a_far_outlier_on_the_wrong_side_still_fits(far):
    x, y = np.append(k, far), np.append(Y, 0)
    errors = y - fit_binary(x, y).predict_proba(x)[:, 1]
    assert_allclose([errors.sum(), errors @ x], 0, atol=1e-6)


def test_a_column_that_is_mostly_rounding_noise():
    random = np.random.default_rng(0)
    x = np.where(np.arange(500) % 20 == 0, random.normal(size=500), 0)
    y = random.logistic(size=500) < x
    noisy = fit_binary(x + 1e-17 * random.normal(size=500), y)
    assert_allclose(noisy.theta, fit_binary(x, y).theta, 1e-8)


@pytest.mark.parametrize("fit_model", [fit_multinomial, fit_softmax])
def test_far_predictions_neither_overflow_nor_lose_digits(fit_model):
    fit = fit_model(k, Y3)
    assert fit.log_likelihood == pytest.approx(-10.2181043623, abs=1e-9)
    with np.errstate(all="raise"):
        assert_allclose(fit.predict_proba([-1e4, 1e4]), [[1, 0, 0], [0, 0, 1]], atol=1e-200)
        assert fit_model(k / 100, Y3).predict([-1e308, 1e308]).tolist() == [0, 2]
        assert np.isfinite(fit.predict_log_proba([-1e4, 1e4])).all()


def test_tail_probabilities_keep_their_digits():
    fit = fit_binary(k, Y)
    tail = np.exp(-(fit.intercept + 1500 * fit.coef[0]))
    assert_allclose(fit.predict_proba(1500), [[tail, 1]], 1e-12)
    assert_allclose(fit.predict_log_proba(1500), [[np.log(tail), -tail]], 1e-12)
    assert_allclose(fit.predict_proba([5]), [[0.6212509193, 0.3787490807]], 1e-9)


def test_weights_are_counts_and_zero_means_absent():
    fit = fit_binary([0, 0, 1, 1, np.nan], [0, 1, 0, 1, 7], weights=[30, 10, 20, 50, 0])
    assert_allclose([*fit.theta, fit.log_likelihood], [-1.09861, 2.0149, -64.372277], 1e-5)
    assert (fit.classes.tolist(), fit.observations) == ([0, 1], 110)


def test_prediction_matches_columns_by_name():
    frame = pd.DataFrame({"a": k, "b": B})
    fit = fit_binary(frame, Y)
    assert_allclose(fit.theta, [-2.8338283, 0.2811246, 0.2278650], 1e-6)
    expected = fit.predict_proba(frame.to_numpy())
    assert_allclose(fit.predict_proba(frame.assign(note="text")[["b", "note", "a"]]), expected)
    assert_allclose(fit.predict_proba(frame[["b", "a"]].iloc[3]), expected[[3]])
    assert_allclose(fit.predict_proba([4, 1]), expected[[3]])


@pytest.mark.parametrize("library", ["pyarrow", "polars"])
def test_other_libraries_tables(library):
    module, columns = pytest.importorskip(library), {"a": k, "b": B}
    if library == "polars":
        X = module.LazyFrame(columns)
        y = module.Series(np.array(["well", "ill"])[Y], dtype=module.Enum(["well", "ill"]))
    else:
        X = module.table(columns)
        y = module.DictionaryArray.from_arrays(Y, ["well", "ill"], ordered=True)
    fit = fit_binary(X, y)
    assert_allclose(fit.theta, [-2.8338283, 0.2811246, 0.2278650], 1e-6)
    assert (fit.names, fit.predict(X)[-2]) == (("intercept", "a", "b"), "ill")


def test_a_model_with_only_an_intercept():
    fit = fit_binary(np.empty((4, 0)), [0, 1, 1, 1])
    assert_allclose([fit.intercept, *fit.standard_errors()], [np.log(3), np.sqrt(4 / 3)])


@pytest.mark.parametrize("name", ["breast_cancer", "iris", "wine"])
def test_penalised_fits_match_scikit_learn(name):
    data = getattr(datasets, name)()
    X, y = data.iloc[:, :-1], data.iloc[:, -1]
    ours = (fit_binary if name == "breast_cancer" else fit_softmax)(X, y, l2=2)
    theirs = LogisticRegression(alpha=2, solver="newton-cholesky", tol=1e-13).fit(X, y)
    assert_allclose(np.atleast_2d(ours.coef), theirs.coef_, atol=1e-6)
    assert_allclose(np.atleast_1d(ours.intercept), theirs.intercept_, atol=1e-5)


def test_fits_can_be_pickled():
    fit = fit_multinomial(pd.DataFrame({"k": k}), Y3)
    copy = pickle.loads(pickle.dumps(fit))
    assert copy.summary() == fit.summary()
    assert np.array_equal(copy.predict_proba(k), fit.predict_proba(k))
    assert repr(copy.odds_ratios(method="profile")) == repr(fit.odds_ratios(method="profile"))


@st.composite
def tables(draw, classes=(2, 3, 4)):
    """Random data that cannot be separated, because some rows occur with every label."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    m, n, K = draw(st.integers(5, 60)), draw(st.integers(1, 4)), draw(st.sampled_from(classes))
    X = np.vstack(
        [random.normal(size=(m, n)), np.repeat(random.normal(size=(n + 2, n)), K, axis=0)]
    )
    y = np.append((X[:m] @ random.normal(size=(n, K))).argmax(1), np.tile(np.arange(K), n + 2))
    return X, y, random


seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)


def assert_same(first, second):
    assert_allclose(first.theta, second.theta, 1e-7, 1e-9)
    assert_allclose(first.standard_errors(), second.standard_errors(), 1e-7)
    assert_allclose(first.log_likelihood, second.log_likelihood, 1e-12)


@seeded
@given(tables())
def test_row_order_does_not_matter(table):
    X, y, random = table
    order = random.permutation(len(y))
    assert_same(fit_multinomial(X[order], y[order]), fit_multinomial(X, y))


@seeded
@given(tables())
def test_rescaling_only_rescales(table):
    X, y, random = table
    units, offsets = 10 ** random.uniform(-9, 9, X.shape[1]), random.normal(0, 1e4, X.shape[1])
    plain, rescaled = fit_multinomial(X, y), fit_multinomial((X + offsets) * units, y)
    assert_allclose(rescaled.coef * units, plain.coef, 1e-7, 1e-8)
    assert_allclose(rescaled.standard_errors()[:, 1:] * units, plain.standard_errors()[:, 1:], 1e-7)


@seeded
@given(tables())
def test_weights_act_as_repeated_rows(table):
    X, y, random = table
    counts = np.append([0, 0], random.integers(1, 5, len(y) - 2))
    repeated = fit_multinomial(np.repeat(X, counts, axis=0), np.repeat(y, counts))
    assert_same(fit_multinomial(X, y, weights=counts), repeated)


@seeded
@given(tables())
def test_the_reference_class_changes_no_probability(table):
    X, y, _ = table
    softmax = fit_softmax(X, y)
    assert_allclose(softmax.theta.sum(axis=0), 0, atol=1e-10)
    for reference in softmax.classes:
        fit = fit_multinomial(X, y, reference=reference)
        differences = np.delete(softmax.theta - softmax.theta[reference], reference, axis=0)
        assert_allclose(fit.theta, differences, 1e-7, 1e-9)
        assert_allclose(fit.predict_proba(X), softmax.predict_proba(X), atol=1e-9)


@seeded
@given(tables(classes=[2]), st.sampled_from([0, 3]))
def test_the_three_models_agree_on_two_classes(table, l2):
    X, y, _ = table
    binary, softmax = fit_binary(X, y, l2), fit_softmax(X, y, 2 * l2)
    assert_allclose(fit_multinomial(X, y, l2).theta[0], binary.theta, 1e-12)
    assert_allclose(softmax.theta[1] - softmax.theta[0], binary.theta, 1e-7, 1e-6 if l2 else 1e-9)
