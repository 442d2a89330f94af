"""What people write, and the formula in the book's own style that each must resolve to."""

from fractions import Fraction

import pytest

from logitbook import formulas
from logitbook.proof import AmbiguityError, FormulaError, Notation
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.resolution import find_name_printed_alike, resolve_formula
from logitbook.proof.semantics.symbol_table import Declaration
from logitbook.proof.syntax.limits import MAX_BRACKET_DEPTH, MAX_FORMULA_LENGTH, MAX_TREE_DEPTH
from tests.proof.normalization import dump_python_ast, format_resolved


def build_binary_names():
    notation = formulas.binary()
    notation.let("p and a and b")
    return notation.names


BINARY, SOFTMAX, MULTINOMIAL = (
    build_binary_names(),
    formulas.softmax().names,
    formulas.multinomial().names,
)


def parse_cases(names, table):
    """Rows of `expected <- one text ; another`."""
    rows = (row.strip().split(" <- ") for row in table.strip().splitlines())
    return [
        pytest.param(names, text, expected, id=text)
        for expected, texts in rows
        for text in texts.split(" ; ")
    ]


VALID_TEXTS = parse_cases(
    BINARY,
    r"""
    h(X[i]) <- h_\theta(x^{(i)}) ; h_{\theta}\left(x^{(i)}\right) ; h_θ(x⁽ⁱ⁾) ; h(x_i) ; h(x^(i))
    theta.T @ x <- \theta^Tx ; \theta^\top x
    theta.T @ x <- \theta \cdot x ; θᵀx ; θ·x ; np.dot(theta, x) ; theta^T*x
    theta.T @ x <- \boldsymbol{\theta}^{\mathsf{T}}\mathbf{x} ; \langle \theta, x \rangle
    X[i].T @ theta <- {x^{(i)}}^T\theta ; x^{(i)\top} \theta ; x^{(i)T}\theta ; (x^{(i)})^T \theta
    X[i, j] <- x_j^{(i)} ; x^{(i)}_j ; x_{ij} ; x_ij ; x[i, j] ; X_{i,j} ; xⱼ⁽ⁱ⁾
    Y[i] <- y^{(i)} ; y_i ; y[i] ; Y_i
    x[j]**2 <- x_j^2 ; x^2_j ; x_{j}^{2} ; xⱼ²
    theta[0] + theta[1]*x[1] <- \theta_0 + \theta_1x_1 ; θ0+θ1x1 ; theta0 + theta1 x1
    X.T @ W @ X <- X^TWX ; X^\top W X ; X.T W X
    X.T @ (Y - H) <- X^T(\mathbf{y} - \mathbf{h}) ; X^T \bigl(\vec y - \vec{h}\bigr)
    inv(X.T @ X) <- (X^T X)^{-1}
    theta.T @ theta <- \|\theta\|^2 ; \lVert \theta \rVert_2^2 ; ‖θ‖²
    partial[theta[j]](J(theta)) <- \frac{\partial}{\partial\theta_j} J(\theta) ; ∂J/∂θⱼ
    partial[theta[j]](J(theta)) <- \frac{\partial J}{\partial \theta_j} ; \partial_{\theta_j} J
    partial[theta[j]](theta.T @ x) <- \frac{\partial}{\partial\theta_j}\theta^Tx
    partial[theta, theta](ell(theta)) <- \frac{\partial^2\ell}{\partial\theta\,\partial\theta^T}
    grad[theta](J(theta)) <- \nabla_\theta J(\theta) ; \nabla_{\theta} J ; ∇J(θ)
    hess[theta](J(theta)) <- \nabla^2_\theta J(\theta) ; \nabla_\theta^2 J
    diff[z](g(z)) <- dg/dz ; d/dz g(z) ; \frac{dg(z)}{dz} ; \frac{\mathrm{d}\sigma}{\mathrm{d}z}
    diff[z, z](g(z)) <- d^2g/dz^2 ; \frac{d^2}{dz^2} g(z)
    diff[z](1/(1 + exp(-z))) <- \frac{d}{dz}\frac{1}{1+e^{-z}} ; d/dz 1/(1+e^-z)
    g'(z) <- \sigma'(z) ; g^\prime(z) ; g′(z)
    sum[i](Y[i]*log(h(X[i]))) <- \sum_i y^{(i)}\log h(x^{(i)}) ; \sum\limits_{i=1}^m y_i \ln h(x_i)
    sum[j](theta[j]*x[j]) <- Σ_j θ_j x_j ; \sum \theta_jx_j ; sum_j=0^n theta_j x_j
    sum[i, 0, n](theta[i]*x[i]) <- \sum_{i=0}^n \theta_i x_i
    -1/m*sum[i](Y[i]) + a <- -1/m sum_i y_i + a
    lim[z, -oo](g(z)) <- \lim_{z\to-\infty} g(z) ; lim_(z→−∞) σ(z)
    lim[z, 0, above](z) <- \lim_{z \to 0^+} z ; lim_{z->0+} z
    integral[z, -oo, 1](z*a) <- \int_{-\infty}^1 z a\,dz
    1/2*z <- \frac12 z ; \tfrac{1}{2}z ; ½z ; {1 \over 2} z
    2*z <- 2z ; 2 z ; 2 \times z ; 2·z ; $2\,z$
    1/(p*(1 - p)) <- 1/(p(1-p)) ; \frac{1}{p(1-p)} ; \dfrac1{p\left[1-p\right]}
    exp(theta[2] - theta[1]) <- e^(theta_2-theta_1) ; e^(θ₂−θ₁)
    exp(-z) <- e^-z ; e⁻ᶻ ; np.exp(-z) ; math.exp(-z) ; \mathrm{e}^{-z} ; \exp\left\{-z\right\}
    g(z)*(1 - g(z)) <- σ(z)(1−σ(z)) ; sigmoid(z) (1 - \operatorname{sigmoid}(z))
    g(z)**2 <- g^2(z) ; g(z)² ; \sigma(z)^2
    p**y*(1 - p)**(1 - y) <- p^y(1-p)^{1-y} ; p^y (1-p)^(1-y)
    y*log(p) + (1 - y)*log(1 - p) <- ylog(p)+(1-y)ln(1-p) ; y \log p + (1-y) \log (1-p)
    (1 + exp(-z))**-2*exp(-z) <- (1+e^-z)^-2 e^-z ; \boxed{(1+e^{-z})^{-2} \color{red}{e^{-z}}}
    2*log(2) <- 2ln2 ; 2\log2
    log(p)/log(2) <- \log_2 p
    abs(z) <- |z| ; \left| z \right| ; \lvert z \rvert
    sqrt(z) <- \sqrt z ; √z ; \sqrt{z}
    66.7/100 <- 66.7% ; 66.7\%
    p if y == 1 else 1 - p <- \begin{cases} p & \text{if } y=1 \\ 1-p & \text{if } y=0 \end{cases}
    z if z > 0 else 0 <- \begin{cases} z, & z>0, \\ 0, & z \le 0. \end{cases}
    mean + tan(z) <- mean + tan(z)
    """,
) + parse_cases(
    SOFTMAX,
    r"""
    indicator(y == k) <- 1\{y=k\} ; 1{y = k} ; \mathbb{1}[y=k] ; \mathbf{1}_{\{y=k\}}
    indicator(y == k) <- [y=k] ; I(y=k) ; (y == k)
    p[k]*(delta(k, c) - p[c]) <- p_k(\delta_{kc}-p_c) ; p_k (δ_kc − p_c)
    sum[l](indicator(l != k)*p[l]) <- \sum_{l \ne k} p_l ; \sum_{l=1, l \neq k}^K p_l
    exp(z[k])/sum[l](exp(z[l])) <- e^z_k/\sum_l e^z_l ; \frac{e^{z_k}}{\sum_{l=1}^K e^{z_l}}
    log(sum[j, 1, K](exp(z[j]))) <- \log\sum_j \exp(z_j) ; \log \sum_{j=1}^K e^{z_j}
    theta[k].T @ X[i] <- \theta_k^\top x^{(i)} ; \theta^T_k x_i ; \theta^{(k)\top} x^{(i)}
    theta[k, j] <- \theta_{kj} ; \Theta_{k,j}
    sum[i](sum[k](P[i, k])) <- \sum_{i,k} p^{(i)}_k ; \sum_i \sum_k p_k^{(i)}
    """,
)
VALID_TEXTS += parse_cases(MULTINOMIAL, "pK(x) <- p_K(x) ; p_{K}(x)\np[K - 1](x) <- p_{K-1}(x)")


