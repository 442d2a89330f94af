"""The few pieces of linear algebra that the solvers and the inference share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from logitbook.models.special import Array


def gram(A: Array) -> Array:
    """AAᵀ. With few rows, go in pieces too small for BLAS to wake its threads, which costs more."""
    piece = 400_000 // max(len(A), 1) ** 2
    if not 128 <= piece < A.shape[1]:
        return np.asarray(A @ A.T, dtype=float)
    parts = (A[:, start : start + piece] for start in range(0, A.shape[1], piece))
    return sum((part @ part.T for part in parts), np.zeros((len(A), len(A))))


def diagonal_of(matrix: Array) -> Array:
    """The diagonal, as a view that can be written to."""
    view: Array = np.einsum("ii->i", matrix)
    return view


def solve(matrix: Array, right: Array) -> Array:
    """matrix⁻¹ right. A matrix that is singular has its diagonal raised a little."""
    try:
        return np.asarray(np.linalg.solve(matrix, right), dtype=float)
    except np.linalg.LinAlgError:
        lift = np.diag(1e-14 * matrix.diagonal() + 1e-100)
        return np.asarray(np.linalg.solve(matrix + lift, right), dtype=float)


def triangle(matrix: Array) -> Array | None:
    """Cholesky's upper triangle U, with UᵀU = matrix; None unless it is positive definite."""
    try:
        U = np.asarray(np.linalg.cholesky(matrix).T, dtype=float)
    except np.linalg.LinAlgError:
        return None
    return U if U[-1, -1] < np.inf else None


def exceeds(matrix: Array, margin: Array | float) -> bool:
    """Whether a symmetric matrix is still positive definite with ``margin`` off its diagonal."""
    lowered = matrix.copy()
    diagonal_of(lowered)[:] -= margin
    return triangle(lowered) is not None


def inverse_root(hessian: Array) -> Array:
    """An S with SSᵀ = H⁻¹. Unlike a rounded H⁻¹, it can never turn a step uphill.

    H's diagonal is raised, in place, by just enough to outweigh rounding.
    """
    entries = diagonal_of(hessian)
    for lift in (1e-14, 1e-12, 1e-9, 1e-3):
        entries += lift * entries + 1e-300
        if (U := triangle(hessian)) is not None:
            return invert_triangle(U)
    return np.eye(len(hessian))


def invert_triangle(U: NDArray[Any]) -> Array:
    """The inverse of an upper triangle, by halves: NumPy's ``inv`` would not skip the zeros."""
    if len(U) <= 64:
        return np.asarray(np.linalg.inv(U), dtype=float)
    half, inverse = len(U) // 2, np.zeros(U.shape)
    top = inverse[:half, :half] = invert_triangle(U[:half, :half])
    bottom = inverse[half:, half:] = invert_triangle(U[half:, half:])
    inverse[:half, half:] = -top @ U[:half, half:] @ bottom
    return inverse
