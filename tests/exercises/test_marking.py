"""Marking each kind of exercise, in a notebook and from a record."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest

from logitbook import formulas, softmax
from logitbook.exercises import MIME_TYPE, Choice, Code, Formula, Number, mark, translate_record


def softmax_over_columns(z):
    return softmax(z.T).T


def softmax_without_shift(z):
    return np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)


SLOPE = Formula(formulas.binary(), "diff[z](log(g(z)))", {"1/g(z)": "Use the chain rule."})
SOFTMAX_CASES = {
    "a table": (np.arange(6.0).reshape(2, 3),),
    "large scores": (np.array([[800.0, 0]]),),
}
SOFTMAX = Code(
    softmax,
    SOFTMAX_CASES,
    {softmax_over_columns: "Wrong axis.", softmax_without_shift: "Overflow."},
)
ODDS = Number(3.0, {0.75: "That is the probability."})
CHOICE = Choice("b", {"a": "Not that one."})


@pytest.mark.parametrize(
    "answer",
    [
        "1 - g(z)",
        "g(-z)  # by symmetry",
        "1/(1 + e^z)",
        "sigmoid(-ln(np.exp(z)))",
        "(1 - tanh(z/2))/2",
    ],
)
def test_equivalent_formula_is_accepted(answer):
    assert SLOPE.check(answer).right


def test_wrong_formula_gets_a_counterexample_and_listed_mistake_gets_its_hint():
    assert "$z = " in SLOPE.check("g(z)").message
    assert "chain rule" in SLOPE.check("1 + exp(-z)").message


@pytest.mark.parametrize(
    "answer", ["diff[z](log(g(z)))", "g'(z)/g(z)", "1 -", "w(z)", "0) = (0", "theta", "<b>", [1]]
)
def test_invalid_formula_is_rejected_without_raising(answer):
    assert not SLOPE.check(answer).right


@pytest.mark.parametrize("exercise", [SLOPE, SOFTMAX, ODDS, CHOICE])
def test_placeholder_answer_gets_no_verdict(exercise):
    assert exercise.check(...).right is None


def test_function_is_called_on_every_case():
    assert SOFTMAX.check(softmax).right
    assert SOFTMAX.check(lambda z: ...).right is None
    assert "returns nothing" in SOFTMAX.check(lambda z: None).message
    assert "Wrong axis" in SOFTMAX.check(softmax_over_columns).message
    assert "large scores" in SOFTMAX.check(softmax_without_shift).message
    assert "shape" in SOFTMAX.check(lambda z: z[0]).message
    assert "ZeroDivisionError" in SOFTMAX.check(lambda z: 1 / 0).message


def test_function_cannot_mutate_the_cases():
    SOFTMAX.check(lambda z: z.fill(0))
    assert SOFTMAX_CASES["a table"][0].sum() == 15


def test_number_and_choice_verdicts():
    assert ODDS.check(3.01).right and CHOICE.check("(B)").right
    assert ODDS.check(0.75).message == "That is the probability."
    assert ODDS.check(3.1).right is False and ODDS.check(4).right is False
    assert CHOICE.check("z").right is False


def test_confirm_raises_on_a_wrong_solution_or_an_accepted_mistake():
    with pytest.raises(AssertionError, match="not accepted"):
        ODDS.confirm(2.0)
    with pytest.raises(AssertionError, match="not rejected"):
        Number(3.0, {3.001: "Too close to tell."}).confirm(3.0)


def test_confirm_raises_if_a_copy_of_the_question_is_accepted():
    with pytest.raises(AssertionError, match="copy of the question"):
        Code(np.abs, {"positive numbers": (np.ones(2),)}, {np.negative: "Sign."}).confirm(np.abs)
    with pytest.raises(AssertionError, match="copied from the question"):
        Formula(formulas.binary(), "g(-z)", {"g(z)": "Sign."}).confirm("g(0 - z)")
    Formula(formulas.binary(), "g(-z)", {"g(z)": "Sign."}, hidden=True).confirm("g(-z)")


@pytest.mark.parametrize(
    ("value", "answer", "expected_right", "expected_text"),
    [
        *[(2 / 3, text, True, "") for text in ["2/3", " 4 / 6 ", "67 %", ".667", "6.67e-1"]],
        (2 / 3, "exp(log(2))/3", True, ""),
        (-1.2448, "−1.2", True, ""),
        (0.125, "0.12", True, ""),
        (0.125, "0.13", True, ""),
        (2.01375, "2", True, ""),
        (0, "0", True, ""),
        (1e-15, "0", False, "positive"),
        (0.25, "0.3", None, "figures"),
        (2 / 3, "67", None, "percentage"),
        (2 / 3, "0.66", False, "near"),
        (2 / 3, "-0.667", False, "sign"),
        (2 / 3, "1/3", False, "1 minus"),
        (2 / 3, "1.5", False, "upside down"),
        (2 / 3, "0.667%", False, "factor of 100"),
        (5, "10", False, "twice"),
        (5, "7", False, "too high"),
        (-5, "-7", False, "too low"),
        (-5, "7", False, "negative"),
        *[
            (5, text, None, "one number")
            for text in ["", "1/0", "nan", "1e999", "9^9^9", "5,0", "x"]
        ],
    ],
)
def test_number_feedback(value, answer, expected_right, expected_text):
    record = Number(value, {}).record()
    result = mark(record, answer)
    assert result["right"] is expected_right
    assert expected_text in result["text"]
    if re.match(record["pattern"], answer) and answer not in ("1/0", "1e999"):
        assert look_up_number(record, answer) == result


def look_up_number(record, text):
    """Find the result in the record's table, as a web page does."""
    minus_sign, numerator, denominator, percent_sign = re.match(record["pattern"], text).groups()
    number = float(numerator) / float(denominator or 1)
    if minus_sign:
        number = -number
    if percent_sign:
        number /= 100
    return next(row["result"] for row in record["table"] if row["low"] <= number <= row["high"])


