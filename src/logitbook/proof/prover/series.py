"""Infinite series: exponential and geometric series times a polynomial, and three known sums."""

from sympy import Dummy, Expr, Mul, S, Symbol, pi

from logitbook.diagnostics import prover as messages
from logitbook.proof.budget import spend_steps
from logitbook.proof.prover.derivatives import differentiate
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.prover.integrals import separate_constants
from logitbook.proof.prover.rational_functions import build_power
from logitbook.proof.prover.scope import Scope
from logitbook.proof.prover.sign_analysis import POSITIVE, infer_signs
from logitbook.proof.prover.terms import Apply, Exp, Log, find_free_symbols

# Σ xᵏ·kᵈ from k = 1, keyed by (x, d): Euler's two sums, and the alternating harmonic series.
_KNOWN_SERIES = {(1, -2): pi**2 / 6, (-1, -2): -(pi**2) / 12, (-1, -1): -Log(S(2))}


def sum_series(scope: Scope, body: Expr, index: Dummy) -> Expr:
    """Sum ``body`` to infinity. Each summand must have a form that is known to converge."""
    result = S.Zero
    for constant, monomial in separate_constants(scope, body, index):
        value = _sum_power_series(scope, monomial, index)
        if value is None:
            raise UndecidedError(messages.UNKNOWN_SERIES())
        result += constant * value
    return result


def _sum_power_series(scope: Scope, body: Expr, k: Dummy) -> Expr | None:
    """Sum kᵈ·xᵏ/k!, or kᵈ·xᵏ for −1 < x < 1, by applying x·d/dx to eˣ or 1/(1 − x), d times."""
    first, _ = scope.get_limits(k)

    # Match body = constant · k^degree · ratio^k · weight, where weight is 1 or 1/k!.
    constant = ratio = weight = S.One
    degree = 0
    for factor in Mul.make_args(body):
        base, exponent = factor.as_base_exp()
        shift, variable_part = exponent.as_coeff_Add()
        if base == k and exponent.is_Integer:
            degree += int(exponent)
        elif factor == 1 / Apply(Symbol("gamma"), k + 1):
            weight = factor
        elif isinstance(base, Exp) and k not in find_free_symbols(base.args[0] * exponent / k):
            ratio *= Exp(base.args[0] * exponent / k)
        elif k not in find_free_symbols(base) and (exponent / k).is_Integer:
            ratio *= base ** (exponent / k)
        elif base.is_Rational and base != 0 and shift.is_Integer and (variable_part / k).is_Integer:
            constant *= build_power(base, shift)
            ratio *= build_power(base, variable_part / k)
        else:
            return None

    if degree < 0:
        if first == 1 and weight == 1 and (ratio, degree) in _KNOWN_SERIES:
            return constant * _KNOWN_SERIES[ratio, degree]
        return None
    is_geometric = weight == 1
    converges = not is_geometric or (
        infer_signs(scope, 1 + ratio) == POSITIVE and infer_signs(scope, 1 - ratio) == POSITIVE
    )
    if not (converges and first.is_Integer and first >= 0):
        return None

    spend_steps(100 * int(first))
    x = Dummy()
    sum_from_zero = 1 / (1 - x) if is_geometric else Exp(x)
    for _ in range(degree):
        sum_from_zero = x * differentiate(scope, sum_from_zero, x, lambda *_: None)
    general_term = k**degree * x**k * weight
    omitted_terms = sum(general_term.xreplace({k: S(value)}) for value in range(first))
    return constant * scope.substitute(sum_from_zero - omitted_terms, x, ratio)
