"""Evaluate a formula that a chapter displays, at high precision, for comparison with code."""

import itertools

import numpy as np
import pytest
import sympy
from mpmath import mp

import logitbook
from tests.proof import chapters, oracle

DIGITS = 400  # enough to compute 1 − g(700) without cancellation

# A small design matrix, and coefficients for three classes.
X = logitbook.with_constant([[0.5, -1.25], [2, 0.75], [-1.5, 0.25], [1, 3]])
THETA = np.array([[0.3, -0.8, 0.5], [-0.2, 0.4, 0.9], [0.1, 0.7, -0.6]])
DESIGN = {"X": X, "m": 4, "n": 2}


def evaluate_equation(page_prefix, label, **values):
    """Evaluate the last line of an equation, with a number or an array for each variable."""
    equation = chapters.find_equation(page_prefix, label)
    fixed_values = {}
    for name, value in values.items():
        declaration = equation.names[name]
        for offsets, number in np.ndenumerate(value):
            pairs = zip(offsets, declaration.axes, strict=True)
            index = tuple(first + int(offset) for offset, (first, _) in pairs)
            fixed_values[declaration.symbol[index] if index else declaration.symbol] = float(number)
    point = oracle.Point(fixed_values=fixed_values)
    point.sample_value = lambda symbol, index: pytest.fail(f"{label} also needs {symbol}")

    formula = equation.steps[-1].value
    with mp.workdps(DIGITS):
        axes = [
            range(int(point.evaluate(first, {})), int(point.evaluate(last + 1, {})))
            for first, last in formula.shape.axes
        ]
        entries = (
            formula.get_entry(*map(sympy.Integer, index)) for index in itertools.product(*axes)
        )
        numbers = [float(point.evaluate(entry, {})) for entry in entries]
    return np.reshape(numbers, [len(axis) for axis in axes])


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-10, atol=1e-300)


def assert_sums_close(actual, expected):
    """Terms can cancel in a sum, so the absolute tolerance scales with the largest entry."""
    np.testing.assert_allclose(actual, expected, rtol=1e-10, atol=1e-13 * np.abs(expected).max())
