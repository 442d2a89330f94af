"""Real arithmetic and numerical calculus at high precision, with no symbolic rules."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from fractions import Fraction
from functools import cache, reduce
from itertools import accumulate, pairwise
from typing import Any

from mpmath.calculus.quadrature import GaussLegendre
from mpmath.ctx_mp import MPContext

from logitbook.proof.budget import spend_steps

type Number = Any  # an mpmath real
type RealFunction = Callable[[Number], Number]

APPROXIMATION_TOLERANCE = 1e-6  # the relative error allowed in a limit, integral or series

# Arithmetic
_OVERFLOW_BITS = 2000  # the exponential of a number with more integer bits is infinite or zero
_MAX_PRECISION_BITS = 60_000
_CANCELLATION_BITS = 12  # a sum with fewer significant bits is rounding error
_MAX_INTEGER_EXPONENT = 2**30
_MAX_FACTORIAL_ARGUMENT = 10**6
_MAX_FACTORIAL_PRECISION_BITS = 4000
_BOUNDED_FUNCTIONS = ("tanh", "sin", "cos", "atan", "erf", "erfc")

# Derivatives and limits
_GUARD_BITS = 30
_FALLBACK_LIMIT_EXPONENTS = (5, 6)  # for a function that overflows, or rounds to 0/0, further out
_DIVERGENCE_RATIO = 1.5

# Integrals
_MAX_TAIL_PANELS = 89
_MIN_ZERO_PANELS = 10  # a tail is zero if this many panels are
_TAIL_TOLERANCE = 1e-10
_PANEL_TOLERANCE = 1e-8
_MAX_BISECTION_DEPTH = 60

# Series
_INITIAL_TERM_COUNT = 24
_TRANSIENT_TERM_COUNT = 8  # the leading terms, which need not alternate or decrease
_TERM_BATCH_SIZE = 8
_MAX_TERM_COUNT = 400
_TERM_TOLERANCE = 1e-12
_RICHARDSON_TERM_COUNTS = (30, 40)

_private_context = ContextVar[MPContext]("context")


class EvaluationError(Exception):
    """The value at this point could not be determined."""


class UndefinedValueError(EvaluationError):
    """The expression has no real value at this point."""


class Calculator:
    """Computes at the precision of ``mp``, a private mpmath context.

    ``is_approximate`` is set by a limit, integral or series, whose error does not shrink with
    the precision.
    """

    def __init__(self) -> None:
        if _private_context.get(None) is None:
            _private_context.set(MPContext())
        self.mp = _private_context.get()
        self.is_approximate = False

    # Conversions

    def to_number(self, value: Fraction | int) -> Number:
        numerator = self.mp.mpf(value.numerator)
        return numerator if value.denominator == 1 else numerator / value.denominator

    def to_integer(self, value: Number) -> int:
        if not self.is_integer(value):
            raise UndefinedValueError
        return int(self.mp.nint(value))

    def is_integer(self, value: Number) -> bool:
        """Whether ``value`` is an integer, up to rounding error."""
        if self.mp.mag(value) > _OVERFLOW_BITS:
            raise EvaluationError
        return bool(self.mp.isint(value) or not self.subtract(value, self.mp.nint(value)))

    def make_range(self, first: Number, last: Number) -> range:
        """Return the integers from ``first`` to ``last`` inclusive."""
        start, stop = self.to_integer(first), self.to_integer(last) + 1
        if stop < start:  # conventions differ on a sum that runs backwards
            raise EvaluationError
        return range(start, stop)

    # Arithmetic

    def add(self, a: Number, b: Number) -> Number:
        """Return a + b, or exactly zero if cancellation leaves only rounding error."""
        mp = self.mp
        total = a + b
        return mp.zero if mp.mag(total) < mp.mag(a) - mp.prec + _CANCELLATION_BITS else total

    def subtract(self, a: Number, b: Number) -> Number:
        return self.add(a, -b)

    def sum_terms(self, terms: Iterable[Number]) -> Number:
        return reduce(self.add, terms, self.mp.zero)

    def compare(self, a: Number, b: Number) -> int:
        """Return the sign of a − b."""
        difference = 0 if a == b else self.subtract(a, b)
        if self.mp.isnan(difference):
            raise EvaluationError
        return int(difference > 0) - int(difference < 0)

    def divide(self, a: Number, b: Number) -> Number:
        if not b:
            raise UndefinedValueError
        return a / b

    def compute_power(self, base: Number, exponent: Number) -> Number:
        if not base:
            if exponent < 0:
                raise UndefinedValueError
            return self.mp.zero if exponent else self.mp.one  # 0⁰ is 1
        if abs(exponent) < _MAX_INTEGER_EXPONENT and self.is_integer(exponent):
            return base ** self.to_integer(exponent)
        return self.apply_function("exp", exponent * self.apply_function("log", base))

    def apply_function(self, name: str, u: Number) -> Number:
        """Apply the function of one argument that mpmath calls ``name``."""
        mp = self.mp
        spend_steps(3 + mp.prec**2 // 200_000)
        if mp.isnan(u):
            raise EvaluationError
        if name == "exp":
            return mp.exp(u if mp.mag(u) < _OVERFLOW_BITS else u * mp.inf)
        if name in ("sinh", "cosh"):
            positive, negative = self.apply_function("exp", u), self.apply_function("exp", -u)
            return (positive - negative if name == "sinh" else positive + negative) / 2
        if name in ("log", "sqrt"):
            if u < 0 or (name == "log" and not u):
                raise UndefinedValueError
            return getattr(mp, name)(u)
        if name == "factorial":
            if abs(u) >= _MAX_FACTORIAL_ARGUMENT or mp.prec >= _MAX_FACTORIAL_PRECISION_BITS:
                raise EvaluationError
            if u < 0 and self.is_integer(u):
                raise UndefinedValueError
            return mp.factorial(u)
        if name in _BOUNDED_FUNCTIONS and mp.mag(u) < _OVERFLOW_BITS:
            return getattr(mp, name)(u)
        raise EvaluationError

    def compute_binomial(self, n: Number, k: Number) -> Number:
        numerator, left, right = (self.apply_function("factorial", u) for u in (n, k, n - k))
        return numerator / (left * right)

    def apply_unspecified(self, name: str, u: Number) -> Number:
        """Evaluate an unspecified function as an arbitrary smooth one that depends on ``name``."""
        shift = self.mp.mpf(sum(map(ord, name))) / 100
        return self.apply_function("sin", u + shift) + shift * u * u

    # Calculus

    def _use_precision(self, bits: int) -> Any:
        """Return a context manager that sets the precision to ``bits``."""
        if bits > _MAX_PRECISION_BITS:
            raise EvaluationError
        return self.mp.workprec(bits)

    def differentiate(self, function: RealFunction) -> Number:
        """Return the derivative at 0 by finite differences. The one-sided slopes must agree."""
        mp = self.mp
        step_bits = 2 * mp.prec // 3
        step = mp.ldexp(1, -step_bits)
        with self._use_precision(mp.prec + step_bits + _GUARD_BITS):
            below, centre, above = (function(direction * step) for direction in (-1, 0, 1))
            left_slope, right_slope = (centre - below) / step, (above - centre) / step
        if abs(left_slope - right_slope) > mp.ldexp(1 + abs(left_slope), -step_bits // 2):
            raise UndefinedValueError
        return (left_slope + right_slope) / 2

    def compute_limit(
        self, function: RealFunction, point: Number, directions: Iterable[int]
    ) -> Number:
        """Return the limit at ``point``. Each of ``directions`` is 1 (from above) or −1."""
        self.is_approximate = True
        first, *others = (
            self._compute_one_sided_limit(function, point, direction) for direction in directions
        )
        if not all(_is_close(first, other) for other in others):
            raise EvaluationError
        return first

    def _compute_one_sided_limit(
        self, function: RealFunction, point: Number, direction: int
    ) -> Number:
        """Compare the values at two arguments, the second much closer to ``point``."""
        mp = self.mp
        bits = mp.prec

        def evaluate_at_scale(exponent: int) -> Number:
            scale = mp.ldexp(1, exponent)
            if mp.isinf(point):
                return function(mp.sign(point) * scale)
            return function(point + direction / scale)

        for exponents in [(bits // 2, bits), _FALLBACK_LIMIT_EXPONENTS]:
            with suppress(EvaluationError), self._use_precision(4 * bits):
                coarse, fine = map(evaluate_at_scale, exponents)
                if _is_close(coarse, fine):
                    return fine
                if coarse * fine > 0 and abs(fine) > _DIVERGENCE_RATIO * abs(coarse) > 1:
                    return mp.sign(fine) * mp.inf
        raise EvaluationError

    def integrate(self, function: RealFunction, low: Number, high: Number) -> Number:
        self.is_approximate = True
        finite_limits = [limit for limit in (low, high) if not self.mp.isinf(limit)]
        try:
            if len(finite_limits) == 2:
                return self._integrate_panel(function, low, high)
            start = finite_limits[0] if finite_limits else self.mp.zero
            upper_tail = self._integrate_tail(function, start, high)
            return upper_tail - self._integrate_tail(function, start, low)
        except UndefinedValueError:  # the cause may only be underflow
            raise EvaluationError from None

    def _integrate_tail(self, function: RealFunction, start: Number, end: Number) -> Number:
        """Integrate towards an infinite ``end``, doubling the panels until one is negligible."""
        total = absolute_total = self.mp.zero
        if end == start:
            return total
        edges = (start + self.mp.sign(end) * (2**n - 1) for n in range(_MAX_TAIL_PANELS + 1))
        for panel_count, (low, high) in enumerate(pairwise(edges), 1):
            area = self._integrate_panel(function, low, high)
            total += area
            absolute_total += abs(area)
            is_zero = not absolute_total and panel_count >= _MIN_ZERO_PANELS
            if abs(area) < _TAIL_TOLERANCE * absolute_total or is_zero:
                return total
        raise EvaluationError

    def _integrate_panel(self, function: RealFunction, low: Number, high: Number) -> Number:
        """Apply Gauss–Legendre quadrature, bisecting each interval until the estimate converges."""

        def apply_rule(a: Number, b: Number) -> Number:
            centre, radius = (a + b) / 2, (b - a) / 2
            nodes = _get_gauss_nodes()
            return radius * sum(weight * function(centre + radius * x) for x, weight in nodes)

        def refine_estimate(a: Number, b: Number, estimate: Number, depth: int) -> Number:
            midpoint = (a + b) / 2
            left, right = apply_rule(a, midpoint), apply_rule(midpoint, b)
            if abs(left + right - estimate) < _PANEL_TOLERANCE * (1 + abs(estimate)):
                return left + right
            if depth == _MAX_BISECTION_DEPTH or not self.mp.isfinite(estimate):
                raise EvaluationError
            left = refine_estimate(a, midpoint, left, depth + 1)
            return left + refine_estimate(midpoint, b, right, depth + 1)

        return refine_estimate(low, high, apply_rule(low, high), depth=0)

    def sum_series(self, compute_term: Callable[[int], Number], first: int) -> Number:
        """Sum from ``first`` until the terms are negligible, or else extrapolate."""
        self.is_approximate = True
        terms = [compute_term(first + k) for k in range(_INITIAL_TERM_COUNT)]
        tail = terms[_TRANSIENT_TERM_COUNT:]
        if all(a * b < 0 and abs(b) < abs(a) for a, b in pairwise(tail)):
            # Euler's transform of an alternating series: average the partial sums repeatedly.
            partial_sums = list(accumulate(terms))[_TRANSIENT_TERM_COUNT:]
            while len(partial_sums) > 1:
                partial_sums = [(a + b) / 2 for a, b in pairwise(partial_sums)]
            return partial_sums[0]

        while len(terms) < _MAX_TERM_COUNT:
            if max(map(abs, terms[-3:])) <= _TERM_TOLERANCE * max(map(abs, terms)):
                return self.sum_terms(terms)
            start = first + len(terms)
            terms += [compute_term(k) for k in range(start, start + _TERM_BATCH_SIZE)]

        partial_sums = [0, *accumulate(terms)]
        coarse, fine = (
            self.mp.richardson(partial_sums[:count])[0] for count in _RICHARDSON_TERM_COUNTS
        )
        if not _is_close(coarse, fine):
            raise EvaluationError
        return fine


@cache
def _get_gauss_nodes() -> list[tuple[float, float]]:
    """Return the nodes and weights of the six-point rule on [−1, 1]."""
    nodes = GaussLegendre(MPContext()).calc_nodes(degree=2, prec=53)
    return [(float(x), float(weight)) for x, weight in nodes]


def _is_close(a: Number, b: Number) -> bool:
    return bool(a == b or abs(a - b) < APPROXIMATION_TOLERANCE / 10 * (1 + min(abs(a), abs(b))))
