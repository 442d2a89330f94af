"""From a file to odds ratios with intervals: ``fit_formula`` beside pandas with statsmodels.

Each file is simulated, and written once. The two programs take turns on one thread, and each
one's least CPU time counts. The peer is told the separator and decimal mark; we find them.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from threadpoolctl import threadpool_limits

from logitbook.tables import fit_formula

SIZES = (1_000, 100_000, 1_000_000)

# A formula, and how the file is written.
WORKLOADS = {
    "mixed": ("y ~ age + income + bmi + visits + sex + region", {}),
    "semicolons, gaps": (
        "y ~ age * sex + I(age**2) + np.log(income) + pressure + C(ward)",
        {"sep": ";", "decimal": ","},
    ),
    "numbers only": ("y ~ age + income + bmi + visits + pressure", {}),
}


def simulate_table(m):
    rng = np.random.default_rng(m)
    table = pd.DataFrame(
        {
            "id": np.arange(m),
            "age": rng.integers(18, 90, m),
            "income": rng.lognormal(10.5, 0.6, m).round(),
            "bmi": rng.normal(26, 4, m).round(1),
            "pressure": np.where(rng.random(m) < 0.03, np.nan, rng.normal(120, 15, m).round(1)),
            "visits": rng.negative_binomial(1, 0.3, m),
            "sex": rng.choice(["female", "male"], m),
            "region": rng.choice(["East", "North", "South", "West", "Centre"], m),
            "ward": rng.integers(1, 13, m),
        }
    )
    score = (table["age"] - 60) / 25 + (table["bmi"] - 26) / 10 + 0.4 * (table["sex"] == "male")
    return table.assign(y=(score + rng.logistic(size=m) > 0).astype(int))


def run_fit_formula(formula, path, layout):
    ratios = fit_formula(formula, path).odds_ratios()
    return np.sort([ratios.estimate, ratios.lower, ratios.upper])


def run_statsmodels(formula, path, layout):
    fit = smf.logit(formula, pd.read_csv(path, **layout)).fit(disp=False)
    return np.sort(np.exp([fit.params, *fit.conf_int().T.to_numpy()])[:, 1:])


def time_both(repeat_count, *job):
    times, answers = {run_fit_formula: [], run_statsmodels: []}, {}
    for _ in range(repeat_count):
        for program, samples in times.items():
            start = time.process_time()
            answers[program] = program(*job)
            samples.append(time.process_time() - start)
    np.testing.assert_allclose(answers[run_fit_formula], answers[run_statsmodels], rtol=1e-5)
    return min(times[run_fit_formula]), min(times[run_statsmodels])


def main(sizes):
    print("| Table | Rows | `fit_formula` (s) | pandas and statsmodels (s) | Ratio |")
    print("|---|--:|--:|--:|--:|")
    with TemporaryDirectory() as directory, threadpool_limits(1):
        for m in sizes:
            table, path = simulate_table(m), Path(directory) / "table.csv"
            for name, (formula, layout) in WORKLOADS.items():
                table.to_csv(path, index=False, **layout)
                our_seconds, peer_seconds = time_both(
                    2 if m > 100_000 else 5, formula, path, layout
                )
                cells = f"{our_seconds:.3f} | {peer_seconds:.3f} | {peer_seconds / our_seconds:.1f}"
                print(f"| {name} | {m:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or SIZES)
