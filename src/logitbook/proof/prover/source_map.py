"""The text and the source span that a diagnostic shows for an expression."""

import re
from itertools import chain, count

from sympy import Basic, Dummy, Expr, S, Symbol
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from logitbook.diagnostics import Span
from logitbook.proof.prover import terms

_GENERATED_NAME = re.compile(r"_?Dummy_\d+|bound\d+")

# SymPy's notation for each of the prover's terms.
_TERM_TEMPLATES: dict[type, str] = {
    terms.Exp: "exp({})",
    terms.Log: "log({})",
    terms.MagnitudeTerm: "Abs({})",
    terms.UnitStep: "indicator({} >= 0)",
    terms.Delta: "indicator({} = 0)",
    terms.SumTerm: "Sum({}, ({}, {}, {}))",
    terms.ProductTerm: "Product({}, ({}, {}, {}))",
    terms.DefiniteIntegralTerm: "Integral({}, ({}, {}, {}))",
}


class SourceMap:
    """Formats expressions for diagnostics. A subclass can quote the text that they came from.

    An expression is usually part of the statement, but may also be one that the prover built.

    >>> from logitbook.proof.prover.nodes import Within
    >>> from sympy import IndexedBase
    >>> index = Dummy(integer=True)
    >>> SourceMap().format(1 + Within(IndexedBase("x")[index], index, S.One, Symbol("n")))
    'x[i] + 1'
    """

    def format(self, expression: Basic) -> str:
        """Return SymPy's text for ``expression``, without the checker's internal nodes."""
        return str(_DiagnosticPrinter(_name_anonymous_dummies(expression)).doprint(expression))

    def find_span(self, expression: Basic) -> Span | None:
        """Return the span of source text that ``expression`` came from, if it is known."""
        return None


def _name_anonymous_dummies(expression: Basic) -> dict[Dummy, str]:
    """Give each Dummy with a generated name, such as Dummy_12, a name that is not in use."""
    used_names = {symbol.name for symbol in expression.atoms(Symbol)}
    names = {}
    for dummy in sorted(expression.atoms(Dummy), key=lambda dummy: dummy.dummy_index):
        if _GENERATED_NAME.fullmatch(dummy.name):
            preferred = "ijk" if dummy.is_integer else "tuv"
            candidates = chain(preferred, (f"{preferred[0]}{number}" for number in count(1)))
            names[dummy] = next(name for name in candidates if name not in used_names)
            used_names.add(names[dummy])
    return names


class _DiagnosticPrinter(StrPrinter):  # type: ignore[misc]
    """SymPy calls the method ``_print_X`` for a node of class X."""

    def __init__(self, dummy_names: dict[Dummy, str]) -> None:
        super().__init__()
        self._dummy_names = dummy_names

    def _print_Dummy(self, dummy: Dummy) -> str:
        return self._dummy_names.get(dummy, str(dummy.name).removeprefix("_"))

    def _print_Within(self, node: Expr) -> str:
        return str(self.parenthesize(node.args[0], PRECEDENCE["Pow"]))

    def _print_At(self, node: Expr) -> str:
        body, target, value = map(self._print, node.args)
        return f"({body} | {target} = {value})"

    def _print_Piecewise(self, piecewise: Expr) -> str:
        (first_value, condition), *other_branches = piecewise.args
        if first_value == 1 and other_branches == [(S.Zero, S.true)]:
            return f"indicator({self._print(condition)})"
        return str(self._print_Function(piecewise))

    def _print_Entry(self, entry: Expr) -> str:
        array, *subscripts = map(self._print, entry.args)
        return f"{array}[{', '.join(subscripts)}]"

    def _print_Apply(self, term: Expr) -> str:
        function, argument = term.args
        return f"{function.name.replace('(·)', '')}({self._print(argument)})"

    def _print_Term(self, term: Expr) -> str:
        return _TERM_TEMPLATES.get(type(term), "{}").format(*map(self._print, term.args))