def test_ambiguous_or_imprecise_rounding_gets_no_verdict():
    assert Number(0.116, {0.124: "No."}).check(0.12).right is None
    assert Number(np.pi, {}, tolerance=1e-6).check(3.14).right is None


@pytest.mark.parametrize("unquoted", [1 / (1 + np.exp(np.arange(3.0))), 0.25, np.exp])
def test_unquoted_formula_gets_a_request_for_quotes(unquoted):
    feedback = SLOPE.check(unquoted)
    assert feedback.right is None and "in quotes" in feedback.message


def test_forbidden_or_unrelated_name_gets_no_verdict():
    notation = formulas.binary()
    notation.let("eta")
    notation.define("mu = exp(eta)")
    exercise = Formula(notation, "diff[z](log(g(z)))", {"1/g(z)": "Chain rule."}, without=["g"])
    assert exercise.check("1 - g(z)").right is None and exercise.check("g(z)").right is None
    assert exercise.check("1/g(z)").message == "Chain rule."
    feedback = exercise.check("1/(1 + mu)")
    assert feedback.right is None and feedback.diagnostic.id == "exercises.unrelated-name"
    assert "`mu`" in feedback.message


def test_last_line_of_a_chain_is_the_answer():
    feedback = SLOPE.check("g'(z)/g(z) = 1 - g(z)")
    assert feedback.right and feedback.latex == SLOPE.typeset("1-g(z)") != ""


def mark_code(source, language="en"):
    def scores(z):
        return ...

    return mark(SOFTMAX.check(scores)._repr_mimebundle_()[MIME_TYPE], source, language)


def test_typed_code_has_predefined_names_and_its_output_is_captured():
    result = mark_code(
        "def scores(z):\n print(z.shape)\n return shifted(z)\n"
        "def shifted(z):\n return math.exp(0) * softmax(z)"
    )
    assert result["right"] and result["printed"] == "(2, 3)\n(1, 2)\n"


@pytest.mark.parametrize(
    ("language", "notice"),
    [("en", "… and more, which is not shown."), ("zh", "……其余输出未显示。")],
)
def test_long_output_is_truncated(language, notice):
    result = mark_code("for i in range(99999): print('x', end='')", language)
    assert result["printed"] == "x" * 4000 + notice + "\n"


