"""Steps that a student might write, and that could cause a false verdict."""

import pytest
import sympy
from sympy import Derivative, FiniteSet, Interval, KroneckerDelta, Limit, Sum, exp, oo

from logitbook import formulas
from logitbook.proof import FormulaError, Notation, StepError, check
from tests.proof.verdicts import assert_verdict

# The recorded verdict; the model; declarations, with ; between them; the step; its conditions.
STEPS = r"""
refuted              | binary  | | h(x) = 1/2 | theta[j] = 0 and j >= 1
refuted              | binary  | | h(x) = 1/2 | j != 0 and theta[j] = 0
refuted              | binary  | | h(x) = 1/2 | theta[j] = 0 for all j < n
true:no-identity     | binary  | | h(x) = g(theta[0]) | theta[j] = 0 and j >= 1
refuted              | binary  | | sum[i](Y[i]) = m | Y[i] = 1 and i > 1
refuted              | binary  | v[j] | sum[j](v[j]) > 0 | v[j] > 0 and 1 <= j <= n
refuted              | softmax | | p[c] = 1/K | z[k] = 0 and k != c
refuted              | softmax | | p[c] = 1/K | z[k] = 0 and c != k
true:no-sign         | softmax | | p[c] >= 1/K | z[c] >= z[k]
true:no-sign         | softmax | | p[c] > 1/K | z[k] < z[c] and k != c
true:no-sign         | softmax | | p[c] > 1/K | z[k] = 0, z[c] = 1, k != c
true:no-identity     | binary  | A[j, j'] | A[0, 1] = 0 | A[j, j'] = 0 and j != j'
false:quantifier     | softmax | | p[c] = 1/K | z[c] = 0
proved               | softmax | | p[c] = 1/K | z[c] = 0 for every c
proved               | softmax | M | p[c] = 1/K | z[k] = M
proved               | binary  | | h(x) = 1/2 | theta[j] = 0
proved               | binary  | | theta[j]**2 = 0 | theta[j] = 0
false:sum-condition  | binary  | | sum[j](1) = n + 1 | j >= 1
true:sum-condition   | binary  | | sum[j](1) = n | j >= 1
true:sum-condition   | softmax | | sum[k](p[k]) = 1 - p[c] | k != c
proved               | binary  | | partial[theta[0]](h(x)) = h(x)*(1 - h(x)) |

false:constraint     | binary  | p | diff[p](z) = 0 | p = g(z)
true:constraint      | binary  | p | diff[p](z) = 1/(p*(1 - p)) | p = g(z)
true:constraint      | binary  | p | diff[z](p) = p*(1 - p) | p = g(z)
proved               | binary  | p | diff[z](g(z)) = p*(1 - p) | p = g(z)
refuted              | binary  | p | diff[z](g(z)) = p*(1 + p) | p = g(z)
proved               | binary  | p | diff[p](log(p)) = 1/p | p = g(z)
false:constraint     | binary  | p; q | diff[q](z) = 0 | p = g(z) and q = 1 - p
false:constraint     | binary  | p; q | diff[q](p) = 0 | p = g(z) and q = g(-z)
false:constraint     | binary  | p | lim[p, 0](z) = z | p = g(z)
false:dependent      | binary  | p = g(z) | lim[p, 1](z) = z |
false:dependent      | binary  | p = g(z) | integral[p, 0, 1](z) = z |
false:constraint     | binary  | p | diff[z](p) = 0 | p in {z, -z}
false:constraint     | binary  | p | diff[z](p) = 0 | p >= z and p <= z
proved               | binary  | p | diff[z](p*z) = p | p > z
false:constraint     | binary  | | partial[z](h(x)) = 0 | z = theta.T @ x
false:constraint     | binary  | | grad[theta](z) = 0 | z = theta.T @ x
proved               | binary  | | h(x) = g(z) | z = theta.T @ x
false:constraint     | binary  | | h(X[i]) = g(2*X[i].T @ X[i]) | theta = 2*x
false:constraint     | binary  | | partial[theta[0]](theta[1]) = 0 | theta[1] = -theta[0]
false:constraint     | binary  | r | sum[i](r) = m*r | r = Y[i] - H[i]
false:constraint     | binary  | r | prod[i](r) = r**m | r = H[i]
refuted              | binary  | r = Y[i] - H[i] | sum[i](r) = m*r |
true:constraint      | binary  | mu | diff[mu](z*mu - mu**2/2) = 0 | z = mu
false:dependent      | empty   | whole n; N2 = 2*n | diff[N2](n) = 0 |
false:dependent      | binary  | s = 2*y - 1 | diff[s](y) = 0 |
false:constraint     | empty   | n > 0; k > 0 | lim[n, oo](k/n) = 0 | n/2 <= k <= n
false:constraint     | empty   | n > 0; k > 0 | lim[n, oo](k/n) = 0 | k > n/2
false:constraint     | empty   | n > 0; k > 0 | lim[k, oo](n/k) = 0 | k < n
false:constraint     | empty   | n > 0; k > n | lim[n, oo](k/n) = 0 |

true:independent     | binary  | | h(x) = 1/(1 + e^{-z}) |
true:independent     | binary  | | partial[theta[j]](z) = x[j] |
false:independent    | binary  | | partial[z](h(x)) = 0 |
false:independent    | softmax | | grad[theta[k]](log(p[y])) = 0 |
true:independent     | binary  | | grad[theta](ell(theta)) = \sum_i (y - h_i) x_i |
true:independent     | binary  | | \sum_i y_i = m | y = 1
false:undeclared     | binary  | y \in \{-1, 1\} | y_i^2 = y_i |
false:matrix-power   | binary  | y_i \in \{-1, 1\} | y^2 = y |
true:row-index       | binary  | | L(theta) = \prod_{i=1}^n h_i^{y_i}(1-h_i)^{1-y_i} |
true:row-index       | softmax | | \sum_k y_k = 1 |
true:subscript       | softmax | | sum[k](Y[k]) = 1 |
true:ambiguous       | softmax | | \sum_k \sigma(z)_k = 1 |
proved               | softmax | | \sigma(z_1 - z_2) = p_1 | K = 2
proved               | logits  | | ∂p_i/∂z_j = p_i(\delta_{ij} - p_j) |
proved               | logits  | | ∂L/∂z_j = p_j - y_j |
true:equation-number | binary  | | g(-z) = 1 - g(z) (3) |
proved               | binary  | | g(-z) = 1 - g(z) \qquad (3) |
refuted              | binary  | | \frac{d}{dz} g(2z) = g'(2z) \quad (2) |
true:equation-number | binary  | | 2. g(z) = 1/(1 + e^-z) |
true:syntax          | binary  | | e^z = 1 + z + z^2/2 ... |
true:independent     | binary  | 0 < p < 1 | dp/dz = p(1 - p) |
true:comment         | binary  | | abs(z) = z # for z > 0 |
false:rounded        | empty   | | \ln 2 = 0.693 |
refuted              | empty   | | \ln 2 = 0.695 |
false:joint          | softmax | u[k] = z[1]*k | partial[u[1]](u[2]) = 0 |
true:joint           | softmax | u[k] = z[1]*k | partial[u[1]](u[2] - 2*u[1]) = 0 |
proved               | softmax | | partial[p[c]](sum[k](log(p[k]))) = 1/p[c] |
false:redeclared     | binary  | | y**2 = y | y \in \mathbb{R}
false:redeclared     | binary  | | y**2 = y | y \in \mathbb{Z}
false:quantifier     | binary  | | alpha/alpha = 1 | alpha >= 0
proved               | binary  | | alpha**2 < alpha | alpha < 1
false:quantifier     | softmax | | p[k] < 1 | K >= 1
false:independent    | binary  | | Y[i] >= 0 | y in {-1, 1}
proved               | binary  | | J(theta) = log(2) | theta = 0
false:rounded        | empty   | | 2/3 = 66.7% |
refuted              | empty   | | 2/3 = 68% |
true:pair-sum        | logits  | | \sum_{i \ne j} p_i p_j = 1 - \sum_i p_i^2 |
refuted              | logits  | | \sum_{i \ne j} p_i = 1 |
false:syntax         | empty   | | 0.333... < 1/3 |
true:domain          | binary  | | \sqrt[3]{z^3} = z |
true:extent          | binary  | | \frac{d}{dz} 1 - g(z) = -g'(z) |
false:extent         | binary  | | \frac{d}{dz} z^2 + z = 3z |
proved               | binary  | | \frac{d}{dz} g(z) + g(z)^2 = g(z) |

false:shape          | binary  | f(t) | partial[theta[0], theta[1]](f(theta)) = 0 |
true:subscript       | multinomial | | sum[k, 1, K](p[k](x)) = 1 |
true:subscript       | multinomial | | p[y](x) < 1 |
false:subscript      | binary  | | sum[j](theta[j + 1] - theta[j + 1]) = 0 |
false:subscript      | binary  | | theta[2] = theta[2] |
proved               | binary  | | theta[2] = theta[2] | n >= 2
false:undeclared     | binary  | 0 < H[i] < 1 | grad[theta](ell(theta)) = 0 |
false:undeclared     | binary  | H[i]; v[j] | J(theta + v) = J(theta) |
false:undeclared     | softmax | P[i, k] > 0 | partial[theta[c, j]](J(theta)) = 0 |
false:not-integer    | empty   | 0 <= y <= 1; whole n >= 1 | sum[k, 1, n*y](y) = n*y |
false:not-integer    | binary  | 0 <= u <= 1 | theta[u]*u*(1 - u) = 0 |
false:no-identity    | binary  | f(t) | f(z) = f(z) + 1 # [0, 1] is the range |
proved               | empty   | x > 0 | lim[x, oo](4**(log(x)/log(2) + 1)/x**2) = 4 |
refuted              | empty   | x > 0 | lim[x, oo](4**(log(x)/log(2) + 1)/x**2) = oo |
proved               | empty   | x | 0.1*x + 0.2*x = 0.3*x |
proved               | empty   | x; a > 0 | lim[x, oo](x**3 * exp(-a*x)) = 0 |
proved               | empty   | x | lim[x, oo](log(1 + exp(x)) - x) = 0 |
proved               | empty   | x | lim[x, oo](sqrt(1 + 4*x**2)/x) = 2 |
true:limit           | empty   | x | lim[x, oo](sqrt(x**2 + x) - x) = 1/2 |
false:limit          | empty   | x | lim[x, oo](sqrt(x**2 + x) - x) = 0 |
false:limit          | empty   | x | lim[x, oo](x*log(1 + 1/x)) = 0 |
false:limit          | empty   | x; a | lim[x, oo](x * exp(-a*x)) = 0 |
"""


