"""Each of the book's derivations, as it reaches a reader's browser."""

import json
import os

import pytest

from logitbook.proof import Notation
from logitbook.proof.checking.derivation import Derivation
from logitbook.proof.printing.descriptions import describe_constraints
from tests.proof import chapters

STRIDE = 1 if os.environ.get("ALL_MUTANTS") else 5  # the browser tests also try every one


@pytest.mark.parametrize("page", chapters.PAGES)
def test_an_unedited_derivation_gets_the_verdicts_that_the_page_prints(page):
    for equation in chapters.load_derivations(page)[::STRIDE]:
        source = json.loads(json.dumps(equation.record()["source"]))
        review = Notation.from_record(source["notation"]).review(source["text"], source["where"])
        for step, finding in zip(equation.steps, review.steps, strict=True):
            assert finding.status == "proved" or step.status == "theorem", review
            assert finding.status in ("proved", "undecided") and finding.latex == step.latex


@pytest.mark.parametrize("page", chapters.PAGES)
def test_the_printed_conditions_read_back_as_those_that_were_used(page):
    for equation in chapters.load_derivations(page):
        expected = list_conditions(equation, equation.where)
        assert list_conditions(equation, equation.conditions) == expected


def list_conditions(equation, where):
    constraints = Derivation.parse(equation.names, {}, equation.text, where).constraints
    description = describe_constraints(constraints, include_standing=True)
    return sorted(map(str, description.parameters["conditions"])) if description else []
