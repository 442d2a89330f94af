"""Resolving a name that is being declared or defined, and so may not be known yet."""

from dataclasses import dataclass, replace

from logitbook.diagnostics import semantics as messages
from logitbook.diagnostics.syntax import MISSING_OPERAND
from logitbook.proof.errors import FormulaError
from logitbook.proof.semantics.nodes import Reference, get_bare_name
from logitbook.proof.semantics.resolution.resolver import Resolver
from logitbook.proof.semantics.resolution.scope import Scope
from logitbook.proof.semantics.resolution.surface_forms import find_surface_forms
from logitbook.proof.semantics.resolution.words import split_indices
from logitbook.proof.semantics.symbol_table import Declaration
from logitbook.proof.semantics.templates import get_default_template
from logitbook.proof.semantics.text_printer import format_formula
from logitbook.proof.syntax.tokens import (
    Kind,
    Token,
    Tokens,
    get_span,
    join_values,
    quote,
    remove_braces,
    split_tokens,
)


@dataclass(frozen=True)
class Head:
    r"""``templates`` is the LaTeX of a name that was written as y^{(i)}, \hat y or h_\theta."""

    reference: Reference
    templates: tuple[str, ...] = ()


def resolve_head(resolver: Resolver, tokens: Tokens) -> Head:
    """``z``, ``v[j]``, ``w_j``, ``y^{(i)}`` or ``a(eta)``."""
    if not tokens:
        raise resolver.make_error(MISSING_OPERAND())
    if tokens[0].kind is not Kind.WORD:
        raise resolver.make_error(messages.EXPECTED_VARIABLE(get_span(tokens), text=quote(tokens)))
    if head := _resolve_redeclaration(resolver, tokens):
        return head
    remaining = list(tokens)
    head = _take_new_name(resolver, remaining)
    name, indices = head.reference.name, head.reference.indices
    parameters: tuple[Reference, ...] = ()
    if remaining and remaining[0].brackets == "[]":
        elements = split_tokens(remaining.pop(0).children, ",")
        indices += tuple(resolver.resolve_tokens(element) for element in elements)
    if remaining and remaining[0].brackets == "()":
        group = remaining.pop(0)
        elements = split_tokens(group.children, ",")
        parameters = tuple(_resolve_parameter(resolver, group, element) for element in elements)
    _require_end(resolver, remaining)
    return Head(Reference(name, indices, parameters, span=get_span(tokens)), head.templates)


def add_head_to_scope(scope: Scope, head: Head) -> Scope:
    """The scope as it will be once the name is declared."""
    reference = head.reference
    indices = [scope.symbols.get(get_bare_name(index)) for index in reference.indices]
    declaration = Declaration(
        head.templates or (get_default_template(reference.name),),
        axes=tuple(index.index_range for index in indices if index and index.index_range),
        axis_limits=tuple(index.index_limits for index in indices if index and index.index_limits),
        parameters=tuple(map(format_formula, reference.arguments)),
    )
    return Scope(scope.symbols | {reference.name: declaration})


def _require_end(resolver: Resolver, remaining: Tokens) -> None:
    if remaining:
        raise resolver.make_error(
            messages.EXPECTED_NAME(get_span(remaining), text=quote(remaining))
        )


def _resolve_parameter(resolver: Resolver, group: Token, tokens: list[Token]) -> Reference:
    if not tokens or tokens[0].kind is not Kind.WORD:
        raise resolver.make_error(messages.EXPECTED_PARAMETER(group.span))
    reference = _take_new_name(resolver, tokens).reference
    _require_end(resolver, tokens)
    # The parameter θ is the name that is printed as θ, which need not be called theta.
    printed_alike = [
        name
        for name, form in find_surface_forms(resolver.scope, reference.name)
        if not (form.index_count or form.subscript)
    ]
    if printed_alike and reference.name not in printed_alike:
        return replace(reference, name=printed_alike[0])
    return reference


