"""Sign analysis. The result is an over-approximation: it contains every sign that can occur."""

from collections.abc import Iterator
from functools import reduce

from sympy import Add, Dummy, Expr, Mul, S, default_sort_key, oo, pi

from logitbook.proof.budget import limit_sympy_calls, spend_steps
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.prover.rational_functions import factor_term, reduce_fraction
from logitbook.proof.prover.scope import Bounds, Scope, cache_in_scope
from logitbook.proof.prover.sums import count_terms, merge_sums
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

Signs = frozenset[int]

ANY_SIGN: Signs = frozenset({-1, 0, 1})
POSITIVE: Signs = frozenset({1})
NEGATIVE: Signs = frozenset({-1})
ZERO: Signs = frozenset({0})
NONNEGATIVE = POSITIVE | ZERO
NONPOSITIVE = NEGATIVE | ZERO
NONZERO = POSITIVE | NEGATIVE

_FUNCTION_RANGES = {
    "erf": Bounds(S(-1), S(1), low_open=True, high_open=True),
    "atan": Bounds(-pi / 2, pi / 2, low_open=True, high_open=True),
    "sin": Bounds(S(-1), S(1)),
    "cos": Bounds(S(-1), S(1)),
    "gamma": Bounds(S(0), oo, low_open=True),
}
_MAX_LOG_COEFFICIENT = 8  # n·log u is rewritten as log uⁿ for |n| up to this


class _FreeParameter(Dummy):  # type: ignore[misc]
    """A real number that is constrained only by its sign."""


@cache_in_scope
def infer_signs(scope: Scope, term: Expr) -> Signs:
    """Return the signs that ``term`` can have where it is defined."""
    if term.is_Rational or term is pi:
        return _get_sympy_signs(term)
    if term.is_Add:
        return _infer_addition_signs(scope, term)
    if term.is_Mul:
        return reduce(_multiply_signs, (infer_signs(scope, factor) for factor in term.args))
    if term.is_Pow:
        base_signs = infer_signs(scope, term.base)
        if term.exp.is_Integer:
            return _exponentiate_signs(base_signs, int(term.exp))
        return ANY_SIGN if -1 in base_signs else base_signs | POSITIVE
    if isinstance(term, Exp):
        return POSITIVE
    if isinstance(term, Log):
        return infer_signs(scope, term.args[0] - 1)
    if isinstance(term, MagnitudeTerm):
        return _exponentiate_signs(infer_signs(scope, term.args[0]), 2)
    if isinstance(term, UnitStep):
        return frozenset(int(sign >= 0) for sign in infer_signs(scope, term.args[0]))
    if isinstance(term, SumTerm | ProductTerm):
        body, index = scope.open_binder(term)
        body_signs = infer_signs(scope, body)
        if isinstance(term, ProductTerm):
            return ANY_SIGN if -1 in body_signs else body_signs | POSITIVE
        return _sum_signs(scope, body_signs, index)
    if scope.get_domain(term) or _find_range(scope, term):
        return _infer_from_ranges(scope, term)
    return ANY_SIGN


def _add_signs(left: Signs, right: Signs) -> Signs:
    if left | right >= NONZERO and ZERO not in (left, right):
        return ANY_SIGN
    return frozenset(a or b for a in left for b in right)


