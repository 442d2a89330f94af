"""How a refusal is worded and shown."""

from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any

import pandas as pd

from logitbook.models.errors import listing

BACKTICKS = "In a formula, a name with spaces or signs goes in backticks, as in `price ($)`."


class Doubt(ValueError):
    """Cells of one column that could mean two things.

    With ``missing`` they may be marks for a gap. Declaring the ``dtype`` would keep them.
    """

    def __init__(
        self, cells: pd.Series, advice: str, missing: bool = False, dtype: str = ""
    ) -> None:
        self.finding = holds(cells)
        super().__init__(f"{self.finding} {advice}")
        self.name, self.advice, self.dtype = cells.name, advice, dtype
        self.missing = [tidy(cell) for cell in cells.unique()[:12]] if missing else []

    def __reduce__(self) -> tuple[Any, ...]:
        return ValueError, self.args  # so that it can cross from a worker process


def one_message(doubts: Sequence[Doubt]) -> str:
    """Every doubtful column, with each piece of advice once and one option for all the gaps."""
    lines = []
    for advice in dict.fromkeys(doubt.advice for doubt in doubts):
        alike = [doubt for doubt in doubts if doubt.advice == advice]
        if alike[0].dtype:
            types = ", ".join(f"{doubt.name!r}: {doubt.dtype}" for doubt in alike)
            advice += f" To keep them as they are, add to read: 'dtype': {{{types}}}."
        lines.append(" ".join([*(doubt.finding for doubt in alike), advice]))
    if missing := {doubt.name: doubt.missing for doubt in doubts if doubt.missing}:
        lines.append(f"To read them as missing, add to read: 'na_values': {missing}.")
    return "\n".join(lines)


def holds(cells: pd.Series) -> str:
    values = listing("the value", "the values", [tidy(cell) for cell in cells.unique()], most=4)
    return f"Column {cells.name!r} holds {values} in {named_rows(cells.index)}."


def named_rows(index: pd.Index) -> str:
    return listing("row", "rows", index.tolist(), most=6)


def tidy(cell: Any) -> Any:
    """A cell as a plain value that prints as it was written: 3, not ``np.float64(3.0)``."""
    cell = cell.item() if hasattr(cell, "item") else cell
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else cell
    return cell if isinstance(cell, int | str) else str(cell)


def refuses_plainly[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Have Jupyter show a refusal as its message alone. ``%debug`` still has the traceback."""

    @wraps(function)
    def wrapped(*args: Arguments.args, **named: Arguments.kwargs) -> Result:
        try:
            return function(*args, **named)
        except (ValueError, OSError) as error:
            lines = [
                f"{'ValueError' if isinstance(error, Doubt) else type(error).__name__}: {error}"
            ]
            vars(error)["_render_traceback_"] = partial(list, lines)
            raise

    return wrapped
