"""From a resolved tree to a SymPy expression for each entry, with definitions unfolded.

A definition is an abbreviation, as on paper: inside ``ell(theta + d)``, the θ that ``h(x)``
mentions is θ + d. Nothing is simplified here, so ``x/x`` still needs x ≠ 0.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

import sympy
from sympy import Add, Dummy, Expr, IndexedBase, Mul, Pow, Rational, S

from logitbook.diagnostics import semantics as messages
from logitbook.diagnostics.syntax import IN_FORMULA
from logitbook.proof.budget import spend_steps
from logitbook.proof.errors import FormulaError
from logitbook.proof.prover.nodes import At, Within, build_unevaluated_binder
from logitbook.proof.prover.rational_functions import build_power
from logitbook.proof.semantics import builtins, nodes
from logitbook.proof.semantics.arrays import Array, make_scalar, map_arrays, multiply_arrays
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.shape_checker import ShapeChecker, is_applied_entrywise
from logitbook.proof.semantics.shapes import Axis, Shape, differentiate_shape
from logitbook.proof.semantics.source_map import FormulaSourceMap
from logitbook.proof.semantics.symbol_table import (
    Declaration,
    SymbolTable,
    get_parameter_axes,
    remove_primes,
)
from logitbook.proof.semantics.text_printer import quote_formula

_ARITHMETIC: dict[str, Callable[..., Expr]] = {
    "+": lambda a, b: Add(a, b, evaluate=False),
    "-": lambda a, b: Add(a, Mul(-1, b, evaluate=False), evaluate=False),
    "*": lambda a, b: Mul(a, b, evaluate=False),
    "/": lambda a, b: Mul(a, Pow(b, -1, evaluate=False), evaluate=False),
    "**": lambda a, b: Pow(a, b, evaluate=False),
}
_RELATIONS = {
    "==": sympy.Eq,
    "!=": sympy.Ne,
    "<": sympy.Lt,
    "<=": sympy.Le,
    ">": sympy.Gt,
    ">=": sympy.Ge,
}
_BINDERS = {"sum": sympy.Sum, "prod": sympy.Product, "integral": sympy.Integral}
_LIMIT_DIRECTIONS = {"": "+-", "above": "+", "below": "-"}


def lower_formula(
    symbols: SymbolTable, node: Node, source_map: FormulaSourceMap | None = None
) -> Array:
    """Check a formula's shapes, and lower it. ``source_map`` records the source of each part."""
    ShapeChecker(symbols).check(node)
    return _Lowering(symbols, source_map).lower(node)


def lower_bound(symbols: SymbolTable, node: Node) -> Expr:
    """A scalar index, limit or bound, with its arithmetic carried out."""
    array = lower_formula(symbols, node)
    if array.shape.axes:
        reason = messages.EXPECTED_SCALAR(shape=array.shape.describe())
        raise FormulaError(IN_FORMULA(node.span, formula=quote_formula(node), reason=reason))
    return _evaluate_arithmetic(array.get_entry())