def build_notation(model, declarations=""):
    notation = Notation() if model == "empty" else getattr(formulas, model)()
    notation.declare(declarations.replace(";", "\n"))
    return notation


@pytest.mark.parametrize("row", [" ".join(row.split()) for row in STEPS.splitlines() if row])
def test_verdict(row):
    expected, model, declarations, text, where = (part.strip() for part in row.split("|"))
    (step,) = build_notation(model, declarations).review(text, where).steps
    assert_verdict(expected, step.status, step.diagnostic)
    assert step.status == "proved" or step.message


@pytest.mark.parametrize("gap", ["    ", r" \quad "])
def test_equations_side_by_side_are_not_multiplied(gap):
    review = formulas.binary().review(f"g(0) = 0.5{gap}g'(0) = 0.25")
    assert [step.status for step in review.steps] == ["unread", "unread"]


@pytest.mark.parametrize("declaration", ["theta1", "theta_0", "R(theta)", "n[i]", "F(t, t) = t"])
def test_a_misleading_declaration_is_rejected(declaration):
    with pytest.raises(FormulaError):
        build_notation("binary", declaration)


@pytest.mark.parametrize("reason", ["[0, 1] is the range", "[a well-known theorem]"])
def test_no_reason_covers_a_false_step_about_an_unspecified_function(reason):
    with pytest.raises(StepError):
        build_notation("binary", "f(t)").derive(f"f(z) = f(z) + 1  # {reason}")


