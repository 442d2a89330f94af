"""The value of a resolved tree at one point, with every sum written out."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import prod

from logitbook.proof.budget import spend_steps
from logitbook.proof.numeric import vectors
from logitbook.proof.numeric.calculator import (
    Calculator,
    EvaluationError,
    Number,
    UndefinedValueError,
)
from logitbook.proof.numeric.point import Index
from logitbook.proof.numeric.vectors import Value, Vector, build_like, get_entry, map_entries
from logitbook.proof.semantics import builtins, nodes
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.symbol_table import Limits, SymbolTable, get_parameter_axes

type Bindings = dict[str, Value]  # the names that an enclosing sum or definition has bound
type Variable = tuple[str, Index]  # a name, and the index of one of its entries

# The signs of left − right for which each comparison holds.
_ALLOWED_SIGNS = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
_LIMIT_SIDES = {"": [1, -1], "above": [1], "below": [-1]}
_SHAPE_SAMPLE = 9  # how far from 0 a body is sampled for its shape, if its range is unbounded


class Evaluator:
    """``get_variable`` gives the value of one entry of a declared variable."""

    def __init__(
        self,
        symbols: SymbolTable,
        calculator: Calculator,
        get_variable: Callable[[str, Index], Number],
    ) -> None:
        self.symbols, self.calculator, self.get_variable = symbols, calculator, get_variable
        self.arithmetic: dict[str, Callable[..., Number]] = {
            "+": calculator.add,
            "-": calculator.subtract,
            "*": operator.mul,
            "/": calculator.divide,
            "**": calculator.compute_power,
        }

    def evaluate(self, node: Node, bound: Bindings) -> Value:
        spend_steps()
        calculator = self.calculator
        match node:
            case nodes.Reference():
                array = self._evaluate_name(node.name, node.arguments, bound)
                return get_entry(array, self.evaluate_indices(node.indices, bound))
            case nodes.Binary():
                left, right = self.evaluate(node.left, bound), self.evaluate(node.right, bound)
                if node.operator == "@":
                    return vectors.multiply_matrices(left, right, calculator.sum_terms)
                return map_entries(self.arithmetic[node.operator], left, right)
            case nodes.Number():
                return calculator.to_number(Fraction(node.text))
            case nodes.Call():
                arguments = [self.evaluate(argument, bound) for argument in node.arguments]
                return builtins.FUNCTIONS[node.function].evaluate(calculator, *arguments)
            case nodes.Unary():
                value = self.evaluate(node.operand, bound)
                return map_entries(operator.neg, value) if node.operator == "-" else value
            case nodes.Transpose():
                return vectors.transpose(self.evaluate(node.operand, bound))
            case nodes.Subscript():
                array = self.evaluate(node.array, bound)
                return get_entry(array, self.evaluate_indices(node.indices, bound))
            case nodes.Indicator():
                return calculator.to_number(self.evaluate_test(node.test, bound))
            case nodes.Conditional():
                is_true = self.evaluate_test(node.test, bound)
                return self.evaluate(node.value if is_true else node.alternative, bound)
            case nodes.Binder():
                return self._evaluate_binder(node, bound)
            case nodes.Derivative():
                value = self.evaluate(node.body, bound)
                return build_like(value, partial(self._evaluate_gradient, node, bound, ()))
        raise EvaluationError

    def evaluate_test(self, test: nodes.Comparison, bound: Bindings, index: Index = ()) -> bool:
        """Whether a comparison is true; of the entry at ``index``, if it compares arrays."""

        def evaluate_entry(node: Node) -> Number:
            return get_entry(self.evaluate(node, bound), index)

        compare, (first, second, *_) = self.calculator.compare, test.operands
        if isinstance(second, nodes.ValueSet):
            return any(
                compare(evaluate_entry(first), evaluate_entry(member)) == 0
                for member in second.members
            )
        links = zip(test.operators, pairwise(map(evaluate_entry, test.operands)), strict=True)
        return all(compare(*pair) in _ALLOWED_SIGNS[relation] for relation, pair in links)

    def evaluate_indices(self, indices: tuple[Node, ...], bound: Bindings) -> Index:
        return tuple(self.calculator.to_integer(self.evaluate(node, bound)) for node in indices)

    def evaluate_range(self, limits: Limits) -> range:
        return self.calculator.make_range(*(self.evaluate(limit, {}) for limit in limits))

    def _build_array(
        self, axes: tuple[Limits, ...], compute_entry: Callable[[Index], Value], index: Index = ()
    ) -> Value:
        if len(index) == len(axes):
            return compute_entry(index)
        positions = self.evaluate_range(axes[len(index)])
        return Vector(positions, lambda i: self._build_array(axes, compute_entry, (*index, i)))

    def _evaluate_name(self, name: str, arguments: tuple[Node, ...], bound: Bindings) -> Value:
        if name in bound:
            return bound[name]
        values = [self.evaluate(argument, bound) for argument in arguments]
        if name in self.symbols:
            return self._apply(name, values, bound)
        if values:
            return map_entries(partial(self._evaluate_primed, name, bound), *values)
        return +getattr(self.calculator.mp, builtins.CONSTANTS[name][1])

    def _apply(self, name: str, arguments: list[Value], bound: Bindings) -> Value:
        declaration = self.symbols[name]
        if (body := declaration.body) is None:
            if arguments:
                return self.calculator.apply_unspecified(name, *arguments)
            return self._build_array(declaration.axis_limits, partial(self.get_variable, name))

        def apply_definition(*values: Value) -> Value:
            inner = bound | dict(zip(declaration.parameters, values, strict=True))

            def compute_entry(index: Index) -> Value:
                numbers = map(self.calculator.to_number, index)
                indices = dict(zip(declaration.index_names, numbers, strict=True))
                return self.evaluate(body, inner | indices)

            return self._build_array(declaration.axis_limits, compute_entry)

        if any(get_parameter_axes(self.symbols, declaration)):
            return apply_definition(*arguments)
        return map_entries(apply_definition, *arguments)

    def _evaluate_primed(self, name: str, bound: Bindings, point: Number) -> Number:
        """g′(point), by a finite difference for each prime."""
        if name in self.symbols:
            return self._apply(name, [point], bound)
        return self.calculator.differentiate(
            lambda step: self._evaluate_primed(name[:-1], bound, point + step)
        )

    def _evaluate_binder(self, node: nodes.Binder, bound: Bindings) -> Value:
        calculator = self.calculator

        def evaluate_body(point: Number) -> Value:
            return self.evaluate(node.body, bound | {node.variable: calculator.mp.mpf(point)})

        limits = [self.evaluate(limit, bound) for limit in node.limits]
        if node.is_discrete and not (limits and calculator.mp.isinf(limits[1])):
            declared = None if limits else self.symbols[node.variable].index_limits
            points = self.evaluate_range(declared) if declared else calculator.make_range(*limits)
            terms = map(evaluate_body, points)
            if node.operator == "sum":
                return map_entries(lambda *entries: calculator.sum_terms(entries), *terms)
            return map_entries(lambda *entries: prod(entries, start=calculator.mp.one), *terms)

        def compute_entry(index: Index) -> Number:
            def evaluate_entry(point: Number) -> Number:
                return get_entry(evaluate_body(point), index)

            if node.operator == "lim":
                return calculator.compute_limit(evaluate_entry, limits[0], _LIMIT_SIDES[node.side])
            if node.operator == "integral":
                return calculator.integrate(evaluate_entry, *limits)
            if node.operator == "sum":
                return calculator.sum_series(evaluate_entry, calculator.to_integer(limits[0]))
            raise EvaluationError

        return build_like(self._sample_body(evaluate_body, limits[0]), compute_entry)

    def _sample_body(self, evaluate_body: Callable[[Number], Value], start: Number) -> Value:
        """Any value of the body of a limit, integral or series, for its shape."""
        is_finite_above = start < self.calculator.mp.inf
        try:
            return evaluate_body(
                max(start, -_SHAPE_SAMPLE) + 1 if is_finite_above else _SHAPE_SAMPLE
            )
        except UndefinedValueError:
            return 0

    def _evaluate_gradient(
        self, node: nodes.Derivative, bound: Bindings, selected: tuple[Variable, ...], index: Index
    ) -> Value:
        """The body's entry at ``index``, differentiated by each entry of each remaining target."""
        if len(selected) == len(node.variables):
            return self._differentiate(node.body, index, selected, bound)
        target = node.variables[len(selected)]
        leading = self.evaluate_indices(target.indices, bound)
        return build_like(
            self.evaluate(target, bound),
            lambda trailing: self._evaluate_gradient(
                node, bound, (*selected, (target.name, leading + trailing)), index
            ),
        )

    def _differentiate(
        self, body: Node, index: Index, variables: tuple[Variable, ...], bound: Bindings
    ) -> Number:
        if not variables:
            return get_entry(self.evaluate(body, bound), index)
        name, entry_index = variables[0]
        value = self._evaluate_name(name, (), bound)

        def evaluate_perturbed(step: Number) -> Number:
            perturbed = vectors.perturb_entry(value, entry_index, step)
            return self._differentiate(body, index, variables[1:], bound | {name: perturbed})

        return self.calculator.differentiate(evaluate_perturbed)
