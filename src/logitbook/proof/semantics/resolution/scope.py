"""The names that are visible at one point of a formula, with their shapes and ranges."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from logitbook.proof.semantics.nodes import Node, Reference, find_free_names
from logitbook.proof.semantics.shape_checker import ShapeChecker
from logitbook.proof.semantics.shapes import Shape
from logitbook.proof.semantics.symbol_table import Declaration, SymbolTable, remove_primes
from logitbook.proof.semantics.templates import get_default_template
from logitbook.proof.semantics.text_printer import format_formula


@dataclass(frozen=True)
class Scope:
    symbols: SymbolTable
    upper_limits: dict[str, str] = field(default_factory=dict)  # of the enclosing sums' indices

    def bind_variable(self, name: str, upper_limit: Node | None = None) -> "Scope":
        """The scope inside a sum, limit or integral, whose variable is a scalar."""
        variable = Declaration(self._get_declaration(name).templates)
        limit = format_formula(upper_limit) if upper_limit else self.get_upper_limit(name)
        upper_limits = self.upper_limits | {name: limit} if limit else self.upper_limits
        return Scope(self.symbols | {name: variable}, upper_limits)

    def bind_parameters(self, names: Iterable[str]) -> "Scope":
        """The scope inside a definition, whose parameters keep their outer shapes."""
        parameters = {
            name: replace(
                self._get_declaration(name), parameters=(), conditions=(), body=None, index_names=()
            )
            for name in names
        }
        return Scope(self.symbols | parameters, self.upper_limits)

    def get_upper_limit(self, name: str) -> str | None:
        """The last value of an index, or None for any other name."""
        index_range = self.symbols[name].index_range if name in self.symbols else None
        return self.upper_limits.get(name) or (str(index_range[1]) if index_range else None)

    def is_index(self, name: str) -> bool:
        return self.get_upper_limit(name) is not None

    def is_size(self, name: str) -> bool:
        """Whether a name is in the upper limit of an array's axis."""
        limits = (last for declaration in self.symbols.values() for _, last in declaration.axes)
        return any(name == str(symbol) for limit in limits for symbol in limit.free_symbols)

    def get_parameters(self, name: str) -> tuple[str, ...]:
        """The parameters of a function or of its derivative, as in g′. Other names have none."""
        declaration = self.symbols.get(name) or self.symbols.get(remove_primes(name))
        return declaration.parameters if declaration else ()

    def find_dependencies(self, name: str) -> set[str]:
        """The names that a definition uses, directly or through other definitions."""
        dependencies: set[str] = set()
        pending = [name]
        while pending:
            declaration = self.symbols.get(pending.pop())
            if declaration and declaration.body:
                new = find_free_names(declaration.body) - {*declaration.parameters} - dependencies
                dependencies |= new
                pending += new
        return dependencies

    def infer_shape(self, node: Node) -> Shape:
        return self._checker.infer(node)

    def get_rank(self, name: str) -> int:
        """The number of indices that a name can take."""
        declaration = self.symbols.get(name)
        if declaration and declaration.body:
            return self.infer_shape(Reference(name)).rank
        return len(declaration.axes) if declaration else 0

    @cached_property
    def _checker(self) -> ShapeChecker:
        return ShapeChecker(self.symbols)

    def _get_declaration(self, name: str) -> Declaration:
        return self.symbols.get(name) or Declaration((get_default_template(name),))
