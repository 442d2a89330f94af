"""Mutate each line of the book's derivations. A mutant that the oracle finds false must fail."""

import os
import random
import re

import pytest

from logitbook.proof import Notation, StepError, verdict
from tests.proof import chapters, oracle

SAMPLE_SIZE = None if os.environ.get("ALL_MUTANTS") else 3  # per page


def generate_mutants(text, names):
    """Yield `text` with every change of one sign, one index, one factor or one limit."""
    index_ranges = {name: entry.index_range for name, entry in names.items() if entry.index_range}

    def replace_each_match(pattern, find_replacements):
        for match in re.finditer(pattern, text):
            for replacement in find_replacements(match):
                yield text[: match.start()] + replacement + text[match.end() :]

    def find_indices_with_same_range(match):
        index = match[0]
        return [
            other
            for other, limits in index_ranges.items()
            if other != index and limits == index_ranges.get(index)
        ]

    def shorten_range(match):
        operator, index = match.groups()
        if index not in index_ranges:
            return []
        first, last = index_ranges[index]
        ranges = [(first + 1, last), (first, last - 1)]
        return [f"{operator}[{index}, {low}, {high}]" for low, high in ranges]

    yield f"2*({text})"
    yield from replace_each_match(r"[+-]", lambda sign: ["+" if sign[0] == "-" else "-"])
    yield from replace_each_match(r"(?<![\w.])\d+(?![\w.{])", lambda n: [str(int(n[0]) + 1)])
    yield from replace_each_match(r"\b[a-z]'?(?![\w'])", find_indices_with_same_range)
    yield from replace_each_match(r"(?<=\[)i(?=[\],])", lambda _: ["1"])
    yield from replace_each_match(r"\b(sum|prod)\[([\w']+)\]", shorten_range)


def generate_mutated_steps(page):
    """Yield each equation with the text of one step, in which one of the two sides is mutated."""
    for equation in chapters.load_derivations(page):
        previous_text = equation.head_text
        for step in equation.steps:
            citation = step.cites or (step.status == "theorem" and step.theorem)
            comment = f"  # [{citation}]" if citation else ""
            for mutant in generate_mutants(step.text, equation.names):
                yield equation, f"{previous_text} {step.relation} {mutant}{comment}"
            if step is equation.steps[0]:
                for mutant in generate_mutants(previous_text, equation.names):
                    yield equation, f"{mutant} {step.relation} {step.text}{comment}"
            previous_text = step.text


def is_false(claim):
    return oracle.is_false(claim.lhs, claim.rhs, claim.where, claim.relation, claim.given)


@pytest.mark.parametrize("page", chapters.PAGES)
def test_false_mutants_fail(page):
    mutated_steps = list(generate_mutated_steps(page))
    random.Random(0).shuffle(mutated_steps)
    false_count = 0
    for equation, text in mutated_steps:
        notation = Notation(equation.names, equation.results)
        try:
            (claim,) = notation.claims(text, equation.where)
        except ValueError:
            continue  # the mutant is invalid input, so it cannot be proved
        if is_false(claim):
            false_count += 1
            with pytest.raises(StepError):
                notation.derive(text, where=equation.where)
            # The prover must also reject it without the numerical check.
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(verdict, "find_numeric_mismatch", lambda *_: None)
                assert not claim.check(), text
        if false_count == SAMPLE_SIZE:
            break
    assert false_count >= (SAMPLE_SIZE or 1)


@pytest.mark.parametrize("page", chapters.PAGES)
def test_the_oracle_accepts_the_unmutated_steps(page):
    """An oracle that found every statement false would make the test above vacuous."""
    equations = chapters.load_derivations(page)
    claims = [claim for equation in equations for claim in chapters.build_claims(equation)]
    assert claims
    for claim in random.Random(0).sample(claims, min(len(claims), SAMPLE_SIZE or len(claims))):
        assert not is_false(claim), claim