@dataclass(frozen=True)
class _Lowering:
    """``bound`` has the values of the names that an enclosing sum or definition has bound."""

    symbols: SymbolTable
    source_map: FormulaSourceMap | None
    bound: dict[str, Array] = field(default_factory=dict)

    def bind(self, values: dict[str, Array]) -> "_Lowering":
        return replace(self, bound=self.bound | values)

    def lower(self, node: Node) -> Array:
        spend_steps(3)
        array = self._lower_node(node)
        if not self.source_map or array.shape.axes or isinstance(node, nodes.Number):
            return array
        record = self.source_map.record
        return Array(array.shape, lambda: record(node, array.get_entry()))

    def _lower_scalar(self, node: Node) -> Expr:
        return self.lower(node).get_entry()

    def _lower_node(self, node: Node) -> Array:
        match node:
            case nodes.Reference():
                return self._select(node, self._lower_name(node), node.indices)
            case nodes.Number(text):
                return make_scalar(Rational(text))
            case nodes.Binary("@", left, right):
                return multiply_arrays(self.lower(left), self.lower(right))
            case nodes.Binary(operator, left, right):
                return map_arrays(_ARITHMETIC[operator], self.lower(left), self.lower(right))
            case nodes.Unary("-", nodes.Reference("oo")):
                return make_scalar(-sympy.oo)
            case nodes.Unary("-", operand):
                return map_arrays(partial(_ARITHMETIC["*"], -1), self.lower(operand))
            case nodes.Unary(_, operand):
                return self.lower(operand)
            case nodes.Transpose(operand):
                return self.lower(operand).transpose()
            case nodes.Subscript(array, indices):
                return self._select(node, self.lower(array), indices)
            case nodes.Call(function, arguments):
                return builtins.FUNCTIONS[function].lower(*map(self.lower, arguments))
            case nodes.Indicator(test):
                return make_scalar(_build_piecewise(self._lower_test(test), S.One, S.Zero))
            case nodes.Conditional(test, value, alternative):
                choose = partial(_build_piecewise, self._lower_test(test))
                return map_arrays(choose, self.lower(value), self.lower(alternative))
            case nodes.Binder():
                return self._lower_binder(node)
            case nodes.Derivative():
                return self._lower_derivative(node)
        raise TypeError(f"{type(node).__name__} has no value.")

    def _lower_test(self, test: nodes.Comparison) -> list[Expr]:
        pairs = pairwise(map(self._lower_scalar, test.operands))
        links = zip(test.operators, pairs, strict=True)
        return [_RELATIONS[operator](*pair, evaluate=False) for operator, pair in links]

    def _select(self, node: Node, array: Array, index_nodes: tuple[Node, ...]) -> Array:
        """An index must be in range, as a denominator must not be zero."""
        if not index_nodes:
            return array
        indices = [_evaluate_arithmetic(self._lower_scalar(index)) for index in index_nodes]
        selected = array.select(*indices)
        for index, (first, last) in zip(indices, array.shape.axes, strict=False):
            if any(excess.is_Integer and excess > 0 for excess in (first - index, index - last)):
                text = (self.source_map or FormulaSourceMap()).format(index)
                reason = messages.INDEX_OUT_OF_RANGE(index=text, first=str(first), last=str(last))
                raise FormulaError(
                    IN_FORMULA(node.span, formula=quote_formula(node), reason=reason)
                )
            selected = map_arrays(partial(_require_in_range, index, (first, last)), selected)
        return selected

    def _lower_name(self, node: nodes.Reference) -> Array:
        """A reference with its arguments, before its indices are applied."""
        if node.name in self.bound:
            return self.bound[node.name]
        arguments = [self.lower(argument) for argument in node.arguments]
        if node.name in self.symbols:
            return self._apply(self.symbols[node.name], arguments)
        if arguments:
            return map_arrays(partial(self._lower_primed, node.name), *arguments)
        return make_scalar(builtins.CONSTANTS[node.name][0])

    def _apply(self, declaration: Declaration, arguments: list[Array]) -> Array:
        symbol = declaration.symbol
        if symbol is None:
            return self._unfold_definition(declaration, arguments)
        if arguments:
            return make_scalar(symbol(*(argument.get_entry() for argument in arguments)))
        return _make_variable(symbol, declaration.axes)

    def _unfold_definition(self, declaration: Declaration, arguments: list[Array]) -> Array:
        parameters = [*map(Shape, get_parameter_axes(self.symbols, declaration))]
        if is_applied_entrywise(parameters, [argument.shape for argument in arguments]):

            def apply_to_entries(*entries: Expr) -> Expr:
                scalars = [*map(make_scalar, entries)]
                return self._unfold_definition(declaration, scalars).get_entry()

            return map_arrays(apply_to_entries, *arguments)

        values = dict(zip(declaration.parameters, arguments, strict=True))
        inner = _Lowering(self.symbols, None, self.bound | values)
        index_count = len(declaration.index_names)

        def lower_body(*indices: Expr) -> Array:
            assert declaration.body
            scalars = zip(declaration.index_names, map(make_scalar, indices), strict=True)
            return inner.bind(dict(scalars)).lower(declaration.body)

        body = lower_body(*(Dummy(integer=True) for _ in range(index_count)))
        if not index_count:
            return body
        return Array(
            Shape(declaration.axes + body.shape.axes),
            lambda *indices: lower_body(*indices[:index_count]).get_entry(*indices[index_count:]),
        )

    def _lower_primed(self, name: str, point: Expr) -> Expr:
        """g′(point)."""
        variable = Dummy("t", real=True)
        value = self._apply(self.symbols[remove_primes(name)], [make_scalar(variable)]).get_entry()
        return At(_build_derivative(value, [variable] * name.count("'")), variable, point)

    def _lower_binder(self, node: nodes.Binder) -> Array:
        assumption = {"integer": True} if node.is_discrete else {"real": True}
        variable = Dummy(node.variable, **assumption)
        body = self.bind({node.variable: make_scalar(variable)}).lower(node.body)
        limits = [self._lower_scalar(limit) for limit in node.limits]
        if node.operator == "lim":
            approach = variable, limits[0], sympy.Symbol(_LIMIT_DIRECTIONS[node.side])
            return map_arrays(lambda entry: Expr.__new__(sympy.Limit, entry, *approach), body)
        range_ = variable, *(limits or self.symbols[node.variable].index_range or ())
        binder_type = _BINDERS[node.operator]
        return map_arrays(lambda entry: build_unevaluated_binder(binder_type, entry, range_), body)

    def _lower_derivative(self, node: nodes.Derivative) -> Array:
        """A defined or bound name is replaced by a fresh variable, and then by its value."""
        inner, substitutions = self, []
        for name in dict.fromkeys(target.name for target in node.targets):
            if self._needs_fresh_variable(name):
                value = self._lower_name(nodes.Reference(name))
                axes, indices = value.shape.axes, value.make_indices()
                symbol = IndexedBase(Dummy(name)) if axes else Dummy(name, real=True)
                fresh = _make_variable(symbol, axes)
                substitutions.append((fresh.get_entry(*indices), value.get_entry(*indices)))
                inner = inner.bind({name: fresh})
        parts = [inner.lower(part) for part in (node.body, *node.variables)]

        def get_entry(*indices: Expr) -> Expr:
            unused = iter(indices)
            body, *variables = (
                part.get_entry(*(next(unused) for _ in part.shape.axes)) for part in parts
            )
            result = _build_derivative(body, variables)
            for target, value in substitutions:
                result = At(result, target, value)
            return result

        return Array(differentiate_shape(*(part.shape for part in parts)), get_entry)

    def _needs_fresh_variable(self, name: str) -> bool:
        """In F(u) = diff[b](u*b), the derivative must not apply to a b that is passed as u."""
        if name in self.bound or (symbol := self.symbols[name].symbol) is None:
            return True
        entries = (value.get_entry(*value.make_indices()) for value in self.bound.values())
        return any(entry.has(symbol) for entry in entries)


def _make_variable(symbol: Expr, axes: tuple[Axis, ...]) -> Array:
    return Array(Shape(axes), lambda *indices: symbol[indices] if indices else symbol)


def _build_piecewise(tests: list[Expr], value: Expr, alternative: Expr) -> Expr:
    for test in tests:  # one at a time, since SymPy's And would simplify them
        value = sympy.Piecewise((value, test), (alternative, True), evaluate=False)
    return value


def _build_derivative(body: Expr, variables: list[Expr]) -> Expr:
    orders = (sympy.Tuple(variable, 1) for variable in variables)
    return Expr.__new__(sympy.Derivative, body, *orders)


def _require_in_range(index: Expr, axis: Axis, entry: Expr) -> Expr:
    return Within(entry, index, *axis)


def _evaluate_arithmetic(expression: Expr) -> Expr:
    if not (expression.is_Add or expression.is_Mul or expression.is_Pow):
        return expression
    build = build_power if expression.is_Pow else expression.func
    return build(*map(_evaluate_arithmetic, expression.args))
