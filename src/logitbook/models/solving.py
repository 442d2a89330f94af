"""From a problem to a ``Fit``: build its objective, choose a solver, and follow the path."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from logitbook.models.data.sampling import Sample, draw_sample
from logitbook.models.diagnosis.collinearity import independent, well_conditioned
from logitbook.models.diagnosis.separation import Lookout
from logitbook.models.inference.maximum import Maximum
from logitbook.models.objective import Objective
from logitbook.models.penalties import Firth, Lasso, Penalty, Point, Ridge
from logitbook.models.posing import Options, Problem
from logitbook.models.progress import Progress, Step, follow
from logitbook.models.results.fit import Fit
from logitbook.models.results.prediction import Predictor
from logitbook.models.solvers.firth import firth
from logitbook.models.solvers.large import descend
from logitbook.models.solvers.newton import newton
from logitbook.models.solvers.proximal import lasso
from logitbook.models.solvers.rough import is_small, rough_minimum
from logitbook.models.special import Array

# Newton's method ends with a step that moves no row's log-odds by more than one of these.
PLAIN_STEP, RIDGE_STEP = 1e-5, 3e-3
# The solver for large tables ends when the cost can fall by only such a share of itself.
PLAIN_GAIN, RIDGE_GAIN = 1e-15, 3e-10

Stage = tuple[Objective, Point]


def solve(problem: Problem, progress: Progress, start: Array | None = None) -> tuple[Fit, Array]:
    """The fit, and its θ in standard units, from which a lasso with another l1 can ``start``."""
    stages = _stages(problem, start)
    if progress:
        plain, loss = Objective(problem.data, problem.layout.family), problem.data.null_loss
        null = Step(0, 0, loss, problem.layout.theta(_rows(problem, plain, plain.null_theta())))
        latest = follow(stages, partial(_step, problem), progress, null)
    else:
        latest = deque(stages, maxlen=2)
    (_, before), (objective, best) = latest[0], latest[-1]
    return _fit(problem, objective, before, best), best.theta


def _stages(problem: Problem, start: Array | None) -> Iterator[Stage]:
    """The solver's path, watched for signs that there is no minimum."""
    options, per_unit = problem.options, np.concatenate([[0], 1 / problem.data.design.scale])
    l2, l1 = (math.sqrt(options.l2) * per_unit) ** 2, options.l1 * per_unit
    objective, sample = _objective(problem, l2, l1)
    path = _path(options, objective, sample, start)
    lookout = Lookout(objective, sample, problem.features.columns, problem.labels.classes.tolist())
    if options.shrinks:
        path = lookout.penalised(path, l2 + l1)
    elif not options.firth:
        path = lookout.unpenalised(path)
    for point in path:
        yield objective, point


def _objective(problem: Problem, l2: Array, l1: Array) -> tuple[Objective, Sample | None]:
    """The objective, from each column's penalties in standard units; and any sample of it."""
    options, data, family = problem.options, problem.data, problem.layout.family
    if options.l1:
        return Objective(data, family, Lasso(family.for_columns(l2), family.for_columns(l1))), None
    sample = None if options.model == "ordinal" else draw_sample(data)
    if options.l2:
        design, l2 = well_conditioned(data.design, sample, l2, data.class_counts.sum())
        penalty: Penalty = Ridge(family.for_columns(l2))
    else:
        design = independent(data.design, sample, problem.features)
        penalty = Firth() if options.firth else Penalty()
    if design is not data.design:  # nearly collinear columns have been pulled apart
        data = replace(data, design=design)
        sample = sample and draw_sample(data)
    return Objective(data, family, penalty), sample


def _path(
    options: Options, objective: Objective, sample: Sample | None, start: Array | None
) -> Iterator[Point]:
    """Choose a solver. Newton's method serves unless the Hessian is dear."""
    if options.l1:
        return lasso(objective, objective.null_theta() if start is None else start)
    if options.firth:
        return firth(objective, sample)
    is_ordinal = options.model == "ordinal"
    if not is_ordinal and (sample or not is_small(objective)):
        return descend(objective, sample, RIDGE_GAIN if options.l2 else PLAIN_GAIN)
    start = (
        objective.null_theta() if is_ordinal or objective.m < 1_000 else rough_minimum(objective)
    )
    return newton(objective, start, RIDGE_STEP if options.l2 else PLAIN_STEP)


def _rows(problem: Problem, objective: Objective, theta: Array) -> Array:
    """θ as rows of coefficients for the caller's columns."""
    rows = objective.data.design.original_units(objective.family.coefficients(theta))
    if problem.options.model == "softmax" and problem.options.l1 and not problem.options.l2:
        # With an even number of classes a range of shifts costs the same. Take its middle.
        rows[:, 1:] -= np.median(rows[:, 1:], axis=0)
    return rows


def _step(problem: Problem, number: int, rows_read: int, stage: Stage) -> Step:
    objective, point = stage
    theta = problem.layout.theta(_rows(problem, objective, point.theta))
    return Step(number, rows_read / objective.m, point.cost, theta)


def _fit(problem: Problem, objective: Objective, before: Point, best: Point) -> Fit:
    options, labels, layout = problem.options, problem.labels, problem.layout
    coefficients = _rows(problem, objective, best.theta)
    fingerprint = before._replace(hessian=np.empty(0))
    source = len(problem.features.values), labels.kept, labels.clusters, labels.size
    information = best.hessian if options.firth else None
    maximum = Maximum(objective, best.theta, fingerprint, *source, information)
    return Fit(
        model=options.model,
        classes=labels.classes,
        columns=problem.features.columns,
        reference=None if layout.reference is None else labels.classes.tolist()[layout.reference],
        l2=float(options.l2),
        l1=float(options.l1),
        firth=bool(options.firth),
        theta=layout.theta(coefficients) + 0.0,  # a new array, with no −0
        log_likelihood=float(labels.arrangements - best.loss),
        null_log_likelihood=float(labels.arrangements - _null_loss(problem)),
        deviance=max(2 * float(best.loss - labels.least_loss), 0.0),
        observations=float(problem.data.class_counts.sum()),
        has_offset=labels.offset is not None,
        cluster_count=0 if labels.clusters is None else int(labels.clusters.max()) + 1,
        _predictor=Predictor(layout, coefficients, problem.data.design.scale),
        _maximum=None if options.shrinks else lambda: maximum,
    )


def _null_loss(problem: Problem) -> float:
    if problem.data.offset is None:
        return problem.data.null_loss
    constant = replace(problem.data, design=problem.data.design.columns(np.zeros(1, np.intp)))
    objective = Objective(constant, problem.layout.family)
    *_, best = newton(objective, objective.null_theta(), PLAIN_STEP)
    return best.loss
