"""Exact arithmetic on fractions of polynomials in a term's unknowns.

Denominators stay factored, so cancellation is trial division and never needs a gcd.
"""

from collections import Counter
from functools import cache, reduce
from math import prod
from typing import Any

from sympy import QQ, Add, Expr, Mul, Pow, Rational, S, default_sort_key
from sympy.polys.rings import PolyElement, PolyRing

from logitbook.diagnostics import prover as messages
from logitbook.proof.budget import cache_with_cost, limit_sympy_calls, spend_steps
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.prover.terms import find_unknowns

MAX_EXPONENT = 1000
MAX_NUMBER_BITS = 100_000
MAX_FACTORING_SIZE = 5000  # in coefficients of the dense polynomial
MAX_FACTORING_DEGREE = 40
_MAX_REDUCTION_PASSES = 3

Factors = Counter[PolyElement]  # each factor with its multiplicity


def build_power(base: Expr, exponent: Expr) -> Expr:
    """Return base ** exponent, unless its coefficient would exceed ``MAX_NUMBER_BITS``."""
    coefficient = base.as_coeff_Mul()[0]
    bit_count = 0
    if coefficient.is_Rational:
        bit_count = max(abs(coefficient.p), coefficient.q).bit_length() - 1
    if exponent.is_Rational and abs(exponent) * bit_count > MAX_NUMBER_BITS:
        raise UndecidedError(messages.NUMBER_TOO_LARGE())
    return Pow(base, exponent)


@cache_with_cost
def reduce_fraction(term: Expr) -> tuple[Expr, Expr]:
    """Return the expanded numerator and the factored denominator, in lowest terms."""
    for _ in range(_MAX_REDUCTION_PASSES):
        fraction = _RationalFunction(term)
        numerator = fraction.to_term(fraction.numerator)
        factors = fraction.denominator.items()
        denominator = Mul(*(fraction.to_term(factor) ** exponent for factor, exponent in factors))
        # A product of roots can simplify to their base, which may allow more cancellation.
        if not any(map(_is_root, fraction.generators)) or numerator / denominator == term:
            break
        term = numerator / denominator
    return numerator, denominator


def split_summands(term: Expr) -> list[Expr]:
    """Return each monomial of the numerator, divided by the denominator."""
    numerator, denominator = reduce_fraction(term)
    return [monomial / denominator for monomial in Add.make_args(numerator)]


def factor_term(term: Expr) -> tuple[Rational, list[tuple[Expr, int]]]:
    """Return a constant, and each factor with its exponent (negative in the denominator)."""
    fraction = _RationalFunction(term)
    if not fraction.numerator:
        return S.Zero, []
    constant, numerator_factors = _factor_polynomial(fraction.numerator)
    powers = list(numerator_factors.items())
    powers += [(factor, -exponent) for factor, exponent in fraction.denominator.items()]
    factors = [(fraction.to_term(factor), exponent) for factor, exponent in powers]
    return QQ.to_sympy(constant), factors


class _RationalFunction:
    """A term in lowest terms: an expanded numerator over a factored denominator."""

    def __init__(self, term: Expr) -> None:
        self.generators = sorted(_find_generators(term), key=default_sort_key)
        spend_steps(10 * len(self.generators))
        self.ring = _get_ring(len(self.generators))
        self.ring_variables = dict(zip(self.generators, self.ring.gens, strict=False))
        self.numerator, self.denominator = self._convert(term)

    def to_term(self, polynomial: PolyElement) -> Expr:
        spend_steps(len(polynomial) * (5 + len(self.generators)))
        monomials = (
            Mul(QQ.to_sympy(coefficient), *map(Pow, self.generators, exponents))
            for exponents, coefficient in polynomial.items()
        )
        return Add(*monomials)

    def _expand_factors(self, factors: Factors) -> PolyElement:
        powers = (_expand_power(factor, exponent) for factor, exponent in factors.items())
        return reduce(_multiply, powers, self.ring.one)

    def _convert(self, term: Expr) -> tuple[PolyElement, Factors]:
        """Return the numerator and the denominator of ``term``."""
        spend_steps()
        if term.is_Rational:
            return self.ring(QQ.from_sympy(term)), Counter()
        if term in self.ring_variables:
            return self.ring_variables[term], Counter()
        if _is_root(term):
            quotient, remainder = divmod(term.exp.p, term.exp.q)
            numerator, denominator = self._convert_power(term.base, quotient)
            root = self.ring_variables[Pow(term.base, Rational(1, term.exp.q))]
            return numerator * root**remainder, denominator
        if term.is_Pow:
            return self._convert_power(term.base, int(term.exp))

        operands = [self._convert(argument) for argument in term.args]
        denominator = Counter()
        if term.is_Mul:
            for _, operand_denominator in operands:
                denominator += operand_denominator
            numerator = reduce(_multiply, (operand[0] for operand in operands))
        else:
            for _, operand_denominator in operands:
                denominator |= operand_denominator  # the least common multiple
            numerator = sum(
                _multiply(
                    operand_numerator, self._expand_factors(denominator - operand_denominator)
                )
                for operand_numerator, operand_denominator in operands
            )
        return _cancel_factors(numerator, denominator)

    def _convert_power(self, base: Expr, exponent: int) -> tuple[PolyElement, Factors]:
        if abs(exponent) > MAX_EXPONENT:
            raise UndecidedError(messages.EXPONENT_TOO_LARGE(maximum=MAX_EXPONENT))
        numerator, denominator = self._convert(base)
        for coefficient in numerator.values():
            build_power(QQ.to_sympy(coefficient), S(exponent))  # raises if it is too large
        if exponent < 0:
            if not numerator:
                raise UndecidedError(messages.ZERO_DENOMINATOR())
            constant, factors = _factor_polynomial(numerator)
            numerator = self._expand_factors(denominator).quo_ground(constant)
            denominator = factors
        exponent = abs(exponent)
        powers = Counter({factor: count * exponent for factor, count in denominator.items()})
        return _expand_power(numerator, exponent), +powers  # unary + drops zero multiplicities


