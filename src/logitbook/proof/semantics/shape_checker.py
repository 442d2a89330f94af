"""Shape inference and checking for a resolved tree. It also finds undeclared names."""

import difflib
from functools import cached_property

from logitbook.diagnostics import Diagnostic
from logitbook.diagnostics import semantics as messages
from logitbook.diagnostics.syntax import IN_FORMULA
from logitbook.proof.budget import spend_steps
from logitbook.proof.errors import FormulaError, ShapeError
from logitbook.proof.semantics import builtins, nodes, shapes
from logitbook.proof.semantics.dependencies import find_size_dependencies
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.shapes import SCALAR, Shape
from logitbook.proof.semantics.symbol_table import (
    Declaration,
    SymbolTable,
    get_parameter_axes,
    remove_primes,
)
from logitbook.proof.semantics.text_printer import quote_formula

type Bindings = dict[str, Shape]  # the names that an enclosing sum or definition has bound


class ShapeChecker:
    """Infers the shape of each node, and collects the errors.

    After an error it continues with a plausible shape, so that name resolution can ask for the
    shape of an incomplete formula, such as a function that has no arguments yet.
    """

    def __init__(self, symbols: SymbolTable) -> None:
        self.symbols = symbols
        self._errors: list[Diagnostic] = []
        self._definitions: dict[object, tuple[Shape, list[Diagnostic]]] = {}

    def check(self, node: Node) -> Shape:
        """Return a formula's shape, or raise its first error."""
        shape = self.infer(node)
        if self._errors:
            raise FormulaError(self._errors[0])
        return shape

    def infer(self, node: Node) -> Shape:
        """Return a formula's shape, ignoring any errors."""
        self._errors = []
        return self._visit(node, {})

    @cached_property
    def _size_names(self) -> set[str]:
        return find_size_dependencies(self.symbols)

    def _report(self, node: Node, reason: Diagnostic) -> None:
        self._errors.append(IN_FORMULA(node.span, formula=quote_formula(node), reason=reason))

    def _visit(self, node: Node, bound: Bindings) -> Shape:
        spend_steps()
        if isinstance(node, nodes.Reference):
            return self._visit_reference(node, bound)
        if isinstance(node, nodes.Binder):
            return self._visit_binder(node, bound)
        if isinstance(node, nodes.Derivative):
            bound = self._bind_targets(node, bound)
        operands = [self._visit(child, bound) for child in node.children]
        try:
            return _combine_shapes(node, operands)
        except ShapeError as error:
            self._report(node, error.diagnostic)
            return max(operands, key=lambda shape: shape.rank)

    def _visit_reference(self, node: nodes.Reference, bound: Bindings) -> Shape:
        arguments = [self._visit(argument, bound) for argument in node.arguments]
        array = self._get_named_shape(node, arguments, bound)
        indices = [self._visit(index, bound) for index in node.indices]
        try:
            return _apply_indices(array, indices)
        except ShapeError as error:
            self._report(node, error.diagnostic)
            return SCALAR

    def _get_named_shape(
        self, node: nodes.Reference, arguments: list[Shape], bound: Bindings
    ) -> Shape:
        """The shape of a reference before its indices are applied."""
        name = node.name
        if name not in bound and name not in self.symbols:
            return self._get_undeclared_shape(node, arguments, bound)
        parameters = () if name in bound else self.symbols[name].parameters
        if arguments and not parameters:
            self._report(node, messages.NOT_A_FUNCTION(name=name))
        elif parameters and not arguments:
            self._report(node, messages.MISSING_ARGUMENT(name=name))
        elif len(arguments) != len(parameters):
            self._report(node, messages.ARGUMENT_COUNT(name=name, count=len(parameters)))
        if name in bound:
            return bound[name]
        if len(arguments) != len(parameters):
            arguments = [*map(Shape, get_parameter_axes(self.symbols, self.symbols[name]))]
        return self._apply_declaration(node, self.symbols[name], arguments, bound)

    def _get_undeclared_shape(
        self, node: nodes.Reference, arguments: list[Shape], bound: Bindings
    ) -> Shape:
        name = node.name
        if name in builtins.CONSTANTS and not node.children:
            return SCALAR
        function = self.symbols.get(remove_primes(name))
        if function and len(arguments) == 1 and not node.indices:  # g'(z)
            is_unary = len(function.parameters) == 1
            if not is_unary or self._apply_declaration(node, function, [SCALAR], bound).axes:
                self._report(node, messages.INVALID_PRIME())
        elif builtins.is_reserved_name(name):
            self._report(node, messages.MISUSED_BUILTIN(name=name))
        elif similar := difflib.get_close_matches(name, [*self.symbols, *builtins.FUNCTIONS], 1):
            self._report(node, messages.MISSPELT_NAME(name=name, suggestion=similar[0]))
        else:
            self._report(node, messages.UNDECLARED_NAME(name=name))
        return max(arguments, key=lambda shape: shape.rank, default=SCALAR)

    def _apply_declaration(
        self, node: Node, declaration: Declaration, arguments: list[Shape], bound: Bindings
    ) -> Shape:
        expected = [*map(Shape, get_parameter_axes(self.symbols, declaration))]
        try:
            if declaration.body is None:
                for argument in arguments:
                    shapes.require_scalar(argument)
                return Shape(declaration.axes)
            result = self._unfold_definition(node, declaration, expected, bound)
            if is_applied_entrywise(expected, arguments):
                shapes.require_scalar(result)
                return shapes.broadcast_shapes(*arguments)
        except ShapeError as error:
            self._report(node, error.diagnostic)
            return max(arguments, key=lambda shape: shape.rank)
        for name, parameter, argument in zip(
            declaration.parameters, expected, arguments, strict=True
        ):
            if argument != parameter:
                self._report(node, messages.ARGUMENT_SHAPE(shape=argument.describe(), name=name))
        return result

    def _unfold_definition(
        self, node: Node, declaration: Declaration, parameters: list[Shape], bound: Bindings
    ) -> Shape:
        """A definition is an abbreviation, so its body sees the bindings at the point of use."""
        assert declaration.body
        local = dict(zip(declaration.parameters, parameters, strict=True))
        local |= dict.fromkeys(declaration.index_names, SCALAR)
        inner = self._bind(node, bound, local)
        key = id(declaration), frozenset(inner.items())
        if key not in self._definitions:
            outer_errors, self._errors = self._errors, []
            self._definitions[key] = self._visit(declaration.body, inner), self._errors[:1]
            self._errors = outer_errors
        body, errors = self._definitions[key]
        self._errors += errors
        if not declaration.index_names:
            return body
        if body.is_row:
            self._report(node, messages.INDEXED_ROW())
        return Shape(declaration.axes + body.axes)

    def _bind(self, node: Node, bound: Bindings, local: Bindings) -> Bindings:
        for name in local:
            if name in builtins.CONSTANTS and name not in self.symbols:
                self._report(node, messages.BOUND_CONSTANT(name=name))
            elif name in self._size_names:
                self._report(node, messages.BOUND_SIZE(name=name))
        return bound | local

    def _visit_binder(self, node: nodes.Binder, bound: Bindings) -> Shape:
        body = self._visit(node.body, self._bind(node, bound, {node.variable: SCALAR}))
        for limit in node.limits:
            if (shape := self._visit(limit, bound)).axes:
                self._report(node, messages.EXPECTED_SCALAR(shape=shape.describe()))
        index = self.symbols.get(node.variable)
        if not node.limits and not (index and index.index_range):
            self._report(node, messages.UNDECLARED_INDEX(name=node.variable))
        return body

    def _bind_targets(self, node: nodes.Derivative, bound: Bindings) -> Bindings:
        """Under a derivative by a defined name, that name is a variable of the same size."""
        for name in dict.fromkeys(target.name for target in node.targets):
            if name not in bound and name not in self.symbols:
                self._report(node, messages.INVALID_DERIVATIVE_TARGET())
            elif name in bound or self.symbols[name].body:
                shape = self._get_named_shape(nodes.Reference(name), [], bound)
                bound = bound | {name: Shape(shape.axes)}
        return bound


