"""Finding which declared name a word stands for, from the scripts and brackets that follow it."""

from dataclasses import dataclass

from logitbook.diagnostics import Span
from logitbook.diagnostics import semantics as messages
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.resolution.resolver import Resolver, make_ambiguity_error
from logitbook.proof.semantics.resolution.scope import Scope
from logitbook.proof.semantics.resolution.surface_forms import (
    Captures,
    SurfaceForm,
    find_surface_forms,
    get_parameter_ranks,
    match_pattern,
    may_be_in_range,
)
from logitbook.proof.semantics.resolution.words import (
    get_canonical_word,
    is_index_list,
    split_indices,
    starts_declared_name,
    take_script,
)
from logitbook.proof.syntax import ast
from logitbook.proof.syntax.tokens import Kind, Token, Tokens, join_values, quote, remove_braces

# A match's penalty measures how far the text is from the way in which the name is printed.
_VARIANT_PENALTY = 2
_FONT_PENALTY = 2
_WRONG_RANGE_PENALTY = 9  # an index whose range is not that of its axis


@dataclass(frozen=True)
class Occurrence:
    """A word with what follows it. The superscript and the tail may not belong to the name."""

    base: Token
    span: Span
    prime_count: int = 0
    subscript: Tokens = ()
    superscript: Token | None = None
    tail: Tokens = ()

    @property
    def text(self) -> str:
        subscript = f"_{{{quote(self.subscript)}}}" if self.subscript else ""
        return self.base.text + "'" * self.prime_count + subscript


@dataclass(frozen=True)
class Match:
    name: str
    form: SurfaceForm
    operands: list[Tokens]  # its indices, then any arguments
    penalty: int

    @property
    def token_count(self) -> int:
        """How many tokens the superscript and the tail account for."""
        return (2 if self.form.superscript else 0) + len(self.form.tail)


def resolve_declared_name(resolver: Resolver) -> nodes.Reference | None:
    """Consume the declared name that starts at the next word, if there is one."""
    cursor, scope = resolver.cursor, resolver.scope
    items, position = list(cursor.items), cursor.position
    occurrence = _take_occurrence(resolver)
    word = occurrence.base.value
    forms = [*find_surface_forms(scope, word)]
    forms = forms or [*find_surface_forms(scope, get_canonical_word(scope, word))]
    matches = _find_matches(scope, occurrence, forms)
    _reject_row_or_power(resolver, occurrence, forms, matches)
    if not matches:
        if occurrence.subscript and word in scope.symbols:
            raise resolver.make_error(
                messages.UNDECLARED_ENTRY(occurrence.span, text=occurrence.text, name=word)
            )
        cursor.items, cursor.consumed = items, cursor.consumed[:position]
        return None
    best_matches = _select_best_matches(resolver, occurrence, matches)
    end = len(cursor.get_tokens_since(position)) + best_matches[0].token_count
    while len(cursor.get_tokens_since(position)) < end:
        cursor.take()
    return _build_reference(resolver, _select_unique_match(resolver, occurrence, best_matches))


def match_command_template(resolver: Resolver, command: ast.Item) -> nodes.Reference | None:
    r"""The name, if any, whose template is a command with arguments, such as ``\frac{#1}{T}``."""
    occurrence = Occurrence(command.token, command.span, tail=command.tokens[1:])
    forms = [*find_surface_forms(resolver.scope, command.token.value)]
    for match in _find_matches(resolver.scope, occurrence, forms):
        if match.token_count == len(occurrence.tail):
            return _build_reference(resolver, match)
    return None


def _take_occurrence(resolver: Resolver) -> Occurrence:
    """Consume a word with its primes and subscript. A superscript is left: it may be a power."""
    cursor = resolver.cursor
    position = cursor.position
    base, prime_count = cursor.take().token, 0
    subscript: Tokens = ()
    superscript: ast.Superscript | None = None
    while True:
        item = cursor.peek()
        if cursor.accept("'"):
            prime_count += 1
        elif isinstance(item, ast.Subscript) and not subscript:
            subscript = take_script(resolver)
        elif isinstance(item, ast.Superscript) and not superscript:
            superscript = item
            cursor.items.pop(0)
            is_closed = item.argument.token.kind in (Kind.GROUP, Kind.NUMBER)
            if not (is_closed or item.argument.value in ("T", "top", "*")):
                break  # in e^z_k, the subscript belongs to z
        else:
            break
    tail = [token for item in cursor.items for token in item.tokens]
    if superscript:
        cursor.items.insert(0, superscript)
    argument = superscript.argument.token if superscript else None
    return Occurrence(base, cursor.get_span_since(position), prime_count, subscript, argument, tail)


