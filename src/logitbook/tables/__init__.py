"""From a file and a formula to a fit that works on raw rows. It needs the ``tables`` extra."""

import copyreg
from typing import Any

from logitbook.extras import from_extra

with from_extra("tables"):
    import formulaic  # noqa: F401
    import pandas  # noqa: F401

from logitbook.tables import saving as _saving
from logitbook.tables.fit import FormulaFit
from logitbook.tables.fitting import fit_formula
from logitbook.tables.term_tests import TermTests
from logitbook.tables.validation import HeldOut

__all__ = ["FormulaFit", "HeldOut", "TermTests", "fit_formula", "open_formula_fit"]


def open_formula_fit(state: dict[str, Any]) -> FormulaFit:
    """What ``pickle`` calls to rebuild a :class:`FormulaFit`. Stored fits rely on this name."""
    return _saving.from_state(state)


# Registered here, and not as FormulaFit.__reduce__, so that fit.py need not import its serializer.
copyreg.pickle(FormulaFit, lambda fit: (open_formula_fit, (_saving.to_state(fit),)))