def _multiply_signs(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def _exponentiate_signs(base_signs: Signs, exponent: int) -> Signs:
    return frozenset(sign ** abs(exponent) for sign in base_signs)


def _sum_signs(scope: Scope, body_signs: Signs, index: Dummy) -> Signs:
    """Return the signs of a sum over ``index``, which is zero if its range is empty."""
    if body_signs >= NONZERO or count_terms(scope, index) is None:
        return ANY_SIGN
    is_nonempty = scope.is_at_most(*scope.get_limits(index))
    return body_signs if is_nonempty else body_signs | ZERO


def _infer_addition_signs(scope: Scope, term: Expr) -> Signs:
    """Every strategy over-approximates the signs, and so does their intersection."""
    signs = ANY_SIGN
    for approximation in _apply_strategies(scope, term):
        signs &= approximation
        if len(signs) == 1:
            break
    return signs


def _apply_strategies(scope: Scope, term: Expr) -> Iterator[Signs]:
    """Yield over-approximations of the signs of the addition ``term``, cheapest first."""
    yield reduce(_add_signs, (infer_signs(scope, addend) for addend in term.args))
    yield _infer_from_ranges(scope, term)
    normalized = scope.normalize(term)
    if normalized != term:
        yield _infer_from_ranges(scope, normalized)
    yield from _infer_from_abs_bounds(scope, term)
    yield from _infer_termwise(scope, term)
    yield from _infer_from_monotonicity(scope, term)
    yield from _infer_from_tangents(scope, term)
    numerator, denominator = reduce_fraction(normalized)
    if denominator != 1 and numerator.has(SumTerm):
        yield _multiply_signs(infer_signs(scope, numerator), infer_signs(scope, denominator))


def _infer_from_abs_bounds(scope: Scope, term: Expr) -> Iterator[Signs]:
    """Use |u| ≥ u and |u| ≥ −u."""
    for addend in term.args:
        coefficient, factor = addend.as_coeff_Mul()
        if isinstance(factor, MagnitudeTerm):
            for bound in (factor.args[0], -factor.args[0]):
                bound_signs = infer_signs(scope, term + coefficient * (bound - factor))
                yield _add_signs(bound_signs, ZERO | _get_sympy_signs(coefficient))


def _infer_termwise(scope: Scope, term: Expr) -> Iterator[Signs]:
    """In Σ body + remainder, distribute the remainder over all the terms, or add it to one."""
    for body, index, remainder in merge_sums(scope, term):
        first, last = scope.get_limits(index)
        has_other_sum = any(isinstance(unknown, SumTerm) for unknown in find_unknowns(remainder))
        if scope.is_at_most(first, last) and not has_other_sum:
            remainder_per_term = remainder / (last - first + 1)
            yield _sum_signs(scope, infer_signs(scope, body + remainder_per_term), index)

        subscripts = {subscript for entry in remainder.atoms(Entry) for subscript in entry.args[1:]}
        for subscript in filter(scope.is_free, subscripts):
            if not (scope.is_at_most(first, subscript) and scope.is_at_most(subscript, last)):
                continue
            other_signs = _sum_signs(scope, infer_signs(scope, body), index)
            if other_signs == ANY_SIGN:
                continue
            if not scope.is_at_most(first + 1, last):  # there may be no other term
                other_signs |= ZERO
            selected_term = body.xreplace({index: subscript})
            yield _add_signs(other_signs, infer_signs(scope, selected_term + remainder))


def _infer_from_monotonicity(scope: Scope, term: Expr) -> Iterator[Signs]:
    """e^u − e^v has the sign of u − v, and log u − v has the sign of u − e^v."""
    addends = [addend.as_coeff_Mul() for addend in term.args]  # each is c·u, for a number c
    if sorted(c for c, _ in addends) == [-1, 1] and all(isinstance(u, Exp) for _, u in addends):
        yield infer_signs(scope, Add(*(c * u.args[0] for c, u in addends)))

    common_factor = Mul(*set.intersection(*(set(Mul.make_args(u)) for _, u in addends)))
    if common_factor != 1:
        cofactor = Add(*(c * u / common_factor for c, u in addends))
        yield _multiply_signs(infer_signs(scope, common_factor), infer_signs(scope, cofactor))
        return

    logs = [
        (c, u)
        for c, u in addends
        if isinstance(u, Log) and c.is_Integer and abs(c) <= _MAX_LOG_COEFFICIENT
    ]
    if logs:
        remainder = term - Add(*(c * u for c, u in logs))
        numerator = Mul(*(u.args[0] ** c for c, u in logs if c > 0))
        denominator = Mul(*(u.args[0] ** -c for c, u in logs if c < 0))
        threshold = Exp(-remainder) if remainder != 0 else 1
        yield infer_signs(scope, numerator - denominator * threshold)


def _infer_from_tangents(scope: Scope, term: Expr) -> Iterator[Signs]:
    """Use e^u ≥ 1 + u and 1 − 1/u ≤ log u ≤ u − 1, where u also occurs outside the function."""
    for addend in term.args:
        for factor in Mul.make_args(addend):
            if not isinstance(factor, Exp | Log):
                continue
            u = factor.args[0]
            if not find_unknowns(u) <= find_unknowns(term):
                continue
            # Each bound has the sign of factor − bound, which is zero only where `offset` is.
            if isinstance(factor, Exp):
                bounds, offset = [(1 + u, 1)], u
            else:
                bounds, offset = [(u - 1, -1), (1 - 1 / u, 1)], u - 1
            for bound, error_sign in bounds:
                approximation = scope.normalize(term - addend + addend / factor * bound)
                approximation_signs = _infer_from_ranges(scope, approximation)
                if approximation_signs != ANY_SIGN:
                    magnitude_signs = _exponentiate_signs(infer_signs(scope, offset), 2)
                    weight_signs = infer_signs(scope, error_sign * addend / factor)
                    error_signs = _multiply_signs(weight_signs, magnitude_signs)
                    yield _add_signs(approximation_signs, error_signs)


def _infer_from_ranges(scope: Scope, term: Expr) -> Signs:
    """Parametrize each unknown by a free positive number, factor, and multiply the signs.

    For 0 < p < 1, for example, p = t/(1 + t) turns 1 − p into 1/(1 + t).
    """
    signs: Signs = frozenset()
    for case in _parametrize_term(scope, term, {}):
        try:
            constant, factors = factor_term(case)
        except UndecidedError:
            return ANY_SIGN
        case_signs = _get_sympy_signs(constant)
        for factor, exponent in factors:
            factor_signs = _exponentiate_signs(_get_sympy_signs(factor), exponent)
            case_signs = _multiply_signs(case_signs, factor_signs)
        signs |= case_signs
        if signs == ANY_SIGN:
            break
    return signs


def _parametrize_term(scope: Scope, term: Expr, assignment: dict[Expr, Expr]) -> Iterator[Expr]:
    """Yield ``term`` in free parameters, once for each combination of its unknowns' intervals."""
    spend_steps(10)
    remaining = [
        unknown
        for unknown in find_unknowns(term)
        if not isinstance(unknown, _FreeParameter) and unknown is not pi
    ]
    if not remaining:
        yield term
        return
    unknown = min(remaining, key=default_sort_key)
    # An unknown reappears if it is in the bounds of another.
    values = [assignment[unknown]] if unknown in assignment else _parametrize_range(scope, unknown)
    for value in values:
        case = _replace_unknown(term, unknown, value)
        yield from _parametrize_term(scope, case, assignment | {unknown: value})


def _replace_unknown(term: Expr, old: Expr, new: Expr) -> Expr:
    return map_unknowns(term, lambda unknown: new if unknown == old else unknown)


def _find_range(scope: Scope, term: Expr) -> tuple[Bounds, ...]:
    """Return intervals that contain every value of ``term``, or () if no rule gives any."""
    if domain := scope.get_domain(term):
        return domain.intervals
    if isinstance(term, Delta | UnitStep):
        return Bounds(S.Zero, S.Zero), Bounds(S.One, S.One)
    if isinstance(term, Apply) and term.args[0].name in _FUNCTION_RANGES:
        return (_FUNCTION_RANGES[term.args[0].name],)
    if isinstance(term, Exp):
        exponent_signs = infer_signs(scope, term.args[0])
        low = S.Zero if -1 in exponent_signs else S.One
        high = oo if 1 in exponent_signs else S.One
        excludes_one = 0 not in exponent_signs
        return (Bounds(low, high, low_open=low == 0 or excludes_one, high_open=excludes_one),)
    return ()


def _parametrize_range(scope: Scope, unknown: Expr) -> Iterator[Expr]:
    """Yield expressions in a free parameter t that together cover the range of ``unknown``."""
    intervals = _find_range(scope, unknown)
    if not intervals:
        is_non_finite = unknown.is_Number or unknown is S.ComplexInfinity
        signs = ANY_SIGN if is_non_finite else infer_signs(scope, unknown)
        low = -oo if -1 in signs else S.Zero
        high = oo if 1 in signs else S.Zero
        intervals = (Bounds(low, high, low_open=0 not in signs, high_open=0 not in signs),)
    for interval in intervals:
        low, high = interval.low, interval.high
        is_open = interval.high_open if low == -oo else interval.low_open
        t = _FreeParameter(positive=True) if is_open else _FreeParameter(nonnegative=True)
        if low == high:
            yield low
        elif low == -oo:
            yield _FreeParameter(real=True) if high == oo else high - t
        elif high == oo:
            yield low + t
        else:
            yield (low + high * t) / (1 + t)
            if not interval.high_open:
                yield high


def _get_sympy_signs(polynomial: Expr) -> Signs:
    """Return the signs that SymPy's assumptions allow for a polynomial in free parameters."""
    spend_steps(5 * len(polynomial.args))
    with limit_sympy_calls():  # SymPy may search for roots
        is_excluded = {
            -1: polynomial.is_nonnegative,
            0: polynomial.is_zero is False,
            1: polynomial.is_nonpositive,
        }
    return frozenset(sign for sign in is_excluded if not is_excluded[sign])
