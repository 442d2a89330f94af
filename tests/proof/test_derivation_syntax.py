"""Chains, conditions, declarations and definitions as people write them."""

import random
from contextlib import suppress

import pytest

from logitbook import formulas
from logitbook.proof import FormulaError, split_derivation
from logitbook.proof.semantics import resolution
from logitbook.proof.semantics.text_printer import format_formula
from logitbook.proof.syntax.limits import MAX_DERIVATION_LENGTH


def format_assertion(assertion):
    text = format_formula(assertion.node)
    if assertion.is_integer:
        text = f"whole({text})"
    return f"every({text})" if assertion.is_quantifier else text


@pytest.fixture(scope="module")
def names():
    notation = formulas.binary()
    notation.let("a and b")
    return notation.names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\n= b +\n  c\n  - d\n≤ e", "a | = b + c - d | <= e"),
        ("a = b if z > 0 else c = 1{y = 1}", "a | = b if z > 0 else c | = 1{y = 1}"),
        (r"$$a \le b, \tag{1}$$", "a | <= b"),
        (
            "\\begin{align*} a &= b\n c \\label{x} \\\\[2pt] % so\n &= d. \\end{align*}",
            "a | = b c | = d",
        ),
        (r"\begin{eqnarray} a &=& b \nonumber \\ & & + c \end{eqnarray}", "a | = b + c"),
        (r"\[ a = b \] \[ a = c \]", "a | = b | = c"),
        ("a = b\nb < c", "a | = b | < c"),
        ("a < b\na < c", "a | < b | a | < c"),
        ("a = b\nc = d", "a | = b | c | = d"),
        (r"& a = b \\ & c = d", "a | = b | c | = d"),
        ("a = b\n\nc\n= d", "a | = b | c | = d"),
        ("a\n= (b\n= c)\n= d", "a | = (b | = c) | = d"),
        ("sum_i=1^m a = 5 % 2", "sum_i=1^m a | = 5 % 2"),
        (r"\lim_{a \to 0} a = 50\%", r"\lim_{a \to 0} a | = 50\%"),
    ],
)
def test_a_chain_is_split_into_lines(text, expected):
    assert " | ".join(f"{x.relation} {x.text}".strip() for x in split_derivation(text)) == expected


def test_indented_cases_are_not_taken_for_adjacent_equations():
    text = "a = \\begin{cases}\n    z & z > 0 \\\\\n    0 & z = 0\n\\end{cases}"
    assert ";" not in split_derivation(text)[1].text


def test_two_full_stops_are_not_removed_as_punctuation():
    assert split_derivation("0.333.. < 1/3")[0].text == "0.333.."


def test_cases_stay_in_one_line():
    cases = r"\begin{cases} 1 & \text{if } z>0 \\ 0 & \text{otherwise} \end{cases}"
    assert [line.text for line in split_derivation(rf"a &= {cases} \\ &= b")] == ["a", cases, "b"]


@pytest.mark.parametrize(
    ("text", "reason", "theorem"),
    [
        ("a = b  # 100% sure,\n  # since $a$ is $b$", "100% sure, since $a$ is $b$", None),
        ("a <= b  # [Jensen's inequality] log is concave", "log is concave", "Jensen's inequality"),
        ("a = b  # [0, 1] is the range", "[0, 1] is the range", None),
        ("a = b  # [a, b] is the range", "[a, b] is the range", None),
        (r"a &= b && \text{definition of } g", "definition of $g$", None),
        (r"a = b \quad \text{(chain rule)}", "chain rule", None),
    ],
)
def test_a_reason_is_separated_from_the_formula(text, reason, theorem):
    _, line = split_derivation(text)
    assert (line.text, line.reason, line.theorem) == ("b", reason, theorem)


@pytest.mark.parametrize(
    "text",
    [
        r"a = b \quad \text{for } z > 0",
        "a &= b && z > 0",
        r"a &= b && (z \ne 0)",
        "a = b for z > 0",
        "a = b\nz",
        "a = b\n-a = -b",
    ],
)
def test_what_may_belong_to_a_line_is_neither_dropped_nor_multiplied_in(names, text):
    with pytest.raises(FormulaError, match=r"apart|side by side"):
        resolution.resolve_formula(split_derivation(text)[1], names)


def test_a_long_chain_is_rejected():
    with pytest.raises(FormulaError, match="at most"):
        split_derivation("a" + "= a" * MAX_DERIVATION_LENGTH)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("a != b and X[i, 0] = 1", "a != b; X[i, 0] == 1"),
        (
            r"for whole $a > 0$, $\theta_j = 0$ at every $j \ge 1$",
            "whole(a); a > 0; theta[j] == 0; every(j >= 1)",
        ),
        (r"where y \in \{0,1\}, a \in (0,1], b ∈ (0, ∞).", "y in {0, 1}; 0 < a <= 1; b > 0"),
        (r"j = 1, \dots, n", "1 <= j <= n"),
        (r"a \in \{1, 2, \ldots, n\}", "whole(a); 1 <= a <= n"),
        (r"a is a whole number, integer b and z \in \mathbb{Z}", "whole(a); whole(b); whole(z)"),
        (r"\theta_j = 0 \forall j", "theta[j] == 0; every(j)"),
        ("a > 0, for all j ≥ 1, θ_j = 0", "a > 0; theta[j] == 0; every(j >= 1)"),
        ("θ_j = 0 for j = 1, ..., n", "theta[j] == 0; every(1 <= j <= n)"),
        ("x_ij = 0 for all i, j", "X[i, j] == 0; every(i); every(j)"),
        ("a, b > 0 and 1 > z", "a > 0; b > 0; z < 1"),
    ],
)
def test_conditions(names, text, expected):
    assert "; ".join(map(format_assertion, resolution.resolve_conditions(text, names))) == expected


@pytest.mark.parametrize(
    "text", ["a", "a >", "a > 0 or b > 0", "0 < a, b < 1", r"a \in \mathbb{N}", "j = 0, 2, ..., n"]
)
def test_an_unclear_condition_is_rejected(names, text):
    with pytest.raises(FormulaError):
        resolution.resolve_conditions(text, names)


@pytest.mark.parametrize(
    ("text", "expected", "tex"),
    [
        ("u and mu, ν ∈ ℝ", "u; mu; nu", None),
        ("v[j] and w_j and c(eta)", "v[j]; w[j]; c(eta)", None),
        ("log_odds and u1 and k'", "log_odds; u1; k'", None),
        (r"\sigma > 0", "sigma > 0", None),
        ("whole N >= 1 and 0 <= s <= 2N", "whole(N); N >= 1; 0 <= s <= 2 * N", None),
        (r"y^{(i)} \in \{0,1\}", "Y[i] in {0, 1}", (r"\mathbf{y}", "y^{(#1)}")),
        ("z^{(i)}", "Z[i]", (r"\boldsymbol{z}", "z^{(#1)}")),
        ("u^{(i)}_j", "U[i, j]", ("U", "u^{(#1)}", "u^{(#1)}_{#2}")),
        (r"\hat y", "yhat", (r"\hat{y}",)),
    ],
)
def test_declarations(names, text, expected, tex):
    heads, assertions = resolution.resolve_declarations(text, names)
    parts = [*map(format_assertion, assertions)] or [format_formula(h.reference) for h in heads]
    assert ("; ".join(parts), heads[0].templates or None) == (expected, tex)


@pytest.mark.parametrize(
    ("text", "head", "body"),
    [
        (r"h_\theta(x) = \sigma(\theta^T x)", "h(x)", "g(theta.T @ x)"),
        (r"\sigma(t) := 1/(1+e^{-t})", "sigma(t)", "1 / (1 + exp(-t))"),
        ("f(u, g) = ug(1-g)", "f(u, g)", "u * g * (1 - g)"),
        ("r^{(i)} = y^{(i)} - h^{(i)}", "R[i]", "Y[i] - H[i]"),
        (r"J_{reg}(\theta) = \lambda\|\theta\|^2", "J_reg(theta)", "λ * (theta.T @ theta)"),
    ],
)
def test_definitions(names, text, head, body):
    actual_head, actual_body = resolution.resolve_definition(text, names)
    assert (format_formula(actual_head.reference), format_formula(actual_body)) == (head, body)


def test_a_typing_error_raises_nothing_but_a_formula_error(names):
    rng = random.Random(0)
    texts = [
        r"\frac{\partial}{\partial\theta_j} \sum_{i=1}^m y^{(i)} \log h_\theta(x^{(i)})-\|x\|_2^2",
        r"f(t) = \int_0^1 e^{-t} dt + \lim_{a \to 0^+} d^2g/dz^2 \sqrt[3]{|a|} \mathbb{1}[y=1]",
        r"\begin{cases} sum[j](x[j]) & \text{if } z>0 \\ ∇_θ J^2 & z \le 0 \end{cases}",
        r"for whole 0 < a < 1, \hat u^{(i)}_j \in \{1, ..., n\} at every j ≥ 1 and b ∈ (0, 1]",
    ]
    for _ in range(600):
        text = rng.choice(texts)
        start, end = sorted(rng.sample(range(len(text) + 1), 2))
        text = rng.choice([text[:start] + text[end:], text[start:end]])
        for resolve in (
            resolution.resolve_formula,
            resolution.resolve_conditions,
            resolution.resolve_declarations,
            resolution.resolve_definition,
        ):
            with suppress(FormulaError):
                assert resolve(text, names) is not None
