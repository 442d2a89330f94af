"""A point for a typed step, sampled from the same conditions that the page prints."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product

from logitbook.proof.budget import spend_steps
from logitbook.proof.evaluation.evaluator import Bindings, Evaluator
from logitbook.proof.numeric.calculator import EvaluationError, Number
from logitbook.proof.numeric.point import Index, Point, SamplingConfig
from logitbook.proof.numeric.vectors import Value, Vector, get_entry
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.symbol_table import Condition, SymbolTable

# By the leading indices that they constrain: conditions, each with its quantified indices' values.
type Instances = dict[Index, list[tuple[Condition, Bindings]]]


@dataclass(frozen=True)
class FormulaStatement:
    """Two formulas. If they are arrays, ``entry_names`` has a name for each index of an entry."""

    sides: tuple[Node, Node]
    symbols: SymbolTable
    conditions: tuple[Condition, ...]
    entry_names: tuple[str, ...] = ()


class FormulaPoint(Point):
    def __init__(self, statement: FormulaStatement, config: SamplingConfig) -> None:
        super().__init__(config)
        self.statement = statement
        self.evaluator = Evaluator(statement.symbols, self.calculator, self.get_number)
        self._instances: dict[str, Instances] = {}

    def evaluate_side(self, side_index: int) -> Number:
        array = self.evaluator.evaluate(self.statement.sides[side_index], {})
        entry = get_entry(array, self._sample_entry_index(array))
        if isinstance(entry, Vector):
            raise EvaluationError
        return entry

    def get_value(self, name: str, index: Index = ()) -> Fraction:
        if name in self.statement.entry_names and (name, ()) not in self.values:
            for side in self.statement.sides:
                self._sample_entry_index(self.evaluator.evaluate(side, {}))
        return super().get_value(name, index)

    def sample_constrained_variables(self) -> None:
        for name in dict.fromkeys(condition.name for condition in self.statement.conditions):
            axis_limits = self.statement.symbols[name].axis_limits
            axes = [self.evaluator.evaluate_range(limits) for limits in axis_limits]
            for leading in self._get_instances(name):
                if not all(position in axis for position, axis in zip(leading, axes, strict=False)):
                    raise EvaluationError
                for trailing in product(*axes[len(leading) :]):
                    self.get_value(name, leading + trailing)
                    if not self.meets_conditions(name, leading + trailing):
                        raise EvaluationError

    def is_integer(self, name: str, index: Index) -> bool:
        if name not in self.statement.symbols:
            raise EvaluationError
        return self.statement.symbols[name].is_integer

    def get_bounds(self, name: str, index: Index) -> list[Callable[[], Number]]:
        def evaluate_bound(node: Node, bound: Bindings, trailing: Index) -> Number:
            return get_entry(self.evaluator.evaluate(node, bound), trailing)

        return [
            partial(evaluate_bound, node, bound, trailing)
            for condition, bound, trailing in self._find_conditions(name, index)
            for _, node in condition.bounds
        ]

    def meets_conditions(self, name: str, index: Index) -> bool:
        return all(
            self.evaluator.evaluate_test(condition.test, bound, trailing)
            for condition, bound, trailing in self._find_conditions(name, index)
        )

    def _sample_entry_index(self, array: Value) -> Index:
        """The index of the entry at which two arrays are compared."""
        index: Index = ()
        for name in self.statement.entry_names:
            if isinstance(vector := get_entry(array, index), Vector):
                vector.get_first()  # raises if it is empty
                position = Fraction(self.config.random.choice(vector.indices))
                index += (int(self.values.setdefault((name, ()), position)),)
        return index

    def _find_conditions(
        self, name: str, index: Index
    ) -> Iterator[tuple[Condition, Bindings, Index]]:
        """The conditions on one entry, each with the indices that its subject leaves open."""
        instances = self._get_instances(name)
        for length in range(len(index) + 1):
            for condition, bound in instances.get(index[:length], []):
                yield condition, bound, index[length:]

    def _get_instances(self, name: str) -> Instances:
        """Each condition on a name, once for each value of its quantified indices."""
        if name not in self._instances:
            instances: Instances = defaultdict(list)
            for condition in self.statement.conditions:
                for bound in self._bind_quantified(condition) if condition.name == name else ():
                    leading = self.evaluator.evaluate_indices(condition.indices, bound)
                    instances[leading].append((condition, bound))
            self._instances[name] = instances
        return self._instances[name]

    def _bind_quantified(self, condition: Condition) -> Iterator[Bindings]:
        ranges = map(self.evaluator.evaluate_range, condition.quantified.values())
        for positions in product(*ranges):
            spend_steps()
            numbers = map(self.calculator.to_number, positions)
            bound = dict(zip(condition.quantified, numbers, strict=True))
            if all(self.evaluator.evaluate_test(guard, bound) for guard in condition.guards):
                yield bound
