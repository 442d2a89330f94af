"""The normal form: a fraction of polynomials in exponentials, logarithms and sums.

Every rule is an identity wherever the term is defined. A rule that depends on a sign leaves the
term unchanged unless sign analysis determines that sign.
"""

from sympy import Expr, Integer, Mul, S, factorial, factorrat

from logitbook.diagnostics import prover as messages
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.prover.rational_functions import (
    MAX_EXPONENT,
    build_power,
    factor_term,
    reduce_fraction,
    split_summands,
)
from logitbook.proof.prover.scope import Scope, cache_in_scope
from logitbook.proof.prover.sign_analysis import NONNEGATIVE, NONPOSITIVE, POSITIVE, infer_signs
from logitbook.proof.prover.sum_normalizer import normalize_product, normalize_sum
from logitbook.proof.prover.terms import (
    Apply,
    Delta,
    Entry,
    Exp,
    Log,
    MagnitudeTerm,
    ProductTerm,
    SumTerm,
    UnitStep,
    find_unknowns,
    map_unknowns,
)

_ODD_FUNCTIONS = {"erf", "sin", "atan"}
_MAX_TRIAL_DIVISOR = 1000  # when the logarithm of a number is split by prime factors
_MAX_GAMMA_SHIFT = 8  # Γ(n + c) is reduced to Γ(n + 1) for |c| up to this


@cache_in_scope
def normalize(scope: Scope, term: Expr) -> Expr:
    """Return the normal form of ``term``."""
    term = map_unknowns(term, lambda unknown: _normalize_unknown(scope, unknown))
    numerator, denominator = reduce_fraction(term)
    return numerator / denominator


@cache_in_scope
def _normalize_unknown(scope: Scope, term: Expr) -> Expr:
    if isinstance(term, SumTerm):
        return normalize_sum(scope, term)
    if isinstance(term, ProductTerm):
        return normalize_product(scope, term)
    if isinstance(term, Apply):
        function, argument = term.args
        return _normalize_application(scope, function, normalize(scope, argument))
    if isinstance(term, Entry):
        array, *subscripts = term.args
        entry = Entry(array, *(normalize(scope, subscript) for subscript in subscripts))
        return _substitute_unique_value(scope, scope.resolve_entry(entry))
    if term.is_Pow:
        return _normalize_power(scope, term.base, normalize(scope, term.exp))
    if type(term) in _RULES:
        return _RULES[type(term)](scope, term.args[0])
    return _substitute_unique_value(scope, term)


def _substitute_unique_value(scope: Scope, term: Expr) -> Expr:
    """Replace a variable or an entry by its value, if its domain has exactly one."""
    domain = scope.get_domain(term)
    if domain is None or term in scope.index_limits:
        return term
    values = domain.list_values()
    return values[0] if values and len(values) == 1 else term


def _normalize_power(scope: Scope, base: Expr, exponent: Expr) -> Expr:
    if not exponent.is_Integer and infer_signs(scope, base) == POSITIVE:
        return _normalize_exp(scope, exponent * Log(base))
    return build_power(normalize(scope, base), exponent)


def _normalize_exp(scope: Scope, argument: Expr) -> Expr:
    """Apply e^(a + b) = e^a·e^b and e^(c·log u) = u^c."""
    factors = []
    for summand in split_summands(normalize(scope, argument)):
        coefficient, monomial = summand.as_coeff_Mul()
        base = monomial.args[0] if isinstance(monomial, Log) else Exp(monomial)
        factors.append(build_power(base, coefficient))
    return Mul(*factors)


def _normalize_log(scope: Scope, argument: Expr) -> Expr:
    """Apply log(uv) = log u + log v to each factor whose sign is known."""
    constant, factors = factor_term(normalize(scope, argument))
    if constant == 0:
        raise UndecidedError(messages.LOG_OF_ZERO())
    prime_powers = factorrat(abs(constant), limit=_MAX_TRIAL_DIVISOR).items()
    result = sum((exponent * Log(Integer(prime)) for prime, exponent in prime_powers), S.Zero)
    cofactor = S.One if constant > 0 else S.NegativeOne
    for factor, exponent in factors:
        signs = infer_signs(scope, factor) - {0}  # a factor of a positive number is nonzero
        if isinstance(factor, Exp):
            result += exponent * factor.args[0]
        elif factor.is_Pow and factor.exp.is_Rational:
            result += exponent * factor.exp * _normalize_log(scope, factor.base)
        elif len(signs) == 1:
            (sign,) = signs
            result += exponent * Log(sign * factor)
            cofactor *= sign ** abs(exponent)
        else:
            cofactor *= factor**exponent
    return result if cofactor == 1 else result + Log(cofactor)


