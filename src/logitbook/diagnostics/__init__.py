"""Messages for the reader as data: an identifier, parameters and a source span.

``core`` has the types. Each other module is the catalogue of one part of the package, with every
message in English and in Chinese. None of them imports SymPy or NumPy.
"""

from . import exercises, prover, review, semantics, syntax
from .core import LANGUAGES, Diagnostic, Language, Message, Span, join_sentences

__all__ = [
    "LANGUAGES",
    "Diagnostic",
    "Language",
    "Message",
    "Span",
    "exercises",
    "join_sentences",
    "prover",
    "review",
    "semantics",
    "syntax",
]