@cache
def _get_ring(generator_count: int) -> PolyRing:
    return PolyRing([f"u{number}" for number in range(max(generator_count, 1))], QQ)


def _is_root(term: Expr) -> bool:
    return bool(term.is_Pow and term.exp.is_Rational and not term.exp.is_Integer)


def _find_generators(term: Expr) -> set[Expr]:
    """Return the unknowns of ``term``, with u^(p/q) replaced by u^(1/q) and the generators of u."""
    generators: set[Expr] = set()
    for unknown in find_unknowns(term):
        if unknown in (S.ComplexInfinity, S.NaN, S.Infinity, S.NegativeInfinity):
            raise UndecidedError(messages.INFINITE_SUBEXPRESSION())
        if _is_root(unknown):
            generators.add(Pow(unknown.base, Rational(1, unknown.exp.q)))
            generators |= _find_generators(unknown.base)
        else:
            generators.add(unknown)
    return generators


@cache_with_cost
def _factor_polynomial(polynomial: PolyElement) -> tuple[Rational, Factors]:
    """Return a constant and monic factors. A reducible factor can lose a proof, but is sound."""
    ring = polynomial.ring
    common_degrees = polynomial.tail_degrees()
    common_powers = zip(ring.gens, common_degrees, strict=True)
    factors = Counter({generator: degree for generator, degree in common_powers if degree})
    cofactor = polynomial.quo_term((common_degrees, polynomial.LC))

    degrees = cofactor.degrees()
    used_indices = [index for index, degree in enumerate(degrees) if degree]
    # A polynomial is irreducible if some variable occurs in just one monomial, with degree 1.
    is_irreducible = any(
        sum(exponents[index] for exponents in cofactor) == 1 for index in used_indices
    )
    dense_size = prod(degree + 1 for degree in degrees)
    if is_irreducible or dense_size > MAX_FACTORING_SIZE or max(degrees) > MAX_FACTORING_DEGREE:
        factors[cofactor] += 1
    elif used_indices:
        subring = PolyRing([ring.symbols[index] for index in used_indices], QQ)
        restricted = cofactor.set_ring(subring)
        spend_steps(100 + dense_size)
        with limit_sympy_calls():
            _, powers = restricted.factor_list()
        factors.update({factor.set_ring(ring).monic(): exponent for factor, exponent in powers})
    return polynomial.LC, factors


def _cancel_factors(numerator: PolyElement, denominator: Factors) -> tuple[PolyElement, Factors]:
    """Cancel by trial division. This modifies ``denominator``."""
    for factor in denominator:
        while denominator[factor]:
            quotient, remainder = _divide(numerator, factor)
            if remainder:
                break
            numerator = quotient
            denominator[factor] -= 1
    return numerator, +denominator


def _multiply(left: PolyElement, right: PolyElement) -> PolyElement:
    spend_steps(1 + len(left) * len(right) // 2)
    return left * right


def _expand_power(polynomial: PolyElement, exponent: int) -> PolyElement:
    if len(polynomial) == 1:
        return polynomial**exponent
    return reduce(_multiply, [polynomial] * exponent, polynomial.ring.one)


def _divide(dividend: PolyElement, divisor: PolyElement) -> Any:
    spend_steps(len(dividend) * (len(divisor) + len(dividend) // 50))
    return divmod(dividend, divisor)
