"""Sampling of values for a statement's variables that meet all its conditions."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from random import Random

from logitbook.proof.budget import spend_steps
from logitbook.proof.numeric.calculator import Calculator, EvaluationError, Number

type Index = tuple[int, ...]  # the subscripts of an array's entry, or () for a scalar

WORKING_DIGITS = 40

_MAX_BOUND_BITS = 1000  # a nonzero bound is used only if its binary exponent is within this
_FIXED_POINT_BITS = 1400  # enough to convert such a bound to a fraction without loss
_MAX_SIMPLE_DENOMINATOR = 10**9
_RATIONAL_MATCH_DIGITS = 70  # a bound that agrees with a simple fraction this far is that fraction
_INTERPOLATION_WEIGHTS = [Fraction(n, 8) for n in (1, 2, 4, 6, 7)]


@dataclass(frozen=True)
class SamplingConfig:
    """The values to try for a real variable, and an integer's maximum distance from its bounds."""

    random: Random
    reals: Sequence[Fraction]
    max_integer_offset: int


class Point(ABC):
    """Values for a statement's variables, each sampled on first use from near its bounds."""

    def __init__(self, config: SamplingConfig) -> None:
        self.config = config
        self.calculator = Calculator()
        self.values: dict[tuple[str, Index], Fraction] = {}
        self._pending_keys: set[tuple[str, Index]] = set()

    @abstractmethod
    def evaluate_side(self, side_index: int) -> Number:
        """Return the value of the left side (0) or the right side (1)."""

    @abstractmethod
    def sample_constrained_variables(self) -> None:
        """Sample each variable that has a condition. Raise ``EvaluationError`` unless all hold."""

    @abstractmethod
    def is_integer(self, name: str, index: Index) -> bool:
        """Whether the variable takes only integer values."""

    @abstractmethod
    def get_bounds(self, name: str, index: Index) -> list[Callable[[], Number]]:
        """Return a function to evaluate each bound in the variable's conditions."""

    @abstractmethod
    def meets_conditions(self, name: str, index: Index) -> bool:
        """Whether the variable's current value in ``values`` meets its conditions."""

    def get_value(self, name: str, index: Index = ()) -> Fraction:
        """Return the exact value of a variable or an entry, sampling it if necessary."""
        key = name, index
        if key not in self.values:
            if key in self._pending_keys:  # its bounds depend on its own value
                raise EvaluationError
            self._pending_keys.add(key)
            try:
                self._sample_variable(name, index)
            finally:
                self._pending_keys.remove(key)
        return self.values[key]

    def get_number(self, name: str, index: Index = ()) -> Number:
        """Return the value of a variable or an entry, at the calculator's precision."""
        return self.calculator.to_number(self.get_value(name, index))

    def _sample_variable(self, name: str, index: Index) -> None:
        """Store in ``values`` the first candidate that meets the variable's conditions."""
        bounds = sorted(set(self._evaluate_bounds(name, index)))
        if self.is_integer(name, index):
            candidates = self._propose_integers(bounds)
        else:
            candidates = self._propose_reals(bounds)
        with self.calculator.mp.workdps(WORKING_DIGITS):
            for candidate in dict.fromkeys(candidates):
                spend_steps(3)
                self.values[name, index] = candidate
                with suppress(EvaluationError):
                    if self.meets_conditions(name, index):
                        return
        del self.values[name, index]
        raise EvaluationError

    def _evaluate_bounds(self, name: str, index: Index) -> Iterator[Fraction]:
        """Yield the finite bounds, skipping any that depends on this entry or is undefined."""
        mp = self.calculator.mp
        for evaluate_bound in self.get_bounds(name, index):
            with suppress(EvaluationError), mp.workdps(2 * WORKING_DIGITS):
                bound = evaluate_bound()
                if abs(mp.mag(bound)) < _MAX_BOUND_BITS or not bound:
                    exact = Fraction(int(mp.ldexp(bound, _FIXED_POINT_BITS)), 2**_FIXED_POINT_BITS)
                    simple = exact.limit_denominator(_MAX_SIMPLE_DENOMINATOR)
                    is_simple = abs(simple - exact) <= abs(exact) / 10**_RATIONAL_MATCH_DIGITS
                    yield simple if is_simple else exact

    def _propose_integers(self, bounds: list[Fraction]) -> list[Fraction]:
        """Return integers on both sides of each bound: at three random offsets, then at 0 and 1."""
        random = self.config.random
        offsets = [random.randint(0, self.config.max_integer_offset) for _ in range(3)]
        candidates: list[Fraction] = []
        for offset in [*offsets, 0, 1]:
            integers = []
            for bound in bounds or [Fraction(1)]:
                integers += [math.ceil(bound) + offset, math.floor(bound) - offset]
            candidates += map(Fraction, random.sample(integers, len(integers)))
        return candidates

    def _propose_reals(self, bounds: list[Fraction]) -> list[Fraction]:
        """Return random values, the bounds, and values near and between the bounds, shuffled."""
        random, reals = self.config.random, self.config.reals
        if not bounds:
            return random.choices(reals, k=3)
        candidates = random.choices(reals, k=6) + bounds
        bounds = [bound.limit_denominator(_MAX_SIMPLE_DENOMINATOR) for bound in bounds]
        candidates += [bound + sign * random.choice(reals) for bound in bounds for sign in (1, -1)]
        candidates += [bound + sign for bound in bounds for sign in (1, -1)]
        for low, high in pairwise(bounds):
            candidates += [low + (high - low) * weight for weight in _INTERPOLATION_WEIGHTS]
        return random.sample(candidates, len(candidates))


type PointFactory = Callable[[SamplingConfig], Point]
