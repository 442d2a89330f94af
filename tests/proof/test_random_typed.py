"""Seeded random steps with conditions, definitions and equalities, checked by their own oracle."""

import os
import random

import pytest

from logitbook.proof import Notation, verdict
from tests.proof.typed_statements import Statement
from tests.proof.verdicts import assert_batch_verdicts

BATCH_COUNT = 60 if os.environ.get("ALL_MUTANTS") else 2
BATCH_SIZE = 60


def review_batch(seed):
    """Return each statement's status, after comparing its verdict with the oracle."""
    rng, statuses = random.Random(seed), []
    for _ in range(BATCH_SIZE):
        statement, notation = Statement.generate(rng), Notation()
        declarations, text, where = statement.to_source()
        notation.declare(declarations)
        (finding,) = notation.review(text, where).steps
        assert "could not work" not in finding.message, statement.to_source()
        statement.assert_sound(finding, random.Random(seed))
        statuses.append(finding.status)
    return statuses


@pytest.mark.parametrize("seed", range(BATCH_COUNT))
def test_no_verdict_is_false(seed):
    assert_batch_verdicts("typed", seed, review_batch(seed))


def test_the_oracle_catches_a_checker_that_proves_everything(monkeypatch):
    monkeypatch.setattr(verdict, "find_numeric_mismatch", lambda *_: None)
    monkeypatch.setattr(verdict, "_prove", lambda *_: None)
    with pytest.raises(AssertionError):
        review_batch(0)
