"""Typesetting formulas and conditions as LaTeX."""
