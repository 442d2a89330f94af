"""The errors that a typed formula, declaration or derivation can raise."""

from logitbook.diagnostics.errors import DiagnosticError


class FormulaError(DiagnosticError):
    """A formula is invalid. A notebook shows the message and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


class AmbiguityError(FormulaError):
    """A formula has two meanings. The message says how to write each."""


class ShapeError(FormulaError):
    """The shapes of an operation's operands do not fit."""


class UndecidableError(FormulaError):
    """A formula is valid, but the checker can give no verdict on it."""


class StepError(FormulaError):
    """A step did not come out as claimed."""
