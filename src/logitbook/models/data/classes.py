"""Number the different values of a column: the classes of y, or the clusters."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logitbook.models.special import Integers

MOST_CLASSES = 1_000


def numbered(values: NDArray[Any]) -> tuple[list[Any], Integers]:
    """The different values, and each row's position among them."""
    if values.dtype.kind not in "biufU":
        cells = values.tolist()
        position = {cell: k for k, cell in enumerate(dict.fromkeys(cells))}
        return list(position), np.fromiter(map(position.__getitem__, cells), np.int32, len(cells))
    # Sorting a million labels is slow. Guess the classes from a few, and add any that were missed.
    found = np.unique(values[:: 1 + len(values) // 256])
    while len(found) <= 40 and (found == found).all():  # NaN would never be matched
        codes: Integers = np.full(len(values), -1, np.int8)
        for k, label in enumerate(found):
            codes += (values == label) * np.int8(k + 1)
        if codes.min() >= 0:
            return found.tolist(), codes
        found = np.union1d(found, values[codes < 0])
    found, codes = np.unique(values, return_inverse=True)
    return found.tolist(), codes


def sorted_classes(
    labels: list[Any], codes: Integers, declared: list[Any] | None, row: Callable[[Any], str]
) -> tuple[list[Any], Integers]:
    """The labels in their ``declared`` or natural order, and the codes to match.

    ``row`` names the first row that is marked in a mask.
    """
    first = labels[:MOST_CLASSES]  # any more will be refused
    if unusable := [k for k, label in enumerate(first) if not _is_label(label)]:
        raise ValueError(
            f"y has a missing or unusable label ({labels[unusable[0]]!r}) in "
            f"{row(codes == unusable[0])}. Fill it in, or drop the row."
        )
    is_text = [isinstance(label, str) for label in first]
    if any(is_text) and not all(is_text):
        k = is_text.index(not is_text[0])
        raise ValueError(
            f"y mixes text and numbers: it begins with {labels[0]!r}, "
            f"but {row(codes == k)} holds {labels[k]!r}."
        )
    _refuse_continuous(labels, len(codes))
    classes = sorted(labels, key=declared.index if declared else None)
    kind: Any = np.int8 if len(classes) < 128 else np.int16
    if classes != labels:
        codes = np.array([classes.index(label) for label in labels]).astype(kind)[codes]
    return classes, codes.astype(kind, copy=False)


def _is_label(cell: object) -> bool:
    if isinstance(cell, str | bytes):
        return bool(cell.strip())
    if isinstance(cell, int | float | Real | np.bool_):
        return abs(float(cell)) < np.inf
    return type(cell).__name__ == "Interval"  # the categories that pandas.cut makes


def _refuse_continuous(labels: list[Any], m: int) -> None:
    K, fraction = len(labels), next((x for x in labels if isinstance(x, float) and x % 1), None)
    if K > 2 and fraction:
        sign = f"it has values such as {fraction:g}"
        if all(isinstance(x, int | float) and 0 <= x <= 1 for x in labels):
            sign += ". For shares, give fit_binary the successes as y, and their trials as trials="
    elif max(20, m / 2) < K:
        sign = f"it has {K:,} different values in {m:,} rows"
    elif K > MOST_CLASSES:
        sign = f"it has {K:,} different values, and the limit is {MOST_CLASSES:,} classes"
    else:
        return
    raise ValueError(f"y looks like a continuous target, not like class labels: {sign}.")