def is_applied_entrywise(parameters: list[Shape], arguments: list[Shape]) -> bool:
    """A function of scalars that is given arrays applies to each entry."""
    takes_scalars = not any(parameter.axes for parameter in parameters)
    return takes_scalars and any(argument.axes for argument in arguments)


def _apply_indices(array: Shape, indices: list[Shape]) -> Shape:
    for index in indices:
        shapes.require_scalar(index)
    return shapes.index_shape(array, len(indices))


def _combine_shapes(node: Node, operands: list[Shape]) -> Shape:
    """A node's shape, from those of its children."""
    match node:
        case nodes.Binary("@"):
            return shapes.multiply_shapes(*operands)
        case nodes.Binary(operator):
            left, right = operands
            is_scaling = operator == "*" and not left.axes
            if right.axes and not (is_scaling or operator in ("+", "-")):
                raise ShapeError(messages.ENTRYWISE_PRODUCT())
            if left.axes and operator == "**":
                raise ShapeError(messages.MATRIX_POWER())
        case nodes.Transpose():
            return shapes.transpose_shape(operands[0])
        case nodes.Subscript():
            return _apply_indices(operands[0], operands[1:])
        case nodes.Call(function):
            return builtins.FUNCTIONS[function].infer_shape(*operands)
        case nodes.Comparison():
            for operand in operands:
                shapes.require_scalar(operand)
        case nodes.Derivative():
            *targets, body = operands
            is_repeated = len(node.variables) > len(targets)
            return shapes.differentiate_shape(body, *(targets * 2 if is_repeated else targets))
    return shapes.broadcast_shapes(*operands)
