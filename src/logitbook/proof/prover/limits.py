"""Limits, by the rules for sums, products and continuous functions, and by rates of growth.

Every limit is first rewritten as a limit in a fresh variable x that tends to +∞.
"""

from contextlib import suppress

import sympy
from sympy import Add, Dummy, Expr, Mul, S, oo, pi

from logitbook.diagnostics import prover as messages
from logitbook.proof.budget import spend_steps
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.prover.normalizer import normalize
from logitbook.proof.prover.rational_functions import build_power, reduce_fraction
from logitbook.proof.prover.scope import Bounds, Domain, Scope
from logitbook.proof.prover.sign_analysis import NEGATIVE, POSITIVE, infer_signs
from logitbook.proof.prover.terms import (
    Apply,
    Exp,
    Log,
    MagnitudeTerm,
    SumTerm,
    Term,
    UnitStep,
    build_binder,
    find_free_symbols,
    map_unknowns,
)

_LIMITS_AT_INFINITY = {"erf": S.One, "atan": pi / 2}  # both functions are odd
_LARGE_VALUES = Domain((Bounds(S(1000), oo),))  # a limit depends only on large values of x


class _KnownLimit(Term):
    """``_KnownLimit(u, limit)`` is u, which is opaque to the normalizer and has a finite limit."""


def build_approach_path(scope: Scope, point: Expr, direction: int) -> tuple[Expr, Dummy]:
    """Return a path that tends to ``point`` as a fresh variable x tends to +∞, and x.

    ``direction`` is 1 for a limit from above, and −1 for a limit from below.
    """
    x = scope.declare_variable("far", _LARGE_VALUES)
    if point in (oo, -oo):
        return x * sympy.sign(point), x
    return point + direction / x, x


def compute_limit(scope: Scope, term: Expr, x: Dummy) -> Expr:
    """Return the limit of ``term`` as ``x`` tends to +∞. It may be ±∞."""
    if x not in find_free_symbols(term):
        return term
    spend_steps(20)
    with suppress(UndecidedError):
        return _apply_limit_laws(scope, term, x)
    return _compute_limit_by_growth(scope, term, x)


def _apply_limit_laws(scope: Scope, term: Expr, x: Dummy) -> Expr:
    """Compute the limit of ``term`` from the limits of its arguments."""
    if term == x:
        return oo
    if isinstance(term, _KnownLimit):
        return term.args[1]
    if isinstance(term, MagnitudeTerm | UnitStep):
        normalized = normalize(scope, term)
        if not normalized.has(MagnitudeTerm, UnitStep):
            return compute_limit(scope, normalized, x)
    if term.is_Pow and not term.exp.is_Rational and infer_signs(scope, term.base) == POSITIVE:
        return compute_limit(scope, Exp(term.exp * Log(term.base)), x)

    if isinstance(term, SumTerm) and x not in find_free_symbols(term.args[2] + term.args[3]):
        body, index = scope.open_binder(term)
        body_limit = compute_limit(scope, body, x)
        if body_limit not in (oo, -oo):
            return build_binder(SumTerm, body_limit, index, *term.args[2:])
    elif term.is_Add or term.is_Mul:
        limits = [compute_limit(scope, argument, x) for argument in term.args]
        infinities = [limit for limit in limits if limit in (oo, -oo)]
        finite_part = term.func(*(limit for limit in limits if limit not in infinities))
        if not infinities:
            return finite_part
        if term.is_Add and len(set(infinities)) == 1:
            return Add(*infinities)
        if term.is_Mul:
            return Mul(_require_strict_sign(scope, finite_part), *infinities)
    elif term.is_Pow and term.exp.is_Rational:
        base_limit = compute_limit(scope, term.base, x)
        if base_limit in (oo, -oo) or term.exp > 0 or 0 not in infer_signs(scope, base_limit):
            return base_limit**term.exp
    elif isinstance(term, Exp | Log | Apply):
        return _apply_continuity(scope, term, compute_limit(scope, term.args[-1], x))
    raise UndecidedError(messages.INDETERMINATE_LIMIT())


def _apply_continuity(scope: Scope, term: Expr, argument_limit: Expr) -> Expr:
    """Return the limit of the term f(u), given the limit of u."""
    is_infinite = argument_limit in (oo, -oo)
    if isinstance(term, Exp):
        return sympy.exp(argument_limit) if is_infinite else Exp(argument_limit)
    if isinstance(term, Log):
        if argument_limit == oo:
            return oo
        if normalize(scope, argument_limit) == 0:
            return -oo
        if infer_signs(scope, argument_limit) == POSITIVE:
            return Log(argument_limit)
    else:
        function = term.args[0]
        if is_infinite and function.name in _LIMITS_AT_INFINITY:
            return sympy.sign(argument_limit) * _LIMITS_AT_INFINITY[function.name]
        if not is_infinite and function.name != "gamma":
            return Apply(function, argument_limit)
    raise UndecidedError(messages.INDETERMINATE_LIMIT())


