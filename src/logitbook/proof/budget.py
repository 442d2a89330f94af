"""A limit on the work of a check, counted in steps so that machine load changes no verdict."""

import inspect
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache, wraps
from types import FrameType
from typing import Any

MAX_STEPS = 400_000  # per stage of a check; a step is a few operations on numbers or terms
MAX_SYMPY_CALLS = 5_000_000  # function calls per `limit_sympy_calls` block
_CALLS_PER_CHECK = 1000  # how often `limit_sympy_calls` tests its limits
_CACHE_SIZE = 20_000


class BudgetExceededError(BaseException):
    """The step limit or the deadline was passed. SymPy would catch a subclass of ``Exception``."""


@dataclass
class _Budget:
    max_steps: float = math.inf
    deadline: float = math.inf
    spent_steps: int = 0


_UNLIMITED = _Budget()
_current_budget = ContextVar("budget", default=_UNLIMITED)


@contextmanager
def limit_work(deadline: float = math.inf, max_steps: int = MAX_STEPS) -> Iterator[None]:
    """Raise ``BudgetExceededError`` in the block after ``max_steps`` steps, or at ``deadline``.

    ``deadline`` is a value of ``time.monotonic()``.
    """
    token = _current_budget.set(_Budget(max_steps, deadline))
    try:
        yield
    except RecursionError:
        raise BudgetExceededError from None
    finally:
        _current_budget.reset(token)


def spend_steps(step_count: int = 1) -> None:
    """Charge ``step_count`` steps to the current budget, before doing the work."""
    budget = _current_budget.get()
    budget.spent_steps += step_count
    if budget.spent_steps > budget.max_steps or time.monotonic() > budget.deadline:
        raise BudgetExceededError


def get_spent_steps() -> int:
    return _current_budget.get().spent_steps


def cache_with_cost[Result](function: Callable[..., Result]) -> Callable[..., Result]:
    """Cache ``function``, but charge a hit like a miss, so that the cache changes no verdict."""

    @lru_cache(maxsize=_CACHE_SIZE)
    def compute_with_cost(*arguments: Any) -> tuple[Result, int]:
        steps_before = get_spent_steps()
        result = function(*arguments)
        cost = get_spent_steps() - steps_before
        _current_budget.get().spent_steps = steps_before  # the wrapper charges the cost
        return result, cost

    @wraps(function)
    def call_cached(*arguments: Any) -> Result:
        result, cost = compute_with_cost(*arguments)
        spend_steps(cost)
        return result

    call_cached.cache_clear = compute_with_cost.cache_clear  # type: ignore[attr-defined]
    return call_cached


@contextmanager
def limit_sympy_calls() -> Iterator[None]:
    """Limit SymPy's algorithms, which spend no steps, to ``MAX_SYMPY_CALLS`` function calls."""
    call_count = 0

    def count_call(frame: FrameType, *_: Any) -> None:
        nonlocal call_count
        call_count += 1
        if call_count % _CALLS_PER_CHECK:
            return
        if frame.f_code.co_flags & inspect.CO_GENERATOR:
            # An exception raised in a generator that is being closed is lost: use the next call.
            call_count -= 1
            return
        spend_steps(0)  # tests the deadline
        if call_count > MAX_SYMPY_CALLS:
            raise BudgetExceededError

    previous_trace = sys.gettrace()
    sys.settrace(count_call)
    try:
        yield
    finally:
        sys.settrace(previous_trace)
