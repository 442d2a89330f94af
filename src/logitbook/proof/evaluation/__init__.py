"""Evaluating a resolved tree numerically, as a check on the prover with which it shares no rule."""
