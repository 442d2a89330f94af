"""The book's code for Bayes' rule and prior shift, against its equations."""

import numpy as np
from numpy.testing import assert_allclose

from logitbook import fit_binary, logit, sigmoid, with_constant
from tests.proof.chapters import load_functions
from tests.proof.formula_evaluation import evaluate_equation

PAGE = "17-bayes-rule"


def test_discriminant_analysis_is_the_evidence_plus_the_prior():
    (discriminant,) = load_functions(PAGE, "discriminant")
    y = np.repeat([0, 1], [8, 4])
    features = np.random.default_rng(0).normal(y[:, None], 1, (12, 2)) @ [[1, 0.5], [0, 2]]
    groups = features[:8], features[8:]
    covariance = sum(len(group) * np.cov(group.T, ddof=0) for group in groups) / 12
    values = {
        "mu0": groups[0].mean(axis=0),
        "mu1": groups[1].mean(axis=0),
        "B": np.linalg.inv(np.linalg.cholesky(covariance)),
    }
    evidence = np.array(
        [evaluate_equation("17", "lda-log-odds", x=x, n=2, **values) for x in features[:3]]
    )
    scores = with_constant(features[:3]) @ discriminant(features, y)
    assert_allclose(scores, evidence + logit(1 / 3))


def test_a_new_prevalence():
    (with_prevalence,) = load_functions(PAGE, "with_prevalence")
    values = {"f1": 0.3, "f0": 0.08, "q": 0.4}
    score = logit(evaluate_equation("17", "bayes-sigmoid", **values))
    assert_allclose(
        with_prevalence(score, 0.4, 0.01), evaluate_equation("17", "prior-shift", r=0.01, **values)
    )


def test_new_priors_for_many_classes():
    (adjust,) = load_functions(PAGE, "adjust")
    old_priors, new_priors = np.array([0.5, 0.3, 0.2]), np.array([0.1, 0.1, 0.8])
    before, after = (
        [
            [
                evaluate_equation("17", "bayes-softmax", f=[2, 0.5, 0.1], q=q, K=3, k=k)
                for k in (1, 2, 3)
            ]
        ]
        for q in (old_priors, new_priors)
    )
    assert_allclose(adjust(np.array(before), old_priors, new_priors), after)


def test_a_fit_to_the_expected_case_control_sample():
    theta, x = np.array([-3, 0.8]), np.arange(4.0)
    risk = sigmoid(with_constant(x) @ theta)
    sample_weights = 1000 * np.append(0.9 * risk, 0.05 * (1 - risk))
    fit = fit_binary(np.tile(x, 2), np.repeat([1, 0], 4), weights=sample_weights)
    values = {"theta": theta, "s1": 0.9, "s0": 0.05, "n": 1}
    expected = [
        evaluate_equation("17", "case-control-shift", x=row, **values) for row in with_constant(x)
    ]
    assert_allclose(fit.predict_proba(x)[:, 1], expected, 1e-6)
