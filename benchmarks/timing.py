"""Timers and Markdown output that the benchmarks share."""

import signal
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from statistics import median

type Clock = Callable[[], float]
type Task = Callable[[], object]

MIN_SAMPLE_SECONDS = 0.02  # a faster task is repeated until one sample takes this long
SLOW_ROUND_SECONDS = 0.6  # above this, there are three rounds and not five
THREAD_IDLE_SECONDS = 0.1  # time for the previous task's BLAS threads to stop spinning


@contextmanager
def limit_cpu_time(seconds: float) -> Iterator[None]:
    """Raise TimeoutError once the block has used `seconds` of CPU time."""

    def raise_timeout(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGPROF, raise_timeout)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def time_task(task: Task, clock: Clock, repeat_count: int = 1) -> float:
    start = clock()
    for _ in range(repeat_count):
        task()
    return (clock() - start) / repeat_count


def time_interleaved(tasks: Mapping[str, Task], clock: Clock) -> dict[str, float]:
    """Return each task's median seconds. The tasks alternate, so drift affects them equally."""
    estimates = {name: time_task(task, clock) for name, task in tasks.items()}
    round_count = 5 if sum(estimates.values()) < SLOW_ROUND_SECONDS else 3
    samples: dict[str, list[float]] = {name: [] for name in tasks}
    for _ in range(round_count):
        for name, task in tasks.items():
            if clock is time.perf_counter:
                time.sleep(THREAD_IDLE_SECONDS)
            repeat_count = 1 + int(MIN_SAMPLE_SECONDS / max(estimates[name], 1e-5))
            samples[name].append(time_task(task, clock, repeat_count))
    return {name: median(seconds) for name, seconds in samples.items()}


def format_milliseconds(seconds: float) -> str:
    value = 1000 * seconds
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
