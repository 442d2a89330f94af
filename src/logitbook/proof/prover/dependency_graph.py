"""Which variables depend on each other through the conditions.

A derivative, sum, limit or integral varies one variable and holds the others constant. Under the
condition p = g(z), z cannot be constant while p varies, so such a formula is undecided.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from logitbook.diagnostics import prover as messages
from logitbook.proof.prover.errors import UndecidedError

type Edges = defaultdict[str, set[str]]


@dataclass
class DependencyGraph:
    """An undirected graph whose nodes are the names of variables.

    ``edges`` joins a variable to every variable in its conditions. ``equality_edges`` has only
    those from conditions that can force an equality, such as a ≤ x ≤ b, and so can rule out even
    an infinitesimal change.
    """

    edges: Edges = field(default_factory=lambda: defaultdict(set))
    equality_edges: Edges = field(default_factory=lambda: defaultdict(set))

    def add_variable(
        self, name: str, lower_names: set[str], upper_names: set[str], other_names: set[str]
    ) -> None:
        """Record the names in a variable's inclusive bounds, and in its other conditions.

        An equality counts as both a lower and an upper bound.
        """
        _add_edges(self.edges, name, lower_names | upper_names | other_names)
        if lower_names and upper_names:
            _add_edges(self.equality_edges, name, lower_names | upper_names)

    def require_independent(self, name: str, fixed_names: Iterable[str], *, is_local: bool) -> None:
        """Raise ``UndecidedError`` unless ``name`` can vary while ``fixed_names`` are constant.

        ``is_local`` means that the change is infinitesimal, as in a derivative.
        """
        if name in self.equality_edges[name]:
            raise UndecidedError(messages.DEPENDENT_ENTRIES(name=name))
        edges = self.equality_edges if is_local else self.edges
        dependent_names = _find_reachable(edges, name) - {name}
        if conflicts := dependent_names.intersection(fixed_names):
            raise UndecidedError(messages.DEPENDENT_VARIABLES(name=name, other=min(conflicts)))


def _add_edges(edges: Edges, name: str, neighbours: set[str]) -> None:
    edges[name] |= neighbours
    for neighbour in neighbours:
        edges[neighbour].add(name)


def _find_reachable(edges: Edges, start: str) -> set[str]:
    reachable: set[str] = set()
    stack = [start]
    while stack:
        unvisited = edges[stack.pop()] - reachable
        reachable |= unvisited
        stack += unvisited
    return reachable
