"""Each kind of fit, and each result, against statsmodels or a sum done by hand."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.miscmodels.ordinal_model import OrderedModel

from logitbook.tables import fit_formula
from tests.tables.samples import COUNTS, DOSES, TABLE, three_groups, ward_table

DATA = TABLE.assign(y=(TABLE["cured"] == "Yes").astype(int), clinic=np.arange(200) % 25)
DATA = DATA.assign(known=np.sin(DATA.index), k=DATA["region"].rank(method="dense") - 1)


def glm(formula, data=DATA, **settings):
    return smf.glm(formula, data, family=sm.families.Binomial(), **settings).fit(tol=1e-13)


def assert_same_fit(fit, theirs):
    assert_allclose(fit.theta, theirs.params, rtol=1e-6)
    assert_allclose(fit.standard_errors(), theirs.bse, rtol=1e-6)


@pytest.mark.parametrize("name", ["n", "patients"])
@pytest.mark.parametrize("formula", ["ill ~ smokes", "ill ~ smokes + ward", "ill ~ . - share"])
def test_a_table_of_counts_is_not_fitted_as_rows(name, formula):
    with pytest.raises(ValueError, match=f"counts='{name}'"):
        fit_formula(formula, COUNTS.rename(columns={"n": name}).assign(share=COUNTS["n"] / 145))


def test_ordinary_rows_are_not_taken_for_counts():
    for formula in ("I(age > 30) ~ smokes", "ward ~ age", "ill ~ ward", "smokes ~ ."):
        assert fit_formula(formula, ward_table()).observations == 60


def test_counts_give_the_results_of_the_rows_that_they_stand_for():
    assert fit_formula("ill ~ smokes", COUNTS, counts="n").odds_ratios().estimate.round(4) == 8.8506
    assert fit_formula("ill ~ smokes", COUNTS, counts=False).odds_ratios().estimate.round(4) == 2.25
    with_empty = pd.concat([COUNTS, COUNTS[:1].assign(ward="D", n=0)])
    fit = fit_formula("ill ~ .", with_empty, counts="n")
    rows = fit_formula(
        "ill ~ ward + smokes", COUNTS.loc[COUNTS.index.repeat(COUNTS["n"])], counts=False
    )
    for result in ("odds_ratios", "marginal_effects", "term_tests"):
        assert_allclose(getattr(fit, result)().to_frame(), getattr(rows, result)().to_frame(), 1e-6)
    assert_allclose(fit.held_out().probabilities, rows.held_out().probabilities)


def test_successes_out_of_trials():
    fit = fit_formula("dead ~ dose", DOSES, trials="n")
    assert_allclose(fit.theta, [-3.430407, 1.166415], atol=1e-6)
    assert_allclose(fit.standard_errors(), [0.810680, 0.275715], atol=1e-6)
    assert fit.deviance == pytest.approx(0.592346, abs=1e-6)
    rows = [(d, int(i < dead)) for d, dead, n in DOSES.to_numpy() for i in range(n)]
    theirs = smf.logit("y ~ dose", pd.DataFrame(rows, columns=["dose", "y"])).fit(disp=0)
    assert_allclose(fit.marginal_effects().standard_error, theirs.get_margeff().margeff_se, 1e-5)
    assert_allclose(fit.term_tests().statistic, theirs.llr)
    assert np.bincount(fit.held_out().labels).tolist() == [46, 33]


def test_successes_and_shares_are_not_taken_for_classes():
    shares = three_groups(2, 5, 8).assign(y=[0.25, 0.5, 0.75] * 10, n=4)
    for formula, data in [("dead ~ dose", DOSES), ("I(dead / n) ~ dose", DOSES), ("y ~ x", shares)]:
        with pytest.raises(ValueError, match="trials="):
            fit_formula(formula, data)
    with pytest.raises(ValueError, match=r"I\(round\(share \* n\)\)"):
        fit_formula("y ~ x", shares, trials="n")
    assert fit_formula("I(round(y * n)) ~ x", shares, trials="n").y.sum() == 60


def test_an_offset_enters_the_fit_and_its_predictions():
    fit = fit_formula("y ~ age", DATA, offset="known")
    theirs = glm("y ~ age", offset=DATA["known"])
    assert_same_fit(fit, theirs)
    assert_allclose(fit.predict_proba(DATA)[:, 1], p := theirs.fittedvalues, rtol=1e-6)
    assert_allclose(fit.marginal_effects().estimate, fit.coef * np.mean(p * (1 - p)), rtol=1e-6)
    null = glm("y ~ 1", offset=DATA["known"])
    assert_allclose(fit.term_tests().statistic, null.deviance - theirs.deviance)


def test_clusters():
    fit = fit_formula("y ~ region + age", DATA, clusters="clinic")
    theirs = smf.logit("y ~ region + age", DATA).fit(
        disp=0, cov_type="cluster", cov_kwds={"groups": DATA["clinic"]}
    )
    assert_same_fit(fit, theirs)
    walds = theirs.wald_test_terms(scalar=True).table["statistic"][1:]
    assert_allclose(fit.term_tests().statistic, walds, rtol=1e-6)
    assert pd.Series(fit.held_out().folds).groupby(DATA["clinic"]).nunique().max() == 1


def test_three_classes():
    fit = fit_formula("region ~ age + y", DATA)
    theirs = smf.mnlogit("k ~ age + y", DATA).fit(disp=0)
    assert_allclose(fit.theta, theirs.params.T, rtol=1e-6)
    effects, margins = fit.marginal_effects(), theirs.get_margeff()
    assert_allclose(effects.estimate[:, 0], margins.margeff[0], rtol=1e-5)
    assert_allclose(effects.standard_error[:, 0], margins.margeff_se[0], rtol=1e-5)
    assert fit.term_tests().df.tolist() == [2, 2]
    assert fit_formula("region ~ age", DATA, reference="west").reference == "West"


def test_an_ordered_outcome():
    order = ["low", "middle", "high"]
    data = DATA.assign(grade=pd.qcut(DATA["age"] + 40 * DATA["known"], 3, order))
    X = data[["age", "y"]]
    theirs = OrderedModel(data["grade"], X, distr="logit").fit(method="newton", disp=0)
    words = data.astype({"grade": str})
    for table, ordered in [(data, True), (words, order)]:
        fit = fit_formula("grade ~ age + y", table, ordered=ordered)
        assert_allclose(fit.coef, theirs.params[:2], rtol=1e-4)
        assert_allclose(fit.predict_proba(table), theirs.predict(X), atol=1e-5)
    difference = (theirs.predict(X.assign(y=1)) - theirs.predict(X.assign(y=0))).mean()
    assert_allclose(fit.marginal_effects().estimate[:, 1], difference, atol=1e-5)
    with pytest.raises(ValueError, match="lowest to highest"):
        fit_formula("grade ~ age", words, ordered=True)
    with pytest.raises(ValueError, match="'middle'"):
        fit_formula("grade ~ age", words, ordered=["low", "high"])
    with pytest.raises(ValueError, match="firth cannot"):
        fit_formula("grade ~ age", data, ordered=True, firth=True)


def test_firth_mends_separation():
    data = {"x": [1, 2, 3, 4, 5, 6], "y": [0, 0, 0, 1, 1, 1]}
    with pytest.raises(ValueError, match="firth"):
        fit_formula("y ~ x", data)
    fit = fit_formula("y ~ x", data, firth=True)
    assert_allclose(fit.theta, [-3.95119371, 1.12891249])  # by mpmath
    slope = fit.intervals(method="profile")
    assert_allclose([slope.lower[1], slope.upper[1]], [0.00173, 6.070], rtol=3e-3)
    assert 0.049 < fit.term_tests().p_value[0] < 0.05  # the interval only just leaves out 0


def test_probability_intervals_for_a_new_row():
    formula, row = "y ~ region + center(age) + np.log(cost)", DATA[5:6].assign(age=33)
    ours = fit_formula(formula, DATA).probability_intervals(row, 0.9).to_frame()
    theirs = glm(formula).get_prediction(row).summary_frame(0.1)
    assert_allclose(ours[["estimate", "lower", "upper"]], theirs.drop(columns="mean_se"), rtol=1e-6)


def test_a_slope_goes_through_a_square():
    effects = fit_formula("y ~ x + I(x**2)", three_groups(8, 2, 8)).marginal_effects()
    assert effects.names == ("x",) and effects.estimate[0] == pytest.approx(0, abs=1e-8)


def test_slopes_through_a_logarithm_and_an_interaction_with_their_errors():
    data = DATA.assign(cost=np.exp(DATA["cost"] / 500 - 9))
    fit = fit_formula("y ~ age * log(cost)", data)
    age, cost = data["age"], data["cost"]

    def slopes(theta):
        p = 1 / (1 + np.exp(-theta @ [age**0, age, np.log(cost), age * np.log(cost)]))
        by_age, by_cost = theta[1] + theta[3] * np.log(cost), (theta[2] + theta[3] * age) / cost
        return np.array([by_age, by_cost]) @ (p * (1 - p)) / 200

    jacobian = np.transpose([slopes(fit.theta + 1e-20j * step).imag * 1e20 for step in np.eye(4)])
    errors = np.sqrt(np.diag(jacobian @ fit.covariance() @ jacobian.T))
    assert_allclose(fit.marginal_effects().estimate, slopes(fit.theta), rtol=1e-4)
    assert_allclose(fit.marginal_effects().standard_error, errors, rtol=1e-4)


def test_risk_differences():
    effects = fit_formula("ill ~ age + C(ward)*smokes", ward_table()).marginal_effects().to_frame()
    assert effects.index[:3].tolist() == ["age", "ward: 2 against 1", "ward: 3 against 1"]
    assert effects.loc["smokes: 1 against 0", "estimate"] == pytest.approx(0.13196, abs=5e-6)
    ours = fit_formula(
        "y ~ age + smokes", data := ward_table(y=lambda t: t["ill"])
    ).marginal_effects()
    theirs = smf.logit("y ~ age + smokes", data).fit(disp=0).get_margeff(dummy=True)
    assert_allclose(ours.estimate, theirs.margeff, rtol=1e-5)
    assert_allclose(ours.standard_error, theirs.margeff_se, rtol=1e-5)


def test_a_step_has_a_difference_and_no_slope():
    table = three_groups(2, 5, 8)
    for term, names, values in [
        ("I(x > 1)", ("I(x > 1): 1 against 0",), [0.45]),
        ("C(site, contr.treatment('c'))", ("site: a against c", "site: b against c"), [-0.6, -0.3]),
        ("x + I(x > 2)", ("x: one more",), [0.2]),
    ]:
        effects = fit_formula(f"y ~ {term}", table).marginal_effects()
        assert effects.names == names
        assert_allclose(effects.estimate, values)


def test_a_root_has_no_slope_at_zero():
    table = three_groups(2, 5, 8).eval("x = x - 1")
    assert fit_formula("y ~ sqrt(x)", table).marginal_effects().names == ("x: one more",)
    assert fit_formula("y ~ log1p(x)", table).marginal_effects().names == ("x",)


def test_terms_are_tested_whole_on_the_same_rows_and_without_their_interactions():
    data = DATA.assign(age=DATA["age"].mask(DATA.index < 20))
    fit = fit_formula("y ~ age * region + cost", data)

    def gain(larger, smaller):
        return glm(f"y ~ {smaller}", data[20:]).deviance - glm(f"y ~ {larger}", data[20:]).deviance

    tests = fit.term_tests()
    assert tests.names == ("age", "region", "cost", "age:region")
    assert tests.df.tolist() == [1, 2, 1, 2]
    added, crossed = "age + region + cost", "age * region + cost"
    pairs = [
        (added, "region + cost"),
        (added, "age + cost"),
        (crossed, "age * region"),
        (crossed, added),
    ]
    assert_allclose(tests.statistic, [gain(*pair) for pair in pairs], rtol=1e-6)
    with pytest.raises(ValueError, match="more rows"):
        fit.likelihood_ratio_test(fit_formula("y ~ cost", data))
    test = fit.likelihood_ratio_test(fit_formula(f"y ~ {added}", fit.rows))
    assert test.p_value == pytest.approx(tests.p_value[3])


def test_units_that_can_be_read():
    fit = fit_formula("y ~ age + cost * region", DATA)
    by_hand = fit_formula("y ~ I(age / 10) + I(cost / 1000) * region", DATA)
    ratios = fit.odds_ratios(per="auto")
    assert ratios.names[:3] == ("age (per 10)", "cost (per 1,000)", "region[T.North]")
    assert_allclose(ratios.to_frame(), by_hand.odds_ratios().to_frame(), rtol=1e-6)
    effects = fit.marginal_effects(per={"cost": 500})
    assert_allclose(effects.upper, fit.marginal_effects().upper * [1, 500, 1, 1])
    with pytest.raises(ValueError, match="'age' and 'cost'"):
        fit.odds_ratios(per={"income": 1000})


def test_held_out_probabilities_come_from_the_other_folds():
    held = fit_formula("y ~ age + region", DATA).held_out()
    for k in range(5):
        test = held.folds == k
        assert abs(held.labels[test].sum() - DATA["y"].sum() / 5) < 1
        theirs = glm("y ~ age + region", DATA[~test]).predict(DATA[test])
        assert_allclose(held.probabilities[test, 1], theirs, rtol=1e-6)


def test_a_level_too_rare_for_some_folds_is_reported():
    rows = [DATA["y"].idxmin(), DATA["y"].idxmax()]
    data = DATA.assign(region=DATA["region"].mask(DATA.index.isin(rows), "South"))
    held = fit_formula("y ~ age + region", data).held_out()
    assert "used a penalty" in held.notes[0] and "South" in held.notes[0]
    assert_allclose(held.probabilities.sum(axis=1), 1)


def test_a_penalty():
    from sklearn.linear_model import LogisticRegression

    theirs = LogisticRegression(alpha=10, tol=1e-10).fit(DATA[["age", "known"]], DATA["y"])
    assert_allclose(fit_formula("y ~ age + known", DATA, l2=10).coef, theirs.coef_[0], rtol=1e-4)


def test_a_label_that_looks_like_a_heading_is_left_alone():
    data = DATA.assign(o=DATA["y"].map(lambda y: f"pay = {int(y)}"))
    title = fit_formula("o ~ age", data).odds_ratios().title
    assert "of o = pay = 1 against o = pay = 0" in title
