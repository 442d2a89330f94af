"""A parsed formula, and what can be asked about how it is written."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from logitbook.diagnostics import review as messages
from logitbook.proof.checking.claims import limit_unfolding
from logitbook.proof.errors import FormulaError
from logitbook.proof.evaluation.evaluator import Evaluator
from logitbook.proof.numeric.calculator import Calculator, EvaluationError
from logitbook.proof.numeric.point import WORKING_DIGITS
from logitbook.proof.printing.latex_printer import try_format_latex
from logitbook.proof.semantics import builtins, nodes
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.shape_checker import ShapeChecker
from logitbook.proof.semantics.structure import get_structure
from logitbook.proof.semantics.symbol_table import SymbolTable
from logitbook.proof.semantics.text_printer import format_formula

_CALCULUS_OPERATORS = {*builtins.DERIVATIVE_NAMES, "lim", "integral"}


@dataclass(frozen=True, repr=False)
class Expression:
    """One formula, from :meth:`Notation.parse`.

    >>> from logitbook.formulas import binary
    >>> expression = binary().parse("1 - σ(z)")
    >>> expression, sorted(expression.names)
    (1 - g(z), ['g', 'z'])
    """

    tree: Node
    symbols: SymbolTable = field(compare=False)

    def __repr__(self) -> str:
        return format_formula(self.tree)

    @property
    def latex(self) -> str:
        """The formula as it was understood, or nothing if it cannot be typeset."""
        return try_format_latex(self.symbols, self.tree)

    @property
    def names(self) -> set[str]:
        """Its free names, and those of the functions and operators that it uses."""
        names = {name.replace("λ", "lambda") for name in nodes.find_free_names(self.tree)}
        return names | {_get_operation_name(node) for node in nodes.walk(self.tree)} - {""}

    @property
    def calculus_names(self) -> set[str]:
        """Those of ``names`` that stand for a derivative, a limit or an integral."""
        primed = {name for name in self.names if name.endswith("'") and name not in self.symbols}
        return primed | (self.names & _CALCULUS_OPERATORS)

    @property
    def structure(self) -> Hashable:
        """A value that is equal for formulas that differ only by trivial rewriting."""
        structure: Hashable = get_structure(self.symbols, self.tree)
        return structure

    @property
    def is_single_fraction(self) -> bool:
        """Whether it is one division. Any inside a function's argument do not count."""
        node = self.tree
        while isinstance(node, nodes.Unary):
            node = node.operand
        return nodes.is_binary(node, "/") and _count_divisions(node) == 1

    @property
    def has_cases(self) -> bool:
        """Whether it has a conditional, an indicator or a Kronecker delta."""
        return any(
            isinstance(node, nodes.Conditional)
            or _get_operation_name(node) in ("indicator", "delta")
            for node in nodes.walk(self.tree)
        )

    @property
    def has_nested_sums(self) -> bool:
        return any(len(_find_sums(outer)) > 1 for outer in _find_sums(self.tree))

    def evaluate(self) -> float:
        """The value of arithmetic on numbers, constants and built-in functions."""
        ShapeChecker({}).check(self.tree)
        if any(isinstance(node, nodes.Binder | nodes.Comparison) for node in nodes.walk(self.tree)):
            raise FormulaError(messages.NOT_A_NUMBER(self.tree.span, text=repr(self)))
        calculator = Calculator()
        try:
            with limit_unfolding(), calculator.mp.workdps(WORKING_DIGITS):
                return float(Evaluator({}, calculator, _reject_variable).evaluate(self.tree, {}))
        except EvaluationError:
            raise FormulaError(messages.NOT_A_NUMBER(self.tree.span, text=repr(self))) from None


def _reject_variable(*_: object) -> None:
    raise EvaluationError


def _get_operation_name(node: Node) -> str:
    match node:
        case nodes.Call(name) | nodes.Binder(name) | nodes.Derivative(name):
            return name
        case nodes.Indicator():
            return "indicator"
    return ""


def _count_divisions(node: Node) -> int:
    if _get_operation_name(node) or (isinstance(node, nodes.Reference) and node.arguments):
        return 0
    return int(nodes.is_binary(node, "/")) + sum(map(_count_divisions, node.children))


def _find_sums(tree: Node) -> list[Node]:
    return [node for node in nodes.walk(tree) if _get_operation_name(node) == "sum"]
