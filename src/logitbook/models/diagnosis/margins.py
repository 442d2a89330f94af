"""The linear program that looks for a separating direction.

A direction d gives row i a *margin* (d_y − d_k)ᵀz against each wrong class k. If no margin is
negative and some are positive, ℓ rises for ever along d, and has no maximum.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitbook.models.data.design import Design, spread
from logitbook.models.data.rows import Rows
from logitbook.models.diagnosis.collinearity import balanced
from logitbook.models.special import Array, Integers

# With rows scaled to a largest entry of 1, and Σ|d| = 1:
TOLERANCE = 1e-9  # a margin above −TOLERANCE is not negative
POSITIVE = 1e-7  # a margin above this is positive


def separates(data: Rows, direction: Array) -> bool:
    """Whether this very direction, of shape (K − 1, n), separates the classes."""
    unit = direction / np.abs(direction).sum()
    broken, largest = _worst_margins(data, unit, np.arange(data.design.n), 1)
    return not len(broken) and largest > POSITIVE


def separating_direction(data: Rows, columns: Integers) -> Array | None:
    """A separating direction that uses only the intercept and ``columns``, if there is one.

    Maximise the sum of all margins, with none negative and Σ|d| ≤ 1. Only a few constraints ever
    bind, so begin with a few, and add those that the solution breaks until it breaks none.
    """
    from scipy import sparse

    K, used = data.K, np.append(0, columns)
    unknowns = (K - 1) * len(used)
    # Row y·K + k of `contrasts` picks out d_y − d_k.
    identity = sparse.eye_array(K, K - 1, format="csr")
    contrasts = identity[np.repeat(np.arange(K), K)] - identity[np.tile(np.arange(K), K)]
    total = np.zeros((K, len(used)))
    for Z, y in _balanced_blocks(data, used):
        total += (K * (y == np.arange(K)[:, None]) - 1.0) @ Z
    gains = total[:-1].ravel() / max(1, np.abs(total).max() / 1e3)  # the sum of margins is gainsᵀd

    pairs = spread(data.design.m * K, 4 * unknowns + 100)  # row i against class k is i·K + k
    while True:
        rows, against = np.divmod(pairs, K)
        Z = _balanced(data.design, rows, used)
        chosen = contrasts[data.y[rows].astype(np.intp) * K + against]
        A = sparse.hstack([chosen[:, [k]].multiply(Z) for k in range(K - 1)])
        d = _best_direction(A, gains).reshape(K - 1, -1)
        if np.abs(d).sum() < 0.5:
            return None
        broken, largest = _worst_margins(data, d, used, 2 * unknowns + 50)
        if not len(fresh := np.setdiff1d(broken, pairs)):
            direction = np.zeros((K - 1, data.design.n))
            direction[:, used] = d
            return direction if largest > POSITIVE else None
        pairs = np.concatenate([pairs, fresh])


def _best_direction(A: Any, gains: Array) -> Array:
    """The d that maximises gainsᵀd, with Ad ≥ 0 and Σ|d| ≤ 1."""
    from scipy import optimize, sparse

    result = optimize.linprog(  # d is the difference of two vectors that are not negative
        np.concatenate([-gains, gains]),
        sparse.vstack([sparse.hstack([-A, A]), np.ones((1, 2 * len(gains)))]),
        np.append(np.zeros(A.shape[0]), 1),
        options={"primal_feasibility_tolerance": TOLERANCE / 10, "presolve": False},
    )
    if result.x is not None:
        return np.asarray(np.subtract(*result.x.reshape(2, -1)))
    # The simplex method can lose its way among near ties. The d with Ad ≥ 0 that lies nearest to
    # gains serves as well, for it is 0 only if the program's answer is.
    d: Array = gains + A.T @ optimize.nnls(A.T.toarray(), -gains, maxiter=100 * A.shape[0])[0]
    size = np.abs(d).sum()
    return d / size if (A @ d).min() > -TOLERANCE * size else 0 * d


def _worst_margins(data: Rows, d: Array, used: Integers, most: int) -> tuple[Integers, float]:
    """The pairs of row and class with the most negative margins, and the largest margin of all."""
    pairs, values, largest, start = np.empty(0, np.intp), np.empty(0), 0.0, 0
    for Z, y in _balanced_blocks(data, used):
        scores = np.vstack([d @ Z.T, np.zeros(len(y))])
        margins = (scores[y, np.arange(len(y))] - scores).T.ravel()
        broken = np.flatnonzero(margins < -TOLERANCE)
        pairs, values = np.append(pairs, start + broken), np.append(values, margins[broken])
        if len(values) > most:
            worst = np.argpartition(values, most)[:most]
            pairs, values = pairs[worst], values[worst]
        largest, start = max(largest, margins.max()), start + len(margins)
    return pairs, largest


def _balanced_blocks(data: Rows, used: Integers) -> Iterator[tuple[Array, Integers]]:
    for rows in data.design.slices(data.design.n + 3 * len(used) + 4 * data.K):
        yield _balanced(data.design, rows, used), data.y[rows]


def _balanced(design: Design, rows: slice | Integers, used: Integers) -> Array:
    """Rows in standard units, with only the ``used`` columns and never rotated."""
    j = used[1:] - 1
    part = Design(design.raw(rows)[:, j], None, design.centre[j], design.scale[j])
    return balanced(part.standard(slice(None)))
