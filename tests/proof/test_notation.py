"""Typed derivations: what they accept, what they say on failing, and how they print."""

import pytest

from logitbook import formulas
from logitbook.proof import FormulaError, StepError
from logitbook.proof.equation import MIME_TYPE


@pytest.fixture
def notation():
    notation = formulas.binary()
    notation.let("a and b and c and v[j]")
    return notation


def test_a_wrong_step_raises_with_its_line_and_a_counterexample(notation):
    with pytest.raises(StepError) as error:
        notation.derive("g'(z) = exp(-z)/(1 + exp(-z))**2 = g(z)*(1 + g(z))")
    message = "\n".join(error.value._render_traceback_())
    assert "Step 2 is false" in message and "g(z)*(1 + g(z))" in message
    assert "At z = " in message and "the right side is" in message
    assert len(message.splitlines()) < 8


def test_an_undecided_step_raises_and_says_so(notation):
    with pytest.raises(StepError, match=r"(?s)undecided.*z is nonzero"):
        notation.derive("z/z = 1")
    assert notation.derive("z/z = 1", where="z != 0").conditions == r"for $z \ne 0$"


def test_a_sum_does_not_hide_a_denominator(notation):
    with pytest.raises(StepError, match="nonzero"):
        notation.derive("sum[j](v[j]/v[j]) = n + 1")


def test_a_derivative_in_a_definition_does_not_reach_the_argument(notation):
    notation.define("F(a) = diff[b](a*b)")
    assert notation.derive("F(b) = b").status == "proved"
    with pytest.raises(StepError, match="false"):
        notation.derive("F(b) = 2*b")


def test_a_theorem_is_marked_and_cannot_cover_a_false_step(notation):
    cited = notation.derive("exp(z) + exp(-z) >= 2 + z**2  # [convexity] a tangent lies below")
    assert (cited.status, cited.record()["theorem"]) == ("theorem", "convexity")
    with pytest.raises(StepError, match="false"):
        notation.derive("exp(z) >= 2 + z  # [convexity]")


def test_a_quoted_step_loses_the_mark_of_proof(notation):
    quoted = notation.derive("g(-z) = 1/(1 + exp(z)) = 1 - g(z)").quoting("a theorem")
    assert [step.status for step in quoted.steps] == ["theorem", "proved"]
    assert (quoted.status, quoted.record()["theorem"]) == ("theorem", "a theorem")


def test_only_a_false_chain_can_be_shown_as_a_slip(notation):
    equation = notation.refute("g(-z) = 1/(1 + exp(z)) = -g(z)")
    assert [step.status for step in equation.steps] == ["proved", "refuted"]
    assert "$z = " in equation.note
    with pytest.raises(StepError, match="no slip"):
        notation.refute("g(-z) = 1 - g(z)")


def test_a_posed_statement_is_checked(notation):
    assert notation.pose("g(-z) = 1 - g(z)").status == "exercise"
    with pytest.raises(StepError):
        notation.pose("g(-z) = g(z)")


def test_matrices_are_checked_entry_by_entry(notation):
    assert notation.derive("hess[theta](ell(theta)) = -X.T @ W @ X").status == "proved"
    notation.let("A[j, j']")
    with pytest.raises(StepError, match="false"):
        notation.derive("A @ v = A.T @ v")


def test_an_argument_is_substituted_inside_nested_definitions(notation):
    notation.derive("J(theta + v) = -1/m * sum[i](log(g((2*Y[i] - 1) * (theta + v).T @ X[i])))")
    with pytest.raises(StepError, match="false"):
        notation.derive("J(theta + v) = J(theta)")


def test_an_index_in_an_argument_is_not_captured():
    notation = formulas.softmax()
    assert notation.derive("sum[l](softmax[l](z)) = 1").status == "proved"


def test_an_indicator_can_be_written_in_any_equivalent_way():
    assert formulas.softmax().derive("1{y < K} = 1 - 1{y = K} = 1{y != K}").status == "proved"


