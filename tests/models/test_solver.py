"""Data that could fool a solver which samples rows: speed must never cost an answer."""

import threading
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special

from logitbook import Objective, SeparationError, fit_binary, fit_multinomial, fit_softmax
from logitbook.models import progress

pytestmark = pytest.mark.filterwarnings("error")


def simulate(m, n, K=2, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(m, n))
    scores = X @ random.normal(size=(n, K)) / np.sqrt(n)
    return X, (scores + random.gumbel(size=(m, K))).argmax(axis=1), random


def newton_check(fit, X, y, weights=1.0):
    """The relative fall in cost, and the change in slopes, from one exact Newton step."""
    centre, theta = np.median(X, axis=0), np.atleast_2d(fit.theta).copy()
    theta[:, 0] += theta[:, 1:] @ centre
    Z, free = np.column_stack([np.ones(len(X)), X - centre]), len(theta)
    scores = np.column_stack([np.zeros((len(X), len(fit.classes) - free)), Z @ theta.T])
    logs = special.log_softmax(scores, axis=1)
    log_likelihood = (weights * logs[np.arange(len(y)), y]).sum()
    assert_allclose(fit.log_likelihood, log_likelihood, 1e-8)

    p, onehot = np.exp(logs).T[-free:], np.eye(len(fit.classes))[y].T[-free:]
    ridge = np.tile(np.append(0, np.full(X.shape[1], fit.l2)), free)
    gradient = (weights * (p - onehot) @ Z).ravel() + ridge * theta.ravel()
    blocks = [
        [Z.T * (weights * p[a] * ((a == b) - p[b])) @ Z for a in range(free)] for b in range(free)
    ]
    hessian = np.block(blocks) + np.diag(ridge)
    size = np.sqrt(hessian.diagonal())
    step = np.linalg.lstsq(hessian / size / size[:, None], gradient / size, 1e-13)[0] / size
    return gradient @ step / 2 / -log_likelihood, np.abs(step.reshape(free, -1)[:, 1:]).max()


def awkward(kind, K):
    X, y, random = simulate(24_000, 8, K)
    match kind:
        case "sorted":
            X, y = X[np.argsort(y)], np.sort(y)
        case "alternating":
            y = np.arange(len(y)) % K
            X[:, 0] += y
        case "0.05% positives":
            y = np.minimum(y, K - 2)
            y[np.argsort(X[:, 0] + random.normal(size=len(y)))[-12:]] = K - 1
        case "rare dummies":
            X[:, 3:] = 0
            for j in range(3, 8):  # each lies within one class, so only the penalty holds it
                X[random.choice(np.flatnonzero(y == j % K), j - 2), j] = 1
        case "heavy tails":
            X = random.standard_cauchy(X.shape)
            y = (X[:, :K] + random.gumbel(size=(len(y), K))).argmax(axis=1)
        case "duplicate columns":
            X = np.column_stack([X, X[:, :2]])
        case "large offsets":
            X = X + 10.0 ** np.arange(8)
        case "fortran order":
            X = np.asfortranarray(X)
        case "correlated":
            X = (X[:, :1] + X / 100) * 10 ** random.uniform(-1, 3, 8)
        case "one wild value":
            X[12_345, 0] = -1e7
    return X, y


KINDS = ["sorted", "alternating", "0.05% positives", "heavy tails", "large offsets"]
KINDS += ["fortran order", "correlated", "one wild value"]
CASES = [(kind, l2) for kind in KINDS for l2 in (0, 1)]
CASES += [(kind, l2) for kind in ("rare dummies", "duplicate columns") for l2 in (1e-5, 1e-2)]


@pytest.mark.parametrize(("kind", "l2"), CASES)
@pytest.mark.parametrize(("fit_model", "K"), [(fit_binary, 2), (fit_softmax, 3)])
def test_awkward_data_reach_the_optimum(fit_model, K, kind, l2):
    X, y = awkward(kind, K)
    fit = fit_model(X, y, l2)
    gap, change = newton_check(fit, X, y)
    assert gap < (1e-9 if l2 else 1e-14)
    assert change < (2e-4 if l2 else 2e-7) * max(1, np.abs(fit.coef).max())