@pytest.mark.parametrize(("names", "text", "expected"), VALID_TEXTS)
def test_each_notation_resolves_to_the_formula_in_the_books_style(names, text, expected):
    assert dump_python_ast(format_resolved(text, names)) == dump_python_ast(expected)


AMBIGUOUS_TEXTS = parse_cases(
    BINARY,
    r"""
    1/(2*z) <- 1/2z ; 1/2 z
    1/(p*(1-p)) <- 1/p(1-p)
    e^(2 z) <- e^2z
    e^(-y z) <- e^-yz ; e^-y z
    e^(theta.T x) <- e^θᵀx ; e^theta^T x
    \log(a b) <- \log a b
    log(p /(1-p)) <- log p/(1-p)
    \log((1-p)^ <- \log(1-p)^y
    inverse <- g^{-1}(p) ; \tanh^{-1} p
    brackets <- \sum_i y_i + h_i ; \prod_i h_i \cdot 2 ; 1/\sum_i h_i a ; \log\sum_i h_i \cdot a
    brackets <- \frac{d}{dz}(1+z)(1-z) ; \frac{d}{dz} g(z) \cdot z ; \lim_{z \to 0} a + z
    y^{(i)} <- y^i
    **(2) <- y^(2) ; x_j^(2)
    x_j <- xj
    not a function <- p(z) ; p(-z) ; \frac{dg}{dz}(a)
    Y for the vector <- X^T(y - g(X\theta))
    length <- |\theta|
    2*e-1 <- 2e-1
    """,
) + parse_cases(SOFTMAX, "for a row <- p_i ; \\sum_i e^{z_i}\ntheta[1, 2] <- \\theta_{12}")