def test_a_primed_index_can_be_a_subscript_of_a_definition(notation):
    notation.define("unit[j, j'] = delta(j, j')")
    assert notation.derive("theta.T @ unit[j] = theta[j]").status == "proved"


def test_the_inputs_of_a_definition_are_not_constant_under_a_derivative_by_it(notation):
    notation.define("q = g(a)")
    assert notation.derive("diff[a](diff[q](b*q**2)) = 2*b*q*(1 - q)").status == "proved"
    for text in ("diff[q](a) = 0", "diff[q](g(a)) = 0", "partial[q, a](q**2) = 0"):
        with pytest.raises(FormulaError, match="q depends on a"):
            notation.derive(text)


def test_the_side_of_a_limit_is_not_a_second_superscript(notation):
    assert notation.derive("lim[b, a**2, above](b) = a**2").head.count(r"a^{2}\bigr)^{+}") == 1


def test_a_fixed_entry_is_fixed_only_after_differentiating(notation):
    notation.derive("partial[theta[0]](theta[0]**2) = 6", where="theta[0] = 3")


def test_conditions_are_combined(notation):
    assert notation.derive("a*(1 - a) > 0", where="a > 0 and a < 1").status == "proved"
    assert notation.derive("sum[j'](delta(j, j')) = 1", where="j < n").status == "proved"


@pytest.mark.parametrize(
    ("text", "where", "expected_phrase"),
    [
        ("diff[a](b) = 0", "b = a**2", "relates b to a"),
        ("lim[a, 0](b) = b", "b = a**2", "relates b to a"),
        ("integral[a, 0, 1](b) = b", "b = 2*a", "relates b to a"),
        ("v[0]**2 > 0", "v != 0", "ambiguous"),
        ("X[i, 0]**2 > 0", "X[i] != 0", "ambiguous"),
        ("X[1, 0] >= 0", "X >= 0", "ambiguous"),
        ("X[1, i + 1] = 0", "X[i, i + 1] = 0", "every entry"),
        ("y**2 = y", "0 <= y <= 1", "y is a whole number"),
        ("j = 7", "0 < j < 1", "No integer value"),
        ("a = a", "a != b != c != 0", "not a variable"),
        ("Y[1] < 2", "Y[1] = 5", "not an allowed value"),
    ],
)
def test_a_condition_that_would_be_misread_is_rejected(notation, text, where, expected_phrase):
    with pytest.raises(ValueError, match=expected_phrase):
        notation.derive(text, where=where)


@pytest.fixture
def defined_size_notation():
    notation = formulas.binary()
    notation.declare("q \\in \\mathbb{Z}, q >= 1\nM = q + 1\nk = 1, ..., M")
    return notation


@pytest.mark.parametrize(
    "text",
    [
        r"\sum_{q=1}^{2} \sum_{k=1}^{q+1} 1 = 2(q+1)",  # the left side is 5
        r"\sum_{M=1}^{2} \sum_{k=1}^{M} 1 = 2M",  # the left side is 3
        "lim[q, oo](sum[k](1)/q) = 0",  # the limit is 1
    ],
)
def test_a_name_on_which_a_size_depends_cannot_be_bound(defined_size_notation, text):
    (step,) = defined_size_notation.review(text).steps
    assert (step.status, step.diagnostic.id) == ("unread", "syntax.in-formula")
    assert "size of a range" in step.diagnostic.render()


@pytest.mark.parametrize("declaration", ["q = 3", "q_k", "q(t)", "M = q + 2", "M > 0"])
def test_a_name_on_which_a_size_depends_keeps_its_meaning(defined_size_notation, declaration):
    with pytest.raises(FormulaError, match="size of a range"):
        defined_size_notation.declare(declaration)


