"""What a notation knows about each name."""

from dataclasses import dataclass, field

from sympy import Expr

from logitbook.proof.semantics.nodes import (
    MIRRORED_OPERATORS,
    Comparison,
    Node,
    Reference,
    ValueSet,
    find_free_names,
    get_name,
)
from logitbook.proof.semantics.shapes import Axis

type Limits = tuple[Node, Node]  # an index's first and last value, as typed


@dataclass(frozen=True)
class Condition:
    """A comparison about one variable. The printer, prover and evaluator all use this one object.

    It holds for every value of the ``quantified`` indices that passes the ``guards``.
    """

    test: Comparison
    quantified: dict[str, Limits] = field(default_factory=dict)
    guards: tuple[Comparison, ...] = ()

    @property
    def subject(self) -> Node:
        return get_subject(self.test)

    @property
    def name(self) -> str:
        return get_name(self.subject)

    @property
    def indices(self) -> tuple[Node, ...]:
        return self.subject.indices if isinstance(self.subject, Reference) else ()

    @property
    def bounds(self) -> list[tuple[str, Node]]:
        """Each operator with its other operand, as if the subject stood on the left."""
        operands, operators = self.test.operands, self.test.operators
        if isinstance(operands[-1], ValueSet):
            return [("in", member) for member in operands[-1].members]
        if len(operators) == 1:
            return [(operators[0], operands[1])]
        mirrored = MIRRORED_OPERATORS.get(operators[0], operators[0])
        return [(mirrored, operands[0]), (operators[1], operands[2])]

    @property
    def operators(self) -> list[str]:
        return [operator for operator, _ in self.bounds]


@dataclass(frozen=True)
class Declaration:
    """A variable, an index or an unspecified function, which has a ``symbol``; or a definition.

    The prover uses ``axes`` and ``index_range``, which are SymPy. The numerical evaluator uses
    ``axis_limits`` and ``index_limits``, which are the same ranges as they were typed.
    """

    templates: tuple[
        str, ...
    ]  # LaTeX by the number of indices; #1, #2, … are indices, then arguments
    axes: tuple[Axis, ...] = ()
    axis_limits: tuple[Limits, ...] = ()
    parameters: tuple[str, ...] = ()

    symbol: Expr | None = None
    index_range: Axis | None = None
    index_limits: Limits | None = None
    is_integer: bool = False
    conditions: tuple[Condition, ...] = ()
    is_standing: bool = False  # its conditions hold throughout the book, and are not printed
    related_name: str = ""  # a variable that readers assume to depend on this one

    head: Reference | None = None
    body: Node | None = None
    index_names: tuple[str, ...] = ()  # the k of p[k] = …
    title: str = ""

    @property
    def local_names(self) -> tuple[str, ...]:
        """The names that a definition binds inside its body."""
        return self.index_names + self.parameters


type SymbolTable = dict[str, Declaration]


def get_subject(test: Comparison) -> Node:
    """The middle of ``0 < p < 1``, or the left side of ``p > 0``."""
    return test.operands[1] if len(test.operators) == 2 else test.operands[0]


def remove_primes(name: str) -> str:
    return name.rstrip("'")


def get_parameter_axes(symbols: SymbolTable, declaration: Declaration) -> list[tuple[Axis, ...]]:
    """A parameter has the shape of the variable of the same name, or else is a scalar."""
    return [symbols[name].axes if name in symbols else () for name in declaration.parameters]


def find_size_names(symbols: SymbolTable) -> set[str]:
    """The names in the limits of the declared ranges, such as m and n."""
    ranges = (
        limits
        for declaration in symbols.values()
        for limits in (declaration.index_limits or (), *declaration.axis_limits)
    )
    return {name for limits in ranges for limit in limits for name in find_free_names(limit)}