@pytest.mark.parametrize(
    ("fit_model", "shape"),
    [
        (fit_binary, (150, 900)),
        (fit_softmax, (60, 200, 3)),
        (fit_binary, (1500, 300)),
        (fit_softmax, (8000, 40, 6)),
        (fit_multinomial, (1500, 40, 6)),
    ],
)
def test_shapes_too_large_for_newton_at_every_step(fit_model, shape):
    X, y, random = simulate(*shape)
    X = (X + X[:, :1]) * 10 ** random.uniform(-1, 1, shape[1])
    assert newton_check(fit_model(X, y, l2=1), X, y)[0] < 1e-8


def test_uneven_weights_with_zeros():
    X, y, random = simulate(40_000, 5, 3)
    weights = random.lognormal(0, 3, len(y)) * (random.random(len(y)) < 0.7)
    assert newton_check(fit_multinomial(X, y, weights=weights), X, y, weights)[0] < 1e-14


@pytest.mark.parametrize(("weight", "unit"), [(1e-30, 1), (1e45, 1), (1, 1e-60), (1, 1e60)])
def test_what_single_precision_cannot_hold_costs_no_extra_passes(weight, unit):
    X, y, _ = simulate(30_000, 5)
    path, plain = [], []
    fit = fit_binary(X * unit, y, weights=np.full(len(y), weight), progress=path.append)
    assert_allclose(fit.coef * unit, fit_binary(X, y, progress=plain.append).coef, 1e-7)
    assert path[-1].passes < plain[-1].passes + 3


@pytest.mark.parametrize("reference", [0, 7, 11])
def test_many_classes_take_few_passes_whichever_is_the_reference(reference):
    X, y, _ = simulate(12_000, 20, 12)
    path = []
    fit = fit_multinomial(X, y, reference=reference, progress=path.append)
    errors = np.eye(12)[y] - fit.predict_proba(X)
    assert np.abs(errors.T @ X).max() < 1e-4 and path[-1].passes < 20


@pytest.mark.parametrize("m", [2_000, 20_000])
def test_a_rare_dummy_among_rare_events_is_still_diagnosed(m):
    """Newton's first step in such a column is thousands long."""
    X, _, random = simulate(m, 4)
    y = random.random(m) < 0.004
    X[:, 3] = np.arange(m) == np.argmax(y)
    with pytest.raises(SeparationError, match="by column 3"):
        fit_binary(X, y)
    assert newton_check(fit_binary(X, y, l2=0.01), X, y.astype(int))[0] < 1e-9


def test_results_are_deterministic():
    X, y, _ = simulate(30_000, 10, 3)
    assert np.array_equal(fit_softmax(X, y, 1).theta, fit_softmax(X.copy(), y, 1).theta)


@pytest.mark.parametrize(
    ("offset", "K", "weighted"), [(0, 2, False), (1e9, 3, False), (0, 2, True)]
)
def test_a_memory_mapped_table_is_not_copied(tmp_path, offset, K, weighted):
    X, y, _ = simulate(150_000, 20, K)
    np.save(tmp_path / "X.npy", X + offset)
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    weights = np.arange(len(y)) % 5.0 if weighted else None
    tracemalloc.start()
    fit_multinomial(mapped, y, weights=weights).standard_errors()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4