@pytest.mark.parametrize(("names", "text", "expected_phrase"), AMBIGUOUS_TEXTS)
def test_ambiguous_text_raises_with_a_way_to_write_each_meaning(names, text, expected_phrase):
    with pytest.raises(AmbiguityError) as error:
        resolve_formula(text, names)
    assert expected_phrase in str(error.value)


INVALID_TEXTS = parse_cases(
    BINARY,
    r"""
    never closed <- (a + b ; \frac{a}{b
    closes no bracket <- a + b)
    does not match <- (a + b}
    missing <- a + ; a^ ; \frac{a} ; g()
    not declared <- z^{(i)} ; z^{(i+1)} ; \theta^{(t)} ; x_j^{(i)2} ; z_i ; \hat y ; \mathbf{z}
    between <- z2 ; 2 3 ; 2\frac{1}{3}
    otherwise <- \begin{cases} z & z>0 \\ 0 & z<0 \end{cases}
    gradient is by <- \nabla h(x)
    runs over <- \sum x_j y_i ; \sum_{i > 1} y_i
    its limits <- \int z\,dz
    apart <- z for z > 0
    one formula <- a = b
    after a letter <- h(x)^{(i)}
    no meaning <- a ? b
    checker reads <- a \approx b ; \max_j x_j ; log10(z)
    beyond 300 <- 1e999999999
    """,
)


@pytest.mark.parametrize(("names", "text", "expected_phrase"), INVALID_TEXTS)
def test_an_error_names_its_cause(names, text, expected_phrase):
    with pytest.raises(FormulaError) as error:
        resolve_formula(text, names)
    assert expected_phrase in str(error.value)


@pytest.mark.parametrize("text", ["0.1", "1e-5", "0.1000000000000000000001", "123456789.123456789"])
def test_a_decimal_is_exact(text):
    node = resolve_formula(text, {})
    parts = node.children if nodes.is_binary(node, "/") else (node, nodes.Number("1"))
    numerator, denominator = (Fraction(part.text) for part in parts)
    assert numerator / denominator == Fraction(text)


def test_sigma_is_g_only_where_g_is_the_sigmoid_and_sigma_is_free():
    own, other = formulas.binary(), Notation()
    own.let("sigma")
    other.define("g(t) = t**2")
    assert format_resolved(r"\sigma(1 - z)", own.names) == "sigma * (1 - z)"
    assert format_resolved("sigmoid(1)", other.names) == "sigmoid(1)"


def test_a_letter_that_is_one_name_in_print_and_another_in_code():
    notation = formulas.softmax()
    notation.define("Hot[i, k] = 1{Y[i] == k}", ["Y", "Y_{#1}", "Y_{#1#2}"])
    resolved = [format_resolved(text, notation.names) for text in ("P - Y", "Y_{ik}", "Y[i]")]
    assert resolved == ["P - Hot", "Hot[i, k]", "Y[i]"]


def test_d_is_a_derivative_only_where_it_is_no_name():
    names = BINARY | {"d": Declaration(("d",))}
    assert format_resolved(r"\frac{\mathrm{d}a}{\mathrm{d}b}", names) == "diff[b](a)"
    with pytest.raises(AmbiguityError):
        resolve_formula(r"\frac{da}{db}", names)


@pytest.mark.parametrize(
    ("names", "name", "tex", "other"),
    [
        (BINARY, "theta1", r"\theta_{1}", "theta"),
        (BINARY, "xj", "x_j", "x"),
        (BINARY, "score", "z", "z"),
        (BINARY, "first", "y^{(1)}", "Y"),
        (SOFTMAX, "last", "p_K", "p"),
        (BINARY, "z1", "z_{1}", None),
        (BINARY, "old", r"\theta_{\mathrm{old}}", None),
        (MULTINOMIAL, "last", r"\theta_K", None),
    ],
)
def test_names_that_are_printed_alike_are_detected_and_ambiguous(names, name, tex, other):
    names = names | {name: Declaration((tex,))}
    assert find_name_printed_alike(names, name) == other
    if other is None:
        assert format_resolved(tex, names) == name
    elif tex != other:
        with pytest.raises(AmbiguityError):
            resolve_formula(tex, names)


@pytest.mark.parametrize(
    "text",
    [
        "z" + " " * MAX_FORMULA_LENGTH,
        "(" * (MAX_BRACKET_DEPTH + 1) + "z" + ")" * (MAX_BRACKET_DEPTH + 1),
        "+".join("z" * (MAX_TREE_DEPTH + 5)),
        "-" * 1900 + "z",
        "z^" * 900 + "z",
    ],
    ids=["long", "deep", "many terms", "many signs", "a tower"],
)
def test_text_past_a_limit_is_rejected(text):
    with pytest.raises(FormulaError, match="at most"):
        resolve_formula(text, BINARY)


def test_text_at_the_limits_is_read():
    assert resolve_formula("g(" * MAX_BRACKET_DEPTH + "z" + ")" * MAX_BRACKET_DEPTH, BINARY)
    assert resolve_formula("+".join("z" * MAX_TREE_DEPTH), BINARY)
