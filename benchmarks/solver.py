"""Time the library beside other libraries at the same accuracy, and print Markdown tables.

The peers are in an environment of their own, which `make bench` creates:

    benchmarks/.venv/bin/python -m benchmarks.solver               every workload
    benchmarks/.venv/bin/python -m benchmarks.solver wine wide     some workloads
    benchmarks/.venv/bin/python -m benchmarks.solver --one-thread  CPU time on one thread
"""

import argparse
import contextlib
import platform
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_info, threadpool_limits

import logitbook
from benchmarks import solver_costs as costs
from benchmarks import solver_peers as peers
from benchmarks import solver_workloads as workloads
from benchmarks.timing import Clock, format_milliseconds, print_table, time_interleaved
from logitbook import Fit

PACKAGES = ("numpy", "scipy", "scikit-learn", "statsmodels", "glum", "skglm", "firthmodels")
SEEDS = [11, 12, 13]


class Comparison(NamedTuple):
    """One problem, as our library and each peer solve it."""

    fit_ours: Callable[[], Fit]
    peers: dict[str, peers.Peer]
    compute_cost: Callable[[NDArray, NDArray], float]


class Timing(NamedTuple):
    our_seconds: float
    peer_seconds: float
    peer_name: str

    @property
    def speedup(self) -> float:
        return self.peer_seconds / self.our_seconds


def time_comparison(comparison: Comparison, clock: Clock) -> Timing:
    """Time our fit and the fastest peer whose cost is within `COST_RTOL` of ours."""
    start = time.process_time()
    fit = comparison.fit_ours()
    initial_timeout = max(0.05, 8 * (time.process_time() - start))
    intercepts = fit.cutpoints if fit.model == "ordinal" else fit.intercept
    our_cost = comparison.compute_cost(fit.coef, intercepts)

    def is_accurate(solution: peers.Solution) -> bool:
        return comparison.compute_cost(*solution) / our_cost - 1 <= peers.COST_RTOL

    tolerances = peers.find_tolerances(comparison.peers, is_accurate, initial_timeout)
    tasks = {name: partial(comparison.peers[name], tolerances[name]) for name in tolerances}
    seconds = time_interleaved({"ours": comparison.fit_ours} | tasks, clock)
    fastest = min(tasks, key=seconds.__getitem__)

    # Our own fit must be accurate too: the peer may not beat it at a much tighter tolerance.
    peer_cost = comparison.compute_cost(*comparison.peers[fastest](tolerances[fastest] / 30))
    assert our_cost / peer_cost - 1 <= peers.COST_RTOL / 10, f"{fastest} finds a lower cost"
    return Timing(seconds["ours"], seconds[fastest], fastest)


