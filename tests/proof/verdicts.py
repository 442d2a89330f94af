"""Compare a verdict with the one that a test has recorded.

A recorded verdict is `proved`, `refuted` or `TRUTH:REASON`. The last is for a statement that the
checker does not decide. TRUTH is `true` or `false`, and says which verdict a stronger checker may
give. REASON is a key of `REASON_IDS`, so that a statement that is undecided for a
different reason also fails the test.
"""

from functools import cache
from pathlib import Path

# Each reason's status, and the identifiers of the diagnostics that count as that reason.
REASON_IDS = {
    "no-identity": ("undecided", {"prover.no-identity"}),
    "no-sign": ("undecided", {"prover.no-sign"}),
    "no-rule": ("undecided", {"prover.no-rule"}),
    "domain": (
        "undecided",
        {
            "prover.requires-positive",
            "prover.requires-nonnegative",
            "prover.requires-nonzero",
            "prover.requires-some-branch",
            "prover.requires-skipped-branch",
            "prover.derivative-requires-positive",
            "prover.derivative-requires-nonzero",
        },
    ),
    "infinite": ("undecided", {"prover.infinite-side", "prover.infinite-subexpression"}),
    "subscript": ("undecided", {"prover.subscript-range"}),
    "delta-range": ("undecided", {"prover.delta-range"}),
    "backward-sum": ("undecided", {"prover.backward-sum"}),
    "series": ("undecided", {"prover.unknown-series"}),
    "limit": ("undecided", {"prover.indeterminate-limit"}),
    "one-sided": ("undecided", {"prover.one-sided-limits"}),
    "limit-order": ("undecided", {"prover.derivative-in-limit"}),
    "antiderivative": ("undecided", {"prover.no-antiderivative"}),
    "divergent": ("undecided", {"prover.divergent-integral"}),
    "jump": ("undecided", {"prover.piecewise-integrand"}),
    "bounds": ("undecided", {"prover.integral-limits"}),
    "discrete": ("undecided", {"prover.discrete-derivative"}),
    "nested": ("undecided", {"prover.nested-derivative", "prover.repeated-derivative"}),
    "bound-entry": ("undecided", {"prover.bound-entry"}),
    "assumption": ("undecided", {"prover.violated-assumption"}),
    "constraint": ("undecided", {"prover.dependent-entries", "prover.dependent-variables"}),
    "not-integer": ("unread", {"prover.not-integer"}),
    "sum-condition": ("undecided", {"semantics.condition-on-sum-index"}),
    "pair-sum": ("undecided", {"review.sum-over-pairs"}),
    "dependent": ("undecided", {"semantics.dependent-variable"}),
    "independent": ("undecided", {"review.independent-variables"}),
    "joint": ("undecided", {"review.jointly-defined-entries"}),
    "quantifier": ("undecided", {"review.strong-conditions"}),
    "rounded": ("undecided", {"review.rounded-decimal"}),
    "comment": ("undecided", {"review.condition-in-reason"}),
    "syntax": ("unread", {"syntax.unexpected-text"}),
    "equation-number": ("unread", {"semantics.equation-number"}),
    "undeclared": ("unread", {"semantics.undeclared-name", "semantics.undeclared-entry"}),
    "redeclared": ("unread", {"semantics.wider-domain"}),
    "matrix-power": ("unread", {"semantics.matrix-power"}),
    "shape": ("unread", {"semantics.expected-scalar"}),
    "row-index": ("unread", {"semantics.row-index-mismatch"}),
    "extent": ("unread", {"semantics.ambiguous-extent"}),
    "ambiguous": ("unread", {"syntax.ambiguous"}),
}
UNSOUND_STATUS = {"true": "refuted", "false": "proved"}


def assert_verdict(expected, status, diagnostic):
    failure_message = f"expected {expected}, got {status}: {diagnostic}"
    if expected in ("proved", "refuted"):
        assert status == expected, failure_message
        return
    truth, reason = expected.split(":")
    assert status != UNSOUND_STATUS[truth], f"a {truth} statement was {status}"
    expected_status, expected_ids = REASON_IDS[reason]
    assert status == expected_status, failure_message
    assert any(part.id in expected_ids for part in diagnostic.walk()), failure_message


@cache
def read_random_verdicts():
    text = Path(__file__).with_name("random_verdicts.txt").read_text(encoding="utf-8")
    return dict(line.split() for line in text.splitlines() if not line.startswith("#"))


def assert_batch_verdicts(generator_name, seed, statuses):
    """Compare the statuses of one batch of random statements with `random_verdicts.txt`."""
    codes = {"proved": "P", "refuted": "R", "undecided": "u", "unread": "x"}
    key, actual = f"{generator_name}-{seed}", "".join(codes[status] for status in statuses)
    expected = read_random_verdicts()[key]
    assert actual == expected, f"{key}:\nrecorded {expected}\nactual   {actual}"