def _resolve_redeclaration(resolver: Resolver, tokens: Tokens) -> Head | None:
    """y^{(i)} is the Y that the notation already prints so, and not a second name."""
    first, scope = tokens[0], resolver.scope
    has_script = any(token.value in ("_", "^") for token in tokens)
    is_typed_name = first.is_plain and not first.is_bold and not has_script
    if is_typed_name or not any(find_surface_forms(scope, first.value)):
        return None
    try:
        node = resolver.resolve_tokens(tokens)
    except FormulaError:
        return None
    if not isinstance(node, Reference) or node.name not in scope.symbols:
        return None
    declaration = scope.symbols[node.name]
    upper_limits = [scope.get_upper_limit(get_bare_name(index)) for index in node.indices]
    if upper_limits != [str(last) for _, last in declaration.axes]:
        return None
    return Head(node, declaration.templates)


def _take_new_name(resolver: Resolver, remaining: list[Token]) -> Head:
    """Remove a word, with its primes and scripts, from the start of ``remaining``."""
    base = remaining.pop(0)
    accent, _, name = base.value.rpartition(" ")
    while remaining and _continues_word(remaining[0]):
        name += remaining.pop(0).value
    latex = base.latex if accent else get_default_template(name)
    name += accent.removeprefix("math")
    template = latex if accent else None
    row_index: list[str] = []
    indices: list[str] = []

    while remaining and remaining[0].value in ("_", "^", "'"):
        operator = remaining.pop(0)
        if operator.value == "'":
            name, latex = name + "'", latex + "'"
        elif not remaining:
            raise resolver.make_error(MISSING_OPERAND(operator.span))
        elif operator.value == "^":
            row_index = _get_row_index(resolver, remaining.pop(0))
        else:
            script = _take_subscript(resolver.scope, remaining)
            if script_indices := _get_index_names(resolver.scope, script):
                indices = script_indices
            else:  # a label, as in J_reg
                is_symbol = len(name) == 1 or not base.is_plain
                name, latex = (
                    f"{name}_{join_values(script)}",
                    f"{latex}_{{{_format_label(script)}}}",
                )
                template = latex if is_symbol else None

    is_array = row_index or indices or (remaining and remaining[0].brackets == "[]")
    if not name.replace("'", "").isidentifier() or (base.is_bold and not is_array):
        raise resolver.make_error(messages.INVALID_NAME(base.span, text=base.text))
    index_nodes = tuple(map(Reference, row_index + indices))
    if not row_index:
        return Head(Reference(name, index_nodes), (template,) if template else ())

    # The rows z^{(i)} make up an array Z.
    candidates = (name[0].upper() + name[1:], name)
    name = next((c for c in candidates if c not in resolver.scope.symbols), name + "_row")
    row_template = latex + "^{(#1)}"
    if indices:
        templates = (get_default_template(name), row_template, row_template + "_{#2}")
        return Head(Reference(name, index_nodes), templates)
    return Head(Reference(name, index_nodes), (rf"\boldsymbol{{{latex}}}", row_template))


def _continues_word(token: Token) -> bool:
    return token.is_alphanumeric and token.is_plain and not token.follows_space


def _take_subscript(scope: Scope, remaining: list[Token]) -> Tokens:
    script = list(remove_braces(remaining.pop(0)))
    while remaining and remaining[0].value == "'" and scope.is_index(join_values(script) + "'"):
        script.append(remaining.pop(0))
    return script


def _format_label(script: Tokens) -> str:
    return " ".join(
        get_default_template(token.value) if token.kind is Kind.WORD else token.value
        for token in script
    )


def _get_index_names(scope: Scope, script: Tokens) -> list[str]:
    """The indices in a script, or none if it holds anything else."""
    names = [join_values(index) for index in split_indices(scope, script, 0)]
    return names if all(map(scope.is_index, names)) else []


def _get_row_index(resolver: Resolver, superscript: Token) -> list[str]:
    group, *others = remove_braces(superscript)
    names = _get_index_names(resolver.scope, group.children) if group.brackets == "()" else []
    if others or len(names) != 1:
        raise resolver.make_error(messages.INVALID_SUPERSCRIPT(superscript.span))
    return names