@pytest.mark.parametrize(
    ("shape", "outlier"),
    [((42_000, 50, K), far) for K in (2, 4) for far in (0, 1e4)] + [((21_000, 100, 3), 0)],
)
def test_the_largest_samples_leave_room_for_the_rest(shape, outlier):
    X, y, _ = simulate(*shape)
    X[7, 0] += outlier
    tracemalloc.start()
    fit_multinomial(X, y, l2=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4


def test_progress_shows_the_path_and_more_rows_take_no_more_passes():
    passes = []
    for m in (20_000, 200_000):
        path = []
        fit = fit_binary(*simulate(m, 10)[:2], l2=1, progress=path.append)
        assert [step.number for step in path] == list(range(len(path)))
        assert np.all(np.diff([step.cost for step in path]) <= 0)
        assert np.array_equal(path[-1].theta, fit.theta)
        passes.append(path[-1].passes)
    assert 1 < passes[1] <= passes[0] < 10


def test_a_long_step_does_not_silence_progress(monkeypatch):
    """Each evaluation waits to hear a report, which must come in the caller's own thread."""
    heard, evaluate, path = threading.Event(), Objective.evaluate, []

    def waiting(*arguments, **options):
        heard.clear()
        assert heard.wait(30)
        return evaluate(*arguments, **options)

    def listen(step):
        assert threading.current_thread() is caller
        path.append(step)
        heard.set()

    caller = threading.current_thread()
    monkeypatch.setattr(progress, "PATIENCE", 0.003)
    monkeypatch.setattr(Objective, "evaluate", waiting)
    fit_binary(*simulate(60_000, 10)[:2], progress=listen)
    numbers = [step.number for step in path]
    assert numbers == sorted(numbers) and np.bincount(numbers)[:-2].min() >= 2


@pytest.mark.parametrize("error", [KeyboardInterrupt, StopIteration])
def test_stopping_a_fit_during_a_step_stops_its_work(monkeypatch, error):
    stopped, evaluate, workers, finished = threading.Event(), Objective.evaluate, [], []

    def waiting(*arguments, **options):
        workers.append(threading.current_thread())
        assert stopped.wait(30)
        finished.append(evaluate(*arguments, **options))

    def stop(step):
        if workers:
            raise error

    monkeypatch.setattr(progress, "PATIENCE", 0.003)
    monkeypatch.setattr(Objective, "evaluate", waiting)
    with pytest.raises(error):
        fit_binary(*simulate(100, 3)[:2], progress=stop)
    stopped.set()
    workers[0].join(30)
    assert not workers[0].is_alive() and not finished


def test_progress_goes_on_during_a_linear_program(monkeypatch):
    heard, solve = threading.Event(), optimize.linprog

    def waiting(*arguments, **options):
        heard.clear()
        assert heard.wait(30)
        return solve(*arguments, **options)

    monkeypatch.setattr(progress, "PATIENCE", 0.003)
    monkeypatch.setattr(optimize, "linprog", waiting)
    with pytest.raises(SeparationError):
        fit_binary([1, 2, 3, 4], [0, 0, 1, 1], progress=lambda step: heard.set())


def test_a_rare_dummy_costs_few_extra_passes():
    X, y, _ = simulate(24_000, 8, 3)
    X[:, 0] = 0
    X[[np.flatnonzero(y == k)[5] for k in range(3)], 0] = 1
    path = []
    fit = fit_softmax(X, y, progress=path.append)
    assert newton_check(fit, X, y)[0] < 1e-14
    assert path[-1].passes < 25


def test_an_outlier_cannot_hide_the_gradient_of_a_rare_dummy():
    X, y, _ = simulate(2_000, 3)
    X[:, 0] = 0
    X[np.flatnonzero(y == 1)[:3], 0] = 1
    without = fit_binary(X, y, l2=1e-4)
    outlier = fit_binary(np.vstack([X, [1e7, 0, 0]]), np.append(y, 1), l2=1e-4)
    assert_allclose(outlier.theta, without.theta, 1e-5)


@pytest.mark.parametrize("kind", ["plain", "weights", "twins", "badly scaled", "faint penalty"])
def test_a_wide_table_is_solved_whether_or_not_its_rows_give_a_good_start(kind):
    X, y, random = simulate(120, 300)
    weights = random.integers(0, 9, len(y)) if kind == "weights" else np.ones(len(y))
    if kind == "twins":
        X[60:] = X[:60]
    if kind == "badly scaled":
        X = X.cumsum(axis=1) * 10 ** random.uniform(-2, 2, 300)
    steps = []
    fit = fit_binary(X, y, 1e-3 if kind == "faint penalty" else 1, weights, progress=steps.append)
    fall, _ = newton_check(fit, X, y, weights)
    assert fall * -fit.log_likelihood < 3e-10 * steps[-1].cost
    if kind in ("plain", "weights", "faint penalty"):
        assert steps[0].cost < steps[-1].cost * (1 + 1e-8)
