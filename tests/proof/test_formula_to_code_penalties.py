"""The priors and penalties in the book's cells and in the library, against the equations."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from logitbook import fit_binary, lasso_path, sigmoid
from tests.proof.chapters import load_functions
from tests.proof.formula_evaluation import DESIGN, THETA, X, evaluate_equation

PAGE = "16-priors-and-penalties"
Y = np.array([1, 0, 1, 1])
TAU = 1.5


def compute_negative_log_posterior(theta):
    """The result omits an additive constant."""
    return evaluate_equation("16", "ridge-is-map", theta=theta, Y=Y, tau=TAU, D=1, **DESIGN)


def test_the_grid_is_the_posterior():
    (grid_posterior,) = load_functions(PAGE, "grid_posterior")
    densities = np.exp([-compute_negative_log_posterior(theta) for theta in THETA])
    assert_allclose(grid_posterior(THETA, X, Y, TAU), densities / densities.sum())


def test_laplace_has_the_mode_and_curvature_of_the_posterior():
    (laplace,) = load_functions(PAGE, "laplace")
    mode, covariance = laplace(X, Y, TAU)
    for step in 1e-3 * THETA:
        below, centre, above = (
            compute_negative_log_posterior(mode + sign * step) for sign in (-1, 0, 1)
        )
        assert abs(above - below) < 1e-8
        assert_allclose(below - 2 * centre + above, step @ np.linalg.solve(covariance, step), 1e-5)


@pytest.mark.parametrize("u", [-3, -0.75, 0, 0.5, 2])
def test_the_soft_threshold_minimises_the_cost(u):
    (soft_threshold,) = load_functions(PAGE, "soft_threshold")
    minimiser, values = soft_threshold(u, 0.75), {"u": u, "λ": 0.75}
    assert minimiser == evaluate_equation("16", "soft-threshold", **values)
    costs = [
        evaluate_equation("16", "lasso-one-coefficient", t=minimiser + d, **values)
        for d in (-0.01, 0, 0.01)
    ]
    assert np.argmin(costs) == 1


def test_the_path_starts_at_the_largest_gradient_entry():
    (largest_penalty,) = load_functions(PAGE, "largest_penalty")
    null_theta = [np.log(3), 0, 0]
    max_gradient = max(
        abs(evaluate_equation("16", "lasso-pull", theta=null_theta, Y=Y, j=j, **DESIGN))
        for j in (1, 2)
    )
    assert_allclose(largest_penalty(X[:, 1:], Y), max_gradient)
    assert_allclose(lasso_path(X[:, 1:], Y).penalties[0], 4 * max_gradient)
    assert not fit_binary(X[:, 1:], Y, l1=4.01 * max_gradient).coef.any()
    assert fit_binary(X[:, 1:], Y, l1=3.99 * max_gradient).coef.any()


def test_firth_maximises_each_groups_penalised_likelihood():
    fit = fit_binary([0, 1], [3, 0], trials=[10, 6], firth=True)
    for z, a, b in [(fit.intercept, 3, 7), (fit.theta.sum(), 0, 6)]:
        counts = {"a": a, "b": b, "m": a + b}
        values = [
            evaluate_equation("16", "firth-adds-halves", z=z + d, **counts)
            for d in (-1e-3, 0, 1e-3)
        ]
        assert np.argmax(values) == 1
        assert_allclose(sigmoid(z), (a + 0.5) / (a + b + 1), 1e-5)
