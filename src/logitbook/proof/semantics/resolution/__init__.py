"""Name resolution: from a syntax tree to a resolved tree, given the declared names.

``terms`` walks the tree. It calls ``names`` and ``words`` for declared names, ``functions`` for
built-in ones, ``binders`` for sums and limits, and ``derivatives``. ``clauses`` and ``heads``
resolve conditions and new names. Text with two meanings raises ``AmbiguityError``.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from logitbook.diagnostics import semantics as messages
from logitbook.diagnostics import syntax as syntax_messages
from logitbook.proof.errors import FormulaError
from logitbook.proof.semantics.nodes import Node, get_depth, get_name
from logitbook.proof.semantics.resolution import clauses
from logitbook.proof.semantics.resolution.clauses import Assertion
from logitbook.proof.semantics.resolution.heads import Head, resolve_head
from logitbook.proof.semantics.resolution.scope import Scope
from logitbook.proof.semantics.resolution.surface_forms import find_name_printed_alike
from logitbook.proof.semantics.resolution.terms import TermResolver
from logitbook.proof.semantics.symbol_table import SymbolTable
from logitbook.proof.syntax.clauses import parse_conditions, parse_declarations
from logitbook.proof.syntax.derivations import Line, split_derivation
from logitbook.proof.syntax.lexer import tokenize
from logitbook.proof.syntax.limits import MAX_FORMULA_LENGTH, MAX_TREE_DEPTH
from logitbook.proof.syntax.token_trees import build_token_trees
from logitbook.proof.syntax.tokens import Token

__all__ = [
    "Assertion",
    "Head",
    "find_name_printed_alike",
    "is_definition",
    "resolve_conditions",
    "resolve_declarations",
    "resolve_definition",
    "resolve_formula",
]


def resolve_formula(source: str | Line, symbols: SymbolTable) -> Node:
    r"""The resolved tree of one formula.

    >>> from logitbook.formulas import binary
    >>> from logitbook.proof.semantics.text_printer import format_formula
    >>> latex = r"\sum_i y^{(i)} \ln \sigma(\theta^T x^{(i)})"
    >>> format_formula(resolve_formula(latex, binary().names))
    'sum[i](Y[i] * log(g(theta.T @ X[i])))'
    """
    return _resolve_in_scope(source, Scope(symbols))


def resolve_conditions(text: str, symbols: SymbolTable) -> list[Assertion]:
    with _open_resolver(text, Scope(symbols)) as (resolver, tokens):
        assertions = clauses.resolve_conditions(resolver, parse_conditions(tokens))
    _require_max_depth(*(assertion.node for assertion in assertions))
    return assertions


def resolve_declarations(text: str, symbols: SymbolTable) -> tuple[list[Head], list[Assertion]]:
    """Like conditions, but the names may be new, and need have no bounds."""
    with _open_resolver(text, Scope(symbols)) as (resolver, tokens):
        heads, assertions = clauses.resolve_declarations(resolver, parse_declarations(tokens))
    _require_max_depth(*(assertion.node for assertion in assertions))
    return heads, assertions


def resolve_definition(text: str, symbols: SymbolTable) -> tuple[Head, Node]:
    """The two sides of ``p[k](x) = …``."""
    lines = split_derivation(text)
    if not is_definition(lines):
        raise FormulaError(messages.EXPECTED_DEFINITION(text=repr(text.strip())))
    with _open_resolver(lines[0], Scope(symbols)) as (resolver, tokens):
        head = resolve_head(resolver, tokens)
    parameters = [get_name(parameter) for parameter in head.reference.arguments]
    return head, _resolve_in_scope(lines[1], Scope(symbols).bind_parameters(parameters))


def is_definition(lines: list[Line]) -> bool:
    return [line.relation for line in lines] in (["", "="], ["", ":="])


def _resolve_in_scope(source: str | Line, scope: Scope) -> Node:
    with _open_resolver(source, scope) as (resolver, tokens):
        node = resolver.resolve_tokens(tokens)
    _require_max_depth(node)
    return node


@contextmanager
def _open_resolver(source: str | Line, scope: Scope) -> Iterator[tuple[TermResolver, list[Token]]]:
    """Yield a resolver and the token trees of ``source``."""
    text = source.text if isinstance(source, Line) else source
    if not isinstance(text, str) or len(text) > MAX_FORMULA_LENGTH:
        raise FormulaError(syntax_messages.FORMULA_TOO_LONG(limit=f"{MAX_FORMULA_LENGTH:,}"))
    tokens = build_token_trees(source.tokens if isinstance(source, Line) else tokenize(text))
    try:
        yield TermResolver(scope, " ".join(text.split())), tokens
    except RecursionError:
        raise FormulaError(syntax_messages.TREE_TOO_DEEP(limit=MAX_TREE_DEPTH)) from None


def _require_max_depth(*trees: Node) -> None:
    if any(get_depth(tree) > MAX_TREE_DEPTH for tree in trees):
        raise FormulaError(syntax_messages.TREE_TOO_DEEP(limit=MAX_TREE_DEPTH))