def test_a_hint_names_the_condition_in_the_readers_own_terms():
    (step,) = formulas.binary().review("sum[j](theta[j]/theta[j]) = n + 1").steps
    assert "where theta[j] is nonzero" in step.message


def test_the_constant_feature_is_one_in_every_counterexample():
    (step,) = formulas.binary().review("theta.T @ x = 2*x[0] + x[1]").steps
    assert {str(key): value for key, value in step.counterexample.values.items()}["x[0]"] == 1


@pytest.mark.parametrize(
    ("declarations", "text", "where", "expected"),
    [
        ("", "h(x) = 1/2", "theta[j] = 0", r"for $\theta_{j} = 0$ at every $j$"),
        ("", "g(0) = 1/2", "theta[j] = 0 and j >= 1", r"for $\theta_{j} = 0$ at every $j \ge 1$"),
        ("whole u > 0", "log(u) >= 0", "", "for whole $u > 0$"),
        ("whole u", "u*(u - 1) = u**2 - u", "", "for whole $u$"),
        ("u > 0", "log(u) >= 0", "u whole", "for whole $u > 0$"),
        ("", "log(i) >= 0", "", r"for $1 \le i \le m$"),
        ("p", "0 < p", "p = g(z)", "for $p = g(z)$"),
        ("a > 0; b > a", "b > 0", "", "for $a > 0$, $b > a$"),
    ],
)
def test_conditions_are_printed_as_they_were_used(declarations, text, where, expected):
    assert build_notation("binary", declarations).derive(text, where=where).conditions == expected


