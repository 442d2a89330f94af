"""Tell the caller how a fit is going, at each step and every few seconds in between."""

import itertools
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextvars import ContextVar, copy_context
from dataclasses import dataclass

from logitbook.models.special import Array

PATIENCE = 3.0  # seconds of silence, after which the latest step is reported again


@dataclass(frozen=True, eq=False)
class Step:
    """One point on the solver's path, as handed to ``progress``.

    ``theta`` is laid out like :attr:`Fit.theta`. ``cost`` is −ℓ plus the penalty, which is m·J.
    ``passes`` counts all the rows read so far, for gradients and for Hessians, in units of m.
    While one step takes more than a few seconds, the step before it is reported again.
    """

    number: int
    passes: float
    cost: float
    theta: Array

    def __str__(self) -> str:
        return f"step {self.number:3}  passes {self.passes:6.1f}  cost {self.cost:.8g}"


Progress = Callable[[Step], object] | None


@dataclass
class _Work:
    """What a fit's two threads share."""

    rows_read: int = 0
    is_wanted: bool = True


_work: ContextVar[_Work | None] = ContextVar("work", default=None)


def count(rows: int) -> None:
    """Note that a solver has read this many rows, and stop it if its caller has given up."""
    if work := _work.get():
        work.rows_read += rows
        if not work.is_wanted:
            raise InterruptedError


def follow[Item](
    path: Iterator[Item],
    describe: Callable[[int, int, Item], Step],
    tell: Callable[[Step], object],
    latest: Step,
) -> deque[Item]:
    """Tell of each step, as described from its number and the rows read. Returns the last two.

    A second thread works the steps out, so that this one can speak however long a step takes.
    """
    from concurrent.futures import ThreadPoolExecutor, wait

    context, work, pool = copy_context(), _Work(), ThreadPoolExecutor(1)
    context.run(_work.set, work)
    ends: deque[Item] = deque(maxlen=2)

    def advance() -> Item | None:
        return context.run(lambda: next(path, None))

    try:
        for number in itertools.count():
            future = None if sys.platform == "emscripten" else pool.submit(advance)  # no threads
            while future and wait([future], PATIENCE).not_done:
                tell(latest)
            if (item := future.result() if future else advance()) is None:
                break
            tell(latest := describe(number, work.rows_read, item))
            ends.append(item)
    finally:
        work.is_wanted = False
        pool.shutdown(wait=False)
    return ends
