"""Seeded random statements, true and false, with each verdict checked by the oracle."""

import os
import random

import pytest
import sympy
from mpmath import mp
from sympy import Derivative, FiniteSet, IndexedBase, Interval, KroneckerDelta, Range, Rational, Sum

from logitbook.proof import check
from tests.proof import oracle
from tests.proof.verdicts import assert_batch_verdicts

m, n = sympy.symbols("m n", integer=True, positive=True)
i, j, k = sympy.symbols("i j k", integer=True)
x, p = sympy.symbols("x p", real=True)
a, b, y, s = map(IndexedBase, "abys")
WHERE = {
    i: Range(1, m + 1),
    j: Range(1, n + 1),
    k: Range(0, n + 2),
    p: Interval.open(0, 1),
    y: FiniteSet(0, 1),
    s: FiniteSet(-1, 1),
}
BATCH_COUNT = 40 if os.environ.get("ALL_MUTANTS") else 3
BATCH_SIZE = 60
NON_REAL_ATOMS = (sympy.re, sympy.im, sympy.I, sympy.zoo, sympy.nan)


def generate_leaf(rng):
    u, v = rng.choice([i, j, k]), rng.choice([i, j, k, j + 1, 1, n])
    number = Rational(rng.randint(-3, 3), rng.randint(1, 2))
    return rng.choice([x, p, a[u], a[v], b[u, v], y[u], s[u], KroneckerDelta(u, v), u, number])


def generate_expression(rng, depth):
    """Indices are reused on purpose, so that sums shadow one another."""
    if depth == 0:
        return generate_leaf(rng)
    u, v = generate_expression(rng, depth - 1), generate_expression(rng, rng.randrange(depth))
    limits = rng.choice([i, j, k]), rng.choice([0, 1, 1, 2]), rng.choice([m, n, n, n - 1, n + 1, 2])
    forms = [
        lambda: u + v,
        lambda: u * v,
        lambda: u * v,
        lambda: u / (1 + v**2),
        lambda: u / v,
        lambda: u**2,
        lambda: sympy.exp(u / (1 + u**2)) if depth > 1 else sympy.exp(u),
        lambda: sympy.log(1 + u**2),
        lambda: rng.choice([sympy.log, sympy.sqrt, sympy.Abs])(u),
        lambda: Sum(u, limits),
        lambda: Sum(u * v, limits),
        lambda: Sum(u + v, limits),
        lambda: sympy.Product(u, limits),
    ]
    return rng.choice(forms)()


def rewrite_randomly(rng, expression):
    """Return `expression` after a rewrite that may or may not be valid."""
    index, other_index = rng.sample([i, j, k], 2)

    def shift_index(node):
        *inner_limits, (symbol, low, high) = node.limits
        body = Sum(node.function, *inner_limits) if inner_limits else node.function
        return Sum(body.subs(symbol, symbol - 1), (symbol, low + 1, high + rng.choice([0, 1, 1])))

    return rng.choice(
        [
            lambda: sympy.expand(expression),
            lambda: sympy.expand(expression, force=True),
            lambda: sympy.together(expression),
            lambda: -expression,
            lambda: expression.xreplace({index: other_index}),
            lambda: expression.xreplace({index: other_index, other_index: index}),
            lambda: expression.replace(lambda node: isinstance(node, Sum), shift_index),
            lambda: expression.replace(
                lambda node: isinstance(node, Sum),
                lambda node: node.func(node.function, *node.limits[::-1]),
            ),
            lambda: expression.replace(
                lambda node: node.is_Pow and node.exp == 2, lambda node: node.base
            ),
            lambda: expression.replace(KroneckerDelta, lambda *_: sympy.S.Zero),
            lambda: expression.replace(sympy.Abs, lambda u: u),
        ]
    )()


def generate_statement(rng):
    expression, relation = (
        generate_expression(rng, rng.randint(1, 3)),
        rng.choice(["="] * 5 + [">=", ">", "<="]),
    )
    if relation != "=":
        return (
            expression,
            rng.choice([sympy.S.Zero, generate_leaf(rng), rewrite_randomly(rng, expression)]),
            relation,
        )
    if rng.random() < 0.3:  # SymPy's derivative is sometimes wrong, because it captures an index
        variable = rng.choice([x, a[j], a[k], b[i, j]])
        return Derivative(expression, variable), expression.diff(variable), relation
    return expression, rewrite_randomly(rng, expression), relation


