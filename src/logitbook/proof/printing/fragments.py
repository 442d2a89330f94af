"""Fragments of LaTeX, and the typographic rules for combining them."""

import re
from dataclasses import dataclass
from itertools import accumulate

from logitbook.proof.semantics.templates import Precedence

RELATION_COMMANDS = {
    **{"=": "=", "==": "=", ":=": ":=", "!=": r"\ne", "in": r"\in"},
    **{"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"},
}
_TALL_COMMAND = re.compile(r"\\(frac|sum|prod|int|lim|binom|begin)(?![a-z])")
_INVISIBLE = re.compile(
    r"\\(?:[bB]igg?[lr]|left|right|frac|mathrm|mathbf|operatorname|,)|\(i\)|[{}^_\s]"
)
_ESCAPES = {"\\": r"\backslash ", "^": r"\hat{}", "~": r"\sim "}


@dataclass(frozen=True)
class Fragment:
    text: str
    precedence: Precedence = Precedence.ATOM
    is_product: bool = False  # and so needs brackets as a factor, to show the author's grouping

    def enclose_below(self, precedence: Precedence) -> str:
        """The text, in brackets if it holds together less tightly than ``precedence``."""
        return self.text if self.precedence >= precedence else add_brackets(self.text)


def is_tall(text: str) -> bool:
    return bool(_TALL_COMMAND.search(text))


def add_brackets(text: str, brackets: str = "()") -> str:
    """Brackets just large enough: around a sum they clear the Σ, but not its limits."""
    left, right = brackets[0], brackets[1]
    if r"\begin" in text or r"\Biggl" in text or (r"\frac" in text and r"\sum" in text):
        return rf"\left{left} {text} \right{right}"
    if r"\biggl" in text:
        size = "Bigg"
    elif is_tall(text):
        size = "bigg"
    elif r"\bigl" in text:
        size = "Big"
    elif "(" in text or "^" in text:
        size = "big"
    else:
        return f"{left}{text}{right}"
    return rf"\{size}l{left}{text}\{size}r{right}"


def format_arguments(arguments: list[str]) -> str:
    text = ", ".join(arguments)
    is_small = not is_tall(text) and "(" not in text.replace("^{(", "")
    return f"({text})" if is_small else add_brackets(text)


def add_superscript(base: Fragment, superscript: str) -> Fragment:
    has_superscript = re.search(r"(\^(\{[^{}]*\}|\\?\w+)|')(_\{[^{}]*\})?$", base.text)
    needs_brackets = base.precedence < Precedence.ATOM or has_superscript
    text = add_brackets(base.text) if needs_brackets else base.text
    return Fragment(f"{text}^{{{superscript}}}", Precedence.POWER)


def estimate_width(text: str) -> int:
    """An approximate count of the characters that a formula shows."""
    return len(re.sub(r"\\[a-zA-Z]+", "x", _INVISIBLE.sub("", text)))


def has_detached_factor(text: str) -> bool:
    """Whether a later factor could be taken to stand outside a ∏ or log that precedes ``text``."""
    while (shorter := re.sub(r"\{[^{}]*\}", "", text)) != text:
        text = shorter
    return bool(re.search(r"/|.\\(cdot|times|sum|prod|lim|int)", text))


def can_follow_log(operand: Fragment) -> bool:
    """Whether ``log`` needs no brackets around this: a name, a lone fraction or a sum."""
    text = operand.text
    if text.startswith(r"\frac"):
        depths = accumulate((c == "{") - (c == "}") for c in text.removeprefix(r"\frac"))
        return list(depths).count(0) == 2
    if operand.precedence == Precedence.POWER:
        return text.startswith("e^")
    if operand.precedence == Precedence.OPEN:
        return text.startswith((r"\sum", r"\prod")) and not has_detached_factor(text)
    return operand.precedence == Precedence.ATOM


def format_prose(text: str) -> str:
    """Words with ``$…$`` in them, for use inside a formula."""
    parts = text.split("$")
    parts[::2] = map(_escape_words, parts[::2])
    return "".join(parts)


def _escape_words(words: str) -> str:
    parts = re.split(r"([\\{}%&#_^~])", words)
    parts[::2] = [rf"\text{{{part}}}" if part else "" for part in parts[::2]]
    parts[1::2] = [_ESCAPES.get(character, "\\" + character) for character in parts[1::2]]
    return "".join(parts)
