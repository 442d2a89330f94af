"""What remains of a formula when trivial rewriting is ignored."""

import operator

from sympy import Expr, Function, Rational, Symbol, signsimp

from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.symbol_table import SymbolTable

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def get_structure(symbols: SymbolTable, node: Node, bound: tuple[str, ...] = ()) -> Expr:
    """The order of terms and factors, arithmetic on numbers, parts that cancel directly and the
    name of a sum's index make no difference. No definition is unfolded, and no product expanded.

    >>> from logitbook.formulas import binary
    >>> a, b, c = (binary().parse(text).structure for text in ["1 - g(z)", "-g(z+0) + 1", "g(-z)"])
    >>> a == b, a == c
    (True, False)
    """
    if isinstance(node, nodes.Binder):
        index = symbols.get(node.variable)
        limits = node.limits or (index and index.index_limits) or ()
        body = get_structure(symbols, node.body, (node.variable, *bound))
        operands = [get_structure(symbols, limit, bound) for limit in limits]
        return Function(node.operator + node.side)(body, *operands)

    operands = [get_structure(symbols, child, bound) for child in node.children]
    match node:
        case nodes.Number(text):
            return Rational(text)
        case nodes.Reference(name, indices):
            name = f"#{bound.index(name)}" if name in bound else name
            return Function(f"{name}[{len(indices)}]")(*operands) if operands else Symbol(name)
        case nodes.Unary(sign):
            return signsimp(-operands[0]) if sign == "-" else operands[0]
        case nodes.Binary(symbol):
            return signsimp(_apply_operator(symbol, *operands))
        case nodes.Call("exp", (_,)):
            return _apply_operator("**", Symbol("e"), *operands)
        case nodes.Call(name) | nodes.Derivative(name):
            return Function(name)(*operands)
        case nodes.Comparison(_, relations):
            return Function(" ".join(relations))(*operands)
    return Function(type(node).__name__)(*operands)


def _apply_operator(symbol: str, left: Expr, right: Expr) -> Expr:
    if symbol in _ARITHMETIC:
        return _ARITHMETIC[symbol](left, right)
    if symbol == "**" and right in (0, 1, -1):  # other powers can be huge
        return left**right
    return Function(symbol)(left, right)