j, n = sympy.symbols("j n", integer=True, positive=True)
x, p, k = sympy.symbols("x p k", real=True)
positive, theta = sympy.Symbol("t", positive=True), sympy.IndexedBase("theta")


@pytest.mark.parametrize(
    ("reason", "arguments"),
    [
        ("assumption", (Sum(KroneckerDelta(j, 0) * theta[j], (j, 0, n)), 0)),
        ("assumption", (Sum(abs(j), (j, -n, n)), 0)),
        ("assumption", (sympy.Integral(abs(positive), (positive, -1, 1)), 0)),
        ("assumption", (Limit(sympy.sign(positive), positive, -oo), 1)),
        ("assumption", (Limit(sympy.sin(sympy.pi * n), n, sympy.S.Half), 0)),
        ("constraint", (Derivative(x, p), 0, {p: FiniteSet(1 / (1 + exp(-x)))})),
        ("constraint", (Limit(k / x, x, oo), 0, {k: Interval(x / 2, x)})),
        ("constraint", (Sum(p, (j, 1, n)), n * p, {p: FiniteSet(theta[j])})),
    ],
)
def test_plain_sympy_that_is_false_as_typed_is_not_proved(reason, arguments):
    verdict = check(*arguments)
    assert_verdict(f"false:{reason}", verdict.status, verdict.diagnostic)


def test_plain_sympy_does_not_treat_a_real_limit_as_an_integer():
    with pytest.raises(ValueError, match="an integer"):
        check(Sum(p, (j, 1, n * p)), n * p, {p: Interval(0, 1)})


@pytest.mark.parametrize(
    "sides",
    [(0.1 * x + 0.2 * x, 0.3 * x), (x * (1 / 3) * 3.0 + 0.7 + 0.1, x + 0.8), (1 / 3 * x, x / 3)],
)
def test_rounded_floats_are_not_refuted(sides):
    assert "Rational" in check(*sides).hint
