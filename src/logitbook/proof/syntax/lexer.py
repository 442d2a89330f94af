"""The one lexer, for the book's own style, plain text, Unicode and LaTeX in any mixture."""

import re

from logitbook.diagnostics import Span
from logitbook.proof.syntax.tokens import Kind, Token, normalize_word
from logitbook.proof.syntax.unicode import COMMAND_SYMBOLS, normalize_unicode

_END = r"(?![a-zA-Z])"  # of a command's name
_SIZE = rf"\\(?:left|right|middle|[bB]igg?[lrm]?){_END}\s*"
_BAR = rf"\s*(?:\||\\vert{_END})"
_ENVIRONMENT = r"(?:align(?:ed|at)?|flalign|eqnarray|equation|gather(?:ed)?|split|multline|array)"
_SYMBOL = f"[{''.join(COMMAND_SYMBOLS)}]"
_LETTER = rf"(?:(?!{_SYMBOL})[^\W\d_])"
_PRIME = r"\\prime\s*"

# A token's kind, its pattern, and its value if that is not its text. The first match wins.
_RULES: list[tuple[Kind, str, str | None]] = [
    (Kind.NEWLINE, r"\r\n?|\n", None),
    (Kind.SPACE, r"[^\S\r\n]+", None),
    (Kind.IGNORED, r"\b(?:np|numpy|math|sympy)\.(?=[a-z])", None),
    (Kind.WORD, rf"{_LETTER}+(?:\\_[^\W_]+)*", None),
    (Kind.NUMBER, r"(?:[0-9]+(?:\.[0-9]+|\.(?![A-Za-z.]))?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?", None),
    (Kind.OPERATOR, rf"\^\s*\{{\s*{_PRIME}{_PRIME}\}}", "''"),
    (Kind.OPERATOR, rf"\^\s*(?:\\prime|\{{\s*{_PRIME}\}})", "'"),
    (Kind.OPERATOR, r"\*\*|[<>=!:]=|->|\|\||\.\.\.|\.T(?![a-z])|[-+*/@^_=<>,;:|!'&%.]", None),
    (Kind.OPEN, rf"(?:{_SIZE})?\(", "("),
    (Kind.CLOSE, rf"(?:{_SIZE})?\)", ")"),
    (Kind.OPEN, rf"(?:{_SIZE})?\[", "["),
    (Kind.CLOSE, rf"(?:{_SIZE})?\]", "]"),
    (Kind.OPEN, r"\{", "{"),
    (Kind.CLOSE, r"\}", "}"),
    (Kind.OPEN, rf"(?:{_SIZE})?\\(?:\{{|lbrace)", r"\{"),
    (Kind.CLOSE, rf"(?:{_SIZE})?\\(?:\}}|rbrace)", r"\}"),
    (Kind.OPEN, rf"\\(?:left|[bB]igg?l){_BAR}|(?:{_SIZE})?\\lvert{_END}", "|"),
    (Kind.CLOSE, rf"\\(?:right|[bB]igg?r){_BAR}|(?:{_SIZE})?\\rvert{_END}", "|"),
    (Kind.OPEN, rf"(?:{_SIZE})?(?:\\langle{_END}|⟨)", "<"),
    (Kind.CLOSE, rf"(?:{_SIZE})?(?:\\rangle{_END}|⟩)", ">"),
    (Kind.OPEN, r"\\begin\{d?cases\}", "cases"),
    (Kind.CLOSE, r"\\end\{d?cases\}", "cases"),
    (Kind.ROW_BREAK, r"\\\\(?:\[[\d.]+[a-z]*\])?", "\\\\"),
    (Kind.DISPLAY, r"\$\$|\\[\[\]]", None),
    (Kind.DISPLAY, rf"\\(?:begin|end)\{{{_ENVIRONMENT}\*?\}}(?:\{{(?:\d|[lcr]+)\}})?", None),
    (Kind.ANNOTATION, r"\\(?:tag\*?|label)\{[^{}]*\}|```\w*", None),
    (Kind.ANNOTATION, rf"\\(?:nonumber|notag|displaystyle|small){_END}", None),
    (Kind.SPACE, rf"\\q?quad{_END}|\\[,;:()\s]|[~$]", None),
    (Kind.DECORATION, rf"\\(?:boxed|textstyle|rm|bf){_END}|\\(?:text)?color\{{\w+\}}|`", None),
    (Kind.IGNORED, rf"{_SIZE}\.?|\\(?:no)?limits{_END}|\\!", None),
    (Kind.OPERATOR, r"\\(?:overset|stackrel)\{(?:[^{}]|\{[^{}]*\})*\}\{=\}", "="),
    (Kind.OPERATOR, r"\\not\s*=", "!="),
    (Kind.OPERATOR, r"\\\|", "||"),
    (Kind.OPERATOR, r"\\%", "%"),
    (Kind.WORD, rf"\\[a-zA-Z]+|{_SYMBOL}", None),
]
_FORMULA_RULES = [*_RULES, (Kind.REASON, r"#[^\r\n]*", None), (Kind.INVALID, ".", None)]
_TEMPLATE_RULES = [*_RULES, (Kind.PLACEHOLDER, "#[0-9]", None), (Kind.INVALID, ".", None)]
_FORMULA_PATTERN, _TEMPLATE_PATTERN = (
    re.compile("|".join(f"({pattern})" for _, pattern, _ in rules))
    for rules in (_FORMULA_RULES, _TEMPLATE_RULES)
)