def generate_batch(seed):
    """Skip trivial statements, and those that contain a division by zero or a complex number."""
    rng, statements = random.Random(seed), []
    while len(statements) < BATCH_SIZE:
        lhs, rhs, relation = generate_statement(rng)
        if lhs != rhs and not sympy.Tuple(lhs, rhs).has(*NON_REAL_ATOMS):
            statements.append((lhs, rhs, relation))
    return statements


@pytest.mark.parametrize("seed", range(BATCH_COUNT))
def test_nothing_false_is_proved_and_nothing_true_refuted(seed):
    statuses = []
    for lhs, rhs, relation in generate_batch(seed):
        verdict = check(lhs, rhs, WHERE, relation=relation)
        statuses.append(verdict.status)
        if verdict.status == "proved":
            assert not oracle.is_false(lhs, rhs, WHERE, relation, point_count=8), (
                lhs,
                relation,
                rhs,
            )
            for side in (lhs, rhs):
                oracle.Point(WHERE, seed=seed).evaluate(side)  # raises where a side does not exist
        if verdict.status == "refuted":
            assert oracle.confirm_counterexample(verdict.counterexample, lhs, rhs, WHERE), (
                lhs,
                rhs,
                verdict,
            )
    assert_batch_verdicts("sympy", seed, statuses)


def generate_piecewise(rng, depth):
    """Return a function of x with integer breakpoints, at which it may or may not be smooth."""
    boundary = rng.choice([x, x - 1, 1 - x, x + 1, -x, 2 - 2 * x, sympy.Abs(x) - 1, x**2 - 1])
    if depth == 0:
        return rng.choice([boundary, boundary**2, sympy.exp(boundary), sympy.S.One])
    u, increment = generate_piecewise(rng, depth - 1), boundary ** rng.randint(0, 3)
    condition = rng.choice([sympy.Gt, sympy.Ge, sympy.Lt, sympy.Le])(boundary, 0)
    return rng.choice(
        [
            sympy.Piecewise((u, condition), (u + increment, True)),
            u + increment * sympy.Max(0, boundary),
            u + increment * sympy.Abs(boundary),
            u * sympy.Min(0, boundary),
        ]
    )


@pytest.mark.parametrize("seed", range(BATCH_COUNT))
def test_verdicts_on_piecewise_functions_hold_at_the_breakpoints(seed):
    rng, statuses, step = random.Random(seed), [], Rational(1, 10**20)

    def evaluate_at(expression, point):
        return oracle.Point(fixed_values={x: point}).evaluate(expression)

    for _ in range(25):
        expression = generate_piecewise(rng, rng.randint(1, 2))
        rewritten = expression.replace(sympy.Abs, lambda u: u * sympy.sign(u))
        rewritten = rewritten.replace(
            sympy.Max, lambda u, v: sympy.Piecewise((u, u >= v), (v, True))
        )
        rewritten = rewritten.replace(sympy.Le, sympy.Lt) if rng.random() < 0.5 else rewritten
        smoothness, equality = (
            check(Derivative(expression, x), Derivative(expression, x)),
            check(expression, rewritten),
        )
        statuses += [smoothness.status, equality.status]
        assert not equality.counterexample or oracle.confirm_counterexample(
            equality.counterexample, expression, rewritten
        )
        for point in (Rational(numerator, 2) for numerator in range(-4, 5)):
            assert not (
                equality
                and oracle.is_false_at(oracle.Point(fixed_values={x: point}), expression, rewritten)
            ), expression
            with mp.workdps(100):
                below, centre, above = (
                    evaluate_at(expression, point + offset) for offset in (-step, 0, step)
                )
                first_difference = above - centre
                second_difference = above - 2 * centre + below
            is_differentiable = abs(second_difference) < 1e-30 and abs(first_difference) < 1e-10
            assert not smoothness or is_differentiable, expression
    assert_batch_verdicts("piecewise", seed, statuses)
