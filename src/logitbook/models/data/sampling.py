"""A sample of a large table, which tells a solver where to start and which way to step."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logitbook.models.data.design import spread
from logitbook.models.data.rows import Rows
from logitbook.models.matrices import exceeds
from logitbook.models.special import Integers


class Sample(NamedTuple):
    """Some rows, weighted to stand for all. Their Hessian is at most ``boost`` times the whole."""

    data: Rows
    boost: float = 1.0
    is_easy: bool = False  # no outliers, and columns far from collinear: so in single precision


def draw_sample(data: Rows) -> Sample | None:
    """A sixteenth to a fifth of the rows, as memory allows; None if there are too few to spare."""
    unusual = np.empty(0, np.intp) if data.design.unusual_rows is None else data.design.unusual_rows
    size = max(data.m // 16, min(300 * data.n, data.m // (5 if data.K == 2 else 8)))
    if size < max(20 * data.n, 1_000, len(unusual)):
        return None
    if not len(unusual) and 1e-9 < data.class_counts.sum() < 1e15:
        sample = _draw(data, size, unusual, is_easy=True)
        products = sample.data.design.mean_products
        if exceeds(products, 1e-3 * products.diagonal()):
            return sample
        del sample
    return _draw(data, min(size, data.m // 11), unusual, is_easy=False)


def _draw(data: Rows, size: int, unusual: Integers, is_easy: bool) -> Sample:
    K, rows = data.K, spread(data.m, size)
    # A rare class would hardly appear, so it gets a draw of its own.
    least = size // (4 * K) + 1
    for k in np.flatnonzero(np.bincount(data.y[rows], minlength=K) < least):
        members = np.flatnonzero(data.y == k)
        rows = np.concatenate([rows[data.y[rows] != k], members[spread(len(members), least)]])
    if len(unusual):  # these all come too, and stand only for themselves
        rows = np.concatenate([unusual, rows[~np.isin(rows, unusual)]])
    few, drawn = data.subset(rows, np.float32 if is_easy else float), slice(len(unusual), None)
    weights = np.ones(len(rows)) if few.weights is None else few.weights
    drawn_counts = np.bincount(few.y[drawn], weights[drawn], K)
    left_out = data.class_counts - np.bincount(few.y, weights, K)
    boosts = 1 + np.divide(left_out, drawn_counts, np.zeros(K), where=drawn_counts > 0)
    weights[drawn] *= boosts[few.y[drawn]]
    weights = weights.astype(np.float32) if is_easy else weights
    return Sample(replace(few, weights=weights), float(boosts.max()), is_easy)
