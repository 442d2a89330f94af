"""From the assertions in a text to conditions, each with the indices over which it holds."""

from collections.abc import Collection
from dataclasses import replace

from logitbook.diagnostics import Message, join_sentences
from logitbook.diagnostics import semantics as messages
from logitbook.proof.errors import FormulaError
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.lowering import lower_formula
from logitbook.proof.semantics.nodes import (
    MIRRORED_OPERATORS,
    Comparison,
    Node,
    Reference,
    find_free_names,
)
from logitbook.proof.semantics.resolution import Assertion
from logitbook.proof.semantics.shapes import broadcast_shapes
from logitbook.proof.semantics.symbol_table import Condition, SymbolTable, get_subject
from logitbook.proof.semantics.text_printer import quote_formula

LOWER_BOUND_OPERATORS = frozenset({">", ">="})
UPPER_BOUND_OPERATORS = frozenset({"<", "<="})


def require_variable(subject: Node) -> Reference:
    if not isinstance(subject, Reference):
        raise _make_usage_error(messages.NOT_A_VARIABLE, subject)
    return subject


def build_conditions(
    symbols: SymbolTable,
    assertions: list[Assertion],
    free_names: Collection[str] = (),
    *,
    quantify_free_indices: bool = True,
) -> list[Condition]:
    """The conditions in a list, for formulas in which ``free_names`` are free.

    A condition on an array holds over the indices in its subscripts, and a condition on such an
    index narrows that range: in "z[k] = 0 and k != c", k is every class but c. Without
    ``quantify_free_indices``, a free index stands for itself unless the text says "every".
    """
    conditions = _attach_quantifiers(symbols, assertions)
    guards = _GuardFinder(symbols, conditions, free_names)
    quantified = {
        position: _quantify(symbols, condition, guards, free_names, quantify_free_indices)
        for position, condition in enumerate(conditions)
        if _is_about_array(symbols, condition)
    }
    # A guard on an index that is quantified wherever it occurs is not a condition of its own.
    unquantified_names = set(free_names)
    for condition in quantified.values():
        unquantified_names |= find_free_names(condition.test) - condition.quantified.keys()

    result = []
    for position, condition in enumerate(conditions):
        guard = guards.by_position.get(position)
        if guard is None:
            result.append(quantified.get(position, condition))
        elif guard.name in unquantified_names:
            result.append(guard)
    for condition in result:
        _validate_condition(symbols, condition)
    return result


def _make_usage_error(message: Message, node: Node) -> FormulaError:
    sentences = join_sentences(message(text=quote_formula(node)), messages.CONDITION_EXAMPLES())
    return FormulaError(replace(sentences, span=node.span))


def _is_about_array(symbols: SymbolTable, condition: Condition) -> bool:
    return bool(symbols[condition.name].axis_limits)


def _find_index_names(symbols: SymbolTable, *trees: Node) -> set[str]:
    names = {name for tree in trees for name in find_free_names(tree)}
    return {name for name in names & symbols.keys() if symbols[name].index_limits}


def _attach_quantifiers(symbols: SymbolTable, assertions: list[Assertion]) -> list[Condition]:
    """Make a condition of each comparison, with the explicit quantifiers that follow it."""
    conditions: list[Condition] = []
    for assertion in assertions:
        subject, node = require_variable(assertion.subject), assertion.node
        declaration = symbols.get(subject.name)
        if not declaration or declaration.symbol is None or subject.arguments:
            raise _make_usage_error(messages.NOT_A_CONDITION, node)
        previous = conditions[-1] if conditions and assertion.is_quantifier else None
        if (
            previous
            and declaration.index_limits
            and _is_about_array(symbols, previous)
            and subject.name in find_free_names(previous.test)
        ):
            quantified = previous.quantified | {subject.name: declaration.index_limits}
            guards = (*previous.guards, node) if isinstance(node, Comparison) else previous.guards
            conditions[-1] = Condition(previous.test, quantified, guards)
        elif isinstance(node, Comparison):
            conditions.append(Condition(node))
    return conditions


