"""What is printed reads back as what was checked, for the book and for random formulas."""

import random

import pytest

from logitbook import formulas
from logitbook.proof.printing.latex_printer import format_latex
from logitbook.proof.semantics.resolution import resolve_formula
from logitbook.proof.semantics.text_printer import format_formula
from tests.proof.chapters import PAGES, load_equations
from tests.proof.normalization import dump_python_ast, normalize


def resolve_normalized(text, names):
    return normalize(resolve_formula(text, names), names)


def assert_reads_back(text, latex, names):
    assert resolve_normalized(latex, names) == resolve_normalized(text, names), (text, latex)


@pytest.mark.parametrize("page", PAGES)
def test_every_printed_line_reads_back(page):
    assert load_equations(page)
    for equation in load_equations(page):
        assert_reads_back(equation.head_text, equation.head, equation.names)
        for step in equation.steps:
            assert_reads_back(step.text, step.latex, equation.names)


# N is a number, V a vector over the features, and A a plain number that can be differentiated by.
GRAMMAR = {
    "N": [
        *("N + N", "N - N", "(N + N)", "(N - N)", "N * N", "(N * N)", "N / N", "(N / N)", "-N"),
        *("(N)**(N)", "exp(N)", "log(N)", "sqrt(N)", "abs(N)", "tanh(N)", "max(N, N)", "g(N)"),
        *("g'(N)", "factorial(N)", "binomial(N, N)", "indicator(N < N)", "(N if N >= N else N)"),
        *("sum[j](N)", "sum[k, 2, n - 1](N)", "prod[j](N)", "prod[i](N)", "integral[a, N, oo](N)"),
        *("lim[a, 0, above](N)", "lim[b, N](N)", "diff[A](N)", "partial[A, A](N)", "J(V)", "h(V)"),
        *("((V).T @ (V))", "(V)[j]"),
    ],
    "V": ["V + V", "(N) * (V)", "(V) / (N)", "grad[theta](N)", "(X.T @ W @ X @ (V))", "-V"],
}
LEAVES = {
    "N": [
        *("a", "b", "z", "y", "1", "2", "10", "0.5", "pi", "λ", "theta[j]", "x[0]", "x[j']"),
        *("x[2*j]", "X[i, j]", "Y[i]", "H[i]", "delta(j, j')"),
    ],
    "V": ["theta", "x", "X[i]"],
    "A": ["a", "z", "theta[j]", "X[i, j]"],
}


def generate_formula(rng, kind="N", depth=3):
    if kind == "A" or depth == 0 or rng.random() < 0.15:
        return rng.choice(LEAVES[kind])
    rule = rng.choice(GRAMMAR[kind])
    return "".join(generate_formula(rng, c, depth - 1) if c in LEAVES else c for c in rule)


@pytest.fixture(scope="module")
def names():
    notation = formulas.binary()
    notation.let("a and b")
    return notation.names


@pytest.mark.parametrize("seed", range(3))
def test_random_formulas_read_as_python_reads_them_and_read_back_from_print(names, seed):
    rng = random.Random(seed)
    for _ in range(300):
        text = generate_formula(rng)
        tree = resolve_formula(text, names)
        assert dump_python_ast(format_formula(tree)) == dump_python_ast(text)
        assert resolve_formula(format_formula(tree), names) == tree
        assert_reads_back(text, format_latex(names, tree), names)


@pytest.mark.parametrize(
    ("first", "second"),
    [("a/b*z", "a/(b*z)"), ("a - b + z", "a - (b + z)"), ("-a*b", "a*b"), ("X.T @ W", "W @ X.T")],
)
def test_normalization_hides_no_difference_in_meaning(names, first, second):
    assert resolve_normalized(first, names) != resolve_normalized(second, names)
