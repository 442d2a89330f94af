"""The search for a counterexample, with rigorous evaluation of the prover's terms at a point."""
