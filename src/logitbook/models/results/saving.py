"""A fit as plain values and arrays, which every later release must still be able to open.

docs/library.md defines the format. To change it, raise VERSION and keep reading the older ones.
"""

import copyreg
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from logitbook.models.data.features import read_features
from logitbook.models.data.rows import Rows
from logitbook.models.data.units import choose_units
from logitbook.models.diagnosis.collinearity import independent
from logitbook.models.families import family_for
from logitbook.models.inference.maximum import Maximum
from logitbook.models.objective import Objective
from logitbook.models.penalties import Firth, Penalty
from logitbook.models.results.fit import Fit
from logitbook.models.results.prediction import Layout, Predictor

State = dict[str, Any]

VERSION = 2
ATTRIBUTES = (
    *("model", "classes", "reference", "l2", "l1", "firth", "observations", "has_offset"),
    *("log_likelihood", "null_log_likelihood", "deviance", "cluster_count"),
)


@np.errstate(all="ignore")
def to_state(fit: Fit) -> State:
    """What the fit cannot give, such as the rows of an X that has changed, is stored as None."""
    predictor, layout, root, rows = fit._predictor, fit._predictor.layout, None, None
    with suppress(ValueError):
        root = fit._root()
    with suppress(ValueError):
        rows = _stored_rows(fit._rows())
    return {
        "version": VERSION,
        **{name: getattr(fit, name) for name in ATTRIBUTES},
        "columns": None if isinstance(fit.columns, range) else list(fit.columns),
        "theta": fit.theta,
        "score_theta": predictor.coefficients,
        "score_classes": np.argsort(
            np.arange(len(fit.classes)) == layout.family.pinned, stable=True
        ),
        "score_root": root,
        "origin": layout.origin,
        "scale": predictor.scale,
        "rows": rows,
    }


def _stored_rows(maximum: Maximum) -> State:
    data = maximum.objective().data
    return {
        "X": np.asarray(data.design.raw(slice(None))),
        "y": data.y.astype(np.int16),
        "weights": data.weights,
        "offset": data.offset,
        **{
            name: getattr(maximum, name) for name in ("total_rows", "positions", "clusters", "size")
        },
    }


def open_fit(state: State) -> Fit:
    """What ``pickle`` calls to rebuild a :class:`Fit`. Stored fits rely on this name."""
    require_readable(state, VERSION)
    state = _from_format_1(state) if state["version"] == 1 else state
    classes, columns, reference = state["classes"].tolist(), state["columns"], state["reference"]
    model, order, free = state["model"], state["score_classes"], len(state["score_theta"])
    family = family_for(
        len(order), int(order[-1]) if free < len(order) else None, model == "ordinal"
    )
    by_class = order[:free].argsort()
    state = state | {
        name: state[name].take(by_class, -2)
        for name in ("score_theta", "score_root")
        if state[name] is not None
    }
    position = None if reference is None else classes.index(reference)
    layout = Layout(model, family, position, state["origin"], state["l1"] > 0)
    return Fit(
        **{name: state[name] for name in ATTRIBUTES},
        columns=range(len(state["scale"])) if columns is None else tuple(columns),
        theta=np.array(state["theta"]),
        _predictor=Predictor(layout, state["score_theta"], state["scale"]),
        _maximum=None if state["rows"] is None else cache(partial(_maximum, state, layout)),
        _saved_root=state["score_root"],
    )


open_fit.__module__ = "logitbook"
copyreg.pickle(Fit, lambda fit: (open_fit, (to_state(fit),)))


@np.errstate(all="ignore")
def _maximum(state: State, layout: Layout) -> Maximum:
    """The stored rows and coefficients in standard units, which therefore need no format."""
    rows, family, theta = state["rows"], layout.family, state["score_theta"].copy()
    design = choose_units(rows["X"], None)
    design = replace(design, scale=state["scale"], stored=None)
    design = independent(design, None, read_features(rows["X"]))
    theta[:, 0] += theta[:, 1:] @ (design.centre - (0 if layout.origin is None else layout.origin))
    theta[:, 1:] *= design.scale
    if design.rotation is not None:
        theta = np.linalg.solve(design.rotation, theta.T).T
    flat = np.append(theta[:, 0], -theta[0, 1:]) if layout.model == "ordinal" else theta.ravel()
    data = Rows(design, rows["y"], family.K, rows["weights"], rows["offset"])
    objective = Objective(data, family, Firth() if state["firth"] else Penalty())
    rest = (rows[name] for name in ("total_rows", "positions", "clusters", "size"))
    return Maximum(objective, flat, None, *rest)


def _from_format_1(state: State) -> State:
    """Format 1 had no l1, Firth, trials, offsets or clusters, and kept the root of ``theta``."""
    new: State = {"l1": 0.0, "firth": False, "has_offset": False, "cluster_count": 0}
    new |= {"deviance": -2 * state["log_likelihood"], "score_root": None}
    theta, order, rows = state["score_theta"], state["score_classes"], state["rows"]
    if len(theta) == len(order) and not state["l2"]:  # an unpenalised softmax now pins a class
        new["score_theta"] = theta[:-1] - theta[-1]
    if state["covariance_root"] is not None:
        root = state["covariance_root"].T.reshape(-1, *theta.shape)
        root = np.insert(root, state["classes"].tolist().index(state["reference"]), 0, axis=1)
        new["score_root"] = root = root[:, order[:-1]] - root[:, order[-1:]]
        if state["origin"] is not None:
            root[..., 0] += root[..., 1:] @ state["origin"]
    if rows is not None:
        m = len(rows["y"])
        new["rows"] = rows | dict.fromkeys(["offset", "positions", "clusters"])
        new["rows"] |= {"total_rows": m, "size": m}
    return state | new


def require_readable(state: State, newest: int) -> None:
    """Raise if a later release wrote ``state``."""
    if state["version"] > newest:
        raise ValueError(
            f"This fit was saved in format {state['version']}, and this logitbook reads formats "
            f"up to {newest}. Upgrade logitbook to open it."
        )
