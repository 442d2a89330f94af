"""The normal form of finite sums and products, whose limits may be symbolic."""

from sympy import Add, Dummy, Expr, Mul, S, bernoulli, default_sort_key

from logitbook.diagnostics import prover as messages
from logitbook.proof.budget import spend_steps
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.prover.rational_functions import build_power, factor_term, split_summands
from logitbook.proof.prover.scope import Scope
from logitbook.proof.prover.sign_analysis import POSITIVE, infer_signs
from logitbook.proof.prover.sums import count_terms
from logitbook.proof.prover.terms import (
    Binder,
    Delta,
    Entry,
    Exp,
    Log,
    ProductTerm,
    SumTerm,
    build_binder,
    find_free_symbols,
)

MAX_UNROLLED_TERMS = 200  # a sum with a known number of terms is unrolled, up to this length


def normalize_sum(scope: Scope, term: SumTerm) -> Expr:
    """Split a sum by linearity, and put the sum of each monomial in canonical order."""
    body, index = _open_with_normalized_limits(scope, term)
    if (terms := _unroll_binder(scope, body, index)) is not None:
        return Add(*terms)
    monomials = split_summands(scope.normalize(body))
    return Add(*(_sum_monomial(scope, monomial, index) for monomial in monomials if monomial != 0))


def normalize_product(scope: Scope, term: ProductTerm) -> Expr:
    """Split a product by factors. For a positive factor u, Π u = exp(Σ log u)."""
    body, index = _open_with_normalized_limits(scope, term)
    if (terms := _unroll_binder(scope, body, index)) is not None:
        return Mul(*terms)
    limits = scope.get_limits(index)
    term_count = count_terms(scope, index)
    constant, factors = factor_term(scope.normalize(body))
    result = S.One
    for factor, exponent in [(constant, 1), *factors]:
        if infer_signs(scope, factor) == POSITIVE:
            log_sum = build_binder(SumTerm, Log(factor), index, *limits)
            result *= scope.normalize(Exp(exponent * log_sum))
        elif index not in find_free_symbols(factor) and term_count is not None:
            result *= build_power(factor, term_count) ** exponent
        else:
            result *= build_binder(ProductTerm, factor, index, *limits) ** exponent
    return result


def _open_with_normalized_limits(scope: Scope, binder: Binder) -> tuple[Expr, Dummy]:
    body, index, first, last = binder.args
    first, last = scope.normalize(first), scope.normalize(last)
    return scope.open_binder(type(binder)(body, index, first, last))


def _unroll_binder(scope: Scope, body: Expr, index: Dummy) -> list[Expr] | None:
    """Return ``body`` at each value of ``index``, or None if the count is symbolic or too large."""
    first, last = scope.get_limits(index)
    term_count = last - first + 1
    if not term_count.is_Integer or term_count > MAX_UNROLLED_TERMS:
        return None
    if term_count < 0:
        first_text, last_text = scope.source_map.format(first), scope.source_map.format(last)
        raise UndecidedError(messages.REVERSED_LIMITS(first=first_text, last=last_text))
    return [scope.normalize(body.xreplace({index: first + offset})) for offset in range(term_count)]


def _sum_monomial(scope: Scope, monomial: Expr, index: Dummy) -> Expr:
    """Flatten the sums nested in ``monomial`` into one multiple sum, and normalize that."""
    indices = [index]
    pending_factors = list(Mul.make_args(monomial))
    summand = S.One
    while pending_factors:
        spend_steps(5)
        factor = pending_factors.pop()
        base, exponent = factor.as_base_exp()
        is_repeated_factor = exponent.is_Integer and exponent > 0
        if is_repeated_factor and isinstance(base, SumTerm) and _can_flatten(base, indices):
            for _ in range(exponent):
                body, inner_index = scope.open_binder(base)
                indices.append(inner_index)
                pending_factors += Mul.make_args(body)
        elif is_repeated_factor and isinstance(base, Delta):
            summand *= base  # δⁿ = δ
        else:
            summand *= factor

    for eliminated_index in indices:
        result = _eliminate_delta(scope, summand, eliminated_index)
        if result is None:
            continue
        for other_index in indices:
            if other_index != eliminated_index:
                result = build_binder(SumTerm, result, other_index, *scope.get_limits(other_index))
        return scope.normalize(result)
    return _nest_sums(scope, summand, frozenset(indices))


