import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from logitbook import datasets
from logitbook.sklearn import LogitClassifier


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_own_checks():
    check_estimator(LogitClassifier(l2=1))


@pytest.mark.parametrize("load", [datasets.wine, datasets.breast_cancer])
def test_a_grid_search_agrees_with_logistic_regression(load):
    data = load()
    X, y = data.iloc[:, :-1], data.iloc[:, -1]

    def search(model, grid):
        pipeline = make_pipeline(StandardScaler(), model)
        return GridSearchCV(pipeline, grid, scoring="neg_log_loss", cv=3).fit(X, y)

    ours = search(LogitClassifier(), {"logitclassifier__l2": [0.1, 10]})
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    theirs = search(peer, {"logisticregression__alpha": [0.1, 10]})
    assert_allclose(*(s.cv_results_["mean_test_score"] for s in (ours, theirs)), 1e-5)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-4)


@pytest.mark.parametrize(
    ("l1_ratio", "row_count", "expected_solver"),
    [(0, 32, "lbfgs"), (1, 32, "newton-cd-gram"), (1, 2, "newton-cd")],
)
def test_default_solvers_are_those_that_chapter_10_names(l1_ratio, row_count, expected_solver):
    data = datasets.spector().tail(row_count)
    X, y = data.drop(columns="improved"), data["improved"]
    assert LogisticRegression(l1_ratio=l1_ratio).fit(X, y).solver_ == expected_solver


def test_column_names_reach_the_summary():
    data = datasets.spector()
    assert "gpa" in LogitClassifier().fit(data[["gpa"]], data["improved"]).fit_.summary()
