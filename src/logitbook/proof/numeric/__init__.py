"""The numerical evaluator. It is independent of the prover, and imports nothing from it.

It can veto a proof, and it must confirm a counterexample. It never proves a statement.
"""