def _find_matches(
    scope: Scope, occurrence: Occurrence, forms: list[tuple[str, SurfaceForm]]
) -> list[Match]:
    matches = (_match_form(scope, occurrence, *candidate) for candidate in forms)
    return [match for match in matches if match]


def _match_form(scope: Scope, occurrence: Occurrence, name: str, form: SurfaceForm) -> Match | None:
    parameters, index_count = scope.get_parameters(name), form.index_count
    derivative_order = occurrence.prime_count - form.prime_count
    if derivative_order < 0 or (derivative_order and not parameters):
        return None
    if occurrence.base.is_bold and not form.is_bold and scope.get_rank(name) <= index_count:
        return None  # a bold letter is never a scalar
    operands = _capture_operands(scope, occurrence, form)
    if operands is None or len(operands) not in (index_count, index_count + len(parameters)):
        return None

    indices = operands[:index_count]
    if form.is_variant and name != occurrence.base.value:
        strict_indices = indices
    else:
        strict_indices = indices[:1] if form.is_row else []
    if not all(is_index_list(scope, index) for index in strict_indices):
        return None

    penalty = _get_form_penalty(occurrence, name, form)
    for index, (_, last) in zip(indices, scope.symbols[name].axes, strict=False):
        if scope.get_upper_limit(join_values(index)) not in (None, str(last)):
            penalty += _WRONG_RANGE_PENALTY
            break
    return Match(name + "'" * derivative_order, form, operands, penalty)


def _capture_operands(
    scope: Scope, occurrence: Occurrence, form: SurfaceForm
) -> list[Tokens] | None:
    """What stands for #1, #2, …, if the occurrence has this form."""
    captures: Captures = {}
    superscript = remove_braces(occurrence.superscript) if occurrence.superscript else ()
    if form.superscript:
        if not match_pattern(form.superscript, superscript, captures):
            return None
    elif form.tail and superscript:
        return None
    if not match_pattern(form.tail, occurrence.tail[: len(form.tail)], captures):
        return None
    if form.subscript and not occurrence.subscript:
        return None

    # A subscript is either a label that the template spells out, as in h_θ, or a list of indices.
    has_label = any(t.kind is not Kind.PLACEHOLDER and t.value != "," for t in form.subscript)
    if has_label and not match_pattern(form.subscript, occurrence.subscript, captures):
        return None
    missing = [number for number in range(1, form.index_count + 1) if number not in captures]
    has_indices = occurrence.subscript and not has_label
    indices = split_indices(scope, occurrence.subscript, len(missing)) if has_indices else []
    if len(indices) != len(missing):
        return None
    captures |= zip(missing, indices, strict=True)
    return [captures[number] for number in sorted(captures)]


def _get_form_penalty(occurrence: Occurrence, name: str, form: SurfaceForm) -> int:
    """A name as it is printed comes before one as it is typed, unless brackets show it is code."""
    base = occurrence.base
    is_typed = base.is_plain and not base.is_bold and name == base.value + "'" * form.prime_count
    if is_typed and not (form.index_count or form.subscript):
        is_code = any(
            token.brackets in ("()", "[]") and not token.follows_space
            for token in occurrence.tail[:1]
        )
        return 1 if form.is_variant and not is_code else -1
    penalty = _VARIANT_PENALTY if form.is_variant else 0
    return penalty + (_FONT_PENALTY if base.is_bold != form.is_bold else 0)


