"""Unicode mathematics in the forms that the lexer reads: ² as ^{2}, ŷ as \\hat{y}, − as -."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby


def _get_greek_name(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return name.capitalize() if letter.isupper() else name


GREEK_LETTERS = {letter: _get_greek_name(letter) for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΦΨΩ"}
# Each is one token, equivalent to the LaTeX command of this name.
COMMAND_SYMBOLS = GREEK_LETTERS | {
    **{"ℓ": "ell", "∂": "partial", "∇": "nabla", "√": "sqrt", "∞": "infty", "⊤": "top"},
    **{"∑": "sum", "Σ": "sum", "∏": "prod", "Π": "prod", "∫": "int", "∈": "in", "∀": "forall"},
    **{"·": "cdot", "⋅": "cdot", "∙": "cdot", "•": "cdot", "×": "times", "⊙": "odot"},
    **{"≈": "approx", "±": "pm", "⇒": "Rightarrow", "∴": "therefore"},
}
_REPLACEMENTS = str.maketrans(
    {
        **{"−": "-", "–": "-", "∗": "*", "÷": "/", "∕": "/", "→": "->", "‖": "||", "∣": "|"},
        **{"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "≔": ":=", "←": ":="},
        **{"′": "'", "’": "'", "ʹ": "'", "″": "''"},
        **{"ℤ": r"\mathbb{Z}", "ℝ": r"\mathbb{R}", "ℕ": r"\mathbb{N}"},
        **{"𝟙": r"\mathbb{1}", "𝟏": r"\mathbb{1}", "𝕀": r"\mathbb{I}"},
        **dict.fromkeys("\u200b\u2061\u2062", ""),  # invisible
    }
)
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
_CHARACTER = re.compile(f".[{''.join(_ACCENTS)}]?", re.DOTALL)
_SCRIPT_OPERATORS = {"<super>": "^", "<sub>": "_"}


def normalize_unicode(source: str) -> tuple[str, Sequence[int]]:
    """Return the normalized text, and the offset in ``source`` of each position in that text.

    >>> normalize_unicode("θ⁻¹")
    ('θ^{-1}', [0, 1, 1, 1, 2, 3, 3])
    """
    if source.isascii():
        return source, range(len(source) + 1)
    parts: list[str] = []
    offsets = [0]

    def append(text: str, source_end: int) -> None:
        parts.append(text)
        offsets.extend([source_end] * len(text))

    for operator, characters in groupby(_CHARACTER.finditer(source), _get_script_operator):
        if operator:
            append(operator + "{", offsets[-1])
        for character in characters:
            append(_normalize_character(character[0]), character.end())
        if operator:
            append("}", offsets[-1])
    return "".join(parts), offsets


def _get_script_operator(character: re.Match[str]) -> str:
    """``^`` for a superscript character, ``_`` for a subscript, and otherwise nothing."""
    tag = unicodedata.decomposition(character[0][0]).partition(" ")[0]
    return _SCRIPT_OPERATORS.get(tag, "")


def _normalize_character(character: str) -> str:
    if character in COMMAND_SYMBOLS:
        return character
    decomposed = unicodedata.normalize("NFD", character)
    if accent := _ACCENTS.get(decomposed[1:]):
        return rf"\{accent}{{{_normalize_character(decomposed[0])}}}"
    text = unicodedata.normalize("NFKC", character.translate(_REPLACEMENTS))
    numerator, fraction_slash, denominator = text.partition("⁄")
    if numerator and fraction_slash:
        return rf"\frac{{{numerator}}}{{{denominator}}}"
    return text.translate(_REPLACEMENTS)
