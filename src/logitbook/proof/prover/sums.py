"""Transformations of finite sums and products: merging, reindexing and splitting."""

import itertools
from collections.abc import Iterator

from sympy import Add, Dummy, Expr, Mul, S, default_sort_key

from logitbook.proof.prover.scope import Scope
from logitbook.proof.prover.terms import (
    Entry,
    ProductTerm,
    SumTerm,
    build_binder,
    find_free_symbols,
)


def count_terms(scope: Scope, index: Dummy) -> Expr | None:
    """Return the number of values of ``index``, or None if its range might run backwards."""
    first, last = scope.get_limits(index)
    return last - first + 1 if scope.is_at_most(first, last + 1) else None


def merge_sums(scope: Scope, term: Expr) -> Iterator[tuple[Expr, Dummy, Expr]]:
    """For each range of summation, write ``term`` as Σ body + remainder.

    All the sums over that range are merged into one. Yields (body, index, remainder).
    """
    addends = Add.make_args(term)
    ranges = (sum_term.args[2:] for addend in addends for sum_term in _find_sum_factors(addend))
    for limits in dict.fromkeys(ranges):
        index = scope.declare_index(*limits)
        body = remainder = S.Zero
        for addend in addends:
            summand = _extract_summand(scope, addend, index)
            if summand is None:
                remainder += addend
            else:
                body += summand
        yield body, index, remainder


def _find_sum_factors(product: Expr) -> list[SumTerm]:
    """Return the sums that occur in ``product`` with a positive integer exponent."""
    sum_terms = []
    for factor in Mul.make_args(product):
        base, exponent = factor.as_base_exp()
        if isinstance(base, SumTerm) and exponent.is_Integer and exponent > 0:
            sum_terms.append(base)
    return sorted(sum_terms, key=default_sort_key, reverse=True)


def _extract_summand(scope: Scope, product: Expr, index: Dummy) -> Expr | None:
    """Return the body whose sum over ``index`` is ``product``, swapping sums if necessary."""
    for sum_term in _find_sum_factors(product):
        body, sum_index = scope.open_binder(sum_term)
        limits = scope.get_limits(sum_index)
        if limits == scope.get_limits(index):
            return product / sum_term * body.xreplace({sum_index: index})
        inner_summand = _extract_summand(scope, body, index)
        if inner_summand is not None:
            return product / sum_term * build_binder(SumTerm, inner_summand, sum_index, *limits)
    return None


def reindex_sums(scope: Scope, term: Expr) -> Expr:
    """Change each index so that a subscript is a[i], rather than a[i + 1] or a[m − i]."""

    def reindex(subterm: Expr) -> Expr:
        if not isinstance(subterm, SumTerm | ProductTerm):
            return subterm
        body, index = scope.open_binder(subterm)
        candidates = []  # each subscript of the form direction·index + offset
        for entry in sorted(body.atoms(Entry), key=default_sort_key):
            array, *subscripts = entry.args
            for (axis, subscript), direction in itertools.product(enumerate(subscripts), (1, -1)):
                offset = subscript - direction * index
                if index not in find_free_symbols(offset) and scope.is_free(offset):
                    priority = default_sort_key(array), axis, -direction, offset.as_coeff_Add()[0]
                    candidates.append((priority, direction, offset))
        if not candidates:
            return subterm
        _, direction, offset = min(candidates, key=lambda candidate: candidate[0])
        first, last = (offset + direction * limit for limit in scope.get_limits(index))
        if direction < 0:
            first, last = last, first
        body = body.xreplace({index: direction * (index - offset)})
        return build_binder(type(subterm), body, index, first, last)

    return scope.rewrite(term, reindex)


def split_sums(scope: Scope, term: Expr) -> Expr:
    """Split each sum or product wherever the range of another one starts or ends."""
    split_points = set()
    for binder in term.atoms(SumTerm, ProductTerm):
        _, _, first, last = binder.args
        split_points |= {first - 1, last}

    def split_binder(subterm: Expr) -> Expr:
        if not isinstance(subterm, SumTerm | ProductTerm):
            return subterm
        body, index, first, last = subterm.args
        candidates = filter(scope.is_free, split_points - {first - 1, last})
        for point in sorted(candidates, key=default_sort_key):
            if not (scope.is_at_most(first - 1, point) and scope.is_at_most(point, last)):
                continue
            if scope.is_at_most(point, first - 1) or scope.is_at_most(last, point):
                continue  # one of the two ranges would be empty
            lower = split_binder(subterm.func(body, index, first, point))
            upper = split_binder(subterm.func(body, index, point + 1, last))
            return Add(lower, upper) if isinstance(subterm, SumTerm) else Mul(lower, upper)
        return subterm

    return scope.rewrite(term, split_binder)
