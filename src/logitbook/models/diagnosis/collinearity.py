"""Refuse columns that are constant or collinear, and pull apart those that nearly are."""

from collections.abc import Iterator

import numpy as np

from logitbook.models.data.design import Design
from logitbook.models.data.features import Features
from logitbook.models.data.sampling import Sample
from logitbook.models.errors import CollinearityError, listing
from logitbook.models.matrices import exceeds, gram
from logitbook.models.special import Array

TOLERANCE = 1e-11  # a combination of columns this small, relative to their spread, counts as 0
COMFORTABLE = 1e-5  # the least eigenvalue of the columns' correlations that needs no closer look
FAINT = 1e-11  # a penalty this small beside the data's curvature is nearly lost in rounding
ROUNDING = 1e-13  # with a penalty nothing is refused, so only this much counts as 0
MOST_ROTATED = 500  # columns; for more, a rotation would cost far more than a penalised fit
REMEDY = "or add a penalty with l2 > 0."


def independent(design: Design, sample: Sample | None, features: Features) -> Design:
    """The design for an unpenalised fit, rotated if it is nearly collinear. Raises if it is."""
    # How much of each standardised column could be mere rounding of the stored values.
    blur = np.append(0, features.rounding * (np.abs(design.centre) / design.scale + 4))
    if _plainly_independent(design, sample, blur):
        return design

    R = _triangle(design)
    lengths = np.linalg.norm(R, axis=0)
    noise = TOLERANCE * lengths + blur * lengths[0]
    constant = np.flatnonzero(np.linalg.norm(R[1:, 1:], axis=0) <= noise[1:])
    if len(constant):
        names = listing("column", "columns", [features.columns[j] for j in constant.tolist()])
        raise CollinearityError(
            f"X is constant in {names}, and the model already has an intercept. "
            f"Drop {'it' if len(constant) == 1 else 'them'}, {REMEDY}"
        )

    _, singular_values, directions = np.linalg.svd(R / noise)
    vanishing = directions[singular_values <= 1]
    if len(vanishing):
        parts = (np.linalg.norm(vanishing, axis=0) * lengths / noise)[1:]
        involved = np.flatnonzero(parts >= min(30, parts.max() / 2))
        names = listing("column", "columns", [features.columns[j] for j in involved.tolist()])
        raise CollinearityError(
            f"X has collinear {names}: with the intercept, one is a sum of multiples of the "
            f"others, so their coefficients are not determined. Drop {len(vanishing)} of them "
            f"(from a full set of dummies, drop one), {REMEDY}"
        )
    return design.rotated(np.asarray(np.linalg.inv(R / R[0, 0]), dtype=float))


def well_conditioned(
    design: Design, sample: Sample | None, l2: Array, total_weight: float
) -> tuple[Design, Array]:
    """The design and each column's ridge, rotated if too collinear for the penalty to hold."""
    n, faint = design.n, l2[1:] < FAINT * total_weight
    if not faint.any() or n > min(MOST_ROTATED, design.m):
        return design, l2
    # A column with a firm penalty needs no help, so it counts as independent.
    if _plainly_independent(design, sample, 0.0, np.append(0, ~faint)):
        return design, l2
    R = _triangle(design)
    R /= R[0, 0]
    basis = _shortest_slopes(R[1:, 1:], design.scale)
    penalty = np.sqrt(l2[1:, None] / total_weight) * basis
    # Give data and penalty together the same curvature in every direction. Then turn to the
    # penalty's own axes, so that it is still a sum of squares.
    whiten = np.linalg.inv(np.linalg.qr(np.vstack([R[1:, 1:] @ basis, penalty]), mode="r"))
    whiten = whiten @ np.linalg.svd(penalty @ whiten)[2].T
    used = slice(1, 1 + len(whiten))  # any directions left over become columns of zeros
    rotation, ridge = np.zeros((n, n)), np.full(n, float(total_weight))
    rotation[0, 0], ridge[0] = 1, 0
    rotation[1:, used] = basis @ whiten
    rotation[0, used] = -R[0, 1:] @ rotation[1:, used]  # centre the new columns
    ridge[used] *= ((penalty @ whiten) ** 2).sum(axis=0)
    return design.rotated(rotation), ridge


def _shortest_slopes(R: Array, scale: Array) -> Array:
    """A basis for the slopes that a penalty can choose: the shortest that give their scores.

    If x₃ = a·x₁ + b·x₂, these are the slopes with coef₃ = a·coef₁ + b·coef₂.
    """
    basis, found = np.zeros(R.shape), np.zeros(len(R), dtype=bool)
    Q = np.zeros(R.shape)  # orthonormal columns that span those found so far
    for j in np.argsort(-scale, kind="stable"):
        rest = R[:, j] - Q @ (R[:, j] @ Q)
        rest -= Q @ (rest @ Q)  # once more, to remove the rounding
        if (length := np.linalg.norm(rest)) > ROUNDING * np.linalg.norm(R[:, j]):
            Q[:, j], found[j], basis[j, j] = rest / length, True, 1
    multiples = np.linalg.solve(Q[:, found].T @ R[:, found], Q[:, found].T @ R[:, ~found])
    ratios = scale[~found] / scale[found, None]
    multiples[(ratios > 1) | (np.abs(multiples) < TOLERANCE)] = 0  # these are only rounding
    basis[np.ix_(~found, found)] = (multiples * np.minimum(ratios, 1) ** 2).T
    return basis[:, found]


def _triangle(design: Design) -> Array:
    """The R of Z = QR, which has the columns' lengths and angles."""
    R = np.zeros((design.n, design.n))
    for Z in _balanced_blocks(design):
        R[:] = np.linalg.qr(np.vstack([R, Z]), "r")
    return R


def _plainly_independent(
    design: Design, sample: Sample | None, blur: Array | float, excused: Array | int = 0
) -> bool:
    # Columns that are independent on some rows are independent on all, so try the sample first.
    if sample and sample.is_easy and np.max(blur) < 1e-4:
        return True
    for source in [sample.data.design, design] if sample and not sample.is_easy else [design]:
        products = sum((gram(Z.T) for Z in _balanced_blocks(source)), np.zeros(()))
        margin = COMFORTABLE * products.diagonal() + ((10 * blur) ** 2 - excused) * products[0, 0]
        if exceeds(products, margin):
            return True
    return False


def balanced(Z: Array) -> Array:
    """Rows scaled to a largest entry of 1, so that a far outlier is one row like any other."""
    largest: Array = np.abs(Z).max(axis=1, keepdims=True)
    return Z / largest


def _balanced_blocks(design: Design) -> Iterator[Array]:
    return (balanced(design.standard(rows)) for rows in design.slices(5 * design.n))
