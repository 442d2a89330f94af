"""Trials, offsets, clusters, Firth's method and ordered classes, against other software."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.tools.numdiff import approx_fprime

from logitbook import SeparationError, fit_binary, fit_multinomial, fit_ordinal, fit_softmax

pytestmark = pytest.mark.filterwarnings("error")

random = np.random.default_rng(0)
X = random.normal(size=(90, 3)) * [1, 5, 0.5] + [0, 20, 1]
Z, LATENT = sm.add_constant(X), X @ [1, 0.1, -1] - 1 + random.logistic(size=90)
Y, GRADE, GROUP = 1 * (LATENT > 0), np.digitize(LATENT, [-1.5, 0, 1]), random.integers(0, 14, 90)
TRIALS, OFFSET, COUNTS = random.integers(1, 9, 90), random.normal(size=90), np.arange(90) % 4
SUCCESSES = random.binomial(TRIALS, special.expit(X[:, 0] + OFFSET))


def binomial(rows=slice(None), columns=slice(None), **options):
    counts = np.column_stack([SUCCESSES, TRIALS - SUCCESSES])[rows]
    model = sm.GLM(counts, Z[rows, columns], sm.families.Binomial(), offset=OFFSET[rows])
    return model.fit(tol=1e-13, **options)


def test_trials_and_an_offset_match_statsmodels():
    fit, peer = fit_binary(X, SUCCESSES, trials=TRIALS, offset=OFFSET), binomial()
    assert_allclose([fit.theta, fit.standard_errors()], [peer.params, peer.bse], 1e-7)
    assert_allclose([fit.log_likelihood, fit.aic], [peer.llf, peer.aic])
    assert_allclose([fit.deviance, fit.null_log_likelihood], [peer.deviance, peer.llnull])
    assert_allclose(fit.residuals("deviance"), peer.resid_deviance, 1e-6)
    assert_allclose(fit.residuals("pearson"), peer.resid_pearson, 1e-6)
    assert_allclose(fit.residuals("response"), SUCCESSES / TRIALS - peer.mu, 1e-6)
    assert_allclose(fit.leverage(), peer.get_hat_matrix_diag(observed=False), 1e-6)
    ours = fit.probability_intervals(X, 0.9, offset=OFFSET)
    theirs = peer.get_prediction(Z, offset=OFFSET)
    assert_allclose(np.column_stack([ours.lower, ours.upper]), theirs.conf_int(alpha=0.1), 1e-7)
    assert_allclose([ours.estimate, ours.standard_error], [peer.mu, theirs.se_mean], 1e-7)
    rise = 2 * (peer.llf - binomial(columns=[0, 2]).llf)
    assert_allclose(fit.test_terms(["x0", "x2"]).statistic, rise, 1e-7)
    with pytest.raises(ValueError, match="had an offset"):
        fit.predict_proba(X)


def test_a_table_of_doses():
    fit = fit_binary([1, 2, 3, 4], [2, 5, 9, 17], trials=[20, 18, 20, 21])
    found = [*fit.theta, *fit.standard_errors(), fit.deviance]
    assert_allclose(found, [-3.430407, 1.166415, 0.810680, 0.275715, 0.592346], atol=1e-6)


def test_rows_without_weight_keep_their_place_among_the_residuals():
    fit = fit_binary(X, SUCCESSES, weights=COUNTS, trials=TRIALS, offset=OFFSET)
    peer = binomial(np.arange(90).repeat(COUNTS))
    assert_allclose([fit.deviance, fit.log_likelihood], [peer.deviance, peer.llf])
    assert_allclose(np.nansum(fit.residuals() ** 2), peer.deviance)
    assert_allclose(np.nansum(fit.residuals("pearson") ** 2), peer.pearson_chi2)
    for values in (fit.residuals(), fit.residuals("pearson"), fit.leverage()):
        assert np.array_equal(np.isnan(values), COUNTS == 0)


@pytest.mark.parametrize("model", ["binary", "weighted", "trials", "multinomial"])
def test_clustered_errors_match_statsmodels(model):
    rows = np.arange(90).repeat(COUNTS if model == "weighted" else 1)
    options = {"cov_type": "cluster", "cov_kwds": {"groups": GROUP[rows]}}
    if model == "trials":
        fit = fit_binary(X, SUCCESSES, trials=TRIALS, offset=OFFSET, clusters=GROUP)
        peer = binomial(**options)
    elif model == "multinomial":
        fit = fit_multinomial(X, GRADE, clusters=GROUP)
        peer = sm.MNLogit(GRADE, Z).fit(disp=False, tol=1e-12, **options)
    else:
        weights = COUNTS if model == "weighted" else None
        fit = fit_binary(X, Y, weights=weights, clusters=[f"ward {g}" for g in GROUP])
        peer = sm.Logit(Y[rows], Z[rows]).fit(disp=False, tol=1e-12, **options)
    assert_allclose(fit.covariance(), peer.cov_params(), 1e-6)
    chosen = np.flatnonzero(np.arange(fit.theta.size) % 4 >= 2)
    b, V = peer.params.T.ravel()[chosen], peer.cov_params()[np.ix_(chosen, chosen)]
    assert_allclose(fit.test_terms(["x1", "x2"]).statistic, b @ np.linalg.solve(V, b), 1e-6)
    assert "14 clusters" in fit.summary()
    for call in (fit.likelihood_ratio_test, lambda: fit.intervals(method="profile")):
        with pytest.raises(ValueError, match="do not apply with clusters"):
            call()


def firth_minimum(Z, y, fixed=None):
    """SciPy's minimum of −ℓ − ½ log det(ZᵀWZ), with some entries of θ held at given values."""
    fixed = fixed or {}
    free = [j for j in range(Z.shape[1]) if j not in fixed]

    def cost(entries):
        theta = np.zeros(Z.shape[1], entries.dtype)
        theta[free], theta[list(fixed)] = entries, list(fixed.values())
        p = 1 / (1 + np.exp(-Z @ theta))
        volume = np.linalg.det(Z.T * p * (1 - p) @ Z)
        return -np.log(np.where(y, p, 1 - p)).sum() - np.log(volume) / 2

    def gradient(entries):  # by a complex step, which is exact to rounding
        return np.array([cost(entries + 1e-20j * e).imag * 1e20 for e in np.eye(len(free))])

    with np.errstate(all="ignore"):
        rough = optimize.minimize(cost, np.zeros(len(free)), jac=gradient).x
    best = optimize.root(gradient, rough, tol=1e-12).x
    return best, cost(best)