@pytest.mark.parametrize(
    ("source", "expected_right", "expected_text"),
    [
        ("def scores(z):\n  return z +", False, "line 2"),
        ("def scores(z):\n  return zz", False, "return zz"),
        ("raise SystemExit", False, "SystemExit"),
        ("def scores(z):\n  return scores(z)", False, "RecursionError"),
        ("x = 1", None, "`scores`"),
        ("def other(z):\n  return softmax(z)", True, "agrees"),
    ],
)
def test_errors_in_typed_code_are_reported(source, expected_right, expected_text):
    result = mark_code(source)
    assert result["right"] is expected_right
    assert expected_text in result["text"] + result["printed"]
    assert "logitbook" not in result["printed"]


def test_unserializable_case_works_in_a_notebook():
    exercise = Code(lambda f: f(0), {"a function": (np.exp,)}, {})
    assert exercise.check(...)._repr_mimebundle_() == {}
    assert exercise.check(lambda f: 1).right


TRANSLATIONS = {
    "Use the chain rule.": "请用链式法则。",
    "a table": "一个矩阵",
    "Wrong axis.": "轴选错了。",
    "That is the probability.": "那是概率。",
    "Not that one.": "不是这个。",
}


def make_chinese_record(exercise):
    record = translate_record(exercise.record(), "zh", lambda text: TRANSLATIONS.get(text, text))
    return json.loads(json.dumps(record))


@pytest.mark.parametrize(
    ("exercise", "text", "expected_pattern"),
    [
        (CHOICE, "a", "✗ 还不对。不是这个。"),
        (ODDS, "3", "✓ 正确。"),
        (ODDS, "sqrt(9)/4", "✗ 还不对。那是概率。"),
        (ODDS, "300", "✗ 还不对。有效数字对了，但数量级不对，相差 100 倍。"),
        (
            SLOPE,
            "1/g(z)",
            r"✗ 还不对。请用链式法则。当 \$z = .+\$ 时，正确的值是 \S+，而你的是 \S+。",
        ),
        (SLOPE, "log(-1 - z^2)", r".*而你的是非实数。"),
        (SLOPE, "(1 - z", r"无法识别。`.*括号.*`"),
        (
            SOFTMAX,
            "def f(z): return softmax(z.T).T",
            "✗ 还不对。在“一个矩阵”这组输入上.*。轴选错了。",
        ),
    ],
)
def test_mark_renders_the_requested_language(exercise, text, expected_pattern):
    record = make_chinese_record(exercise)
    assert re.fullmatch(expected_pattern, mark(record, text, "zh")["text"])
    assert mark(record, text) == mark(exercise.record(), text)


def test_translated_tables_agree_with_mark():
    choice, number = make_chinese_record(CHOICE), make_chinese_record(ODDS)
    assert choice["options"] == {option: mark(choice, option, "zh") for option in "ab"}
    for text in ("3", "0.75", "-3", "50"):
        assert look_up_number(number, text) == mark(number, text, "zh")
    assert number["unread"] == mark(number, "1/0", "zh")


def test_hint_without_a_translation_stays_in_english_and_is_not_a_template():
    record = Choice("b", {"a": r"Is {y} in $\{0, 1\}$?"}).record()
    assert mark(record, "a", "zh")["text"] == r"✗ 还不对。Is {y} in $\{0, 1\}$?"


@pytest.mark.parametrize(
    ("exercise", "text", "excluded_module"),
    [
        (SLOPE, "g(-z)", "numpy"),
        (SOFTMAX, "def f(z): return softmax(z)", "sympy"),
        (ODDS, "3", "sympy"),
    ],
)
def test_each_kind_imports_only_its_dependencies(exercise, text, excluded_module):
    script = f"""
import importlib.util, json, sys
sys.modules["logitbook"] = importlib.util.module_from_spec(importlib.util.find_spec("logitbook"))
from logitbook.exercises import mark
print(mark(json.load(sys.stdin), {text!r}, "zh")["right"], {excluded_module!r} in sys.modules)
"""
    record = json.dumps(exercise.record())
    output = subprocess.check_output([sys.executable, "-c", script], input=record, text=True)
    assert output.split() == ["True", "False"]
