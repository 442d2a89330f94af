"""Stand-ins for the Hessian of a large table, and the choice between them.

The rule is to spend about as much time on curvature as has already gone on sweeps over the rows.
Prices are worked out from the shape of the table, never timed, so a fit always takes one path.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logitbook.models import progress
from logitbook.models.data.sampling import Sample
from logitbook.models.matrices import gram, inverse_root
from logitbook.models.objective import Objective
from logitbook.models.penalties import Point, Ridge
from logitbook.models.special import Array

LARGEST_HESSIAN = 5_000  # rows and columns: such a matrix takes 200 MB
CHEAP = 2.5  # a stand-in that costs no more than this many sweeps is worth having from the start

Solve = Callable[[Array], Array]  # from a gradient g to H⁻¹g
Build = Callable[[Objective, Point], Solve]


def whole(objective: Objective, point: Point) -> Solve:
    """The Hessian itself, of all the rows or of a sample."""
    hessian = objective.evaluate(point.theta, curvature=True).hessian
    S = inverse_root(objective.family.definite(hessian))
    return lambda gradient: S @ (gradient @ S)


def by_class(objective: Objective, point: Point) -> Solve:
    """One block for each class, leaving out how the classes act on each other."""
    family, n = objective.family, objective.data.n
    blocks = np.zeros((family.K, n, n))
    for block in objective.data.blocks(2 * n + 4 * family.K):
        p = family.probabilities(block.scores(family.coefficients(point.theta)))
        variances = block.counts * p * ((1 - np.eye(family.K)) @ p)
        blocks += [gram(block.X.T * root) for root in np.sqrt(variances).astype(block.X.dtype)]
    progress.count(objective.m)
    return _class_by_class(objective, blocks)


def by_columns(objective: Objective, point: Point) -> Solve:
    """For a sample: the products of its columns, as if every row had the same curvature."""
    products = objective.data.design.mean_products
    return _class_by_class(objective, np.multiply.outer(_curvatures(objective, point), products))


def diagonal(objective: Objective, point: Point) -> Solve:
    """The same guess for the diagonal alone, which needs no new pass."""
    squares = objective.data.design.mean_squares
    return _class_by_class(objective, np.multiply.outer(_curvatures(objective, point), squares))


def _curvatures(objective: Objective, point: Point) -> Array:
    """A guess at each class's Σ p(1 − p). Together they are about half the loss."""
    counts = np.ones(1) if objective.model == "binary" else objective.data.class_counts
    shares: Array = counts / counts.sum()
    return max(point.loss, 1e-6 * point.cost) / 2 * shares


def _class_by_class(objective: Objective, blocks: Array) -> Solve:
    """Solve with a block, or a diagonal, for each class.

    A pinned class has one too, and its step is taken from all the others. Left out, it would tie
    them together, which is just what separate blocks cannot show.
    """
    family = objective.family
    is_pinned = (np.arange(len(blocks)) == family.pinned) & (len(blocks) > 1)
    l2 = np.outer(np.where(is_pinned, family.K, 1), ridge_of(objective)[0])
    if blocks.ndim == 3:
        S = np.array(
            [inverse_root(b + np.diag(ridge)) for b, ridge in zip(blocks, l2, strict=True)]
        )

    def solve(gradient: Array) -> Array:
        rows = family.coefficients(gradient)
        if len(blocks) > family.free:
            rows = family.class_scores(rows) - np.outer(is_pinned, rows.sum(axis=0))
        rows = rows / (blocks + l2) if blocks.ndim == 2 else (S @ (rows[:, None] @ S).mT)[..., 0]
        if len(blocks) > 1:  # with no class pinned, the rows keep summing to zero
            rows = rows[family.scored] - (rows[is_pinned] if is_pinned.any() else rows.mean(axis=0))
        return np.ravel(rows)

    return solve


def ridge_of(objective: Objective) -> Array:
    """The ridge penalty on each coefficient, in rows."""
    if isinstance(objective.penalty, Ridge):
        return objective.family.coefficients(objective.penalty.l2)
    return np.zeros((objective.family.free, objective.data.n))


class StandIn(NamedTuple):
    """One stand-in: how it is built, from which rows, and its price in sweeps."""

    build: Build
    source: Objective
    price: float
    boost: float = 1.0  # the most by which sampling can have exaggerated the curvature
    is_easy: bool = False  # whether its rows are known to hold no outlier


def stand_ins(objective: Objective, sample: Sample | None) -> list[StandIn]:
    """The stand-ins to try in turn, beginning with the best of the cheap ones."""
    m, n, free = objective.m, objective.data.n, objective.family.free
    sweep = 50_000 + m * (n * (0.2 + 0.17 * free) + 5 * free)  # rough times, in nanoseconds

    def priced(build: Build, sample: Sample | None) -> StandIn:
        data, boost, is_easy = sample or Sample(objective.data)
        source = replace(objective, data=data)
        count, size = (1, free * n) if build is whole else (free, n)
        time = source.m * (n + count * size * (0.5 + 0.025 * size))
        time = time / (2 if is_easy else 1) + count * size**2 * (10 + 0.02 * size)
        price = time / sweep if count * size**2 <= LARGEST_HESSIAN**2 else np.inf
        return StandIn(build, source, price, boost, is_easy)

    choices = [StandIn(diagonal, objective, 0)]
    choices += [priced(build, sample) for build in ([whole] if free == 1 else [by_class, whole])]
    while len(choices) > 1 and choices[1].price <= CHEAP:
        del choices[0]
    if sample:  # a sample can miss what matters, so the last resorts use every row
        if len(choices) > 1 and free > 1:
            choices[-1] = priced(by_class, None)
        choices.append(priced(whole, None))
    return [choice for choice in choices if choice.price < np.inf]