def _can_flatten(inner_sum: SumTerm, indices: list[Dummy]) -> bool:
    """Whether the body of ``inner_sum`` depends on ``indices``, and its limits do not.

    Sums may be swapped only if the limits of one are independent of the index of the other.
    """
    _, _, first, last = inner_sum.args
    limit_symbols = find_free_symbols(first) | find_free_symbols(last)
    if not limit_symbols.isdisjoint(indices):
        return False
    return not find_free_symbols(inner_sum).isdisjoint(indices)


def _eliminate_delta(scope: Scope, monomial: Expr, index: Dummy) -> Expr | None:
    """Apply Σ δ(i, t)·f(i) = f(t), provided that t is an integer in the range of i."""
    first, last = scope.get_limits(index)
    for factor in Mul.make_args(monomial):
        if not isinstance(factor, Delta):
            continue
        value = scope.solve_linear(index, factor.args[0])
        if value is None or not scope.is_integer(value):
            continue
        # If t may be one step outside the range, a factor 1 − δ excludes that case.
        excluded_values = []
        if not scope.is_at_most(first, value):
            excluded_values.append(first - 1)
        if not scope.is_at_most(value, last):
            excluded_values.append(last + 1)
        cofactor = monomial / factor
        is_within_one = scope.is_at_most(first - 1, value) and scope.is_at_most(value, last + 1)
        if not excluded_values or (
            is_within_one
            and count_terms(scope, index) is not None
            and _is_defined_outside_range(cofactor, index)
        ):
            in_range = Mul(*(1 - Delta(value - excluded) for excluded in excluded_values))
            return cofactor.xreplace({index: value}) * in_range
    return None


def _is_defined_outside_range(term: Expr, index: Dummy) -> bool:
    """Whether ``term`` is defined at every integer value of ``index``."""
    if index not in find_free_symbols(term):
        return True
    is_total_function = (
        term.is_Symbol
        or term.is_Add
        or term.is_Mul
        or isinstance(term, Entry | Exp | Delta | SumTerm)
        or (term.is_Pow and term.exp.is_Integer and term.exp > 0)
    )
    if not is_total_function:
        return False
    return all(_is_defined_outside_range(argument, index) for argument in term.args)


def _nest_sums(scope: Scope, monomial: Expr, indices: frozenset[Dummy]) -> Expr:
    """Nest a multiple sum in an order that does not depend on how it was written.

    The outermost index is the one in the most denominators, and then in the most factors. Each
    factor is moved out of every sum that it does not depend on.
    """
    if not indices:
        return monomial
    factors = Mul.make_args(monomial)
    spend_steps(10 * len(factors))

    def count_occurrences(index: Dummy) -> tuple[int, int]:
        dependent = [factor for factor in factors if index in find_free_symbols(factor)]
        denominator_count = sum(factor.as_base_exp()[1].is_negative is True for factor in dependent)
        return denominator_count, len(dependent)

    def nest_under(index: Dummy) -> Expr:
        inner_factors = Mul.make_args(_nest_sums(scope, monomial, indices - {index}))
        body = Mul(*(factor for factor in inner_factors if index in find_free_symbols(factor)))
        constant = Mul(
            *(factor for factor in inner_factors if index not in find_free_symbols(factor))
        )
        return constant * _build_sum(scope, body, index)

    max_occurrences = max(map(count_occurrences, indices))
    candidates = [
        nest_under(index) for index in indices if count_occurrences(index) == max_occurrences
    ]
    return min(candidates, key=default_sort_key) if len(candidates) > 1 else candidates[0]


def _build_sum(scope: Scope, body: Expr, index: Dummy) -> Expr:
    """Return Σ body, in closed form by Faulhaber's formula if ``body`` is a power of ``index``."""
    first, last = scope.get_limits(index)
    base, exponent = (index, S.Zero) if body == 1 else body.as_base_exp()
    is_index_power = base == index and exponent.is_Integer and exponent >= 0
    if is_index_power and count_terms(scope, index) is not None:
        spend_steps(10 * int(exponent) ** 2)
        degree = exponent + 1
        return (bernoulli(degree, last + 1) - bernoulli(degree, first)) / degree
    return build_binder(SumTerm, body, index, first, last)
