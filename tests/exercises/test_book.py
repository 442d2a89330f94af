"""The book's exercises, with their solutions, their mistakes and answers that students give."""

import json
import re

import pytest

from logitbook.exercises import MIME_TYPE, Code, Formula, mark, translate_record
from logitbook.proof import split_derivation
from tests.exercises.pages import PAGES, load_questions
from tools.pages import read_text
from tools.translation.page import ChinesePage


def extract_record(question):
    """Run the answer cell, and return the record in its output, as the build does."""
    namespace = {question.variable_name: question.exercise}
    *starter_lines, check_call = question.answer_cell.strip().splitlines()
    exec("\n".join(starter_lines), namespace)
    record = eval(check_call, namespace)._repr_mimebundle_()[MIME_TYPE]
    return json.loads(json.dumps(record, allow_nan=False))


def find_exercise(variable_name):
    page = next(page for page in PAGES if f"{variable_name}.check" in read_text(page))
    exercises = {question.variable_name: question.exercise for question in load_questions(page)}
    return exercises[variable_name]


@pytest.mark.parametrize("page", PAGES)
def test_record_and_notebook_give_the_same_results(page):
    assert load_questions(page)
    for question in load_questions(page):
        record, answers = extract_record(question), question.typed_answers
        assert [expected["right"] for _, expected in answers[:2]] == [True, False]
        if record["kind"] == "formula":
            answers = answers[:2]  # each needs a proof, which is slow
        for text, expected in answers:
            actual = mark(record, text)
            assert actual | {"printed": ""} == expected | {"printed": ""}, question.label


@pytest.mark.parametrize("page", PAGES)
def test_every_hint_and_case_name_has_a_translation(page):
    chinese_page = ChinesePage(page)
    for question in load_questions(page):
        translate_record(extract_record(question), "zh", chinese_page.translate)
    assert chinese_page.translator.untranslated == set()


@pytest.mark.parametrize("page", PAGES)
def test_no_text_in_a_question_is_accepted_as_its_answer(page):
    for question in load_questions(page):
        if isinstance(question.exercise, Code):
            starter_code = question.answer_cell.rpartition(f"{question.variable_name}.check")[0]
            assert mark(extract_record(question), starter_code)["right"] is None
        if isinstance(question.exercise, Formula):
            chains = question.displayed_chains
            formulas = [line.text for chain in chains for line in split_derivation(chain)]
            formulas += [text for text in question.markdown.split("$")[1::2] if len(text) > 8]
            formulas += re.findall(r"(?:such as|like) (.*)", question.answer_cell.replace('"', ""))
            assert not [text for text in formulas if question.exercise.check(text).right]


COPIED = "copied from the question"


@pytest.mark.parametrize(
    ("variable_name", "answer", "expected_right", "expected_text"),
    [
        ("symmetry_mend", "F(-x + mu) - 1/2", False, COPIED),
        ("symmetry_mend", "(2*F(mu - x) - 1)/2", False, COPIED),
        ("symmetry_mend", "1/2 - F(mu + x)", True, ""),
        ("bracket_mend", "(y - h) * x[j]", False, COPIED),
        ("bracket_mend", "-(x[j]*(h - y))", False, COPIED),
        ("bracket_mend", "(y/h - (1 - y)/(1 - h)) * h*(1 - h) * x[j]", False, COPIED),
        ("bracket_mend", "y*(1 - h)*x[j] - (1 - y)*h*x[j]", True, ""),
        ("cases_mend", "sum[i](log(1 + exp(-S[i]*Z[i])))", False, COPIED),
        ("cases_mend", "sum[i, 1, m](log(e^(-Z[i]*S[i]) + 1))", False, COPIED),
        ("cases_mend", "-sum[i](log(g(S[i]*Z[i])))", None, "cases"),
        ("outcome_mend", "p if y == 0 else 1 - p", False, COPIED),
        ("outcome_mend", "1 - p if y == 1 else p", None, "no cases"),
        ("all_pairs", "sum[k](sum[c]((u[k] - u[c])**2))", False, COPIED),
        ("all_pairs", "sum[l](sum[k]((u[l] - u[k])**2))", False, COPIED),
        ("all_pairs", "sum[k](sum[c](u[k]**2 - 2*u[k]*u[c] + u[c]**2))", None, "inside a sum"),
        ("logit_slope", "1/p + 1/(1-p)", None, "equal to the solution, but is not yet a single"),
        ("logit_slope", "1/(p(1-p))", True, ""),
        ("logit_slope", r"\frac{1}{p(1-p)}", True, ""),
        ("other_level", "e^(theta_2-theta_1)", True, ""),
        ("other_level", "e^(θ₂−θ₁)", True, ""),
        ("identity_link", "(y-mu)/mu", None, "`z`"),
        ("identity_link", "y/z - 1", True, ""),
        ("geometric", "p/(1 - p)", True, ""),
        ("tripled", "66.7%", True, ""),
        ("tripled", 0.7, None, "three significant figures"),
        ("tripled", 0.68, False, ""),
        ("tripled", 66.7, None, "percentage"),
    ],
)
def test_student_answers(variable_name, answer, expected_right, expected_text):
    feedback = find_exercise(variable_name).check(answer)
    assert feedback.right is expected_right
    assert expected_text in feedback.message
