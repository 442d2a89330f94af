"""SymPy's functions and comparisons that are defined by a formula in simpler terms.

None of them has a side condition. A comparison is 1 where it is true, and 0 elsewhere.
"""

from collections.abc import Callable

import sympy
from sympy import Expr, S, Symbol

from logitbook.proof.prover.terms import Apply, Delta, Exp, MagnitudeTerm, UnitStep


def _build_extremum(sign: int, extremum: Expr, *others: Expr) -> Expr:
    """Apply max(a, b) = (a + b + |a − b|)/2 for ``sign`` 1, or the same for min with −1."""
    for other in others:
        extremum = (extremum + other + sign * MagnitudeTerm(extremum - other)) / 2
    return extremum


# Each formula takes the terms for the node's arguments.
FUNCTION_DEFINITIONS: dict[type, Callable[..., Expr]] = {
    sympy.Add: sympy.Add,
    sympy.Mul: sympy.Mul,
    sympy.UnevaluatedExpr: lambda u: u,
    sympy.exp: Exp,
    sympy.sinh: lambda u: (Exp(u) - Exp(-u)) / 2,
    sympy.cosh: lambda u: (Exp(u) + Exp(-u)) / 2,
    sympy.tanh: lambda u: (Exp(2 * u) - 1) / (Exp(2 * u) + 1),
    sympy.erfc: lambda u: 1 - Apply(Symbol("erf"), u),
    sympy.Abs: MagnitudeTerm,
    sympy.sign: lambda u: UnitStep(u) - UnitStep(-u),
    sympy.Heaviside: lambda u, at_zero: at_zero * UnitStep(u) + (1 - at_zero) * (1 - UnitStep(-u)),
    sympy.Max: lambda *terms: _build_extremum(1, *terms),
    sympy.Min: lambda *terms: _build_extremum(-1, *terms),
    sympy.Eq: lambda a, b: Delta(a - b),
    sympy.Ne: lambda a, b: 1 - Delta(a - b),
    sympy.Ge: lambda a, b: UnitStep(a - b),
    sympy.Le: lambda a, b: UnitStep(b - a),
    sympy.Gt: lambda a, b: 1 - UnitStep(b - a),
    sympy.Lt: lambda a, b: 1 - UnitStep(a - b),
    sympy.And: sympy.Mul,
    sympy.Or: lambda *conditions: 1 - sympy.Mul(*(1 - condition for condition in conditions)),
}

CONSTANTS = {S.Pi: S.Pi, S.Exp1: Exp(S.One), S.true: S.One, S.false: S.Zero}