def _require_strict_sign(scope: Scope, term: Expr) -> int:
    """Return 1 if ``term`` is positive and −1 if it is negative. Otherwise raise."""
    signs = infer_signs(scope, term)
    if signs not in (POSITIVE, NEGATIVE):
        raise UndecidedError(messages.INDETERMINATE_LIMIT())
    return min(signs)


def _compute_limit_by_growth(scope: Scope, term: Expr, x: Dummy) -> Expr:
    """Compute a limit of the form ∞/∞, 0·∞ or ∞ − ∞ from the leading term."""
    scale, coefficient = _find_leading_term(scope, term, x)
    growth = _classify_growth(scope, scale, x)
    if growth > 0:
        return _require_strict_sign(scope, coefficient) * oo
    return S.Zero if growth < 0 else coefficient


def _find_leading_term(scope: Scope, term: Expr, x: Dummy) -> tuple[Expr, Expr]:
    """Return a positive scale, such as x²·e^(−x), and the finite limit of term/scale."""
    term = map_unknowns(normalize(scope, term), lambda unknown: _extract_scale(scope, unknown, x))
    numerator, denominator = reduce_fraction(normalize(scope, term))
    scale, coefficient = _find_dominant_monomial(scope, numerator, x)
    for factor in Mul.make_args(denominator):
        base, exponent = factor.args if factor.is_Pow and factor.exp.is_Integer else (factor, 1)
        base_scale, base_coefficient = _find_dominant_monomial(scope, base, x)
        _require_strict_sign(scope, base_coefficient)
        scale /= base_scale**exponent
        coefficient /= base_coefficient**exponent
    return scale, coefficient


def _extract_scale(scope: Scope, unknown: Expr, x: Dummy) -> Expr:
    """Rewrite log(1 + eˣ) as x + u, and √(1 + x²) as x·u, where u has a finite limit."""
    is_root = unknown.is_Pow and unknown.exp.is_Rational
    if x not in find_free_symbols(unknown) or not (isinstance(unknown, Log) or is_root):
        return unknown
    argument = unknown.args[0]
    if argument == x:
        return unknown
    scale, coefficient = _find_leading_term(scope, argument, x)
    converges = scale == 1 or (is_root and _classify_growth(scope, scale, x) < 0)
    if converges or _require_strict_sign(scope, coefficient) < 0:
        return unknown
    ratio = argument / scale
    if is_root:
        exponent = unknown.exp
        return build_power(scale, exponent) * _KnownLimit(ratio**exponent, coefficient**exponent)
    return Log(scale) + _KnownLimit(Log(ratio), Log(coefficient))


def _find_dominant_monomial(scope: Scope, polynomial: Expr, x: Dummy) -> tuple[Expr, Expr]:
    """Return the fastest-growing scale in ``polynomial``, and the sum of its coefficients."""
    monomials = [_split_monomial(scope, monomial, x) for monomial in Add.make_args(polynomial)]
    dominant_scale, total_coefficient = monomials[0]
    for scale, coefficient in monomials[1:]:
        growth = _classify_growth(scope, scale / dominant_scale, x)
        if growth > 0:
            dominant_scale, total_coefficient = scale, coefficient
        elif growth == 0:
            total_coefficient += coefficient
    return dominant_scale, total_coefficient


def _split_monomial(scope: Scope, monomial: Expr, x: Dummy) -> tuple[Expr, Expr]:
    """Return the scale of ``monomial``, and the finite limit of its other factors."""
    scale = coefficient = S.One
    for factor in Mul.make_args(monomial):
        base, exponent = factor.as_base_exp()
        if x not in find_free_symbols(factor):
            coefficient *= factor
        elif base in (x, Log(x)) and exponent.is_Rational:
            scale *= factor
        elif isinstance(base, Exp) and exponent.is_Rational:
            with suppress(UndecidedError):
                argument_limit = compute_limit(scope, base.args[0], x)
                if argument_limit not in (oo, -oo):
                    coefficient *= Exp(exponent * argument_limit)
                    continue
            scale *= factor
        else:
            factor_limit = _apply_limit_laws(scope, factor, x)
            if factor_limit in (oo, -oo):
                raise UndecidedError(messages.INDETERMINATE_LIMIT())
            coefficient *= factor_limit
    return scale, coefficient


def _classify_growth(scope: Scope, scale: Expr, x: Dummy) -> int:
    """Return 1 if ``scale`` tends to ∞, −1 if it tends to 0, and 0 if it is 1.

    An exponential dominates any power, and a power dominates any power of the logarithm.
    """
    if scale == 1:
        return 0
    powers = scale.as_powers_dict()
    exponent = Add(*(n * base.args[0] for base, n in powers.items() if isinstance(base, Exp)))
    if exponent == 0:
        return _require_strict_sign(scope, S(powers[x] or powers[Log(x)]))
    degree = _compute_limit_by_growth(scope, exponent / Log(x), x) + powers[x]
    if degree in (oo, -oo):
        return int(sympy.sign(degree))
    return _require_strict_sign(scope, degree)
