"""The term language of the prover.

SymPy's ``exp``, ``log`` and ``Sum`` rewrite themselves on construction. These classes are inert,
so the only rules applied to them are the ones in this package.

SymPy orders terms by class name and symbol name. Rules are tried and variables are sampled in
that order, so renaming a class or a Dummy can change a step count or a counterexample.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import count

from sympy import Dummy, Expr

_CACHE_SIZE = 50_000


class Term(Expr):  # type: ignore[misc]
    """A node that polynomial arithmetic treats as a single unknown."""

    is_commutative = True
    is_number = False


class Entry(Term):
    """``Entry(x, i, j)`` is x[i, j]."""


class Exp(Term):
    """The exponential."""


class Log(Term):
    """The natural logarithm of a positive number."""


class MagnitudeTerm(Term):
    """The absolute value."""


class UnitStep(Term):
    """1 if the argument is nonnegative, else 0."""


class Delta(Term):
    """1 if the argument is zero, else 0."""


class Apply(Term):
    """``Apply(name, u)`` is any other smooth function of u, such as erf."""


class Binder(Term):
    """``Binder(body, index, first, last)`` binds ``index`` in ``body``."""


class SumTerm(Binder):
    """A finite sum."""


class ProductTerm(Binder):
    """A finite product."""


class DefiniteIntegralTerm(Binder):
    """An integral that is known to converge, but has no elementary antiderivative."""


@lru_cache(maxsize=_CACHE_SIZE)
def find_free_symbols(term: Expr) -> frozenset[Expr]:
    if term.is_Symbol:
        return frozenset([term])
    symbols = frozenset[Expr]().union(*map(find_free_symbols, term.args))
    return symbols - {term.args[1]} if isinstance(term, Binder) else symbols


@lru_cache(maxsize=_CACHE_SIZE)
def _find_bound_symbols(term: Expr) -> frozenset[Expr]:
    symbols = frozenset[Expr]().union(*map(_find_bound_symbols, term.args))
    return symbols | {term.args[1]} if isinstance(term, Binder) else symbols


@cache
def _get_canonical_index(number: int) -> Dummy:
    return Dummy(f"bound{number}")


def build_binder(
    binder_type: type[Binder], body: Expr, index: Dummy, first: Expr, last: Expr
) -> Expr:
    """Build a binder, renaming ``index`` to the first canonical index not bound in ``body``.

    Sums that differ only in the name of the index are then equal, and no inner binder can
    capture the index.
    """
    candidates = map(_get_canonical_index, count())
    canonical = next(symbol for symbol in candidates if symbol not in _find_bound_symbols(body))
    return binder_type(body.xreplace({index: canonical}), canonical, first, last)


def is_arithmetic(term: Expr) -> bool:
    """Whether the outermost operation is a sum, a product or an integer power."""
    return bool(term.is_Add or term.is_Mul or (term.is_Pow and term.exp.is_Integer))


def find_unknowns(term: Expr) -> set[Expr]:
    """Return the subterms of which ``term`` is a rational function."""
    if is_arithmetic(term):
        return set[Expr]().union(*map(find_unknowns, term.args))
    return set() if term.is_Rational else {term}


def map_unknowns(term: Expr, transform: Callable[[Expr], Expr]) -> Expr:
    """Apply ``transform`` to each unknown of ``term``, without recursing into the unknowns."""
    if is_arithmetic(term):
        return term.func(*(map_unknowns(argument, transform) for argument in term.args))
    return term if term.is_Rational else transform(term)
