"""The checker beside ``sympy.simplify`` on every proved equality in the book.

SymPy is given the same two sides, told which symbols are positive, and asked whether
``simplify((lhs - rhs).doit())`` is zero. Its cache is cleared before each page, for both.
Times are CPU times.
"""

import time
from statistics import median

import sympy
from sympy.core.cache import clear_cache

from benchmarks.timing import limit_cpu_time
from logitbook.proof.prover import integrals, rational_functions, terms
from logitbook.proof.prover.nodes import At, Within
from tests.proof import chapters

SIMPLIFY_TIMEOUT_SECONDS = 2.0


def rebuild_with_evaluation(formula):
    """The formula as SymPy would have built it."""
    if not formula.args or isinstance(formula, sympy.IndexedBase):
        return formula
    parts = [rebuild_with_evaluation(part) for part in formula.args]
    if isinstance(formula, Within):
        return parts[0]
    if not isinstance(formula, At):
        return formula.func(*parts)
    body, target, value = parts
    if not target.is_Indexed:
        return body.doit().subs(target, value)
    return body.doit().replace(
        lambda part: part.is_Indexed and part.base == target.base,
        lambda part: value.xreplace(dict(zip(target.indices, part.indices, strict=True))),
    )


def is_proved_by_simplify(claim):
    positive = {
        symbol: sympy.Symbol(symbol.name, positive=True, integer=symbol.is_integer)
        for symbol, allowed in claim.where.items()
        if isinstance(symbol, sympy.Symbol) and isinstance(allowed, sympy.Interval)
        if allowed.start.is_positive or (allowed.start == 0 and allowed.left_open)
    }

    def simplify_difference():
        difference = rebuild_with_evaluation(claim.lhs) - rebuild_with_evaluation(claim.rhs)
        return sympy.simplify(difference.xreplace(positive).doit())

    try:
        with limit_cpu_time(SIMPLIFY_TIMEOUT_SECONDS):
            return simplify_difference() == 0
    except Exception:  # out of time, or SymPy gave up
        return False


def time_claims(decide, claims):
    clear_cache()
    for cached in (
        rational_functions.reduce_fraction,
        rational_functions._factor_polynomial,
        integrals._guess_antiderivative,
        terms.find_free_symbols,
    ):
        cached.cache_clear()
    for claim in claims:
        start = time.process_time()
        decided = bool(decide(claim))
        yield decided, time.process_time() - start


def main():
    methods = {"`check`": lambda claim: claim.check(), "`sympy.simplify`": is_proved_by_simplify}
    results = {name: [] for name in methods}
    for page in chapters.PAGES:
        claims = [
            claim
            for equation in chapters.load_derivations(page)
            for claim, step in zip(chapters.build_claims(equation), equation.steps, strict=True)
            if step.status == "proved" and claim.relation == "="
        ]
        for name, decide in methods.items():
            results[name] += time_claims(decide, claims)
    print("| Method | Steps decided | Median | Slowest | All steps |\n|---|---|---|---|---|")
    for name, rows in results.items():
        decided, seconds = zip(*rows, strict=True)
        print(
            f"| {name} | {sum(decided)} of {len(rows)} | {1000 * median(seconds):.0f} ms "
            f"| {max(seconds):.2f} s | {sum(seconds):.0f} s |"
        )


if __name__ == "__main__":
    main()
