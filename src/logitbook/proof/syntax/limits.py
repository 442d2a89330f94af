"""Limits on the size of the input. Text beyond one is refused before it is checked."""

MAX_DERIVATION_LENGTH = 20_000  # characters
MAX_FORMULA_LENGTH = 2_000  # characters
MAX_BRACKET_DEPTH = 25
MAX_TREE_DEPTH = 100  # operations that follow or contain one another
