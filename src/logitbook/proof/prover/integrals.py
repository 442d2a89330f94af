"""Definite integrals.

SymPy only proposes an antiderivative. The prover uses it after checking its derivative, proving
it smooth on the interval, and computing its limits at both endpoints.
"""

from collections.abc import Callable, Iterator

import sympy
from sympy import Dummy, Expr, Mul, S, default_sort_key, oo, pi

from logitbook.diagnostics import prover as messages
from logitbook.proof.budget import cache_with_cost, limit_sympy_calls, spend_steps
from logitbook.proof.prover.derivatives import differentiate
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.prover.limits import build_approach_path, compute_limit
from logitbook.proof.prover.normalizer import normalize
from logitbook.proof.prover.rational_functions import split_summands
from logitbook.proof.prover.scope import Bounds, Domain, Scope
from logitbook.proof.prover.side_conditions import Requirement
from logitbook.proof.prover.sign_analysis import NEGATIVE, POSITIVE, infer_signs
from logitbook.proof.prover.terms import (
    DefiniteIntegralTerm,
    Delta,
    Exp,
    Log,
    UnitStep,
    build_binder,
    find_free_symbols,
    find_unknowns,
)
from logitbook.proof.prover.zero_test import prove_zero

# Converts SymPy's antiderivative to a term, given a term for each of its symbols and the variable
# of integration. It raises UndecidedError unless it proves the antiderivative's side conditions.
type Converter = Callable[[Expr, dict[Expr, Expr], Dummy], Expr]

_SYMPY_VARIABLE = Dummy(real=True)  # the same in every integral, so that results can be cached
_SYMPY_INTEGRATION_STEPS = 20_000  # charged for each call of sympy.integrate


def declare_integration_variable(scope: Scope, low: Expr, high: Expr) -> Dummy:
    """Declare a variable in the open interval from ``low`` to ``high``, which must be nonempty."""
    is_finite = low != -oo and high != oo
    if low == oo or high == -oo or (is_finite and infer_signs(scope, high - low) != POSITIVE):
        raise UndecidedError(messages.INTEGRAL_LIMITS())
    return _declare_in_open_interval(scope, low, high)


def _declare_in_open_interval(scope: Scope, low: Expr, high: Expr) -> Dummy:
    return scope.declare_variable("t", Domain((Bounds(low, high, low_open=True, high_open=True),)))


def integrate(scope: Scope, body: Expr, t: Dummy, convert: Converter) -> Expr:
    """Integrate ``body``, which must be defined on the domain of ``t``, over that domain."""
    body, t = _standardize_variable(scope, body, t)
    integrands = [body]
    if scope.get_limits(t) == (-oo, oo):  # each half-line must converge separately
        u = declare_integration_variable(scope, S.Zero, oo)
        integrands = [body.xreplace({t: u}), body.xreplace({t: -u})]
        t = u
    result = S.Zero
    for integrand in integrands:
        for constant, monomial in separate_constants(scope, integrand, t):
            result += constant * _integrate_monomial(scope, monomial, t, convert)
    return result


def separate_constants(scope: Scope, term: Expr, variable: Dummy) -> Iterator[tuple[Expr, Expr]]:
    """Yield each summand of ``term`` as a constant and a factor that depends on ``variable``."""
    for summand in split_summands(normalize(scope, term)):
        if summand != 0:
            factors = Mul.make_args(summand)
            constants = [factor for factor in factors if variable not in find_free_symbols(factor)]
            dependents = [factor for factor in factors if variable in find_free_symbols(factor)]
            yield Mul(*constants), Mul(*dependents)


def to_sympy(term: Expr) -> Expr:
    """Replace ``Exp`` and ``Log`` by SymPy's functions."""
    return term.replace(Exp, sympy.exp).replace(Log, sympy.log)


def _standardize_variable(scope: Scope, body: Expr, t: Dummy) -> tuple[Expr, Dummy]:
    """Substitute a new variable for the first linear exponent in ``body``, such as (t − μ)/γ."""
    for exponential in sorted(body.atoms(Exp), key=default_sort_key):
        if t not in find_free_symbols(exponential) or not scope.is_free(exponential):
            continue
        summands = list(separate_constants(scope, exponential.args[0], t))
        slope = sum((constant for constant, monomial in summands if monomial == t), S.Zero)
        shift = sum((constant for constant, monomial in summands if monomial == 1), S.Zero)
        slope_signs = infer_signs(scope, slope)
        is_linear = all(monomial in (1, t) for _, monomial in summands)
        if is_linear and slope_signs in (POSITIVE, NEGATIVE):
            (sign,) = slope_signs
            slope, shift = sign * slope, sign * shift  # the substitution must be increasing
            low, high = (
                limit if limit in (oo, -oo) else normalize(scope, slope * limit + shift)
                for limit in scope.get_limits(t)
            )
            u = _declare_in_open_interval(scope, low, high)
            return scope.substitute(body, t, (u - shift) / slope) / slope, u
    return body, t


