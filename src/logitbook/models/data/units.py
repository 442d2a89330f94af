"""Choose each column's centre and scale, and refuse a value that is absurdly far from them."""

from dataclasses import replace

import numpy as np

from logitbook.models.data.design import SMALL, Design, Part, spread
from logitbook.models.data.features import Features, row_name
from logitbook.models.special import Array, Integers

FARTHEST = 1e8  # spreads from its column's centre, beyond which a value is refused
RARE = 200  # a dummy that is 1 on no more rows than this would be lost on a sample


def standardise(
    features: Features, kept: Integers | None, least_scale: float, small: int
) -> Design:
    """The checked design matrix, which is stored if it has no more than ``small`` cells.

    ``least_scale`` is above 0 when there is a ridge penalty.
    """
    design = choose_units(features.values, kept, least_scale, small)
    if not 1e-300 < design.scale.min(initial=1) <= design.scale.max(initial=1) < 1e300:
        features.require_finite(kept)
        j = int(np.abs(np.log(design.scale)).argmax())
        raise ValueError(
            f"Column {features.columns[j]!r} varies by about {design.scale[j]:.0e}, which is too "
            "extreme for floating point. Rescale it."
        )
    if design.stored is not None and -30 < design.stored.min() <= design.stored.max() < 30:
        return design
    outliers, sizes = _outliers(design)
    if not (sizes < FARTHEST / 100).all():
        features.require_finite(outliers if kept is None else kept[outliers])
        design = _without_far_values(design, features)
    if design.unusual_rows is not None:
        outliers = np.union1d(outliers, design.unusual_rows)
    return replace(design, unusual_rows=outliers)


def choose_units(
    X: Array, kept: Integers | None, least_scale: float = 0.0, small: int = SMALL
) -> Design:
    """A column's *spread* is its median distance from its median, which no outlier can upset."""
    design = Design(X.copy() if X.size <= small else X, kept, np.empty(0), np.empty(0))
    few = np.sort(design.raw(spread(design.m, 63)).T)
    median = few[:, few.shape[1] // 2]
    distances = np.sort(np.abs(few - median[:, None]))
    nonzero = (distances > 0).sum(axis=1)
    scale = distances[np.arange(len(few)), -1 - nonzero // 2]  # the median of those above 0
    many = design.raw(slice(None) if design.m <= 4096 else spread(design.m, 1024))
    mean = np.full(len(many), 1 / len(many)) @ many
    centre = np.where((np.abs(mean - median) < 2 * scale) & (nonzero > 2), mean, median)
    rare_rows = None
    if len(flat := np.flatnonzero(nonzero <= 2)):  # constant, or a dummy that is seldom 1
        scale[flat], counts, rare_rows = _departures(
            replace(design, X=many, kept=None), flat, median
        )
        flat = flat[counts < max(5, 3 * RARE * len(many) / design.m)]
        if len(many) < design.m:
            scale[flat], _, rare_rows = _departures(design, flat, median)
    design = Design(design.X, kept, centre, np.hypot(scale, least_scale), rare_rows)
    return design.store() if X.size <= small else design


def _departures(design: Design, columns: Integers, medians: Array) -> tuple[Array, Array, Integers]:
    """How far and how often these columns leave their medians, and the rows of the rare ones."""
    middle = medians[columns]
    logs, counts, seen = np.zeros(len(columns)), np.zeros(len(columns)), []
    for rows in design.slices(1 + len(columns)):
        block = design.raw(rows).T[columns]
        j, i = np.divmod(np.flatnonzero(block != middle[:, None]), block.shape[1])
        logs += np.bincount(j, np.log(np.abs(block[j, i] - middle[j])), len(columns))
        counts += np.bincount(j, minlength=len(columns))
        seen.append(np.array([rows.start + i, j])[:, counts[j] <= RARE])
    i, j = np.concatenate(seen, axis=1)
    return np.exp(logs / np.maximum(counts, 1)), counts, np.unique(i[counts[j] <= RARE])


def _outliers(design: Design) -> tuple[Integers, Array]:
    """The rows with a far or missing value, and roughly how far. One product finds them all.

    Each column is given its own irregular multiple, so that far values do not cancel.
    """
    j = np.arange(design.n)
    mixture = (-1.0) ** j * (1 + j * 0.6180339887498949 % 1)
    limit, found, sizes = np.sqrt(design.m) + 20 * np.sqrt(design.n), [], []
    for rows in design.slices(4):
        size = np.abs(Part(design, rows).times(mixture[None])[0])
        i = np.flatnonzero(~(size < limit))
        found.append(rows.start + i)
        sizes.append(size[i])
    return np.concatenate(found), np.concatenate(sizes)


def _without_far_values(design: Design, features: Features) -> Design:
    """Raise on a value past FARTHEST, unless many such show that the rest is rounding noise."""
    scale, kept = design.scale.copy(), design.kept
    for j, name in enumerate(features.columns):
        column = design.X[:, j] if kept is None else design.X[kept, j]
        distances = np.abs(column - design.centre[j])
        if len(far := np.unique(distances[distances > FARTHEST * scale[j]])) >= 5:
            scale[j] = np.median(far)
        if distances[i := int(distances.argmax())] > FARTHEST * scale[j]:
            raise ValueError(
                f"X holds {column[i]:g} in column {name!r}, "
                f"{row_name(features.index, i if kept is None else kept[i])}, which is more than "
                f"{FARTHEST:,.0f} times the column's spread from the rest. If it is a slip or a "
                "code for 'missing', correct it or drop the row. If it is real, take logarithms."
            )
    rescaled = replace(design, scale=scale, stored=None)
    return rescaled if design.stored is None else rescaled.store()
