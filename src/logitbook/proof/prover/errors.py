"""The exception that ends a proof attempt."""

from logitbook.diagnostics import Diagnostic


class UndecidedError(Exception):
    """No rule applies, or the statement is ambiguous. ``diagnostic`` is the hint for the reader."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic
