"""The lexer and the parser, which know no declared names."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logitbook.proof import split_derivation
from logitbook.proof.syntax import ast
from logitbook.proof.syntax.lexer import tokenize
from logitbook.proof.syntax.parser import parse_expression
from logitbook.proof.syntax.token_trees import build_token_trees

FRAGMENTS = [*"θ²⁻ᵢŷ½≤ℝ x1.#%$&\n{}()^_'", r"\left(", r"\frac", "\\\\", "e\u0302", "\u200b", "中"]


def parse(text):
    return parse_expression(build_token_trees(tokenize(text)))


def get_item_types(text):
    return [[type(item) for item in term.items] for term in parse(text).terms]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(FRAGMENTS) | st.characters()).map(lambda parts: "".join(parts) + "x")
)
def test_the_tokens_partition_the_source(source):
    tokens = tokenize(source)
    assert "".join(token.text for token in tokens) == source
    assert all(
        source[token.span.start : token.span.end] in (token.text, "") or not token.text
        for token in tokens
    )


@pytest.mark.parametrize("text", ["θ²≤½", r"\theta^{2}\le\frac{1}{2}", r"𝜃^{2}\leq\dfrac{１}{2}"])
def test_equivalent_notations_give_the_same_values(text):
    values = [token.value for token in tokenize(text)]
    assert values == ["theta", "^", "{", "2", "}", "<=", "frac", "{", "1", "}", "{", "2", "}"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p(1 - p)", [[ast.Word, ast.Group]]),
        ("y^{(i)} - 2", [[ast.Word, ast.Superscript], [ast.Number]]),
        (r"\sum_i a * -b", [[ast.Word, ast.Subscript, ast.Word, *[ast.Operator] * 2, ast.Word]]),
        (r"\frac12 + \sqrt[3]{x}", [[ast.Fraction], [ast.Root]]),
        ("|a + b| 1{y = k}", [[ast.Bars, ast.Indicator]]),
    ],
)
def test_a_term_keeps_what_only_the_names_can_decide(text, expected):
    assert get_item_types(text) == expected


def test_a_syntax_error_in_brackets_is_local():
    _, group = parse("P(y | x; t)").terms[0].items
    assert [type(element) for element in group.elements] == [ast.Invalid]


def test_a_span_is_the_readers_own_text():
    first, second = parse(r"θᵀx + \left( a − b \right)²").terms
    assert first.span.text == "θᵀx"
    assert second.items[0].span.text == r"\left( a − b \right)"
    assert second.items[0].elements[0].span.text == "a − b"


def test_a_line_knows_its_position_in_the_derivation():
    lines = split_derivation("\\begin{align}\na &= b \\\\ % a comment\n\n &= c\n\\end{align}")
    spans = [line.tokens[0].span for line in lines]
    assert [span.source.count("\n", 0, span.start) for span in spans] == [1, 1, 3]
