"""From text to a syntax tree, with no knowledge of the declared names.

``lexer`` makes tokens, ``derivations`` divides them into lines, ``token_trees`` pairs their
brackets, and ``parser`` builds the nodes of ``ast``. ``clauses`` parses lists of conditions.
"""
