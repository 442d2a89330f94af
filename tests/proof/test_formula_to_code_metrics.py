"""The classifier metrics in the book's cells, against its equations and scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics

from logitbook import fit_binary
from tests.proof import chapters
from tests.proof.formula_evaluation import assert_close, evaluate_equation

confusion, auc, brier_parts, f1 = chapters.load_functions(
    "14-judging-a-classifier", "confusion", "auc", "brier_parts", "f1"
)
Y = np.array([1, 0, 1, 0, 0, 1, 0, 0, 1]) == 1
RISK = np.array([0.9, 0.7, 0.45, 0.35, 0.3, 0.2, 0.1, 0.05, 0.6])
TIED_RISK = np.array([0.7, 0.7, 0.4, 0.4, 0.1, 0.1, 0.1, 0.1, 0.7])


@pytest.mark.parametrize("threshold", [0.25, 0.5, 0.65])
def test_the_rates(threshold):
    predicted = threshold < RISK
    counts = dict(zip(["TN", "FP", "FN", "TP"], confusion(Y, predicted), strict=True))
    for label, value in [
        ("recall", metrics.recall_score(Y, predicted)),
        ("specificity", metrics.recall_score(~Y, ~predicted)),
        ("precision-from-prevalence", metrics.precision_score(Y, predicted)),
        ("f1-from-counts", f1(Y, RISK, threshold)),
    ]:
        assert_close(value, evaluate_equation("14", label, **counts))


def test_the_auc_counts_pairs():
    assert_close(
        auc(Y, RISK), evaluate_equation("14", "auc-pairs", u=RISK[Y], v=RISK[~Y], M=4, N=5)
    )
    assert_close(auc(Y, TIED_RISK), metrics.roc_auc_score(Y, TIED_RISK))


def test_the_brier_score_decomposition():
    reliability, resolution, uncertainty = brier_parts(Y, TIED_RISK)
    groups = {"m": [3, 2, 4], "q": [0.7, 0.4, 0.1], "o": [2 / 3, 1 / 2, 1 / 4], "K": 3}
    formula = evaluate_equation("14", "brier-parts", **groups)
    assert_close(reliability - resolution + uncertainty, formula)
    assert_close(metrics.brier_score_loss(Y, TIED_RISK), formula)


def test_a_class_weight_multiplies_the_odds():
    fit = fit_binary([0, 0, 1, 1], [1, 0, 1, 0], weights=[5 * 0.2, 0.8, 5 * 0.6, 0.4])
    for p, z in [(0.2, fit.intercept), (0.6, fit.theta.sum())]:
        assert abs(evaluate_equation("14", "class-weight-odds", c=5, p=p, z=z)) < 1e-8