@pytest.mark.parametrize(("y", "copies"), [(Y, 1), (X[:, 0] > 0.3, 1), (Y, 5)])
def test_firth_matches_a_direct_minimisation(y, copies):
    x, y = np.tile(X - [0, 20, 1], (copies, 1)), np.tile(y, copies)
    fit, design = fit_binary(x, y, firth=True), sm.add_constant(x)
    theta, least = firth_minimum(design, y)
    assert_allclose(fit.theta, theta, 1e-7)
    ends = fit.intervals(terms="x2")
    for end in (ends.lower[0], ends.upper[0]):
        assert_allclose(2 * (firth_minimum(design, y, {3: end})[1] - least), 3.8414588, 1e-6)
    rise = 2 * (firth_minimum(design, y, {2: 0})[1] - least)
    assert_allclose(fit.p_values()[2], stats.chi2.sf(rise, 1), 1e-6)
    smaller = fit_binary(x[:, [0, 2]], y, firth=True)
    assert_allclose(fit.likelihood_ratio_test(smaller).statistic, rise, 1e-6)


def test_firth_on_a_large_separated_table():
    """Only a few rows are in doubt, so the determinant is noisy. The modified score must vanish."""
    x = np.random.default_rng(2).normal(size=(3_000, 3))
    y, design = x.sum(axis=1) > 0, sm.add_constant(x)
    fit = fit_binary(x, y, firth=True)
    p = special.expit(design @ fit.theta)
    leverage = (np.linalg.qr(design * np.sqrt(p * (1 - p))[:, None]).Q ** 2).sum(axis=1)
    assert_allclose((y - p + leverage * (0.5 - p)) @ design, 0, atol=1e-6)


def firth_cost(x, y, intercept, slope):
    """With one column, for one slope or for many."""
    scores = intercept + np.multiply.outer(slope, x)
    w = special.expit(scores) * special.expit(-scores)
    mean = (w * x).sum(-1, keepdims=True) / w.sum(-1, keepdims=True)
    determinant = w.sum(-1) * (w * (x - mean) ** 2).sum(-1)
    return -special.log_expit((2 * y - 1) * scores).sum(-1) - np.log(determinant) / 2


@pytest.mark.parametrize(("copies", "far"), [(1, 300), (4, 1e6), (30, 300), (30, 1e6), (600, 1e6)])
def test_firth_finds_the_better_of_two_minima(copies, far):
    """A far row makes a second minimum near a slope of 0. Weak data favour that one."""
    x = np.append(np.tile(np.arange(1.0, 13), copies), far)
    y = np.append(np.tile([0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1], copies), 1)

    cost = partial(firth_cost, x, y)
    starts = [(0, 1 / far), (-2, 0.3)]
    options = {"method": "Nelder-Mead", "options": {"xatol": 1e-10, "fatol": 1e-10}}
    minima = [optimize.minimize(lambda t: cost(*t), start, **options).fun for start in starts]
    assert_allclose(cost(*fit_binary(x, y, firth=True).theta), min(minima), atol=1e-8)


