"""The library's fits as a scikit-learn classifier, for pipelines and searches."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from logitbook.extras import from_extra
from logitbook.models.fitting import fit_binary, fit_softmax
from logitbook.models.results.saving import require_readable
from logitbook.models.special import Array

VERSION = 2  # of the stored form; 1 had no l1

with from_extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data


class LogitClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Binary logistic regression for two classes, and softmax regression for more.

    ``l2`` is ``alpha`` in scikit-learn's ``LogisticRegression``. ``l1`` adds the lasso.
    Both are 0 unless you set them. After fitting, ``fit_`` is the :class:`logitbook.Fit`.

    >>> model = LogitClassifier(l2=1).fit([[1], [2], [3], [4]], ["no", "no", "yes", "yes"])
    >>> model.predict([[0], [5]]).tolist()
    ['no', 'yes']
    """

    def __init__(self, l2: float = 0.0, l1: float = 0.0) -> None:
        self.l2 = l2
        self.l1 = l1

    def __getstate__(self) -> dict[str, Any]:
        return {"version": VERSION, "attributes": dict(vars(self))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_readable(state, VERSION)
        self.__dict__.update({"l1": 0.0} | state["attributes"])

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the model. A sample weight is a count."""
        values, labels = validate_data(self, X, y)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        fit = fit_binary if len(self.classes_) == 2 else fit_softmax
        weights = None if sample_weight is None else np.asarray(sample_weight)
        self.fit_ = fit(X if hasattr(X, "iloc") else values, labels, self.l2, weights, l1=self.l1)
        self.classes_ = self.fit_.classes.astype(labels.dtype)  # less any that had no weight
        self.coef_ = np.array(self.fit_.coef, ndmin=2)
        self.intercept_ = np.array(self.fit_.intercept, ndmin=1)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """The probability of each class, in the order of ``classes_``."""
        X = self._checked(X)
        return self.fit_.predict_proba(X)

    def predict_log_proba(self, X: ArrayLike) -> Array:
        """The logarithms of those probabilities."""
        X = self._checked(X)
        return self.fit_.predict_log_proba(X)

    def decision_function(self, X: ArrayLike) -> Array:
        """The log-odds for two classes; for more, scores that sum to zero."""
        logs = self.predict_log_proba(X)
        if len(self.classes_) == 2:
            return logs[:, 1] - logs[:, 0]
        logs -= logs.mean(axis=1, keepdims=True)
        return logs

    def predict(self, X: ArrayLike) -> Any:
        """The most probable class."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _checked(self, X: ArrayLike) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, reset=False)
