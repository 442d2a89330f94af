"""The resolved tree of a formula. It keeps the order and grouping that the author typed.

Two nodes are equal if they have the same structure, wherever and however they were written.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from logitbook.diagnostics import Span

MIRRORED_OPERATORS = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


@dataclass(frozen=True, kw_only=True)
class Node:
    span: Span | None = field(default=None, compare=False, repr=False)
    is_bracketed: bool = field(default=False, compare=False, repr=False)  # by the author

    @property
    def children(self) -> tuple["Node", ...]:
        return ()


@dataclass(frozen=True)
class Number(Node):
    """``text`` is an integer or a decimal, and is exact."""

    text: str


@dataclass(frozen=True)
class Reference(Node):
    """``p``, ``p[k]``, ``p(x)`` or ``p[k](x)``: a declared name, a bound one or a constant."""

    name: str
    indices: tuple[Node, ...] = ()
    arguments: tuple[Node, ...] = ()

    @property
    def children(self) -> tuple[Node, ...]:
        return self.indices + self.arguments


@dataclass(frozen=True)
class Unary(Node):
    operator: str  # + or -
    operand: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


@dataclass(frozen=True)
class Binary(Node):
    operator: str  # +, -, *, /, @ or **
    left: Node
    right: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return self.left, self.right


@dataclass(frozen=True)
class Transpose(Node):
    operand: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


@dataclass(frozen=True)
class Subscript(Node):
    """An entry of an array that is not just a name: ``(X @ v)[i]``."""

    array: Node
    indices: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.array, *self.indices


@dataclass(frozen=True)
class Call(Node):
    """A built-in function, by its key in ``builtins.FUNCTIONS``."""

    function: str
    arguments: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.arguments


@dataclass(frozen=True)
class Comparison(Node):
    """A chain such as ``0 < p < 1``. Only a condition may have ``in``, before a ``ValueSet``."""

    operands: tuple[Node, ...]
    operators: tuple[str, ...]  # ==, !=, <, <=, >, >= or in

    @property
    def children(self) -> tuple[Node, ...]:
        return self.operands


@dataclass(frozen=True)
class ValueSet(Node):
    members: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.members


@dataclass(frozen=True)
class Indicator(Node):
    test: Comparison

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.test,)


@dataclass(frozen=True)
class Conditional(Node):
    test: Comparison
    value: Node
    alternative: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return self.test, self.value, self.alternative


@dataclass(frozen=True)
class Binder(Node):
    """A sum, product, integral or limit, which binds ``variable`` inside ``body``.

    ``limits`` is the first and last value, or the point of a limit. A sum or product with none
    runs over its index's declared range.
    """

    operator: str  # sum, prod, integral or lim
    variable: str
    limits: tuple[Node, ...]
    body: Node
    side: str = ""  # of a one-sided limit: above or below

    @property
    def children(self) -> tuple[Node, ...]:
        return *self.limits, self.body

    @property
    def is_discrete(self) -> bool:
        return self.operator in ("sum", "prod")


@dataclass(frozen=True)
class Derivative(Node):
    """The operators differ only in print, except that ``hess`` repeats a single target."""

    operator: str  # diff, partial, grad or hess
    targets: tuple[Reference, ...]
    body: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return *self.targets, self.body

    @property
    def variables(self) -> tuple[Reference, ...]:
        """One target for each order of the derivative."""
        is_repeated = self.operator == "hess" and len(self.targets) == 1
        return self.targets * 2 if is_repeated else self.targets


def is_binary(node: Node, *operators: str) -> bool:
    return isinstance(node, Binary) and node.operator in operators


def get_name(node: Node) -> str:
    """The name that a node refers to, or nothing if it is not a reference."""
    return node.name if isinstance(node, Reference) else ""


def get_bare_name(node: Node) -> str:
    """Like ``get_name``, but nothing if there are indices or arguments."""
    return "" if node.children else get_name(node)


def walk(node: Node) -> Iterator[Node]:
    """The node and all its descendants, parents first."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        pending += reversed(current.children)


def find_free_names(node: Node) -> set[str]:
    """The names in a formula, other than those that a sum, limit or integral binds."""
    if isinstance(node, Binder):
        in_body = find_free_names(node.body) - {node.variable}
        return in_body.union(*map(find_free_names, node.limits))
    names = {node.name} if isinstance(node, Reference) else set()
    return names.union(*map(find_free_names, node.children))


def get_depth(node: Node) -> int:
    """The number of operations on the longest path from the node to a leaf."""
    depth, level = 0, node.children
    while level:
        # By identity, since a norm has its operand twice.
        level = tuple({id(child): child for part in level for child in part.children}.values())
        depth += 1
    return depth