@pytest.mark.parametrize("declaration", ["M = q + 1", "q >= 2"])
def test_a_size_can_be_declared_again_with_the_same_meaning(defined_size_notation, declaration):
    defined_size_notation.declare(declaration)
    assert defined_size_notation.derive("sum[k](1) = q + 1").status == "proved"


def test_a_size_that_is_declared_again_is_an_integer(notation):
    notation.declare("M\nk = 1, ..., M\nM > 2")
    assert notation.names["M"].is_integer


@pytest.mark.parametrize(
    ("method", "arguments", "expected_message"),
    [
        ("let", ["f[i](t)"], "cannot have indices"),
        ("value", ["x[2^(10^10)]"], "too large"),
        ("rule", ["z := x[2^(10^10)]"], "too large"),
        ("rule", ["theta := Y"], "^The two sides have different shapes"),
        ("index", ["r", 1, "theta"], "^In theta: a number is needed"),
        ("show", [""], "definition"),
    ],
)
def test_invalid_input_raises_a_formula_error(notation, method, arguments, expected_message):
    with pytest.raises(FormulaError, match=expected_message):
        getattr(notation, method)(*arguments)


@pytest.mark.parametrize("where", ["z > 1/0", "z > sqrt(-1)", "z > log(-1)"])
def test_a_bound_that_is_not_real_is_reported(notation, where):
    (step,) = notation.review("z = z", where).steps
    assert (step.status, step.diagnostic.id) == ("unread", "semantics.non-real-bound")


def test_a_range_that_depends_on_an_index_is_not_summed_over_as_if_it_did_not(notation):
    assert notation.derive("sum[i](sum[r, 1, i](1)) = m*(m + 1)/2").status == "proved"
    notation.index("r", 1, "i")
    with pytest.raises(ValueError, match="size of a range"):
        notation.derive("sum[i](sum[r](1)) = m*i")


def test_an_index_named_entry_is_not_every_entry(notation):
    notation.index("entry", 0, "n")
    with pytest.raises(StepError, match="false"):
        notation.derive("v = v - v + v[entry]")


def test_a_condition_on_another_variable_limits_the_counterexamples(notation):
    with pytest.raises(StepError, match="undecided"):
        notation.derive("b > 0", where="0 < a < b")


def test_every_condition_that_a_proof_may_use_is_printed(notation):
    notation.let("N >= 3", whole=True)
    notation.index("r", 1, "N")
    notation.let("u > 0")
    assert notation.derive("sum[r](1) > 2").conditions == r"for whole $N \ge 3$"
    assert notation.derive("integral[u, 0, u](1) > 0").conditions == "for $u > 0$"
    every = notation.derive("v[j] + v[j'] > 0", where="v[j] > 0")
    assert every.conditions == "for $v_{j} > 0$ at every $j$"


def test_conditions_on_new_variables_are_printed(notation):
    notation.let("0 < q < 1")
    notation.define("odds = q/(1 - q)")
    assert notation.derive("odds > 0").conditions == "for $0 < q < 1$"


@pytest.mark.parametrize(
    ("text", "expected_phrase"),
    [
        ("thet = 1", "is it theta"),
        ("X @ X = X", "cannot multiply"),
        ("theta = 1", "One line is a number"),
        ("theta = Y", "does not match"),
        ("g(1, 2) = 1", "1 argument"),
        ("a <= b >= c", "one direction"),
        ("a.__class__ = 1", "cannot read"),
        ("a", "chain"),
        ("v[n + 1] = 0", "outside its range"),
        ("lim[n, oo](sum[j](v[j])/n) = 0", "size of a range"),
        ("grad[a, b](a*b) = 1", "too many variables"),
        ("sum[e, 1, 2](exp(a)) = 2*exp(a)", "e is a constant"),
        ("lim[a, z/z](a) = 1", "z is nonzero"),
        ("integral[a, 0, z/z](1) = 1", "z is nonzero"),
        ("1{1/z < 1 <= 1/z} = 0", "z is nonzero"),
        ("log(a, 2) = 1", "2 argument"),
        ("inv(v) = inv(x)", "square matrix"),
        ("exp(W) = W", "matrix exponential"),
        ("abs(-W) = abs(W)", "determinant"),
        ("sqrt(W) = W", "matrix square root"),
        ("log(W) = W", "matrix logarithm"),
        ("grad[theta]((X @ theta).T).T = X.T", "derivative of a row"),
        ("hess[v](hess[v](v)) = 0", "at most 4 subscripts"),
    ],
)
def test_an_invalid_formula_is_rejected(notation, text, expected_phrase):
    with pytest.raises(ValueError, match=expected_phrase):
        notation.derive(text)


