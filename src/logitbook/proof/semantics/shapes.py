"""The shapes of scalars, vectors and matrices of symbolic size, and the rules that combine them."""

from dataclasses import dataclass

from sympy import Expr

from logitbook.diagnostics import Diagnostic
from logitbook.diagnostics import semantics as messages
from logitbook.proof.errors import ShapeError

type Axis = tuple[Expr, Expr]  # the first and last index


@dataclass(frozen=True)
class Shape:
    """A vector is a column unless ``is_row``."""

    axes: tuple[Axis, ...] = ()
    is_row: bool = False

    @property
    def rank(self) -> int:
        return len(self.axes)

    @property
    def is_column(self) -> bool:
        return self.rank == 1 and not self.is_row

    def describe(self) -> Diagnostic:
        ranges = [f"{first}..{last}" for first, last in self.axes]
        if not ranges:
            return messages.SCALAR()
        if len(ranges) == 1:
            return (messages.ROW if self.is_row else messages.COLUMN)(range=ranges[0])
        return messages.MATRIX(ranges=" × ".join(ranges))


SCALAR = Shape()


def require_scalar(shape: Shape) -> None:
    if shape.axes:
        raise ShapeError(messages.EXPECTED_SCALAR(shape=shape.describe()))


def broadcast_shapes(*shapes: Shape) -> Shape:
    """The shape of an entrywise operation, in which a scalar goes with every entry."""
    arrays = [shape for shape in shapes if shape.axes]
    for other in arrays[1:]:
        if other != arrays[0]:
            left, right = arrays[0].describe(), other.describe()
            raise ShapeError(messages.SHAPE_MISMATCH(left=left, right=right))
    return arrays[0] if arrays else SCALAR


def index_shape(shape: Shape, index_count: int) -> Shape:
    if index_count > shape.rank:
        raise ShapeError(messages.TOO_MANY_INDICES(shape=shape.describe(), count=index_count))
    return Shape(shape.axes[index_count:]) if index_count else shape


def transpose_shape(shape: Shape) -> Shape:
    if shape.rank == 2:
        return Shape(shape.axes[::-1])
    if shape.rank != 1:
        raise ShapeError(messages.NO_TRANSPOSE(shape=shape.describe()))
    return Shape(shape.axes, not shape.is_row)


def is_outer_product(left: Shape, right: Shape) -> bool:
    return left.is_column and right.rank == 1 and right.is_row


def multiply_shapes(left: Shape, right: Shape) -> Shape:
    """The shape of ``left @ right``: the inner, outer, matrix-vector or matrix product."""
    if is_outer_product(left, right):
        return Shape(left.axes + right.axes)
    is_defined = (left.rank == 2 or left.is_row) and (right.rank == 2 or right.is_column)
    if not is_defined or left.axes[-1] != right.axes[0]:
        raise ShapeError(messages.CANNOT_MULTIPLY(left=left.describe(), right=right.describe()))
    axes = left.axes[:-1] + right.axes[1:]
    return Shape(axes, left.is_row and len(axes) == 1)


def differentiate_shape(body: Shape, *variables: Shape) -> Shape:
    """The body's axes come first, and then each variable's."""
    variable_axes = tuple(axis for variable in variables for axis in variable.axes)
    if body.is_row and variable_axes:
        raise ShapeError(messages.DERIVATIVE_OF_ROW())
    return Shape(body.axes + variable_axes, body.is_row)


def get_diagonal_shape(vector: Shape) -> Shape:
    if vector.rank != 1:
        raise ShapeError(messages.DIAGONAL_NEEDS_VECTOR(shape=vector.describe()))
    return Shape(vector.axes * 2)


def get_inverse_shape(matrix: Shape) -> Shape:
    if matrix.rank != 2 or matrix.axes[0] != matrix.axes[1]:
        raise ShapeError(messages.INVERSE_NEEDS_SQUARE(shape=matrix.describe()))
    return matrix