def _canonicalize_sign(term: Expr) -> Expr:
    """Return u or −u, with the same result for both."""
    numerator, _ = reduce_fraction(term)
    return -term if numerator.could_extract_minus_sign() else term


def _normalize_abs(scope: Scope, argument: Expr) -> Expr:
    signs = infer_signs(scope, argument)
    if signs <= NONPOSITIVE:
        return normalize(scope, -argument)
    if signs <= NONNEGATIVE:
        return normalize(scope, argument)
    canonical = normalize(scope, _canonicalize_sign(normalize(scope, argument)))
    return canonical * (2 * UnitStep(canonical) - 1)


def _normalize_step(scope: Scope, argument: Expr) -> Expr:
    step_values = infer_signs(scope, UnitStep(argument))  # its values 0 and 1 are their own signs
    if len(step_values) == 1:
        return Integer(min(step_values))
    signs = infer_signs(scope, argument)
    if signs <= NONPOSITIVE:
        return _normalize_delta(scope, argument)
    normalized = normalize(scope, argument)
    if _canonicalize_sign(normalized) == normalized:
        return UnitStep(normalized)
    # step(u) = 1 − step(−u) + δ(u)
    delta = _normalize_delta(scope, normalized) if 0 in signs else 0
    return 1 - UnitStep(normalize(scope, -normalized)) + delta


def _normalize_delta(scope: Scope, argument: Expr) -> Expr:
    """δ(u) is zero if u = 0 would put a variable outside its domain."""
    argument = _canonicalize_sign(normalize(scope, argument))
    if argument.is_Rational:
        return S.One if argument == 0 else S.Zero
    unknowns = find_unknowns(argument)
    for variable in unknowns:
        domain = scope.get_domain(variable)
        solution = scope.solve_linear(variable, argument)
        if domain is None or solution is None:
            continue
        if all(
            scope.is_at_most(solution + 1, interval.low)
            or scope.is_at_most(interval.high + 1, solution)
            for interval in domain.intervals
        ):
            return S.Zero
    # For a comparison of indices the loop above suffices, and sign analysis is slow.
    compares_indices = scope.is_integer(argument) and len(unknowns) > 1
    if compares_indices or 0 in infer_signs(scope, argument):
        return Delta(argument)
    return S.Zero


def _normalize_application(scope: Scope, function: Expr, argument: Expr) -> Expr:
    if function.name == "gamma":
        return _normalize_gamma(scope, function, argument)
    if function.name in _ODD_FUNCTIONS:
        if argument == 0:
            return S.Zero
        if _canonicalize_sign(argument) != argument:
            numerator, denominator = reduce_fraction(-argument)
            return -Apply(function, numerator / denominator)
    return Apply(function, argument)


def _normalize_gamma(scope: Scope, gamma: Expr, argument: Expr) -> Expr:
    """Apply Γ(n) = (n − 1)! and Γ(u + 1) = u·Γ(u)."""
    if argument.is_Integer and 0 < argument < MAX_EXPONENT:
        return factorial(argument - 1)
    shift, variable_part = argument.as_coeff_Add()
    if variable_part != 0 and scope.is_integer(argument) and abs(shift) <= _MAX_GAMMA_SHIFT:
        if shift < 1:
            return _normalize_gamma(scope, gamma, argument + 1) / argument
        if shift > 1 and scope.is_at_most(2, argument):
            return _normalize_gamma(scope, gamma, argument - 1) * (argument - 1)
    return Apply(gamma, argument)


_RULES = {
    Exp: _normalize_exp,
    Log: _normalize_log,
    MagnitudeTerm: _normalize_abs,
    UnitStep: _normalize_step,
    Delta: _normalize_delta,
}
