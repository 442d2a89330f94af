"""Parsing a list of conditions or declarations, such as "for whole w > 0 and y in {0, 1}"."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from logitbook.diagnostics import syntax as messages
from logitbook.proof.errors import AmbiguityError, FormulaError
from logitbook.proof.syntax.tokens import (
    COMPARISON_OPERATORS,
    Kind,
    Token,
    Tokens,
    get_span,
    join_values,
    quote,
)

# These patterns match tokens' values, each followed by one space.
_QUANTIFIER = "(?:at |for )?(?:every|all|each|any) |forall "
_CONNECTIVE = f"{_QUANTIFIER}|(?:[,;:]|and|[Ff]or|[Ww]here|with|when|if) "
_INTEGER = "(?:whole(?: numbers?)?|integers?) "
_INTEGER_SUFFIX = f"(?:is |are )?(?:an? )?{_INTEGER}"
_ELLIPSIS = r", (\d+ , )?\.\.\. , "
_INDEX_DECLARATION = re.compile(
    r"([^=]+?)\s*(?:=|\\?in\b|∈)\s*\\?\{?\s*(\d+)\s*,?\s*(?:\d+\s*,\s*)?"
    r"(?:\.\.\.?|…|\\[lc]?dots)\s*,?\s*(.+?)\s*(?:\\?\})?"
)
_MAX_PHRASE_LENGTH = 6  # tokens
_INEQUALITIES = ("<", "<=", ">", ">=")


@dataclass(frozen=True)
class Clause:
    """One item of the list: its subject, and what it says of that."""

    subject: Tokens
    prefix: Tokens = ()  # the "0 <" of 0 < p < 1
    suffix: Tokens = ()  # the "< 1"
    is_integer: bool = False
    connective: str = ""  # the words or comma before it, each followed by a space

    @property
    def is_bare(self) -> bool:
        return not (self.prefix or self.suffix or self.is_integer)

    @property
    def is_quantified(self) -> bool:
        return bool(re.search(_QUANTIFIER, self.connective))

    @property
    def follows_comma(self) -> bool:
        return self.connective == ", "

    def is_member_of(self, number_set: str) -> bool:
        r"""Whether the suffix is ``\in \mathbb{number_set}``."""
        return join_values(self.suffix) == f"inmathbb {number_set}"


def parse_conditions(tokens: Tokens) -> list[Clause]:
    """In "a, b > 0" the bound applies to both."""
    clauses = _parse_clauses(tokens)
    for index in reversed(range(len(clauses) - 1)):
        clause, following = clauses[index : index + 2]
        shares_bound = clause.is_bare and following.follows_comma and not following.prefix
        if shares_bound and not clause.is_quantified:
            clauses[index] = replace(
                clause, suffix=following.suffix, is_integer=following.is_integer
            )
    return clauses


def parse_declarations(tokens: Tokens) -> list[Clause]:
    """A name may be declared with no bound, so "a, b > 0" is ambiguous."""
    clauses = _parse_clauses(tokens)
    for clause, following in pairwise(clauses):
        may_share_bound = following.follows_comma and following.suffix and not clause.suffix
        if may_share_bound and not following.is_member_of("R"):
            name, bound = quote(clause.subject), quote(following.suffix)
            last = f"{quote(following.subject)} {bound}"
            options = (f"{name} and {last}", f"{name} {bound} and {last}")
            span = get_span([*clause.subject, *following.suffix])
            raise AmbiguityError(messages.AMBIGUOUS(span, text=f"{name}, {last}", options=options))
    return clauses


def _parse_clauses(tokens: Tokens) -> list[Clause]:
    remaining = tokens[:-1] if tokens and tokens[-1].value == "." else tokens
    clauses: list[Clause] = []
    connective = ""
    body: list[Token] = []
    while remaining:
        if length := _match_phrase(remaining, _CONNECTIVE):
            if ellipsis_length := _match_phrase(remaining, _ELLIPSIS):  # as in 1, …, n
                length = ellipsis_length
                body += remaining[:length]
            else:
                if body:
                    clauses.append(_parse_clause(body, connective))
                    connective, body = "", []
                connective += "".join(f"{token.value.lower()} " for token in remaining[:length])
        else:
            length = 1
            body.append(remaining[0])
        remaining = remaining[length:]
    if body:
        clauses.append(_parse_clause(body, connective))
    _reject_shared_range(clauses)
    return clauses


def _reject_shared_range(clauses: list[Clause]) -> None:
    """In "0 < a, b < 1", each may have one bound or both."""
    for first, second in pairwise(clauses):
        is_half_range = first.prefix and not first.suffix and second.suffix and not second.prefix
        if second.follows_comma and is_half_range:
            halves = [*first.prefix, *first.subject], [*second.subject, *second.suffix]
            span = get_span([*halves[0], *halves[1]])
            options = (messages.OPTION_FULL_CONDITIONS(), messages.OPTION_JOIN_WITH_AND())
            text = ", ".join(quote(half) for half in halves)
            raise AmbiguityError(messages.AMBIGUOUS(span, text=text, options=options))


def _match_phrase(tokens: Tokens, pattern: str) -> int:
    """The number of leading tokens that match ``pattern``."""
    values = (token.value.replace(" ", "-") for token in tokens[:_MAX_PHRASE_LENGTH])
    match = re.match(pattern, "".join(f"{value} " for value in values))
    return match[0].count(" ") if match else 0


def _parse_clause(tokens: Tokens, connective: str) -> Clause:
    prefix_length = _match_phrase(tokens, _INTEGER)
    tokens, is_integer = tokens[prefix_length:], prefix_length > 0
    for index in range(1, len(tokens)):
        if _match_phrase(tokens[index:], _INTEGER_SUFFIX) == len(tokens) - index:
            tokens, is_integer = tokens[:index], True
            break
    start, end = _find_subject(tokens)
    return Clause(tokens[start:end], tokens[:start], tokens[end:], is_integer, connective)


def _find_subject(tokens: Tokens) -> tuple[int, int]:
    """The start and end of the subject: the p of ``0 < p < 1``, ``p > 0`` or ``0 < p``."""
    relations = [
        index
        for index, token in enumerate(tokens)
        if token.value in COMPARISON_OPERATORS or token.value == "in"
    ]
    match relations:
        case []:
            return 0, len(tokens)
        case [index]:
            is_constant = all(t.kind in (Kind.NUMBER, Kind.OPERATOR) for t in tokens[:index])
            if is_constant and tokens[index].value in _INEQUALITIES:
                return index + 1, len(tokens)
            return 0, index
        case [first, second]:
            return first + 1, second
    raise FormulaError(messages.TOO_MANY_BOUNDS(get_span(tokens), text=quote(tokens)))


def match_index_declaration(text: str) -> tuple[str, str, str] | None:
    """The indices, first value and last value in ``i = 1, ..., m`` or ``k, c in {1, …, K}``."""
    match = _INDEX_DECLARATION.fullmatch(text)
    return (match[1].replace(",", " "), match[2], match[3]) if match else None
