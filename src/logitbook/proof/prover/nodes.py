"""SymPy nodes that the prover accepts as input, in addition to SymPy's own."""

import sympy
from sympy import Expr


class At(Expr):  # type: ignore[misc]
    """``At(body, target, value)`` evaluates ``body``, then substitutes ``value`` for ``target``.

    If ``target`` is x[i], every entry of x is replaced, and ``value`` may depend on i.
    """

    is_commutative = True


class Within(Expr):  # type: ignore[misc]
    """``Within(entry, subscript, first, last)`` is ``entry``, if first ≤ subscript ≤ last."""

    is_commutative = True
    _diff_wrt = True  # SymPy then accepts it as the variable of a derivative


def build_unevaluated_binder(binder_type: type, body: Expr, *limits: tuple[Expr, ...]) -> Expr:
    """Build a Sum, Product or Integral without SymPy's constructor, which rewrites ``body``."""
    binder = Expr.__new__(binder_type, body, *(sympy.Tuple(*limit) for limit in limits))
    binder.is_commutative = True
    return binder