_OPERATOR_COMMANDS = {
    **dict.fromkeys(["le", "leq", "leqslant"], "<="),
    **dict.fromkeys(["ge", "geq", "geqslant"], ">="),
    **dict.fromkeys(["ne", "neq"], "!="),
    **dict.fromkeys(["to", "rightarrow"], "->"),
    **dict.fromkeys(["coloneqq", "leftarrow", "gets"], ":="),
    **dict.fromkeys(["mid", "vert"], "|"),
    **dict.fromkeys(["Vert", "lVert", "rVert"], "||"),
    **dict.fromkeys(["dots", "ldots", "cdots"], "..."),
    **{"lt": "<", "gt": ">", "cdot": "·", "times": "×", "div": "/", "ast": "*"},
    **{"colon": ":", "over": "over"},
}
_COMMAND_SYNONYMS = {
    **dict.fromkeys(["dfrac", "tfrac", "cfrac"], "frac"),
    **dict.fromkeys(["dbinom", "tbinom"], "binom"),
    **dict.fromkeys(["land", "wedge"], "and"),
    **dict.fromkeys(["mathbbm", "mathds"], "mathbb"),
    **{"widehat": "hat", "widetilde": "tilde", "overline": "bar"},
    **{"intercal": "top", "infty": "oo"},
}


def tokenize(source: str, *, is_template: bool = False) -> list[Token]:
    r"""Every character of ``source`` belongs to one token. Nothing is an error yet.

    ``#`` starts a reason, unless ``is_template``, where ``#1`` is a placeholder.

    >>> [token.value for token in tokenize(r"\theta²≤1")]
    ['theta', '^', '{', '2', '}', '<=', '1']
    """
    normalized, offsets = normalize_unicode(source)
    rules = _TEMPLATE_RULES if is_template else _FORMULA_RULES
    pattern = _TEMPLATE_PATTERN if is_template else _FORMULA_PATTERN
    tokens = []
    for match in pattern.finditer(normalized):
        kind, _, value = rules[(match.lastindex or 0) - 1]
        span = Span(source, offsets[match.start()], offsets[match.end()])
        text = source[span.start : span.end]
        if kind is Kind.WORD:
            tokens.append(_make_word(match[0], text, span))
        elif value == "''":
            tokens += [Token(kind, "'", text, span), Token(kind, "'", "", span)]
        else:
            tokens.append(Token(kind, value or match[0], text, span))
    return tokens


def _make_word(word: str, text: str, span: Span) -> Token:
    """A plain word, or the word or operator that a command stands for."""
    if word in COMMAND_SYMBOLS:
        command = COMMAND_SYMBOLS[word]
    elif word.startswith("\\"):
        command = word[1:]
    else:
        return Token(Kind.WORD, normalize_word(word.replace("\\", "")), text, span, latex=word)
    if command in _OPERATOR_COMMANDS:
        return Token(Kind.OPERATOR, _OPERATOR_COMMANDS[command], text, span)
    value = normalize_word(_COMMAND_SYNONYMS.get(command, command))
    return Token(Kind.WORD, value, text, span, latex=f"\\{command}", is_plain=False)
