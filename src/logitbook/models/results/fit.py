"""What can be inferred from a fitted model: errors, intervals, tests and a summary."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from logitbook.models.data.labels import read_numbers
from logitbook.models.inference import effects, nesting, profile, residuals
from logitbook.models.inference.maximum import Maximum
from logitbook.models.results.estimates import (
    Estimates,
    LikelihoodRatioTest,
    WaldTest,
    class_headings,
    critical_z,
    two_sided_p,
)
from logitbook.models.results.model import FittedModel, Terms
from logitbook.models.results.table import Table, figures, make_table
from logitbook.models.special import Array, sigmoid

Method = Literal["wald", "profile"] | None

PENALISED = (
    "A penalty pulls the coefficients towards 0, so classical standard errors, intervals, tests "
    "and AIC do not apply. Fit with l2=0 for those, or judge this model by cross-validation."
)
REDUNDANT = (
    "Only the differences between softmax's rows are determined, so a single row has no classical "
    "standard error or odds ratio. Use fit_multinomial, which estimates those differences."
)
CLUSTERED = (
    "Profile intervals and likelihood-ratio tests take the rows to be independent, so they do not "
    "apply with clusters. Use Wald intervals, and test_terms."
)


@dataclass(frozen=True, eq=False, repr=False)
class Fit(FittedModel):
    """What :func:`fit_binary` and the other fitting functions return.

    >>> from logitbook import datasets, fit_binary
    >>> flights = datasets.challenger()
    >>> fit = fit_binary(flights[["temperature"]], flights["distress"])
    >>> fit.theta.round(4), fit.standard_errors().round(4)
    (array([15.0429, -0.2322]), array([7.3786, 0.1082]))
    >>> fit.odds_ratios(method="profile")
    Odds ratios of y = 1 against y = 0, with profile-likelihood intervals
    -------------------------------------
                 estimate    2.5%   97.5%
    temperature    0.7928  0.5972  0.9410
    -------------------------------------
    >>> fit.likelihood_ratio_test()
    Likelihood-ratio test: χ² = 7.952 on 1 df, p = 0.0048
    """

    _maximum: Callable[[], Maximum] | None  # the rows, which a saved fit makes ready on demand
    _saved_root: Array | None = None

    def __repr__(self) -> str:
        sizes = f"classes={len(self.classes)}, columns={len(self.columns)}"
        penalty = f"l2={self.l2:g}" + f", l1={self.l1:g}" * bool(self.l1) + ", Firth" * self.firth
        return f"Fit({self.model}, {sizes}, {penalty}, ℓ={self.log_likelihood:.4f})"

    def __copy__(self) -> Fit:
        return self

    @np.errstate(all="ignore")
    def probability_intervals(
        self, X: ArrayLike, level: float = 0.95, *, offset: ArrayLike | None = None
    ) -> Estimates:
        """Each row's probability of the event, in shape (m,), or of each class, in shape (K, m).

        The intervals are Wald's, made on the log-odds scale, so they stay between 0 and 1.
        """
        z, (features, shift) = critical_z(level), self._new_rows(X, offset)
        odds, errors = self._predictor.log_odds(features, shift, self._root())
        rows, outcome, classes = self._outcomes()
        odds, errors = odds[rows], errors[rows]
        names = range(len(features.values)) if features.index is None else features.index
        p, lower, upper = sigmoid([odds, odds - z * errors, odds + z * errors])
        title, error = f"Estimates of {outcome}", p * sigmoid(-odds) * errors
        return Estimates(title, tuple(map(str, names)), classes, p, error, lower, upper, level)

    @np.errstate(all="ignore")
    def average_probabilities(
        self, X: ArrayLike, weights: ArrayLike | None = None, *, offset: ArrayLike | None = None
    ) -> tuple[Array, Array]:
        """Each class's mean probability over these rows, and an S with SSᵀ as their covariance.

        To compare two versions of a table, subtract both results. The standard errors are then
        the lengths of the rows of S.
        """
        features, shift = self._new_rows(X, offset)
        counts = read_numbers(1 if weights is None else weights, "weights", features)
        if counts.min() < 0 or not counts.any():
            raise ValueError("A weight is a count: none can be negative, nor all zero.")
        return self._predictor.average(features, shift, self._root(), counts / counts.sum())

    @np.errstate(all="ignore")
    def covariance(self) -> Array:
        """The covariance of ``theta.ravel()``: (−∇²ℓ)⁻¹, or with clusters the sandwich."""
        root = self._theta_root().reshape(-1, self.theta.size)
        covariance: Array = root.T @ root
        return covariance

    @np.errstate(all="ignore")
    def standard_errors(self) -> Array:
        """In the shape of ``theta``: (n + 1,) or (K − 1, n + 1), the intercept first."""
        return np.asarray(np.hypot.reduce(self._theta_root(), axis=0, initial=0), dtype=float)

    def p_values(self) -> Array:
        """Two-sided tests that each entry of ``theta`` is 0: Wald's, or for Firth's, by ℓ."""
        if self.firth:
            return np.array([self._test([j]).p_value for j in range(len(self.theta))])
        return two_sided_p(self.theta / self.standard_errors())

    @np.errstate(all="ignore")
    def intervals(
        self, level: float = 0.95, method: Method = None, terms: Terms = None
    ) -> Estimates:
        """Confidence intervals for ``theta``, or for the ``terms`` picked from ``names``.

        A ``"wald"`` interval is the estimate ± z standard errors. A ``"profile"`` interval holds
        the values that a likelihood-ratio test would not reject, and is the safer one in small
        samples. The default is profile for Firth's method, and otherwise Wald.
        """
        z, chosen = critical_z(level), self._positions(terms)
        estimate, errors = self.theta[..., chosen], self.standard_errors()[..., chosen]
        method = method or ("profile" if self.firth else "wald")
        if method == "wald":
            title, offsets = "Wald", z * np.stack([-errors, errors], axis=-1)
        elif method == "profile":
            offsets = profile.profile_offsets(self._independent_rows(), self._functions(chosen), z)
            title, offsets = "profile-likelihood", offsets.reshape(*errors.shape, 2)
        else:
            raise ValueError(f"method must be 'wald' or 'profile', not {method!r}.")
        return Estimates(
            f"Log-odds {self._contrast()}, with {'clustered ' * bool(self.cluster_count)}{title} "
            "intervals",
            tuple(self.names[j] for j in chosen),
            self._row_classes(),
            estimate,
            errors,
            estimate + offsets[..., 0],
            estimate + offsets[..., 1],
            level,
        )

    @np.errstate(all="ignore")
    def odds_ratios(
        self, level: float = 0.95, method: Method = None, terms: Terms = None
    ) -> Estimates:
        """exp(coef), the factor by which one unit of a feature multiplies the odds."""
        logs = self.intervals(
            level, method, self.names[self._constants :] if terms is None else terms
        )
        return replace(
            logs,
            title=logs.title.replace("Log-odds", "Odds ratios", 1),
            estimate=np.exp(logs.estimate),
            standard_error=None,
            lower=np.exp(logs.lower),
            upper=np.exp(logs.upper),
        )

    @np.errstate(all="ignore")
    def marginal_effects(self, level: float = 0.95) -> Estimates:
        """The slope of each probability in each feature, averaged over the fitted rows.

        The shape is (n,) for the binary model and (K, n) otherwise. Each column is taken to be
        continuous and to enter once: for a dummy, a square or an interaction, compare predictions.
        """
        z, (rows, outcome, classes) = critical_z(level), self._outcomes()
        slopes, errors = (part[rows] for part in effects.marginal_effects(self._rows()))
        title, names = f"Average marginal effects on {outcome}", self.names[self._constants :]
        lower, upper = slopes - z * errors, slopes + z * errors
        return Estimates(title, names, classes, slopes, errors, lower, upper, level)

    @np.errstate(all="ignore")
    def residuals(self, kind: Literal["deviance", "pearson", "response"] = "deviance") -> Array:
        """A residual for each row of X; NaN for a row of weight 0.

        ``"response"`` is y − p, or with trials the share of successes less p. ``"pearson"`` is
        that over its standard deviation. The squares of ``"deviance"`` add up to the deviance.
        With more than two classes the first two have shape (m, K), and the last has no sign.
        """
        values = residuals.residuals(self._rows("residuals"), kind)
        if self.model == "binary":
            return np.array(values[1])
        return np.abs(values[0]) if kind == "deviance" else values.T

    @np.errstate(all="ignore")
    def leverage(self) -> Array:
        """The diagonal of the hat matrix. It adds up to the number of free coefficients."""
        if self.model == "ordinal":
            raise ValueError("Leverage is not supported for an ordinal fit.")
        return residuals.leverage(self._rows("leverage"))

    @property
    def aic(self) -> float:
        """Akaike's criterion, −2ℓ + 2·(the number of free coefficients). Smaller is better."""
        self._require_no_penalty()
        if self.firth:
            raise ValueError("AIC needs the maximum of ℓ, so it does not apply with firth=True.")
        return 2 * self._free(len(self.names)) - 2 * self.log_likelihood

    @np.errstate(all="ignore")
    def likelihood_ratio_test(self, smaller: Fit | None = None) -> LikelihoodRatioTest:
        """Test this fit against a ``smaller`` one nested in it; by default, intercepts alone.

        With Firth's method, both models are judged by this fit's penalised ℓ.
        """
        self._require_no_penalty()
        if self.cluster_count:
            raise ValueError(CLUSTERED)
        df = self._free(len(self.columns) - (len(smaller.columns) if smaller else 0))
        if df <= 0:
            raise ValueError("Call this on the fit with more columns, and pass the one with fewer.")
        if smaller is None and self.firth:
            return self._ratio_test(self._functions(list(range(1, len(self.theta)))))
        if smaller is None:
            return LikelihoodRatioTest.of(2 * (self.log_likelihood - self.null_log_likelihood), df)
        if smaller.firth != self.firth:
            raise ValueError("Use firth=True for both fits, or for neither.")
        multiples = nesting.multiples(self._rows().objective(), smaller._rows().objective())
        statistic = 2 * (self.log_likelihood - smaller.log_likelihood)
        if multiples is not None and self.firth:
            return self._ratio_test(np.linalg.svd(multiples)[0].T[-df:])
        if multiples is None or statistic < 1e-9 * smaller.log_likelihood:
            raise ValueError(
                "The fits are not nested. They need the same rows in the same order, the same "
                "labels, weights and offset, and the smaller fit's columns must lie within the "
                "larger's."
            )
        return LikelihoodRatioTest.of(statistic, df)

    def test_terms(self, terms: Sequence[str]) -> LikelihoodRatioTest:
        """Test that these columns' coefficients are all 0, in every class.

        It is a likelihood-ratio test, or with clusters a Wald test.
        """
        chosen = sorted(set(self._positions(terms)))
        if not chosen or chosen[0] < self._constants:
            raise ValueError("Name one or more of X's columns to test.")
        return self._test(chosen)

    def summary(self, level: float = 0.95) -> Table:
        """The coefficients, with standard errors, tests and intervals where those apply."""
        title = f"{self.model.capitalize()} logistic regression: log-odds {self._contrast()}"
        if self.model == "softmax":
            title = "Softmax regression: scores" + " that sum to zero over the classes" * (
                not self.l1
            )
        notes = self._notes()
        if self.l1 or self.l2 or self.model == "softmax":
            spreads = np.append(np.ones(self._constants), self._predictor.scale)
            columns = {"estimate": figures(self.theta, 1e-8 / spreads)}
            notes.append(self._penalised() if self.l1 or self.l2 else REDUNDANT)
            return make_table(
                title, self.names, class_headings(self._row_classes()), columns, notes
            )
        if self.firth and self._maximum:
            notes.append("Intervals and tests come from the profile of the penalised likelihood.")
            return replace(self.intervals(level), title=title).table(notes, p=self.p_values())
        notes += ["Intervals and tests are Wald's, since the rows are gone."] * self.firth
        return replace(self.intervals(level, "wald"), title=title).table(notes, tests=True)

    def without_data(self) -> Fit:
        """A copy that holds none of the rows, for a small pickle or to keep the data private.

        It predicts, and gives standard errors and Wald intervals. It cannot give residuals,
        marginal effects, or anything that needs another fit, such as a profile interval.
        """
        return replace(
            self, _maximum=None, _saved_root=self._root() if self._maximum else self._saved_root
        )

    def _notes(self) -> list[str]:
        facts = (
            f"{self.observations:,.10g} observations. Log-likelihood {self.log_likelihood:z.3f}. "
        )
        if penalties := [f"{k} = {v:g}" for k, v in {"l1": self.l1, "l2": self.l2}.items() if v]:
            facts += f"Penalty {', '.join(penalties)}."
        else:
            facts += "Firth's method." if self.firth else f"AIC {self.aic:.3f}."
        notes = {
            f"The reference class is {self.reference}.": self.reference is not None,
            "Cutpoint a|b is the log-odds of y ≤ a where every feature is 0.": self.model
            == "ordinal",
            facts: True,
            "The log-odds include an offset.": self.has_offset,
            f"Standard errors allow for {self.cluster_count:,} clusters.": self.cluster_count,
        }
        return [note for note, applies in notes.items() if applies]

    def _penalised(self) -> str:
        return PENALISED.replace("l2=0", "l1=0 and l2=0") if self.l1 else PENALISED

    def _require_no_penalty(self) -> None:
        if self.l1 or self.l2:
            raise ValueError(self._penalised())

    def _rows(self, purpose: str = "") -> Maximum:
        if purpose and (self.l1 or self.l2):
            raise ValueError(f"A fit with l1 or l2 keeps no rows, so it cannot give {purpose}.")
        self._require_no_penalty()
        if self._maximum is None:
            raise ValueError("This needs the data, and the fit was saved without them.")
        return self._maximum()

    def _independent_rows(self) -> Maximum:
        if self.cluster_count:
            raise ValueError(CLUSTERED)
        return self._rows()

    @np.errstate(all="ignore")
    def _root(self) -> Array:
        """Arrays like the predictor's coefficients, whose outer squares sum to its covariance."""
        return self._rows().score_root if self._saved_root is None else self._saved_root

    def _theta_root(self) -> Array:
        """The same, as a stack of arrays like ``theta``."""
        if self.model == "softmax" and not (self.l1 or self.l2):
            raise ValueError(REDUNDANT)
        return self._predictor.layout.theta(self._root())

    def _functions(self, chosen: list[int]) -> Array:
        """For each entry in these columns of ``theta``, the a that gives it as aᵀθ."""
        maximum, layout = self._rows(), self._predictor.layout
        rows = maximum.in_original_units(np.eye(len(maximum.theta)))
        thetas = replace(layout, reference=layout.reference or 0).theta(rows)
        return thetas[..., chosen].reshape(len(rows), -1).T

    @np.errstate(all="ignore")
    def _test(self, chosen: list[int]) -> LikelihoodRatioTest:
        if not self.cluster_count:
            return self._ratio_test(self._functions(chosen), from_zero=0 in chosen)
        errors, df = self.standard_errors()[..., chosen].ravel(), self._free(len(chosen))
        if df >= self.cluster_count:
            raise ValueError(
                f"{self.cluster_count} clusters are too few to test {df} coefficients."
            )
        root = self._theta_root()[..., chosen].reshape(-1, df) / errors
        weights = np.linalg.lstsq(root.T, self.theta[..., chosen].ravel() / errors)[0]
        return WaldTest.of(float(weights @ weights), df)

    def _ratio_test(self, held: Array, from_zero: bool = False) -> LikelihoodRatioTest:
        return LikelihoodRatioTest.of(2 * profile.rise(self._rows(), held, from_zero), len(held))
