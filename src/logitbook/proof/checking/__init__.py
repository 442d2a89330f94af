"""From the lines of a derivation to the claims that the prover decides."""