class _GuardFinder:
    """Finds the conditions on scalars that narrow the range of an index in an array's condition.

    ``fixed_indices`` are the other indices in those guards, such as the c of k ≠ c.
    """

    def __init__(
        self, symbols: SymbolTable, conditions: list[Condition], free_names: Collection[str]
    ) -> None:
        self.symbols = symbols
        self.array_conditions = [c for c in conditions if _is_about_array(symbols, c)]
        self.by_position: dict[int, Condition] = {}
        self.fixed_indices: set[str] = set()
        for condition in self.array_conditions:
            for guard in condition.guards:
                self._fix_other_indices(Condition(guard))

        used_indices = _find_index_names(symbols, *(c.test for c in self.array_conditions))
        candidates = {
            position: _find_index_names(symbols, condition.test)
            for position, condition in enumerate(conditions)
            if not _is_about_array(symbols, condition)
        }
        for position in sorted(candidates, key=lambda position: -len(candidates[position])):
            condition = conditions[position]
            if choices := (candidates[position] & used_indices) - self.fixed_indices:
                index = min(choices, key=lambda u: (u in free_names, u != condition.name, u))
                self.by_position[position] = Condition(_make_subject(index, condition.test))
                self._fix_other_indices(self.by_position[position])

    def get_guards(self, index: str) -> list[Comparison]:
        return [guard.test for guard in self.by_position.values() if guard.name == index]

    def _fix_other_indices(self, guard: Condition) -> None:
        """An index that subscripts the same array as the guard's own index is not fixed."""
        others = _find_index_names(self.symbols, guard.test) - {guard.name}
        for condition in self.array_conditions:
            if guard.name in (subject_names := find_free_names(condition.subject)):
                others -= subject_names
        self.fixed_indices |= others


def _make_subject(index: str, test: Comparison) -> Comparison:
    """Mirror c ≠ k, so that it can be printed as "every k ≠ c"."""
    if len(test.operators) == 1 and nodes.get_bare_name(test.operands[1]) == index:
        operator = MIRRORED_OPERATORS.get(test.operators[0], test.operators[0])
        test = replace(test, operands=test.operands[::-1], operators=(operator,))
    if nodes.get_name(get_subject(test)) != index:
        raise FormulaError(messages.GUARD_SUBJECT(test.span, text=quote_formula(test), index=index))
    return test


def _quantify(
    symbols: SymbolTable,
    condition: Condition,
    guards: _GuardFinder,
    free_names: Collection[str],
    quantify_free_indices: bool,
) -> Condition:
    indices = _find_index_names(symbols, condition.test)
    compares_entries = any(condition.name in find_free_names(b) for _, b in condition.bounds)
    unquantified = set(free_names)
    if quantify_free_indices and not compares_entries:
        unquantified -= _find_index_names(symbols, *condition.indices)
    names = sorted(condition.quantified.keys() | (indices - guards.fixed_indices - unquantified))
    quantified = {name: limits for name in names if (limits := symbols[name].index_limits)}
    implicit_guards = [guard for name in names for guard in guards.get_guards(name)]
    return Condition(condition.test, quantified, (*condition.guards, *implicit_guards))


def _validate_condition(symbols: SymbolTable, condition: Condition) -> None:
    declaration, operators = symbols[condition.name], condition.operators
    span, text = condition.test.span, quote_formula(condition.test)
    shape = lower_formula(symbols, condition.subject).shape  # which also checks the indices' ranges

    is_range = len(condition.test.operators) > 1
    has_lower_bound = not LOWER_BOUND_OPERATORS.isdisjoint(operators)
    has_upper_bound = not UPPER_BOUND_OPERATORS.isdisjoint(operators)
    if is_range and not (has_lower_bound and has_upper_bound):
        raise _make_usage_error(messages.NOT_A_RANGE, condition.test)
    for _, bound in condition.bounds:
        if broadcast_shapes(shape, lower_formula(symbols, bound).shape).axes != shape.axes:
            raise FormulaError(messages.SCALAR_COMPARED_WITH_VECTOR(span, text=text))

    # v ≠ 0 may mean "some entry", and A > 0 "positive definite".
    max_rank = {"!=": 0, "==": shape.rank, "in": shape.rank}.get(operators[0], 1)
    if shape.rank > max_rank:
        raise FormulaError(messages.AMBIGUOUS_ARRAY_CONDITION(span, text=text))
    for index, axis in zip(condition.indices, declaration.axes, strict=False):
        index_declaration = symbols.get(nodes.get_bare_name(index))
        covers_axis = index_declaration and index_declaration.index_range == axis
        if not covers_axis and not find_free_names(index).isdisjoint(condition.quantified):
            raise FormulaError(messages.PARTIAL_INDEX(span, text=text, index=quote_formula(index)))
    is_label = any("in" in declared.operators for declared in declaration.conditions)
    if is_label and declaration.is_integer and is_range:
        raise FormulaError(messages.RANGE_ON_LABEL(span, name=condition.name, text=text))
