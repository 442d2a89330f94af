"""The book's neural network against its equations, and against scikit-learn's."""

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from logitbook import log_softmax, softmax
from tests.proof.chapters import load_functions
from tests.proof.formula_evaluation import X, assert_close, evaluate_equation

FUNCTION_NAMES = [
    "initial",
    "forward",
    "cost",
    "backward",
    "backward_twice",
    "train",
    "sgd",
    "adam",
]
initial, forward, cost, backward, backward_twice, train, sgd, adam = load_functions(
    "19-the-last-layer", *FUNCTION_NAMES
)
NETWORK = [*initial(3, 2, 3)[:2], np.array([0.3, -0.2, 0.6])]
ROW = dict(zip(["W", "theta", "b"], NETWORK, strict=True), x=X[0], y=2, n=2, d=2, K=3)
LABEL = np.eye(3)[[1]]


def test_the_forward_pass():
    logits = [evaluate_equation("19", "network-logits", k=k, **ROW) for k in (1, 2, 3)]
    assert_close(forward(NETWORK, X[0])[1], logits)
    assert_close(
        cost(NETWORK, X[:1], LABEL),
        evaluate_equation("19", "loss-from-logits", z=logits, y=2, K=3, M=5),
    )


def test_the_backward_pass():
    W, theta, b = backward(NETWORK, X[:1], LABEL)
    for r, j in np.ndindex(W.shape):
        assert_close(W[r, j], evaluate_equation("19", "hidden-layer-gradient", r=r + 1, j=j, **ROW))
    for k, r in np.ndindex(theta.shape):
        assert_close(
            theta[k, r], evaluate_equation("19", "last-layer-gradient", k=k + 1, r=r + 1, **ROW)
        )
    assert_close(b, [evaluate_equation("19", "logit-error", k=k, **ROW) for k in (1, 2, 3)])


def test_a_smoothed_label_needs_no_other_code():
    values = {"z": forward(NETWORK, X[0])[1], "y": 2, "K": 3, "epsilon": 0.3}
    errors = [evaluate_equation("19", "smoothed-gradient", c=c, **values) for c in (1, 2, 3)]
    assert_close(backward(NETWORK, X[:1], 0.7 * LABEL + 0.1)[2], errors)


def test_the_incorrect_gradient_is_that_of_two_softmaxes():
    z = forward(NETWORK, X[0])[1]
    above, below = (-log_softmax(softmax(z + step * np.eye(3)))[:, 1] for step in (1e-6, -1e-6))
    np.testing.assert_allclose(
        backward_twice(NETWORK, X[:1], LABEL)[2], (above - below) / 2e-6, 1e-6
    )


@pytest.mark.parametrize(
    ("optimiser", "settings"),
    [
        (lambda *arguments: sgd(*arguments, 0.9), {"solver": "sgd", "nesterovs_momentum": False}),
        (adam, {"solver": "adam", "epsilon": 1e-12}),
    ],
)
def test_training_takes_the_steps_of_scikit_learn(optimiser, settings):
    rows, labels = np.random.default_rng(1).normal(size=(50, 2)), np.arange(50) % 3

    class FixedInitializationMLP(MLPClassifier):
        def _init_coef(self, fan_in, fan_out, dtype):
            W, theta, b = (w.copy() for w in NETWORK)
            return (theta.T, b) if fan_out == 3 else (W[:, 1:].T, W[:, 0])

    reference = FixedInitializationMLP(
        [2], "tanh", alpha=0, learning_rate_init=0.05, random_state=0, **settings
    )
    for _ in range(5):
        reference.partial_fit(rows, labels, classes=range(3))
    design_matrix = np.c_[np.ones(50), rows]
    trained = train(NETWORK, design_matrix, np.eye(3)[labels], optimiser, 0.05, epochs=5)[-1]
    np.testing.assert_allclose(
        softmax(forward(trained, design_matrix)[1]), reference.predict_proba(rows), 1e-4
    )
