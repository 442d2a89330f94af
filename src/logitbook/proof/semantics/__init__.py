"""What a formula means, in three passes over its syntax tree.

``resolution`` finds what each name refers to, and builds the tree of ``nodes``. ``shape_checker``
checks that tree's shapes. ``lowering`` turns it into SymPy for the prover. ``builtins`` declares
the functions that every formula may use.
"""
