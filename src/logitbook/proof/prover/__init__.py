"""The symbolic prover. Every "proved" verdict depends on the rules in this package.

``converter`` turns SymPy expressions into ``terms``, applying ``derivatives``, ``limits``,
``integrals`` and ``series`` as it goes. ``zero_test`` then decides an equation by means of the
``normalizer``, and ``sign_analysis`` decides an inequality.
"""
