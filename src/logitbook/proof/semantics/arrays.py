"""Vectors and matrices of symbolic size, each as a function from indices to a SymPy entry."""

from collections.abc import Callable
from dataclasses import dataclass

from sympy import Dummy, Expr, Mul, Sum

from logitbook.proof.budget import spend_steps
from logitbook.proof.prover.nodes import build_unevaluated_binder
from logitbook.proof.semantics import shapes
from logitbook.proof.semantics.shapes import SCALAR, Shape


@dataclass(frozen=True)
class Array:
    """A scalar is an array with no axes."""

    shape: Shape
    get_entry: Callable[..., Expr]

    def select(self, *indices: Expr) -> "Array":
        """Fix the leading indices."""
        shape = shapes.index_shape(self.shape, len(indices))
        return Array(shape, lambda *others: self.get_entry(*indices, *others))

    def transpose(self) -> "Array":
        shape = shapes.transpose_shape(self.shape)
        return Array(shape, lambda *indices: self.get_entry(*reversed(indices)))

    def make_indices(self) -> list[Expr]:
        """A new symbol for each axis."""
        return [Dummy(integer=True) for _ in self.shape.axes]


def make_scalar(value: Expr) -> Array:
    return Array(SCALAR, lambda: value)


def map_arrays(function: Callable[..., Expr], *arrays: Array) -> Array:
    """Apply a function to corresponding entries. A scalar goes with every entry."""

    def get_entry(*indices: Expr) -> Expr:
        spend_steps(3)
        return function(*(array.get_entry(*indices[: array.shape.rank]) for array in arrays))

    return Array(shapes.broadcast_shapes(*(array.shape for array in arrays)), get_entry)


def multiply_arrays(left: Array, right: Array) -> Array:
    """``left @ right``."""
    shape = shapes.multiply_shapes(left.shape, right.shape)
    if shapes.is_outer_product(left.shape, right.shape):
        return Array(shape, lambda i, j: Mul(left.get_entry(i), right.get_entry(j), evaluate=False))
    left_index_count = left.shape.rank - 1

    def get_entry(*indices: Expr) -> Expr:
        spend_steps(10)
        summed = Dummy("s", integer=True)
        left_entry = left.get_entry(*indices[:left_index_count], summed)
        right_entry = right.get_entry(summed, *indices[left_index_count:])
        product = Mul(left_entry, right_entry, evaluate=False)
        return build_unevaluated_binder(Sum, product, (summed, *right.shape.axes[0]))

    return Array(shape, get_entry)
