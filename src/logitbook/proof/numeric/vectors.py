"""Vectors of a known size, with lazily computed entries. A matrix is a vector of rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from logitbook.proof.budget import spend_steps
from logitbook.proof.numeric.calculator import Calculator, EvaluationError, UndefinedValueError
from logitbook.proof.numeric.point import Index

type Value = Any  # a number, or a Vector


@dataclass
class Vector:
    """Item i is ``compute_item(i)`` for each i in ``indices``, and is cached on first use."""

    indices: range
    compute_item: Callable[[int], Value]
    is_row: bool = False
    _cache: dict[int, Value] = field(default_factory=dict)

    def __getitem__(self, index: int) -> Value:
        if index not in self._cache:
            if index not in self.indices:
                raise UndefinedValueError
            spend_steps()
            self._cache[index] = self.compute_item(index)
        return self._cache[index]

    def get_first(self) -> Value:
        if not self.indices:
            raise EvaluationError
        return self[self.indices[0]]


def get_entry(value: Value, index: Index) -> Value:
    """Return the entry of ``value`` at ``index``. A scalar is broadcast to every index."""
    for subscript in index:
        if isinstance(value, Vector):
            value = value[subscript]
    return value


def map_entries(function: Callable[..., Value], *operands: Value) -> Value:
    """Apply ``function`` entrywise. The result has the shape of the first array operand."""

    def compute_item(i: int) -> Value:
        return map_entries(function, *(get_entry(operand, (i,)) for operand in operands))

    for operand in operands:
        if isinstance(operand, Vector):
            return Vector(operand.indices, compute_item, operand.is_row)
    return function(*operands)


def build_like(
    template: Value, compute_entry: Callable[[Index], Value], prefix: Index = ()
) -> Value:
    """Build an array shaped like ``template``, with entries ``compute_entry(prefix + index)``."""
    if not isinstance(template, Vector):
        return compute_entry(prefix)
    return Vector(
        template.indices,
        lambda i: build_like(template[i], compute_entry, (*prefix, i)),
        template.is_row,
    )


def perturb_entry(value: Value, index: Index, step: Value) -> Value:
    """Return a copy of ``value`` with ``step`` added to the entry at ``index``."""
    if not index:
        return value + step

    def compute_item(i: int) -> Value:
        return perturb_entry(value[i], index[1:], step) if i == index[0] else value[i]

    return Vector(value.indices, compute_item)


def transpose(value: Vector) -> Vector:
    first_row = value.get_first()
    if not isinstance(first_row, Vector):
        return Vector(value.indices, value.__getitem__, not value.is_row)
    return Vector(first_row.indices, lambda j: Vector(value.indices, lambda i: value[i][j]))


def multiply_matrices(
    left: Vector, right: Vector, sum_terms: Callable[..., Value], is_row: bool = True
) -> Value:
    """Return ``left @ right``. ``sum_terms`` adds an iterable of numbers.

    ``is_row`` is the orientation of the result if ``left`` is a vector and ``right`` a matrix.
    """
    if right.is_row:  # an outer product
        return Vector(left.indices, lambda i: Vector(right.indices, lambda j: left[i] * right[j]))
    if isinstance(left.get_first(), Vector):
        return Vector(
            left.indices, lambda i: multiply_matrices(left[i], right, sum_terms, is_row=False)
        )
    first_row = right.get_first()
    if isinstance(first_row, Vector):
        return Vector(
            first_row.indices,
            lambda j: sum_terms(left[i] * right[i][j] for i in left.indices),
            is_row,
        )
    return sum_terms(left[i] * right[i] for i in left.indices)


def build_diagonal(vector: Vector) -> Vector:
    indices = vector.indices
    return Vector(indices, lambda i: Vector(indices, lambda j: vector[i] * (i == j)))


def invert_matrix(calculator: Calculator, matrix: Vector) -> Vector:
    indices = matrix.indices
    spend_steps(len(indices) ** 3)
    try:
        inverse = calculator.mp.inverse([[matrix[i][j] for j in indices] for i in indices])
    except ZeroDivisionError:
        raise EvaluationError from None
    first = indices.start
    return Vector(indices, lambda i: Vector(indices, lambda j: inverse[i - first, j - first]))
