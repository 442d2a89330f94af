"""LaTeX templates, in which #1, #2, … stand for indices and then arguments."""

import re
from enum import IntEnum

from sympy.printing.latex import greek_letters_set, translate

_SYMBOL_NAMES = {
    *greek_letters_set,
    *(name.capitalize() for name in greek_letters_set),
    *("ell", "varepsilon", "varphi"),
}
_NAME_PARTS = re.compile(r"(.*?)_?(\d*)('*)")


class Precedence(IntEnum):
    """How tightly a typeset formula holds together."""

    SUM = 1
    OPEN = 2  # Σ, log and the like, which extend over all that follows them in a product
    PRODUCT = 3
    POWER = 4
    ATOM = 5


def get_default_template(name: str) -> str:
    """``theta1`` is θ₁, ``j'`` is j′, and a longer word is set upright."""
    parts = _NAME_PARTS.fullmatch(name)
    assert parts  # every part may be empty
    stem, digits, primes = parts.groups()
    stem = "lambda" if stem == "λ" else stem
    latex = translate(stem) if stem in _SYMBOL_NAMES else stem
    if latex == stem and len(stem) > 1:
        latex = r"\mathrm{" + stem.replace("_", r"\_") + "}"
    return latex + (f"_{{{digits}}}" if digits else "") + primes