def test_firth_with_a_column_that_only_one_far_row_tells_from_another():
    """That row has a coefficient to itself, so it is fitted as 1.5 successes out of 2."""
    x = np.column_stack([X[:, 0], 2 * X[:, 0]])
    x[np.argmax(Y), 1] = 1e7
    assert_allclose(fit_binary(x, Y, firth=True).predict_proba(x)[np.argmax(Y), 1], 0.75, 1e-6)


@pytest.mark.parametrize("events", [4, 30])
def test_firth_with_rare_events(events):
    """The penalty's curvature then rivals the data's, although no row has much leverage."""
    x = np.random.default_rng(events).normal(size=(2_500, 4))
    y = np.arange(2_500) < events
    theta, _ = firth_minimum(sm.add_constant(x), y)
    assert_allclose(fit_binary(x, y, firth=True).theta, theta, atol=1e-6)


@pytest.mark.parametrize(
    ("x", "cut"),
    [
        ([11.4, 1.3, 7.7, 1.8, 0.3, 0.1, 0.1, 0.3, 2.1, 1.9], 0.2),
        ([0.33, 0.69, 1.11, 1.42, 1.84, 2.39, 2.43, 3.04, 3.2, 105], 1.2),
    ],
)
def test_a_firth_interval_follows_the_best_branch_of_its_profile(x, cut):
    x = np.array(x)
    y = 1 * (x > cut)
    fit = fit_binary(x, y, firth=True)
    slopes = np.linspace(-5, 150, 200_000)
    profile = firth_cost(x, y, fit.intervals().lower[0], slopes).min()
    assert_allclose(2 * (profile - firth_cost(x, y, *fit.theta)), 3.8414588, 1e-5)


def test_a_far_row_does_not_trap_the_smaller_model_of_a_firth_test():
    """Trapped near a slope of 0, that model would make an idle column look significant."""
    x = np.append(np.tile(np.arange(1.0, 13), 30), 1e6)
    y = np.append(np.tile([0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1], 30), 1)
    idle = np.arange(361) // 12 % 2  # each copy of the twelve rows is alike
    assert fit_binary(np.column_stack([x, idle]), y, firth=True).p_values()[2] > 0.99


def test_firth_on_six_separated_rows():
    fit = fit_binary(range(1, 7), [0, 0, 0, 1, 1, 1], firth=True)
    assert_allclose(fit.theta, [-3.951194, 1.128912], atol=1e-6)
    assert fit.summary().splitlines()[4].split()[-2:] == ["0.001733", "6.070"]


def test_firth_adds_a_half_to_each_cell_of_a_two_by_two_table():
    expected = [np.log(0.5 / 7.5), np.log(5.5 / 2.5 * 7.5 / 0.5)]
    assert_allclose(fit_binary([0, 1], [0, 5], trials=7, firth=True).theta, expected)
    assert_allclose(fit_binary([0, 1, 1], [0, 0, 1], 0, [7, 2, 5], firth=True).theta, expected)


def test_ordinal_matches_statsmodels():
    fit = fit_ordinal(X, GRADE, weights=COUNTS)
    model = OrderedModel(GRADE.repeat(COUNTS), X.repeat(COUNTS, axis=0), distr="logit")
    peer = model.fit(method="newton", disp=False, tol=1e-7, maxiter=20)
    assert_allclose(fit.coef, peer.params[:3], 1e-6)
    assert_allclose(fit.cutpoints, model.transform_threshold_params(peer.params)[1:-1], 1e-6)
    assert_allclose(fit.standard_errors()[3:], peer.bse[:3], 1e-4)  # theirs are by differences
    assert_allclose(fit.predict_proba(X), peer.predict(X), 1e-6)
    assert_allclose([fit.log_likelihood, fit.aic], [peer.llf, peer.aic])
    assert_allclose(fit.likelihood_ratio_test().statistic, peer.llr)
    assert fit.names[:4] == ("0|1", "1|2", "2|3", "x0") and len(fit.odds_ratios().names) == 3


def ordinal_probabilities(theta, x):
    below = 1 / (1 + np.exp((x @ theta[3:])[:, None] - theta[:3]))
    return np.diff(below, prepend=0, append=1)


def multinomial_probabilities(theta, x):
    powers = np.exp(np.insert(sm.add_constant(x) @ theta.reshape(3, 4).T, 1, 0, axis=1))
    return powers / powers.sum(axis=1, keepdims=True)


def derivative(function, theta):
    return np.array([function(theta + 1e-20j * e).imag * 1e20 for e in np.eye(len(theta))])


