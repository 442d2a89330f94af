"""`check` on plain SymPy: what it proves, what it refutes, and what it leaves undecided."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy
from sympy import (
    Abs,
    Derivative,
    FiniteSet,
    IndexedBase,
    Integral,
    Interval,
    Limit,
    Max,
    Piecewise,
    Product,
    Range,
    Rational,
    Sum,
    erf,
    exp,
    log,
    oo,
    pi,
    sqrt,
    symbols,
)
from sympy import KroneckerDelta as delta

from logitbook.proof import check
from tests.proof import oracle
from tests.proof.verdicts import assert_verdict

m, n, K = symbols("m n K", integer=True, positive=True)
i, j, k, c, r = symbols("i j k c r", integer=True)
z, t, mu, p = symbols("z t mu p", real=True)
gamma = symbols("gamma", positive=True)
unconstrained = symbols("unconstrained")
a, x, y, theta, Theta = map(IndexedBase, ["a", "x", "y", "theta", "Theta"])
rows, features, classes = (i, 1, m), (j, 1, n), (k, 1, K)
FEATURES = {j: Range(1, n + 1), r: Range(1, n + 1)}
CLASSES = FEATURES | {k: Range(1, K + 1), c: Range(1, K + 1), y: Range(1, K + 1)}
ZERO_ONE, PLUS_MINUS, UNIT = {y: FiniteSet(0, 1)}, {y: FiniteSet(-1, 1)}, {p: Interval.open(0, 1)}


def g(u):
    return 1 / (1 + exp(-u))


def softmax(index):
    def compute_score(index):
        return Sum(Theta[index, j] * x[i, j], features)

    return exp(compute_score(index)) / Sum(exp(compute_score(k)), classes)


h = g(Sum(theta[j] * x[i, j], features))
ell = Sum(y[i] * log(h) + (1 - y[i]) * log(1 - h), rows)
J = -Sum(Sum(delta(y[i], k) * log(softmax(k)), classes), rows) / m
u = exp(-(t - mu) / gamma)
F, f = 1 / (1 + u), u / (gamma * (1 + u) ** 2)
cross_entropy = Sum(-y[i] * log(g(a[i])) - (1 - y[i]) * log(1 - g(a[i])), rows)
margin_loss = Sum(log(1 + exp(-(2 * y[i] - 1) * a[i])), rows)
probit = (1 + erf(z / sqrt(2))) / 2
loglog = 1 - exp(-exp(z))

TRUE_STATEMENTS = {
    "sigmoid derivative": (Derivative(g(z), z), g(z) * (1 - g(z))),
    "tanh form": (g(z), (1 + sympy.tanh(z / 2)) / 2),
    "binary gradient": (Derivative(ell, theta[j]), Sum((y[i] - h) * x[i, j], rows), FEATURES),
    "binary Hessian": (
        Derivative(ell, theta[j], theta[r]),
        -Sum(h * (1 - h) * x[i, j] * x[i, r], rows),
        FEATURES,
    ),
    "softmax gradient": (
        Derivative(J, Theta[c, j]),
        Sum((softmax(c) - delta(y[i], c)) * x[i, j], rows) / m,
        CLASSES,
    ),
    "softmax Hessian": (
        Derivative(J, Theta[c, j], Theta[k, r]),
        Sum(softmax(c) * (delta(c, k) - softmax(k)) * x[i, j] * x[i, r], rows) / m,
        CLASSES,
    ),
    "log of a product": (log(Product(h ** y[i] * (1 - h) ** (1 - y[i]), rows)), ell),
    "two labelings": (cross_entropy, margin_loss, ZERO_ONE),
    "no capture": (Derivative(Sum(theta[j] ** 2, features), theta[j]), 2 * theta[j], FEATURES),
    "shadowed index": (Sum(a[i] * Sum(a[i], rows), rows), Sum(a[i], rows) ** 2),
    "swapped sums": (Sum(x[i, j], rows, features), Sum(x[i, j], features, rows)),
    "shifted limits": (Sum(a[i + 1], (i, 0, m - 1)), Sum(a[i], rows)),
    "telescope": (Sum(a[i + 1] - a[i], rows), a[m + 1] - a[1]),
    "first term split off": (Sum(a[i], (i, 0, m)), a[0] + Sum(a[i], rows)),
    "squares": (Sum(i**2, rows), m * (m + 1) * (2 * m + 1) / 6),
    "delta at the upper limit": (Sum(delta(c, k), (k, 1, K - 1)), 1 - delta(c, K), CLASSES),
    "logit": (g(log(p / (1 - p))), p, UNIT),
    "stated denominator": ((z**2 - 1) / (z - 1), z + 1, {z: sympy.S.Reals - {1}}),
    "roots": (sqrt(p * gamma), sqrt(p) * sqrt(gamma), UNIT),
    "stable form": (log(g(z)), -Max(-z, 0) - log(1 + exp(-Abs(z)))),
    "hinge": (Max(0, 1 - z), Piecewise((1 - z, z < 1), (0, True))),
    "rectifier": (Max(0, z), Piecewise((z, z > 0), (0, True))),
    "lasso": (
        Derivative(Sum(Abs(theta[j]), features), theta[j]),
        sympy.sign(theta[j]),
        FEATURES | {theta: sympy.S.Reals - {0}},
    ),
    "Huber": (
        Derivative(Piecewise((z**2 / 2, Abs(z) <= 1), (Abs(z) - 0.5, True)), z),
        z,
        {z: Interval.open(-1, 1)},
    ),
    "integer power": (Derivative(z**n, z), n * z ** (n - 1)),
    "last factor split off": (Product(a[i], (i, 1, m + 1)), a[m + 1] * Product(a[i], rows)),
    "geometric series": (Sum(1 / 2**k, (k, 1, oo)), 1),
    "probit": (Derivative(probit, z), exp(-(z**2) / 2) / sqrt(2 * pi)),
    "complementary log-log": (Derivative(log(loglog), z), exp(z) * (1 - loglog) / loglog),
    "focal loss": (
        Derivative((1 - p) ** gamma * log(p), p),
        (1 - p) ** gamma / p - gamma * (1 - p) ** (gamma - 1) * log(p),
        UNIT,
    ),
    "log of a fraction": (log(Rational(2, 9) * gamma), log(2 * gamma) - 2 * log(3)),
    "symbols are real": (log(exp(unconstrained)), unconstrained),
    "decimals as typed": (0.1 * z, z / 10),
    "limit": (Limit(F, t, -oo), 0),
    "softmax at zero temperature": (
        Limit(exp(mu * t) / (exp(mu * t) + exp((mu - gamma) * t)), t, oo),
        1,
    ),
    "Gumbel difference": (Integral(exp(-t) * exp(-(1 + exp(-z)) * exp(-t)), (t, -oo, oo)), g(z)),
    "infinite limit": (Limit(log(p / (1 - p)), p, 1, "-"), oo),
    "total probability": (Integral(f, (t, -oo, oo)), 1),
    "mean": (Integral(t * f, (t, -oo, oo)), mu),
    "series": (Sum((-1) ** (k - 1) / k**2, (k, 1, oo)), pi**2 / 12),
}

FALSE_STATEMENTS = {
    "wrong density": (Derivative(F, t), u / (1 + u)),
    "wrong symmetry": (F.subs(t, mu - z) - Rational(1, 2), -F.subs(t, z - mu) + Rational(1, 2)),
    "softmax gradient without the other classes": (
        Derivative(J, Theta[c, j]),
        -Sum(delta(y[i], c) * (1 - softmax(c)) * x[i, j], rows) / m,
        CLASSES,
    ),
    "binary gradient without parentheses": (
        Derivative(ell, theta[j]),
        Sum(y[i] * (1 - h) - (1 - y[i]) * h * x[i, j], rows),
        FEATURES | ZERO_ONE,
    ),
    "captured index": (
        Derivative(Sum(theta[j] ** 2, features), theta[j]),
        Sum(2 * theta[j], features),
        FEATURES,
    ),
    "shadowed index": (Sum(a[i] * Sum(a[i], rows), rows), Sum(a[i] ** 2, rows)),
    "different limits": (Sum(a[i], rows), Sum(a[i], (i, 1, n))),
    "shifted limits": (Sum(a[i], (i, 0, m - 1)), Sum(a[i], rows)),
    "triangular sums": (Sum(x[i, j], (j, 1, i), rows), Sum(x[i, j], (i, 1, j), (j, 1, m))),
    "delta out of range": (Sum(delta(c, k) * a[k], (k, 1, K - 1)), a[c], CLASSES),
    "delta with no range": (Sum(delta(c, k) * a[k], classes), a[c]),
    "delta off the integers": (Sum(delta(k, p + 1), (k, 1, K + 1)), 1, UNIT),
    "transposed": (Sum(x[i, j] * a[j], features), Sum(x[j, i] * a[j], features)),
    "log of a square": (log(z**2), 2 * log(z)),
    "root of a square": (sqrt(unconstrained**2), unconstrained),
    "log of a product": (log(Product(a[i], rows)), Sum(log(a[i]), rows)),
    "wrong labels": (cross_entropy, margin_loss, PLUS_MINUS),
    "squared label": (Sum(y[i] ** 2, rows), Sum(y[i], rows), PLUS_MINUS),
    "derivative by a label": (Derivative(y[i] ** 2, y[i]), 1, ZERO_ONE),
    "true for small sizes": (sympy.prod(m - size for size in range(1, 8)), 0),
    "true for small values": (Max(z, 50), 50),
    "far below precision": (g(z) + exp(-1000), g(z)),
    "below the smallest float": (exp(-800), 0),
    "integer between irrational bounds": ((k - pi) * (k - pi - 1), 0, {k: Interval(pi, pi + 1)}),
    "tiny relative difference": (z * (1 + Rational(1, 10**300)), z),
    "variance": (Integral((t - mu) ** 2 * f, (t, -oo, oo)), gamma**2 * pi**2 / 6),
    "limit": (Limit(F, t, oo), 0),
}

# A recorded verdict, then the arguments of `check`.
EDGE_CASES = {
    "vanishing denominator": ("false:domain", (z**2 - 1) / (z - 1), z + 1),
    "vanishing sum": ("false:domain", Sum(a[i] / Sum(a[k], (k, 1, m)), rows), 1),
    "closed interval": ("false:domain", g(log(p / (1 - p))), p, {p: Interval(0, 1)}),
    "a corner": ("false:domain", Derivative(Abs(z), z), sympy.sign(z)),
    "a special parameter": ("false:limit", Limit(mu**2 * t**2 / (1 + mu**2 * t**2), t, oo), 1),
    "a pole inside": ("false:domain", Integral(1 / t**2, (t, -1, 1)), -2),
    "odd but divergent": ("false:divergent", Integral(t, (t, -oo, oo)), 0),
    "divergent series": ("false:series", Sum((-1) ** k, (k, 0, oo)), Rational(1, 2)),
    "one-sided": ("false:one-sided", Limit(Abs(t) / t, t, 0, "+-"), 1),
    "a function that is only named gamma": ("false:no-identity", sympy.Function("gamma")(3), 2),
    "backward sum": ("false:backward-sum", Sum(1, (i, 1, r)), r),
    "trigonometry": ("true:no-identity", sympy.sin(z) ** 2 + sympy.cos(z) ** 2, 1),
    "absorbed by rounding": (
        "true:no-identity",
        (sympy.sin(z) ** 2 + sympy.cos(z) ** 2 - 1) * exp(500),
        0,
    ),
    "a guarded branch": (
        "true:domain",
        Piecewise((log(z), z > 0), (0, True)),
        log(Piecewise((z, z > 0), (1, True))),
    ),
    "only even values": ("proved", (-1) ** symbols("even", even=True, positive=True) * z, z),
    "variance": (
        "true:no-identity",
        Integral((t - mu) ** 2 * f, (t, -oo, oo)),
        gamma**2 * pi**2 / 3,
    ),
    "an empty sum": ("true:domain", Sum(log(z), (i, 1, 0)), 0),
    "derivative of a log": ("true:domain", Derivative(log(z), z), 1 / z),
}


@pytest.mark.parametrize("name", TRUE_STATEMENTS)
def test_proves(name):
    assert check(*TRUE_STATEMENTS[name]).status == "proved"


@pytest.mark.parametrize("name", FALSE_STATEMENTS)
def test_refutes_with_a_true_counterexample(name):
    lhs, rhs, *where = FALSE_STATEMENTS[name]
    lhs, rhs = sympy.S(lhs), sympy.S(rhs)
    verdict = check(lhs, rhs, *where)
    assert verdict.status == "refuted"
    assert oracle.confirm_counterexample(verdict.counterexample, lhs, rhs, *where)
    assert "the left side is" in str(verdict.counterexample).lower()


@pytest.mark.parametrize("name", EDGE_CASES)
def test_an_edge_case_gets_its_recorded_verdict(name):
    expected, *arguments = EDGE_CASES[name]
    verdict = check(*arguments)
    assert_verdict(expected, verdict.status, verdict.diagnostic)


@pytest.mark.parametrize(
    ("lhs", "relation", "rhs", "status"),
    [
        (g(z) * (1 - g(z)), "<=", Rational(1, 4), "proved"),
        (g(z) * (1 - g(z)), "<", Rational(1, 4), "refuted"),
        (Sum(h * (1 - h) * a[i] ** 2, rows), ">=", 0, "proved"),
        (Sum(h * (1 - h) * a[i] ** 2, rows), ">", 0, "refuted"),
        (Sum(exp(a[i]), (i, 1, m - 1)), ">", 0, "refuted"),
        (log(1 + exp(z)), ">", z, "proved"),
        (softmax(c), "<=", 1, "proved"),
        (softmax(c), "<", 1, "refuted"),  # K may be 1
        (log(Sum(exp(a[k]), classes)), ">=", a[c], "proved"),
        (Max(0, 1 - z), ">=", 0, "proved"),
        (Limit(log(1 + exp(z)), z, oo), "<", 100, "refuted"),
        (z**2, ">=", z, "refuted"),
    ],
)
def test_inequalities(lhs, relation, rhs, status):
    assert check(lhs, rhs, CLASSES, relation=relation).status == status


def test_a_check_can_run_off_the_main_thread():
    with ThreadPoolExecutor() as pool:
        assert (
            pool.submit(check, *TRUE_STATEMENTS["sigmoid derivative"]).result().status == "proved"
        )


def test_a_tower_of_powers_is_not_evaluated():
    tower = sympy.Pow(9, sympy.Pow(9, 9, evaluate=False), evaluate=False)
    assert "too large" in check(tower, 1).hint
    assert "too large" in check(sympy.Subs(3**z, z, 10**8), 1).hint


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("z + 1", z), "str"),
        ((sympy.Eq(z, 1), z), "Equality"),
        ((sympy.Matrix([z]), z), "Matrix"),
        ((z, float("nan")), "not a real number"),
        ((z, z, {z: (0, 1)}), "SymPy set"),
        ((z, z, {"z": Interval(0, 1)}), "keys of `where`"),
        ((z, z, [z]), "dictionary"),
        ((gamma, gamma, {gamma: Interval(-2, -1)}), "No value of gamma"),
        ((z, symbols("z")), "both named z"),
        ((symbols("w", complex=True), 1), "complex"),
        ((a[i], a[i, j]), "numbers of subscripts"),
        ((a[i], 0, {symbols("a"): FiniteSet(0)}), "IndexedBase"),
        ((a[i / 2], 1), "an integer"),
        ((z, t, {z: Interval(t, oo), t: Interval(z, oo)}), "circular"),
    ],
)
def test_invalid_input_gets_an_error_that_names_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        check(*arguments)