def _integrate_monomial(scope: Scope, body: Expr, t: Dummy, convert: Converter) -> Expr:
    if any(t in find_free_symbols(indicator) for indicator in body.atoms(UnitStep, Delta)):
        raise UndecidedError(messages.PIECEWISE_INTEGRAND())
    is_rational_in_exp = find_unknowns(body) <= {t, Exp(t)} and body.has(Exp)
    placeholders: dict[Expr, Expr] = {}
    integrand = to_sympy(_abstract_constants(scope, body, t, placeholders))
    integrand = integrand.xreplace({t: _SYMPY_VARIABLE})
    candidate = _guess_antiderivative(integrand, _SYMPY_VARIABLE, is_rational_in_exp)
    if candidate.has(sympy.Integral):
        is_half_line = scope.get_limits(t) == (0, oo)
        if is_rational_in_exp and is_half_line and _prove_convergence(scope, body, t):
            return build_binder(DefiniteIntegralTerm, body, t, S.Zero, oo)
        raise UndecidedError(messages.NO_ANTIDERIVATIVE())
    bindings = {placeholder: constant for constant, placeholder in placeholders.items()}
    antiderivative = convert(candidate, {_SYMPY_VARIABLE: t} | bindings, t)

    def require_positive(term: Expr, _: Requirement) -> None:
        if infer_signs(scope, term) != POSITIVE:
            raise UndecidedError(messages.ANTIDERIVATIVE_NOT_SMOOTH())

    if not prove_zero(scope, differentiate(scope, antiderivative, t, require_positive) - body):
        raise UndecidedError(messages.ANTIDERIVATIVE_UNCONFIRMED())
    low, high = scope.get_limits(t)
    upper_value = _compute_one_sided_limit(scope, antiderivative, t, high, direction=-1)
    lower_value = _compute_one_sided_limit(scope, antiderivative, t, low, direction=1)
    if {oo, -oo} & {upper_value, lower_value}:
        raise UndecidedError(messages.DIVERGENT_INTEGRAL())
    return upper_value - lower_value


@cache_with_cost
@limit_sympy_calls()
def _guess_antiderivative(integrand: Expr, x: Dummy, is_rational_in_exp: bool) -> Expr:
    """Return an unverified antiderivative. It contains ``sympy.Integral`` if none was found."""
    if (antiderivative := _integrate_gaussian_moment(integrand, x)) is not None:
        return antiderivative
    spend_steps(_SYMPY_INTEGRATION_STEPS)
    try:
        if any(exponential.args[0].has(sympy.exp) for exponential in integrand.atoms(sympy.exp)):
            w = Dummy(positive=True)  # for nested exponentials, substitute w = e^(−x)
            substituted = sympy.powsimp(-integrand.subs(x, -sympy.log(w)) / w)
            return sympy.integrate(substituted, w, conds="none").xreplace({w: sympy.exp(-x)})
        return sympy.integrate(integrand, x, conds="none", risch=is_rational_in_exp or None)
    except Exception:  # SymPy signals failure with many types of exception
        return sympy.Integral(integrand, x)


def _integrate_gaussian_moment(integrand: Expr, x: Dummy) -> Expr | None:
    """Integrate xⁿ·e^(−cx²) by parts, or return None for any other form. SymPy takes seconds."""
    power, gaussian = integrand.as_independent(sympy.exp, as_Add=False)
    base, n = (x, S.Zero) if power == 1 else power.as_base_exp()
    c = -gaussian.args[0] / x**2 if isinstance(gaussian, sympy.exp) else S.Zero
    if not (base == x and n.is_Integer and n >= 0 and c.is_positive and not c.has(x)):
        return None
    if n % 2:
        antiderivative = -gaussian / (2 * c)
    else:
        antiderivative = sympy.sqrt(pi / c) * sympy.erf(sympy.sqrt(c) * x) / 2
    for k in range(2 + n % 2, n + 1, 2):
        antiderivative = ((k - 1) * antiderivative - x ** (k - 1) * gaussian) / (2 * c)
    return antiderivative


def _abstract_constants(scope: Scope, term: Expr, t: Dummy, placeholders: dict[Expr, Expr]) -> Expr:
    """Replace each subterm that is independent of ``t`` by a symbol, stored in ``placeholders``."""
    if term == t or term.is_Rational:
        return term
    if t not in find_free_symbols(term):
        is_positive = infer_signs(scope, term) == POSITIVE
        placeholder = Dummy(positive=True) if is_positive else Dummy(real=True)
        return placeholders.setdefault(term, placeholder)
    arguments = (_abstract_constants(scope, argument, t, placeholders) for argument in term.args)
    return term.func(*arguments)


def _compute_one_sided_limit(
    scope: Scope, term: Expr, t: Dummy, point: Expr, direction: int
) -> Expr:
    path, x = build_approach_path(scope, point, direction)
    return compute_limit(scope, scope.substitute(term, t, path), x)


def _prove_convergence(scope: Scope, body: Expr, t: Dummy) -> bool:
    """The integral from 0 to ∞ converges if ``body`` is bounded near 0 and is o(1/t²) at ∞."""
    if _compute_one_sided_limit(scope, body, t, S.Zero, direction=1) in (oo, -oo):
        return False
    return bool(_compute_one_sided_limit(scope, t**2 * body, t, oo, direction=-1) == 0)