def test_ordinal_curvature_ridge_and_profile():
    def loss(theta):
        return -np.log(ordinal_probabilities(theta, X)[np.arange(90), GRADE]).sum()

    fit, ridge = fit_ordinal(X, GRADE), fit_ordinal(X, GRADE, l2=5)
    hessian = approx_fprime(fit.theta, lambda t: derivative(loss, t), centered=True)
    assert_allclose(fit.covariance(), np.linalg.inv(hessian), 1e-6)
    assert_allclose(derivative(loss, ridge.theta), [0, 0, 0, *(-5 * ridge.coef)], atol=1e-5)
    end = fit.intervals(method="profile").upper[-1]
    rest = optimize.minimize(
        lambda t: loss(np.append(fit.theta[:-1] + t / 100, end)), np.zeros(5), tol=1e-9
    )
    assert_allclose(2 * (rest.fun + fit.log_likelihood), 3.8414588, 1e-6)


@pytest.mark.parametrize("ordered", [False, True])
def test_the_delta_method_for_several_classes(ordered):
    fit = fit_ordinal(X, GRADE) if ordered else fit_multinomial(X, GRADE, reference=1)
    model, theta = (
        ordinal_probabilities if ordered else multinomial_probabilities,
        fit.theta.ravel(),
    )

    def errors(function):
        J = derivative(function, theta)
        return np.sqrt(np.einsum("a...,ab,b...->...", J, fit.covariance(), J))

    def log_odds(t):
        return np.log(model(t, X) / (1 - model(t, X))).T

    def effects(t):
        return np.array([(model(t, X + h) - model(t, X - h)).mean(0) for h in 1e-5 * np.eye(3)]).T

    upper = special.expit(log_odds(theta) + stats.norm.ppf(0.975) * errors(log_odds))
    assert_allclose(fit.probability_intervals(X).upper, upper, 1e-8)
    assert_allclose(fit.marginal_effects().estimate, effects(theta) / 2e-5, 1e-6)
    assert_allclose(fit.marginal_effects().standard_error, errors(effects) / 2e-5, 1e-6)
    mean, root = fit.average_probabilities(X, COUNTS)
    shares = COUNTS / COUNTS.sum()
    assert_allclose(mean, shares @ model(theta, X))
    assert_allclose(np.linalg.norm(root, axis=1), errors(lambda t: shares @ model(t, X)))
    assert_allclose(fit.residuals("response"), np.eye(4)[GRADE] - model(theta, X))
    assert_allclose((fit.residuals() ** 2).sum(), -2 * fit.log_likelihood)


def test_softmax_has_the_multinomial_models_intervals_and_leverage():
    softmax, multinomial = fit_softmax(X, GRADE), fit_multinomial(X, GRADE)
    assert_allclose(*(fit.probability_intervals(X).lower for fit in (softmax, multinomial)))
    assert_allclose(*(fit.test_terms("x1").statistic for fit in (softmax, multinomial)))
    assert_allclose(softmax.leverage(), multinomial.leverage())
    assert_allclose(softmax.leverage().sum(), 12)


def test_ordinal_needs_an_order_and_follows_it():
    words = np.array(["poor", "fair", "good", "best"])
    for kind in ("U", "S", "O", "T"):
        with pytest.raises(ValueError, match="needs to know the order"):
            fit_ordinal(X, words[GRADE].astype(kind))
    fit = fit_ordinal(X, pd.Categorical(words[GRADE], words, ordered=True))
    assert_allclose(fit.theta, fit_ordinal(X, GRADE).theta)
    assert "poor < fair < good < best" in fit.summary()
    assert_allclose(fit_ordinal(X, Y).theta * [-1, 1, 1, 1], fit_binary(X, Y).theta)


def test_ordinal_separation():
    with pytest.raises(SeparationError, match="separated by column 3"):
        fit_ordinal(np.column_stack([X, (GRADE == 3) & (COUNTS == 0)]), GRADE)
    with pytest.raises(SeparationError, match="separated by column 0"):
        fit_ordinal(np.column_stack([LATENT, X]), GRADE)
    # One clean cut does no harm while the other classes overlap, for they share the slope.
    assert fit_ordinal(range(9), [0, 0, 0, 1, 2, 1, 2, 1, 2]).coef < 3


def test_an_offset_and_trials_on_a_table_large_enough_to_sample():
    tall = np.tile(np.arange(90), 500)
    fit = fit_binary(X[tall], SUCCESSES[tall], trials=TRIALS[tall], offset=OFFSET[tall])
    assert_allclose(fit.theta, binomial().params, 1e-7)
    assert_allclose(fit.residuals()[-90:], binomial().resid_deviance, 1e-6)