def test_a_definition_cannot_be_circular_or_broken(notation):
    with pytest.raises(ValueError, match="itself"):
        notation.define("g(z) = h(x)")
    with pytest.raises(FormulaError):
        notation.define("g(z) = nothing")
    with pytest.raises(ValueError, match="size of a range"):
        notation.define("n = 3")
    notation.define("R[i] = X[i].T")
    with pytest.raises(ValueError, match="column"):
        notation.derive("R[i] = X[i]")
    notation.derive("g(0) = 1/2")


def test_a_piecewise_loss_can_be_defined_and_differentiated(notation):
    notation.define("huber(t) = t**2/2 if abs(t) <= 1 else abs(t) - 1/2")
    notation.define("r[i] = Y[i] - theta.T @ X[i]")
    assert notation.derive("huber'(z) = max(-1, min(1, z))").status == "proved"
    gradient = "grad[theta](sum[i](huber(r[i]))) = -sum[i](huber'(r[i]) * X[i])"
    assert notation.derive(gradient).status == "proved"


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("1 - a + b", "1 - a + b"),
        ("a - (b - c)", "a - (b - c)"),
        ("-(a + b)", "-(a + b)"),
        ("(-a)**2", "(-a)^{2}"),
        ("-a**2", "-a^{2}"),
        ("(a**b)**c", r"\bigl(a^{b}\bigr)^{c}"),
        ("1e-5", r"1 \times 10^{-5}"),
        ("a * -b", r"a\,(-b)"),
        ("a/b * c/a", r"\frac{a}{b} \cdot \frac{c}{a}"),
        ("a/b/c", r"\frac{\frac{a}{b}}{c}"),
        ("2 * (1/3)", r"2 \cdot \frac{1}{3}"),
        ("-1/m * a", r"-\frac{1}{m}\,a"),
        ("exp(a/b * c)", "e^{(a/b) c}"),
        ("exp(a/(b*c))", "e^{a/(b c)}"),
        ("log(a) * b", r"(\log a)\,b"),
        ("log(a/b * c)", r"\log\biggl(\frac{a}{b}\,c\biggr)"),
        ("sum[j](v[j]) * a", r"\biggl(\sum_{j=0}^{n} v_{j}\biggr)\,a"),
        ("sum[j](v[j] + a)", r"\sum_{j=0}^{n} [v_{j} + a]"),
        ("X[i, j]**2", r"\bigl(x^{(i)}_{j}\bigr)^{2}"),
        ("(v.T @ x) * a", r"\bigl(v^{\top} x\bigr)\,a"),
        ("diff[z](z * a)", r"\frac{d}{dz} [z\,a]"),
    ],
)
def test_printing_keeps_the_order_and_the_meaning(notation, text, latex):
    assert notation.define(f"new = {text}").steps[0].latex == latex


def test_the_output_holds_a_record_and_latex_with_the_reasons_escaped(notation):
    bundle = notation.derive(
        "a + b = b + a  # 100% {sure} of $a$", label="swap"
    )._repr_mimebundle_()
    assert bundle[MIME_TYPE]["label"] == "swap"
    assert r"\text{100}\%\text{ }\{\text{sure}\}\text{ of }a" in bundle["text/latex"]
