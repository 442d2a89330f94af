"""The exception for invalid input."""

from logitbook.diagnostics.core import Diagnostic


class DiagnosticError(ValueError):
    """Invalid input, described by ``diagnostic``."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic
