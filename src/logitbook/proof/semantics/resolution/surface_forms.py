"""The ways in which a name may be written: as it is printed, as it is typed, and variants.

A name's LaTeX template is a pattern over token trees, in which #1, #2, … match any tokens.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from logitbook.proof.errors import FormulaError
from logitbook.proof.semantics.resolution.scope import Scope
from logitbook.proof.semantics.symbol_table import (
    SymbolTable,
    get_parameter_axes,
    remove_primes,
)
from logitbook.proof.syntax.lexer import tokenize
from logitbook.proof.syntax.token_trees import build_token_trees
from logitbook.proof.syntax.tokens import Kind, Token, Tokens, remove_braces

type Captures = dict[int, Tokens]  # what #1, #2, … matched


@dataclass(frozen=True)
class SurfaceForm:
    """``x^{(#1)}_{#2}`` is a base with two scripts; ``p(#1; #2)`` is a base with a tail."""

    base: str
    is_bold: bool = False
    prime_count: int = 0
    subscript: Tokens = ()
    superscript: Tokens = ()
    tail: Tokens = ()
    index_count: int = 0  # how many indices the name has when it is written so
    is_variant: bool = False  # the book would not print it so

    @property
    def is_row(self) -> bool:
        """Whether the superscript is an index in brackets."""
        if [token.brackets for token in self.superscript] != ["()"]:
            return False
        return [token.kind for token in self.superscript[0].children] == [Kind.PLACEHOLDER]


@lru_cache(maxsize=1024)
def _parse_pattern(latex: str) -> Tokens:
    return tuple(build_token_trees(tokenize(latex, is_template=True)))


@lru_cache(maxsize=1024)
def _parse_template(latex: str) -> SurfaceForm | None:
    """None for a template that can be printed but not read."""
    try:
        tokens = list(_parse_pattern(latex))
    except FormulaError:
        return None
    if not tokens:
        return None
    base, prime_count = tokens.pop(0), 0
    scripts: dict[str, Tokens] = {"_": (), "^": ()}
    while tokens and (tokens[0].value == "'" or (tokens[0].value in scripts and tokens[1:])):
        operator = tokens.pop(0).value
        if operator == "'":
            prime_count += 1
        else:
            scripts[operator] = remove_braces(tokens.pop(0))
    return SurfaceForm(base.value, base.is_bold, prime_count, scripts["_"], scripts["^"], tokens)


def find_surface_forms(scope: Scope, base: str) -> Iterator[tuple[str, SurfaceForm]]:
    """Each name that can start with the word ``base``, with each way of writing it."""
    for name, declaration in scope.symbols.items():
        templates = [_parse_template(latex) for latex in declaration.templates]
        stem = remove_primes(name)
        if stem != base and not any(template and template.base == base for template in templates):
            continue
        for index_count in range(scope.get_rank(name) + 1):
            printed = templates[min(index_count, len(templates) - 1)]
            variants = []
            if printed and printed.base == base:
                yield name, replace(printed, index_count=index_count)
                has_scripts = printed.subscript or printed.superscript
                if printed.is_row:  # y_i for y^{(i)}
                    variants.append(SurfaceForm(base, printed.is_bold))
                elif index_count and len(declaration.axes) == 2 and not has_scripts:
                    variants.append(replace(printed, superscript=_parse_pattern("(#1)")))  # θ^{(k)}
            elif templates[0] and templates[0].base == base:  # Θ_{kj} for θ_{kj}
                variants.append(templates[0])
            if stem == base:
                variants.append(SurfaceForm(base, prime_count=len(name) - len(stem)))
                if printed and printed.is_row:  # X^{(i)} for x^{(i)}
                    variants.append(replace(printed, base=base, is_bold=False))
            for variant in variants:
                yield name, replace(variant, index_count=index_count, is_variant=True)


def match_pattern(pattern: Tokens, tokens: Tokens, captures: Captures) -> bool:
    """Whether ``tokens`` match ``pattern``. What its placeholders match goes into ``captures``."""
    if not pattern or not tokens:
        return not pattern and not tokens
    expected, actual = pattern[0], tokens[0]
    if expected.kind is Kind.PLACEHOLDER:
        for end in range(1, len(tokens) + 1):
            captures[int(expected.value[1])] = tokens[:end]
            if match_pattern(pattern[1:], tokens[end:], captures):
                return True
        return False
    if "{}" in (expected.brackets, actual.brackets):
        is_match = match_pattern(remove_braces(expected), remove_braces(actual), captures)
    else:
        is_match = _get_match_key(expected) == _get_match_key(actual) and match_pattern(
            expected.children, actual.children, captures
        )
    return is_match and match_pattern(pattern[1:], tokens[1:], captures)


def _get_match_key(token: Token) -> tuple[Kind, str, str]:
    return token.kind, token.value, token.brackets


def get_parameter_ranks(scope: Scope, name: str) -> list[int]:
    declaration = scope.symbols.get(name) or scope.symbols[remove_primes(name)]
    return [len(axes) for axes in get_parameter_axes(scope.symbols, declaration)]


def may_be_in_range(scope: Scope, array_name: str, index: Tokens) -> bool:
    """Whether an array can have this first index. ``p[k]`` for k below K leaves p_K free."""
    first_axis, value = scope.symbols[array_name].axes[:1], index[0].value
    if value.isdigit():
        excesses = [
            excess
            for first, last in first_axis
            for excess in (first - int(value), int(value) - last)
        ]
    elif scope.is_index(value):
        return True
    else:
        symbol = scope.symbols[value].symbol if value in scope.symbols else None
        if not getattr(symbol, "is_integer", False) or scope.get_rank(value):
            return False
        excesses = [symbol - last for _, last in first_axis]
    return not any(excess.is_Integer and excess > 0 for excess in excesses)


def find_name_printed_alike(symbols: SymbolTable, name: str) -> str | None:
    """Another name that is printed as this one is, as ``theta[1]`` is printed as ``theta1``."""
    scope = Scope(symbols)
    templates = map(_parse_template, symbols[name].templates)
    for base in dict.fromkeys(template.base for template in templates if template):
        printed = [pair for pair in find_surface_forms(scope, base) if not pair[1].is_variant]
        for own in (pair for pair in printed if pair[0] == name):
            for other in printed:
                if other[0] != name and _are_printed_alike(scope, own, other):
                    return other[0]
    return None


def _are_printed_alike(scope: Scope, *pairs: tuple[str, SurfaceForm]) -> bool:
    """Whether the form with fewer indices is an instance of the other."""
    (name, specific), (general_name, general) = sorted(pairs, key=lambda pair: pair[1].index_count)
    if (specific.is_bold, specific.prime_count) != (general.is_bold, general.prime_count):
        return False
    if get_parameter_ranks(scope, name) != get_parameter_ranks(scope, general_name):
        return False
    if general.index_count > specific.index_count + 1:
        return False
    captures: Captures = {}
    parts = zip(_get_printed_parts(general), _get_printed_parts(specific), strict=True)
    if not all(match_pattern(pattern, tokens, captures) for pattern, tokens in parts):
        return False
    if any(len(tokens) > 1 for tokens in captures.values()):
        return False
    literals = [tokens for tokens in captures.values() if not _count_placeholders(tokens)]
    return all(may_be_in_range(scope, general_name, literal) for literal in literals)


def _get_printed_parts(form: SurfaceForm) -> tuple[Tokens, Tokens, Tokens]:
    """The superscript, subscript and tail. Indices that the template omits join the subscript."""
    shown_count = _count_placeholders([*form.subscript, *form.superscript, *form.tail])
    omitted = range(form.index_count, shown_count, -1)
    subscript = [*form.subscript, *_parse_pattern("".join(f"#{number}" for number in omitted))]
    return form.superscript, subscript, form.tail


def _count_placeholders(pattern: Tokens) -> int:
    return sum(
        1 if token.kind is Kind.PLACEHOLDER else _count_placeholders(token.children)
        for token in pattern
    )
