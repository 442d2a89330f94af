"""The built-in functions and constants. To add a function, add it to ``_REGISTRY``.

Each entry has two definitions that share no code: ``symbolic`` for the prover, and ``numeric`` for
the numerical evaluator. If they disagree, no statement about the function is proved. For example:

    Function(
        "sech",
        symbolic=lambda u: 1 / sympy.cosh(u, evaluate=False),
        numeric=lambda calculator, u: calculator.mp.sech(u),
    )

Write ``symbolic`` in terms of the SymPy functions that are already used here, since the prover has
rules for those. Pass ``evaluate=False`` to each of them, or SymPy may cancel an undefined part.
Write ``numeric`` with ``calculator.mp``, which is mpmath at the working precision. For exp, log and
sqrt, use ``calculator.apply_function``, which handles overflow and checks the domain.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import sympy
from sympy import Expr

from logitbook.diagnostics import Message
from logitbook.diagnostics import semantics as messages
from logitbook.proof.errors import ShapeError
from logitbook.proof.numeric import vectors
from logitbook.proof.numeric.calculator import Calculator
from logitbook.proof.numeric.vectors import Value
from logitbook.proof.semantics import shapes
from logitbook.proof.semantics.arrays import Array, map_arrays
from logitbook.proof.semantics.shapes import Shape
from logitbook.proof.semantics.templates import Precedence


@dataclass(frozen=True)
class Function:
    r"""A function of scalars. Given arrays, it applies to each entry.

    ``latex`` is a command such as ``\tanh``, or a template with #1 and #2 that has the given
    ``precedence``. By default the name is set upright.
    """

    name: str
    symbolic: Callable[..., Expr]
    numeric: Callable[..., Value]  # takes a Calculator, then the arguments
    arity: int = 1
    aliases: tuple[str, ...] = ()
    latex: str = ""
    precedence: Precedence = Precedence.ATOM
    matrix_operation: Message | None = None  # what it would be mistaken for on a matrix

    def infer_shape(self, *arguments: Shape) -> Shape:
        self._check_arity(len(arguments))
        shape = shapes.broadcast_shapes(*arguments)
        if self.matrix_operation and shape.rank > 1:
            raise ShapeError(messages.ENTRYWISE_ON_MATRIX(operation=self.matrix_operation()))
        return shape

    def lower(self, *arguments: Array) -> Array:
        return map_arrays(self.symbolic, *arguments)

    def evaluate(self, calculator: Calculator, *arguments: Value) -> Value:
        return vectors.map_entries(partial(self.numeric, calculator), *arguments)

    def _check_arity(self, count: int) -> None:
        if count != self.arity:
            raise ShapeError(messages.WRONG_ARITY(name=self.name, count=count))


@dataclass(frozen=True)
class MatrixFunction(Function):
    """A function of whole arrays. ``symbolic`` takes the arrays, then the indices of one entry."""

    shape_rule: Callable[..., Shape] = field(kw_only=True)

    def infer_shape(self, *arguments: Shape) -> Shape:
        self._check_arity(len(arguments))
        return self.shape_rule(*arguments)

    def lower(self, *arguments: Array) -> Array:
        shape = self.shape_rule(*(argument.shape for argument in arguments))
        return Array(shape, partial(self.symbolic, *arguments))

    def evaluate(self, calculator: Calculator, *arguments: Value) -> Value:
        return self.numeric(calculator, *arguments)


def _declare_standard(
    name: str,
    latex: str = "",
    precedence: Precedence = Precedence.ATOM,
    aliases: tuple[str, ...] = (),
    matrix_operation: Message | None = None,
) -> Function:
    """A function of one scalar that has the same name in SymPy and in the Calculator."""
    return Function(
        name,
        symbolic=partial(getattr(sympy, name), evaluate=False),
        numeric=lambda calculator, u: calculator.apply_function(name, u),
        aliases=aliases,
        latex=latex,
        precedence=precedence,
        matrix_operation=matrix_operation,
    )


_REGISTRY = [
    _declare_standard("exp", r"\exp", matrix_operation=messages.MATRIX_EXPONENTIAL),
    _declare_standard("log", r"\log", aliases=("ln",), matrix_operation=messages.MATRIX_LOGARITHM),
    _declare_standard(
        "sqrt", r"\sqrt{#1}", Precedence.POWER, matrix_operation=messages.MATRIX_ROOT
    ),
    _declare_standard("tanh", r"\tanh"),
    _declare_standard("sinh", r"\sinh"),
    _declare_standard("cosh", r"\cosh"),
    _declare_standard("sin", r"\sin"),
    _declare_standard("cos", r"\cos"),
    _declare_standard("atan", aliases=("arctan",)),
    _declare_standard("erf"),
    _declare_standard("factorial"),
    Function(
        "abs",
        symbolic=partial(sympy.Abs, evaluate=False),
        numeric=lambda _, u: abs(u),
        latex=r"\lvert #1 \rvert",
        matrix_operation=messages.DETERMINANT,
    ),
    Function(
        "max",
        symbolic=partial(sympy.Max, evaluate=False),
        numeric=lambda _, a, b: max(a, b),
        arity=2,
        aliases=("maximum",),
        latex=r"\max",
    ),
    Function(
        "min",
        symbolic=partial(sympy.Min, evaluate=False),
        numeric=lambda _, a, b: min(a, b),
        arity=2,
        aliases=("minimum",),
        latex=r"\min",
    ),
    Function(
        "binomial",
        symbolic=partial(sympy.binomial, evaluate=False),
        numeric=Calculator.compute_binomial,
        arity=2,
        latex=r"\binom{#1}{#2}",
    ),
    Function(
        "delta",
        symbolic=partial(sympy.KroneckerDelta, evaluate=False),
        numeric=lambda calculator, a, b: calculator.to_number(calculator.compare(a, b) == 0),
        arity=2,
    ),
    MatrixFunction(
        "diag",
        symbolic=lambda vector, i, j: sympy.Mul(
            sympy.KroneckerDelta(i, j), vector.get_entry(i), evaluate=False
        ),
        numeric=lambda _, vector: vectors.build_diagonal(vector),
        shape_rule=shapes.get_diagonal_shape,
    ),
    MatrixFunction(
        "inv",
        # The prover has no rule for this function, so it proves nothing about an inverse.
        symbolic=lambda _, i, j: sympy.Function("inverse")(i, j),
        numeric=vectors.invert_matrix,
        shape_rule=shapes.get_inverse_shape,
    ),
]

FUNCTIONS = {function.name: function for function in _REGISTRY}
# Each constant in SymPy, and its name in mpmath.
CONSTANTS = {"pi": (sympy.pi, "pi"), "e": (sympy.E, "e"), "oo": (sympy.oo, "inf")}
ALIASES = {alias: function.name for function in _REGISTRY for alias in function.aliases}
ALIASES |= {"inf": "oo", "infinity": "oo"}

# These are syntax, with nodes of their own, and are written as in sum[i](…).
DERIVATIVE_NAMES = ("diff", "partial", "grad", "hess")
OPERATOR_NAMES = ("sum", "prod", "lim", "integral", *DERIVATIVE_NAMES)


def is_function_name(word: str) -> bool:
    """``dot`` is not in the registry, because it resolves to a matrix product."""
    return ALIASES.get(word, word) in FUNCTIONS or word == "dot"


def is_reserved_name(word: str) -> bool:
    return is_function_name(word) or word in CONSTANTS or word in OPERATOR_NAMES
