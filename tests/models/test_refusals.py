"""Bad input, separation and collinearity: each gets an error that names the cause."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, sparse

from logitbook import (
    CollinearityError,
    ConvergenceError,
    SeparationError,
    datasets,
    fit_binary,
    fit_multinomial,
    fit_ordinal,
    fit_softmax,
)
from logitbook.models.diagnosis import separation
from logitbook.models.solvers import newton as solver

pytestmark = pytest.mark.filterwarnings("error")

k = np.arange(1.0, 13)
Y = np.array([0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1])
Y3 = np.array([0, 0, 1, 0, 2, 1, 0, 2, 1, 2, 1, 2])
B = np.array([3, 1, 4, 1, 5, 9, 2, 6, 5, 8, 5, 2])
LETTERS = list("abcdefghijkl")


def frame(**columns):
    return pd.DataFrame(columns)


def with_row_4(values, cell):
    return [cell if i == 4 else value for i, value in enumerate(values.tolist())]


@pytest.mark.parametrize(
    ("X", "y", "weights", "message"),
    [
        (with_row_4(k, np.nan), Y, None, "missing.*column 0, row 4"),
        (with_row_4(k, None), Y, None, "missing.*column 0, row 4"),
        (np.ma.masked_equal(k, 5), Y, None, "missing.*row 4"),
        (frame(a=k, b=with_row_4(k, np.inf)).set_axis(LETTERS), Y, None, "infinite.*'b', row 'e'"),
        (frame(a=pd.array(with_row_4(B, None), dtype="Int64")), Y, None, "missing.*'a', row 4"),
        (with_row_4(k, "n/a"), Y, None, "Column 0 holds 'n/a' in row 4"),
        (frame(a=with_row_4(B.astype(str), "?")), Y, None, r"'a' holds '\?' in row 4"),
        (pd.read_csv(io.StringIO("a;b\n1,5;2\n2;3"), sep=";"), [0, 1], None, "'a'.*decimal comma"),
        (frame(g=pd.Categorical(Y3)), Y, None, "'g' is categorical"),
        (pd.Series(Y3, dtype="category"), Y, None, "X is categorical"),
        (frame(day=pd.date_range("2020", periods=12)), Y, None, "'day' holds (dates|.*not a real)"),
        (k + 1j, Y, None, "not a real number"),
        (sparse.csr_array(k[:, None]), Y, None, "sparse"),
        (pd.concat([frame(a=k), frame(a=B)], axis=1), Y, None, "'a' more than once"),
        ([[1, 2], [3], [4, 5]], [0, 1, 0], None, "row 1 has length 1"),
        (np.ones((12, 2, 2)), Y, None, r"shape \(12, 2, 2\)"),
        ([], [], None, "no rows"),
        (k, Y[:-1], None, r"12 rows.*\(11,\)"),
        (k, np.eye(2)[Y], None, r"\(12, 2\)"),
        (k, np.ones(12), None, "only one class"),
        (k, Y, Y, "only one class"),
        (k, Y3, None, "two classes.*0, 1 and 2.*fit_multinomial"),
        (k, k / 7, None, "continuous"),
        (np.arange(3_000), np.arange(3_000) / 1_500, None, r"continuous.*such as 0\.000666667\.$"),
        (k, pd.Series(pd.to_datetime(Y), dtype="category"), None, "y holds dates"),
        (np.arange(100), np.arange(100) * 10, None, "continuous"),
        (k, with_row_4(Y, np.nan), None, "missing.*row 4"),
        (k, with_row_4(Y.astype(str), np.nan), None, "missing.*row 4"),
        (k, with_row_4(Y.astype(str), " "), None, "missing.*row 4"),
        (k, pd.Series(with_row_4(Y == 1, None), LETTERS, "boolean"), None, "missing.*row 'e'"),
        (k, with_row_4(Y, "no"), None, "mixes text and numbers.*row 4"),
        (frame(a=k), pd.Series(Y)[::-1], None, "different orders"),
        (k, Y, with_row_4(k, -1), "weight in row 4 is -1"),
        (k, Y, with_row_4(k, np.nan), "weight in row 4"),
        (k, Y, with_row_4(k, "2"), "weights holds '2' in row 4"),
        (k, Y, [1, 2], "weights must hold one value"),
        (k, Y, 0 * k, "Every weight is zero"),
    ],
)
def test_bad_input_is_named(X, y, weights, message):
    with pytest.raises(ValueError, match=message):
        fit_binary(X, y, weights=weights)


@pytest.mark.parametrize("l2", [-1, np.nan, np.inf, "1", None])
def test_a_bad_penalty(l2):
    with pytest.raises(ValueError, match="l2 must be"):
        fit_binary(k, Y, l2)


def test_an_unknown_reference():
    with pytest.raises(ValueError, match="reference 3 .* 0, 1 and 2"):
        fit_multinomial(k, Y3, reference=3)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (frame(a=k), "lacks column 'b'"),
        (np.ones((3, 3)), r"2 columns.*\(3, 3\)"),
        (frame(b=[1, np.nan], a=[1, 2]), "missing.*'b', row 1"),
        ([[1, 2], [np.inf, 0]], "infinite.*row 1"),
    ],
)
def test_bad_rows_to_predict(X, message):
    with pytest.raises(ValueError, match=message):
        fit_binary(frame(a=k, b=B), Y).predict_proba(X)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize("K", [2, 3])
def test_a_bad_value_deep_in_a_large_table(value, l2, K):
    X = np.random.default_rng(0).normal(size=(100_000, 3))
    X[:, 1] = 0
    y = np.arange(100_000) % K
    for row in range(70_000, 70_016):  # a stretch this long has a row that is in the sample
        spoilt = X.copy()
        spoilt[row, row % 3] = value
        with pytest.raises(ValueError, match=f"column {row % 3}, row {row}"):
            fit_multinomial(spoilt, y, l2)


def test_too_many_coefficients_are_refused():
    X = np.broadcast_to(0.0, (100_000, 1_000))
    with pytest.raises(ValueError, match="9,009 coefficients.*limit is 5,000"):
        fit_multinomial(X, np.arange(100_000) % 10)


def test_an_unconverged_fit_is_never_returned(monkeypatch):
    monkeypatch.setattr(solver, "MOST_STEPS", 2)
    with pytest.raises(ConvergenceError):
        fit_binary(k, Y)


GROUPS = pd.get_dummies([0, 1, 1, 2, 0, 0, 2, 1, 2, 1, 0, 2], prefix="g")
NO_UNIQUE_ANSWER = [
    (frame(x=k[:6]), [0, 0, 0, 1, 1, 1], SeparationError, "by column 'x'.*l2"),
    (frame(x=[1, 2, 3, 3, 4, 5]), [0, 0, 0, 1, 1, 1], SeparationError, "by column 'x'"),
    (frame(b=B, t=1.7e9 + k), k > 6, SeparationError, "by column 't'"),
    (frame(x=k, d=np.isin(k, [9, 12])), Y, SeparationError, "by column 'd'"),
    (frame(x=k, d=k == 9, e=k == 1), Y, SeparationError, "by each of columns 'd' and 'e'"),
    (frame(a=k, b=B, c=k % 3), k > 1.5 * B, SeparationError, "combination of columns 'a' and 'b'"),
    (frame(x=k), [0, 0, 0, 0, 1, 2, 1, 1, 2, 1, 2, 2], SeparationError, "class 0 from.*'x'"),
    (frame(x=k), list("ababab" + "cdcdcd"), SeparationError, "classes 'c' and 'd' from"),
    (frame(x=k).join(GROUPS), Y, CollinearityError, "columns 'g_0', 'g_1' and 'g_2':"),
    (frame(x=k, zero=0 * k), Y, CollinearityError, "constant in column 'zero'"),
    (frame(tenth=0.1 + 0 * k, x=k), Y, CollinearityError, "constant in column 'tenth'"),
    (frame(c=k / 7, b=B, f=32 + 1.8 * k / 7), Y, CollinearityError, "columns 'c' and 'f':"),
    (frame(s=1.7e9 + k / 7, b=B, h=(1.7e9 + k / 7) / 3600), Y, CollinearityError, "'s' and 'h':"),
    (frame(a=k / 7, b=B / 3, c=k / 7 + B / 3).astype("float32"), Y, CollinearityError, "'a', 'b'"),
    (np.eye(4, 9), [0, 1, 0, 1], CollinearityError, "9 columns and only 4 rows"),
]


@pytest.mark.parametrize(("X", "y", "error", "message"), NO_UNIQUE_ANSWER)
@pytest.mark.parametrize("fit_model", [fit_multinomial, fit_softmax])
def test_no_unique_answer_without_a_penalty(fit_model, X, y, error, message):
    with pytest.raises(error, match=message):
        fit_model(X, y)
    assert fit_model(X, y, l2=0.01).log_likelihood < 0


def test_real_data_that_separate():
    iris, cancer = datasets.iris(), datasets.breast_cancer()
    with pytest.raises(SeparationError, match="class 'setosa' from"):
        fit_softmax(iris[["sepal_length", "sepal_width"]], iris["species"])
    with pytest.raises(SeparationError, match="a combination"):
        fit_binary(cancer.drop(columns="malignant"), cancer["malignant"])


@pytest.mark.parametrize("overlap", [1e-2, 1e-4, 1e-6])
def test_data_that_only_nearly_separate_still_fit(overlap):
    x, y = np.array([1, 2, 3, 3 + overlap, 4, 5]), np.array([0, 0, 1, 0, 1, 1])
    errors = y - fit_binary(x, y).predict_proba(x)[:, 1]
    assert abs(errors.sum()) + abs(errors @ (x - 3)) < 1e-6 * overlap


def test_large_tables():
    random = np.random.default_rng(0)
    X = random.normal(size=(60_000, 6))
    y = (X[:, :3] + random.gumbel(size=(60_000, 3))).argmax(axis=1)
    with pytest.raises(SeparationError, match="combination of columns 1 and 4"):
        fit_binary(X, X[:, 1] + X[:, 4] > 0)
    with pytest.raises(CollinearityError, match="columns 0, 2 and 6"):
        fit_softmax(np.column_stack([X, X[:, 0] - X[:, 2]]), y)
    rare = np.zeros(60_000)
    rare[np.flatnonzero(y != 1)[:9]] = 1
    with pytest.raises(SeparationError, match="class 1 from the rest by column 6"):
        fit_softmax(np.column_stack([X, rare]), y)
    rare[np.flatnonzero(y == 1)[-1]] = 1
    assert np.abs(fit_softmax(np.column_stack([X, rare]), y).coef).max() < 5


def test_the_verdict_matches_one_plain_linear_program():
    verdicts = []
    for seed in range(60):
        random = np.random.default_rng(seed)
        X, y = random.integers(0, 3, (11, 2)), random.permutation(np.arange(11) % 3)
        Z, rows = np.column_stack([np.ones(11), X]), np.eye(3)
        A = np.array([np.kron(rows[y[i]] - row, Z[i]) for i in range(11) for row in rows])
        separated = optimize.linprog(-A.sum(0), -A, np.zeros(33), bounds=(-1, 1)).fun < -1e-6
        try:
            fit_softmax(X, y)
        except SeparationError:
            assert separated
        else:
            assert not separated
        verdicts.append(separated)
    assert 10 < sum(verdicts) < 50


def test_an_ordinary_fit_runs_no_linear_program(monkeypatch):
    monkeypatch.setattr(separation, "separating_direction", lambda *_: pytest.fail("it ran"))
    random = np.random.default_rng(0)
    X = random.normal(size=(30_000, 5))
    fit_softmax(X, (10 * X[:, :3] + random.gumbel(size=(30_000, 3))).argmax(axis=1))
    fit_binary(k, Y)


@pytest.mark.parametrize("wrap", [np.array, list, lambda t: frame(t=t), pd.Series])
def test_integers_that_floats_would_blur_are_refused(wrap):
    times = 1_700_000_000 * 10**9 + 1000 * np.arange(1, 13)
    with pytest.raises(ValueError, match="Subtract its smallest value"):
        fit_binary(wrap(times), Y)
    for step in (1024, 10**9 + 1):  # held exactly, and far enough apart
        times = 1_700_000_000 * 10**9 + step * np.arange(1, 13)
        assert fit_binary(wrap(times), Y).log_likelihood == pytest.approx(-6.8046821926)


def test_weights_must_line_up_with_y_when_x_has_no_row_labels():
    with pytest.raises(ValueError, match="y and weights list their rows in different orders"):
        fit_binary(k, pd.Series(Y), weights=pd.Series(B)[::-1])


@pytest.mark.parametrize("weight", [1e-300, 1e308])
def test_weights_beyond_floating_point_are_refused(weight):
    with pytest.raises(ValueError, match="The weights add up to"):
        fit_binary(k, Y, weights=np.full(12, weight))


def test_column_names_that_print_alike_are_refused():
    with pytest.raises(ValueError, match="columns 1 and '1' more than once"):
        fit_binary(pd.DataFrame({1: k, "1": B}), Y)


def test_bins_from_pandas_cut_are_labels():
    bins = pd.cut(Y3, [-1, 0, 1, 2])
    fit = fit_multinomial(k, bins, reference=bins.categories[1])
    assert fit.classes.tolist() == list(bins.categories)
    assert fit.log_likelihood == pytest.approx(-10.2181043623)
    assert "The reference class is (0, 1]." in str(fit.summary())


def test_separation_points_to_firth_first():
    with pytest.raises(SeparationError, match="maximum. Use Firth's method.*firth=True") as error:
        fit_binary(k, k > 6)
    assert "drop" not in str(error.value)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"firth": True, "l2": 1}, "firth=True cannot be combined with l2"),
        ({"firth": True, "l1": 1}, "firth=True cannot be combined with l1"),
        ({"firth": True, "clusters": B}, "clusters cannot be combined with firth"),
        ({"l1": 1, "clusters": B}, "clusters cannot be combined with l1"),
        ({"l1": -1}, "l1 must be"),
        ({"clusters": with_row_4(k, np.nan)}, "clusters is missing in row 4"),
        ({"clusters": ["a"] * 12}, "one cluster"),
        ({"offset": with_row_4(k, np.inf)}, "offset is missing or infinite in row 4"),
        ({"trials": with_row_4(k, -1)}, "row 4, y is 0 out of -1"),
        ({"trials": 0 * k}, "row 2, y is 1 out of 0"),
        ({"trials": k + 0.5}, "whole number"),
        ({"trials": Y}, "no failure"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        fit_binary(k, Y, **options)


@pytest.mark.parametrize(
    ("fit_model", "option", "value"),
    [(fit_multinomial, "firth", True), (fit_softmax, "clusters", B), (fit_ordinal, "l1", 1)],
)
def test_another_models_option_is_refused_by_name(fit_model, option, value):
    with pytest.raises(
        ValueError, match=f"{fit_model.__name__} does not support {option}=.*fit_bi"
    ):
        fit_model(k, Y3, **{option: value})


@pytest.mark.parametrize("y", [(Y3 + 1) / 4, 3 * Y3])
def test_shares_and_counts_point_to_trials(y):
    with pytest.raises(ValueError, match="trials="):
        fit_binary(k, y)


def test_a_new_dummy_is_not_taken_for_the_reference_level():
    sites = frame(site=list("abcabcabcabc"), is_old=k > 5)
    fit = fit_binary(pd.get_dummies(sites, drop_first=True), Y, l2=1)
    every_level = pd.get_dummies(sites).assign(is_ill=Y, site_size=k)
    assert len(fit.predict(every_level)) == len(fit.predict(every_level.drop(columns="site_size")))
    for new in ("abcd", "d"):
        with pytest.raises(ValueError, match="'site_d' set"):
            fit.predict(pd.get_dummies(frame(site=list(new), is_old=True)).assign(site_size=7))