def _select_best_matches(
    resolver: Resolver, occurrence: Occurrence, matches: list[Match]
) -> list[Match]:
    """The longest matches, and of those the ones with the least penalty."""
    best = min(matches, key=lambda match: (-match.token_count, match.penalty))
    if best.form.is_variant and occurrence.subscript:
        # x_i is a row of the data, but z_i may be an entry of z under another index.
        has_printed_rival = any(
            not match.form.is_variant and match.penalty > best.penalty > 0 for match in matches
        )
        if has_printed_rival and resolver.scope.symbols[best.name].body:
            row = f"{occurrence.base.text}^{{({quote(occurrence.subscript)})}}"
            options = messages.OPTION_ROW(text=row), messages.OPTION_ENTRY()
            raise make_ambiguity_error(occurrence.span, occurrence.text, *options)
        if best.penalty >= _WRONG_RANGE_PENALTY and best.name != occurrence.base.value:
            raise resolver.make_error(
                messages.ROW_INDEX_MISMATCH(occurrence.span, text=occurrence.text)
            )
    return [m for m in matches if (m.token_count, m.penalty) == (best.token_count, best.penalty)]


def _select_unique_match(resolver: Resolver, occurrence: Occurrence, matches: list[Match]) -> Match:
    """Choose among names that are written alike, by the index's range and the arguments' ranks."""
    scope = resolver.scope
    if len({match.name for match in matches}) > 1:
        in_range = [
            match
            for match in matches
            if not match.form.index_count or may_be_in_range(scope, match.name, match.operands[0])
        ]
        matches = in_range or matches
    if len({match.name for match in matches}) > 1:
        group, ranks = resolver.cursor.peek(), []
        is_applied = group.brackets == "()" and any(scope.get_parameters(m.name) for m in matches)
        if is_applied and isinstance(group, ast.Group):
            ranks = [scope.infer_shape(node).rank for node in resolver.resolve_elements(group)]
        matches = [m for m in matches if get_parameter_ranks(scope, m.name) == ranks] or matches
    options = dict.fromkeys(map(_format_match, matches))
    if len(options) > 1:
        raise make_ambiguity_error(occurrence.span, occurrence.text, *options)
    return matches[0]


def _format_match(match: Match) -> str:
    if not match.form.index_count:
        return match.name
    return f"{match.name}[{', '.join(map(quote, match.operands))}]"


def _build_reference(resolver: Resolver, match: Match) -> nodes.Reference:
    operands = tuple(resolver.resolve_tokens(operand) for operand in match.operands)
    index_count = match.form.index_count
    return nodes.Reference(match.name, operands[:index_count], operands[index_count:])


def _reject_row_or_power(
    resolver: Resolver,
    occurrence: Occurrence,
    forms: list[tuple[str, SurfaceForm]],
    matches: list[Match],
) -> None:
    """z^{(i)} is never z to the power i, and y^i or y^(2) may be a row or a power."""
    superscript, scope = occurrence.superscript, resolver.scope
    if not superscript or occurrence.base.value == "e":
        return
    script = remove_braces(superscript)
    is_parenthesized = script[0].brackets == "()"
    index = script[0].children if is_parenthesized else script
    text = f"{occurrence.text}^{superscript.text}"
    span = occurrence.span.extend_to(superscript.span)

    if any(match.form.is_row for match in matches):
        may_be_scalar = any(
            scope.get_rank(match.name) == match.form.index_count
            for match in matches
            if not match.form.superscript
        )
        is_code = superscript.brackets == "()"
        is_ambiguous = may_be_scalar and is_code and not scope.is_index(join_values(index[:1]))
    elif any(match.form.superscript for match in matches):
        is_ambiguous = False
    elif is_parenthesized:
        is_new_name = quote(index).isalpha() and not starts_declared_name(scope, join_values(index))
        is_latex_row = superscript.brackets == "{}" and (is_new_name or is_index_list(scope, index))
        if is_latex_row or join_values(index) == "i":
            raise resolver.make_error(messages.UNDECLARED_ROW(span, text=text))
        is_ambiguous = False
    else:
        row_axes = [
            axis for name, form in forms if form.is_row for axis in scope.symbols[name].axes[:1]
        ]
        upper_limit = scope.get_upper_limit(join_values(index))
        is_ambiguous = any(upper_limit == str(last) for _, last in row_axes)
    if is_ambiguous:
        row, power = f"^{{({quote(index)})}}", f"**({quote(index)})"
        raise make_ambiguity_error(span, text, occurrence.text + row, occurrence.text + power)
