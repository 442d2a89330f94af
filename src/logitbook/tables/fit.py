"""A fit that remembers its formula, and so works on raw rows."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from math import prod
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logitbook import Estimates, Fit, LikelihoodRatioTest
from logitbook.models.errors import listing
from logitbook.models.results.estimates import critical_z
from logitbook.models.results.fit import Method
from logitbook.models.results.table import Table
from logitbook.models.special import Array
from logitbook.tables.effects import effects_of
from logitbook.tables.encoding import Encoding
from logitbook.tables.factors import round_unit
from logitbook.tables.new_rows import Schema
from logitbook.tables.refusals import refuses_plainly
from logitbook.tables.settings import Settings
from logitbook.tables.term_tests import TermTests, run_term_tests
from logitbook.tables.validation import HeldOut, cross_validate

Units = Mapping[str, float] | Literal["auto"] | None
_Y = r"(?:(?<=of )|(?<=against )|(?<=P\()|^)y = "  # where a heading has y, and not inside a label


@dataclass(frozen=True, eq=False)
class Sample:
    rows: pd.DataFrame
    y: pd.Series
    dropped: pd.DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class FormulaFit:
    """What :func:`fit_formula` returns. What is not listed is as in :class:`~logitbook.Fit`.

    New rows are a path, a data frame, or a dictionary of values or of columns.
    """

    formula: str
    #: Its left side.
    outcome: str
    #: The same fit, on the columns of X.
    array_fit: Fit
    #: How each column was read, which rows were dropped and which spellings were merged.
    reading: Table
    #: Each category's levels, their counts and its reference level.
    categories: Table
    _settings: Settings
    _schema: Schema
    _encoding: Encoding
    _sample: Sample | None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "array_fit":
            raise AttributeError(name)
        found = getattr(self.array_fit, name)
        return refuses_plainly(found) if callable(found) else found

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name for name in dir(self.array_fit) if name[0] != "_")]

    def __repr__(self) -> str:
        return f"FormulaFit({self.formula!r}, {self.model}, observations={self.observations:.10g})"

    @property
    def variables(self) -> list[str]:
        """The columns that a new row needs."""
        return list(self._schema.variables)

    @property
    def rows(self) -> pd.DataFrame:
        """The fitted rows, in the columns that were used. A file's are numbered from 1."""
        return self._require_sample().rows.copy()

    @property
    def y(self) -> pd.Series:
        """Their outcome: an ordered categorical, or with ``trials`` the successes."""
        return self._require_sample().y.copy()

    @property
    def dropped(self) -> pd.DataFrame:
        """The rows that were left out for a gap."""
        return self._require_sample().dropped.copy()

    @refuses_plainly
    def encode(self, rows: Any) -> pd.DataFrame:
        """X for raw rows, with the fit's own centres, knots and levels."""
        return self._inputs(rows)[0]

    @refuses_plainly
    def predict_proba(self, rows: Any) -> Array:
        """An (m, K) array, in the order of ``classes``."""
        X, offset = self._inputs(rows)
        return self.array_fit.predict_proba(X, offset=offset)

    @refuses_plainly
    def predict_log_proba(self, rows: Any) -> Array:
        """The logarithms of :meth:`predict_proba`."""
        X, offset = self._inputs(rows)
        return self.array_fit.predict_log_proba(X, offset=offset)

    def predict(self, rows: Any) -> NDArray[Any]:
        """The most probable class for each row."""
        return np.asarray(self.array_fit.classes[self.predict_proba(rows).argmax(axis=1)])

    @refuses_plainly
    def probability_intervals(self, rows: Any, level: float = 0.95) -> Estimates:
        """Each row's probability of the event, or of each class, with its interval."""
        X, offset = self._inputs(rows)
        return self._headed(self.array_fit.probability_intervals(X, level, offset=offset))

    @refuses_plainly
    def average_probabilities(self, rows: Any, weights: Any = None) -> tuple[Array, Array]:
        """As for a ``Fit``, on raw rows."""
        X, offset = self._inputs(rows)
        return self.array_fit.average_probabilities(X, weights, offset=offset)

    @refuses_plainly
    def summary(self, level: float = 0.95) -> Table:
        """The coefficients, with standard errors, tests and intervals where those apply."""
        table = self.array_fit.summary(level)
        title, _, body = table.partition("\n")
        headed = Table(f"{self._named(title)}\n{body}")
        headed.html = table.html.replace(escape(title), escape(self._named(title)), 1)
        return headed

    @refuses_plainly
    def intervals(
        self, level: float = 0.95, method: Method = None, terms: Sequence[str] | None = None
    ) -> Estimates:
        """Confidence intervals for ``theta``."""
        return self._headed(self.array_fit.intervals(level, method, terms))

    @refuses_plainly
    def odds_ratios(
        self,
        level: float = 0.95,
        method: Method = None,
        terms: Sequence[str] | None = None,
        *,
        per: Units = None,
    ) -> Estimates:
        """exp(coef), for one unit of each feature, or ``per={"income": 1000}`` of it.

        ``per="auto"`` takes the power of ten that is nearest each feature's standard deviation.
        """
        encoding, factors = self._encoding, self._encoding.factors
        units = _units(per, {f.expression.text: f.unit for f in factors if f.levels is None})
        steps = {
            name: prod(units.get(factors[f].expression.text, 1) for f, _, _ in parts)
            for name, parts in zip(encoding.names(), encoding.columns(encoding.terms), strict=True)
        }
        ratios = self._headed(self.array_fit.odds_ratios(level, method, terms))
        return _in_steps(ratios, [steps.get(name, 1) for name in ratios.names], np.power)

    @refuses_plainly
    def marginal_effects(self, level: float = 0.95, *, per: Units = None) -> Estimates:
        """Each variable's effect on the probabilities, through every term that it enters.

        A measurement has its slope, averaged over the fitted rows. A category or a yes-or-no
        variable has risk differences against its reference level. ``per`` sets the slopes' units.
        """
        z, rows = critical_z(level), self._require_sample().rows
        factors, weights = self._encoding.factors, self._settings.observations(rows)
        variables = dict.fromkeys(name for f in factors for name in f.expression.variables)
        if not variables:
            raise ValueError("The formula has no feature, so there are no effects.")
        lines = dict(
            line
            for name in variables
            for line in effects_of(name, factors, rows, weights, self._average)
        )
        slopes = {name: round_unit(rows[name].to_numpy()) for name in lines if name in variables}
        units, binary = _units(per, slopes), self.model == "binary"
        both = np.stack([*lines.values()], axis=1)[1 if binary else slice(None)]
        effects, errors = both[..., 0], np.linalg.norm(both[..., 1:], axis=-1)
        event = self._named(f"y = {self.classes[1]}")
        title = f"Average effects on the probability of {event if binary else 'each class'}"
        classes = () if binary else tuple(self.classes.tolist())
        ends = effects - z * errors, effects + z * errors
        estimates = Estimates(title, tuple(lines), classes, effects, errors, *ends, level)
        return _in_steps(estimates, [units.get(name, 1) for name in lines], np.multiply)

    @refuses_plainly
    def term_tests(self) -> TermTests:
        """A likelihood-ratio test of each whole term, on the fitted rows; Wald's, with clusters.

        A term that is part of an interaction is tested in the model without that interaction.
        """
        sample, settings = self._require_sample(), self._settings

        def without(columns: list[str]) -> Fit:
            X = self._encoding.encode(sample.rows).drop(columns=columns)
            return settings.fit(X, sample.y, sample.rows)

        kind = "Penalised likelihood-ratio" if settings.firth else "Likelihood-ratio"
        title = f"{'Wald' if settings.clusters else kind} tests of whole terms"
        return run_term_tests(title, self.array_fit, self._encoding, without)

    @refuses_plainly
    def likelihood_ratio_test(self, smaller: FormulaFit | Fit | None = None) -> LikelihoodRatioTest:
        """Test this fit against a ``smaller`` one on the same rows; by default, the intercepts."""
        if isinstance(smaller, FormulaFit):
            if smaller.observations > self.observations:
                raise ValueError(
                    "The smaller fit has more rows, since fewer had a gap. Fit it to this fit's "
                    "rows, which are in fit.rows, or use term_tests()."
                )
            smaller = smaller.array_fit
        return self.array_fit.likelihood_ratio_test(smaller)

    @refuses_plainly
    def held_out(self, folds: int = 5, seed: int = 0) -> HeldOut:
        """Cross-validated probabilities. A cluster is held out whole."""
        sample = self._require_sample()
        X = self._encoding.encode(sample.rows)
        return cross_validate(X, sample.y, sample.rows, self._settings, folds, seed)

    def without_data(self) -> FormulaFit:
        """A copy that holds none of the rows. It still predicts, and summarises."""
        return replace(self, array_fit=self.array_fit.without_data(), _sample=None)

    def _named(self, title: str) -> str:
        """A heading about y, in the outcome's own name."""
        if self._settings.trials:
            return re.sub(rf"{_Y}([01])", lambda y: "not " * (y[1] == "0") + self.outcome, title)
        return re.sub(_Y, lambda _: f"{self.outcome} = ", title)

    def _headed(self, estimates: Estimates) -> Estimates:
        return replace(estimates, title=self._named(estimates.title))

    def _inputs(self, data: Any) -> tuple[pd.DataFrame, Any]:
        rows = self._schema.read(data)
        return self._encoding.encode(rows), self._settings.offsets(rows)

    def _average(self, rows: pd.DataFrame, weights: Array) -> Array:
        X, offset = self._encoding.encode(rows), self._settings.offsets(rows)
        return np.column_stack(self.array_fit.average_probabilities(X, weights, offset=offset))

    def _require_sample(self) -> Sample:
        if self._sample is None:
            raise ValueError("This needs the data, and the fit was saved without them.")
        return self._sample


def _units(per: Units, automatic: dict[str, float]) -> Mapping[str, float]:
    if per == "auto":
        return automatic
    if not isinstance(per, Mapping | None) or not all(
        name in automatic and step > 0 for name, step in (per or {}).items()
    ):
        among = listing("the feature", "the features", [*automatic]) if automatic else "nothing"
        raise ValueError(f"per is 'auto', or a dictionary of positive steps for {among}.")
    return per or {}


@np.errstate(over="ignore")
def _in_steps(estimates: Estimates, steps: list[float], scale: np.ufunc) -> Estimates:
    names = tuple(
        name if step == 1 else f"{name} (per {step:,.12g})"
        for name, step in zip(estimates.names, steps, strict=True)
    )
    given = {k: v for k, v in vars(estimates).items() if isinstance(v, np.ndarray)}
    return replace(estimates, names=names, **{k: scale(v, steps) for k, v in given.items()})
