"""From the prover's SymPy expressions back to the text that the reader wrote, for messages."""

from functools import reduce

import sympy
from sympy import Expr
from sympy.core.function import AppliedUndef

from logitbook.diagnostics import Span
from logitbook.proof.prover.nodes import Within
from logitbook.proof.prover.source_map import SourceMap
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.text_printer import format_formula, quote_formula

_BINDER_NAMES = {sympy.Sum: "sum", sympy.Product: "prod", sympy.Integral: "integral"}
_CONSTANT_NAMES = {sympy.E: "e"}


class FormulaSourceMap(SourceMap):
    """An expression that comes from inside a definition has no text of its own in the step, so it
    is written in the book's style around the parts that do.
    """

    def __init__(self) -> None:
        self._nodes: dict[Expr, Node] = {}

    def record(self, node: Node, expression: Expr) -> Expr:
        """Note that ``node`` was lowered to ``expression``, and return that."""
        self._nodes.setdefault(expression, node)
        return expression

    def format(self, expression: Expr) -> str:
        if expression in self._nodes:
            return quote_formula(self._nodes[expression])
        return format_formula(self._build_node(expression))

    def find_span(self, expression: Expr) -> Span | None:
        parts = sympy.preorder_traversal(expression)
        return next((self._nodes[part].span for part in parts if part in self._nodes), None)

    def _build_node(self, expression: Expr) -> Node:
        if expression in self._nodes:
            return self._nodes[expression]
        if isinstance(expression, Within):
            return self._build_node(expression.args[0])
        if expression.is_Rational:
            return _build_rational(expression)
        if expression.is_Indexed:
            return nodes.Reference(expression.base.name, self._build_nodes(expression.indices))
        if expression.is_Atom:
            name = getattr(expression, "name", None) or _CONSTANT_NAMES.get(expression)
            return nodes.Reference(name or str(expression))
        if type(expression) in _BINDER_NAMES:
            variable, *limits = expression.limits[0]
            body = self._build_node(expression.function)
            operator = _BINDER_NAMES[type(expression)]
            return nodes.Binder(operator, variable.name, self._build_nodes(limits), body)
        if expression.is_Add:
            return reduce(_build_sum, self._build_nodes(expression.args))
        if expression.is_Mul:
            return reduce(_build_product, self._build_nodes(expression.args))
        if expression.is_Pow:
            return nodes.Binary("**", *self._build_nodes(expression.args))
        if isinstance(expression, AppliedUndef):
            return nodes.Reference(expression.name, (), self._build_nodes(expression.args))
        if expression.is_Function and not expression.is_Piecewise:
            name = type(expression).__name__.lower().removeprefix("kronecker")
            return nodes.Call(name, self._build_nodes(expression.args))
        return nodes.Reference("(…)")

    def _build_nodes(self, expressions: list[Expr] | tuple[Expr, ...]) -> tuple[Node, ...]:
        return tuple(self._build_node(expression) for expression in expressions)


_MINUS_ONE = nodes.Unary("-", nodes.Number("1"))


def _build_rational(value: Expr) -> Node:
    if value < 0:
        return nodes.Unary("-", _build_rational(-value))
    numerator = nodes.Number(str(value.p))
    return numerator if value.q == 1 else nodes.Binary("/", numerator, nodes.Number(str(value.q)))


def _build_sum(left: Node, right: Node) -> Node:
    match right:
        case nodes.Unary("-", subtrahend):
            return nodes.Binary("-", left, subtrahend)
    return nodes.Binary("+", left, right)


def _build_product(left: Node, right: Node) -> Node:
    match right:
        case nodes.Binary("**", divisor, exponent) if exponent == _MINUS_ONE:
            return nodes.Binary("/", left, divisor)
    return nodes.Unary("-", right) if left == _MINUS_ONE else nodes.Binary("*", left, right)