def format_median_timing(timings: list[Timing]) -> list[str]:
    """Return the table cells for the timing with the median speedup, and the speedups' range."""
    timings = sorted(timings, key=lambda timing: timing.speedup)
    median = timings[(len(timings) - 1) // 2]
    return [
        format_milliseconds(median.our_seconds),
        format_milliseconds(median.peer_seconds),
        median.peer_name,
        f"**{median.speedup:.1f}**",
        f"{timings[0].speedup:.1f} to {timings[-1].speedup:.1f}",
    ]


def fit_with_errors(fit_model: Callable[..., Fit], X: NDArray, y: NDArray, **options: bool) -> Fit:
    fit = fit_model(X, y, **options)
    fit.standard_errors()
    return fit


def build_ridge_comparison(X: NDArray, y: NDArray) -> Comparison:
    fit_model = logitbook.fit_binary if y.max() == 1 else logitbook.fit_softmax
    return Comparison(
        partial(fit_model, X, y, l2=1),
        peers.build_ridge_peers(X, y),
        partial(costs.compute_penalised_cost, X, y, l2=1),
    )


def build_lasso_comparison(X: NDArray, y: NDArray, l1: float) -> Comparison:
    return Comparison(
        partial(logitbook.fit_binary, X, y, l1=l1),
        peers.build_lasso_peers(X, y, l1),
        partial(costs.compute_penalised_cost, X, y, l1=l1),
    )


def build_inference_comparison(X: NDArray, y: NDArray) -> Comparison:
    fit_model = logitbook.fit_binary if y.max() == 1 else logitbook.fit_multinomial
    return Comparison(
        partial(fit_with_errors, fit_model, X, y),
        peers.build_inference_peers(X, y),
        partial(costs.compute_penalised_cost, X, y),
    )


def build_firth_comparison(X: NDArray, y: NDArray, with_intervals: bool = False) -> Comparison:
    def fit_ours() -> Fit:
        fit = fit_with_errors(logitbook.fit_binary, X, y, firth=True)
        if with_intervals:
            fit.intervals()
        return fit

    return Comparison(
        fit_ours,
        peers.build_firth_peers(X, y, with_intervals),
        partial(costs.compute_firth_cost, X, y),
    )


def build_ordinal_comparison(X: NDArray, y: NDArray) -> Comparison:
    return Comparison(
        partial(fit_with_errors, logitbook.fit_ordinal, X, y),
        peers.build_ordinal_peers(X, y),
        partial(costs.compute_ordinal_cost, X, y),
    )


WORKLOAD_GROUPS = [
    (workloads.RIDGE, build_ridge_comparison),
    (workloads.ERRORS, build_inference_comparison),
    (workloads.FIRTH, build_firth_comparison),
    (workloads.PROFILES, partial(build_firth_comparison, with_intervals=True)),
    (workloads.ORDINAL, build_ordinal_comparison),
    (workloads.LASSO, build_lasso_comparison),
]
BENCHMARKS = {
    name: (workload, build_comparison)
    for group, build_comparison in WORKLOAD_GROUPS
    for name, workload in group.items()
}


def run_benchmark(name: str, seeds: list[int], clock: Clock) -> list[str]:
    workload, build_comparison = BENCHMARKS[name]
    timings = [
        time_comparison(build_comparison(*workload.load(seed=seed)), clock) for seed in seeds
    ]
    return [workload.title, *format_median_timing(timings)]


def measure_other_operations(seed: int, clock: Clock) -> Iterator[list[str]]:
    """Yield table rows for the operations that have no peer."""
    X, y = workloads.simulate_softmax(100_000, 20, seed=seed)
    separated_X = np.column_stack([X[:, 1:], (y == 1) & (np.arange(len(y)) % 100 == 0)])
    fit = logitbook.fit_binary(X, y)

    def detect_separation() -> None:
        with contextlib.suppress(logitbook.SeparationError):
            logitbook.fit_binary(separated_X, y)
            raise AssertionError("fit_binary should raise SeparationError on separated_X")

    tasks = {
        "an unpenalised fit": partial(logitbook.fit_binary, X, y),
        "predicting every row": partial(fit.predict_proba, X),
        "one profile interval": partial(fit.intervals, method="profile", terms="x0"),
        "refusing a dummy that separates": detect_separation,
    }
    tasks = {f"{name}, 100,000 × 20": task for name, task in tasks.items()}
    for K in (20, 40, 80):
        multinomial = logitbook.fit_multinomial(*workloads.simulate_softmax(8_000, 5, K, seed=seed))
        tasks[f"marginal effects, 8,000 × 5, K = {K}"] = multinomial.marginal_effects
    for name, seconds in time_interleaved(tasks, clock).items():
        yield [name, f"{format_milliseconds(seconds)} ms"]

    tracemalloc.start()
    fit_with_errors(logitbook.fit_binary, X, y)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    yield [
        f"extra memory, with errors, for an X of {X.nbytes / 1e6:.0f} MB",
        f"{peak_bytes / 1e6:.1f} MB",
    ]


def print_environment() -> None:
    versions = [f"{package} {version(package)}" for package in PACKAGES]
    print(f"Python {platform.python_version()}, {', '.join(versions)}")
    kernels = {info["architecture"] for info in threadpool_info() if "architecture" in info}
    exp_target = np.lib.introspect.opt_func_info("^exp$")["exp"]["dd"]["current"]
    print(f"OpenBLAS kernels: {', '.join(kernels)}. NumPy's exp: {exp_target}.")


def main() -> None:
    all_names = [*BENCHMARKS, "other"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", choices=all_names, help="the default is all")
    parser.add_argument("--seeds", type=int, nargs="+", default=SEEDS, help="a data set for each")
    parser.add_argument("--one-thread", action="store_true", help="measure CPU time on one thread")
    options = parser.parse_args()
    names = options.names or all_names
    clock = time.process_time if options.one_thread else time.perf_counter
    warnings.simplefilter("ignore")  # the peers warn while their tolerances are being searched

    print_environment()
    with threadpool_limits(1 if options.one_thread else None):
        print_table(
            ["Workload", "Ours (ms)", "Peer (ms)", "Fastest peer", "Ratio", "Over the seeds"],
            (run_benchmark(name, options.seeds, clock) for name in names if name in BENCHMARKS),
        )
        if "other" in names:
            print_table(["Task", "Cost"], measure_other_operations(options.seeds[0], clock))


if __name__ == "__main__":
    main()
