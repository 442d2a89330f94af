"""Resolving the clauses of a list of conditions or declarations."""

from dataclasses import dataclass, replace

from logitbook.diagnostics import semantics as messages
from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.nodes import MIRRORED_OPERATORS, Comparison, Node
from logitbook.proof.semantics.resolution.heads import Head, add_head_to_scope, resolve_head
from logitbook.proof.semantics.resolution.resolver import Resolver
from logitbook.proof.semantics.symbol_table import get_subject
from logitbook.proof.semantics.text_printer import format_formula, quote_formula
from logitbook.proof.syntax.clauses import Clause
from logitbook.proof.syntax.tokens import Tokens, get_span, join_values, quote, split_tokens

type Bound = tuple[str, Node]  # an operator and its other operand


@dataclass(frozen=True)
class Assertion:
    """A comparison, or a variable alone that is said to be an integer or to take every value.

    A quantifier, such as "for every j ≥ 1", follows the comparison to which it applies.
    """

    node: Node
    is_integer: bool = False
    is_quantifier: bool = False

    @property
    def subject(self) -> Node:
        return get_subject(self.node) if isinstance(self.node, Comparison) else self.node


def resolve_conditions(resolver: Resolver, clauses: list[Clause]) -> list[Assertion]:
    assertions: list[Assertion] = []
    leading_quantifiers: list[Assertion] = []  # which wait for the comparison that follows
    is_quantified = False
    for clause in clauses:
        subject = resolver.resolve_tokens(clause.subject)
        own = _resolve_clause(resolver, clause, subject)
        _reject_wider_domain(resolver, clause, subject)
        is_quantified = clause.is_quantified or (is_quantified and clause.is_bare)

        name, previous = nodes.get_bare_name(subject), _find_last_comparison(assertions)
        applies_backwards = previous is not None and name in nodes.find_free_names(previous)
        # In "θ_j = 0 for j ≥ 1", "for" quantifies j.
        is_implicit = (
            applies_backwards
            and "for " in clause.connective
            and isinstance(previous, Comparison)
            and previous.operands[0] != subject
        )
        if resolver.scope.is_index(name) and (is_quantified or is_implicit):
            quantifiers = [
                replace(part, is_quantifier=True) for part in own or [Assertion(subject)]
            ]
            (assertions if applies_backwards else leading_quantifiers).extend(quantifiers)
        elif own:
            assertions += own + leading_quantifiers
            leading_quantifiers = []
        elif clause.is_bare and not is_quantified:
            text = quote_formula(subject)
            raise resolver.make_error(messages.EXPECTED_CONDITION(subject.span, text=text))
    return assertions + leading_quantifiers


def resolve_declarations(
    resolver: Resolver, clauses: list[Clause]
) -> tuple[list[Head], list[Assertion]]:
    """A bound may use any name of the list, so all the heads are resolved first."""
    heads = []
    for clause in clauses:
        heads.append(resolve_head(resolver, clause.subject))
        resolver.scope = add_head_to_scope(resolver.scope, heads[-1])
    assertions = []
    for clause, head in zip(clauses, heads, strict=True):
        assertions += _resolve_clause(resolver, clause, head.reference)
    return heads, assertions


def _find_last_comparison(assertions: list[Assertion]) -> Node | None:
    """The last comparison that is not a quantifier, or else the last assertion of any kind."""
    for assertion in reversed(assertions):
        if isinstance(assertion.node, Comparison) and not assertion.is_quantifier:
            return assertion.node
    return assertions[-1].node if assertions else None


def _reject_wider_domain(resolver: Resolver, clause: Clause, subject: Node) -> None:
    """A condition adds to what was declared, so y ∈ ℝ would not make a label real."""
    declaration = resolver.scope.symbols.get(nodes.get_name(subject))
    is_real = clause.is_member_of("R")
    if not declaration or not (is_real or clause.is_member_of("Z")):
        return
    if declaration.conditions or (declaration.is_integer and is_real):
        raise resolver.make_error(messages.WIDER_DOMAIN(subject.span, name=quote_formula(subject)))


def _resolve_clause(resolver: Resolver, clause: Clause, subject: Node) -> list[Assertion]:
    if clause.is_member_of("R"):
        return []
    is_integer = clause.is_integer
    operator, operand = (clause.suffix[0].value, clause.suffix[1:]) if clause.suffix else ("", ())
    enumeration = operand[0].children if operator == "in" and len(operand) == 1 else operand
    test: Comparison | None
    if clause.is_member_of("Z"):
        is_integer, test = True, None
    elif any(token.value == "..." for token in enumeration):
        declaration = resolver.scope.symbols.get(nodes.get_name(subject))
        is_integer = is_integer or not (declaration and declaration.is_integer)
        test = _resolve_enumeration(resolver, subject, enumeration)
    elif operator == "in":
        test = _resolve_membership(resolver, subject, clause.suffix)
    else:
        left = right = None
        if clause.prefix:
            left = clause.prefix[-1].value, resolver.resolve_tokens(clause.prefix[:-1])
        if operator:
            right = operator, resolver.resolve_tokens(operand)
        test = _build_comparison(left, subject, right)

    assertions = [Assertion(subject, is_integer=True)] if is_integer else []
    if test:
        span = get_span([*clause.prefix, *clause.subject, *clause.suffix])
        assertions.append(Assertion(replace(test, span=span)))
    return assertions


def _build_comparison(left: Bound | None, subject: Node, right: Bound | None) -> Comparison | None:
    """With one bound, the subject goes on the left."""
    if left and right:
        operators = _normalize_operator(left[0]), _normalize_operator(right[0])
        return Comparison((left[1], subject, right[1]), operators)
    if left:
        return Comparison((subject, left[1]), (MIRRORED_OPERATORS[left[0]],))
    if right:
        return Comparison((subject, right[1]), (_normalize_operator(right[0]),))
    return None


def _normalize_operator(operator: str) -> str:
    return "==" if operator == "=" else operator


def _resolve_enumeration(resolver: Resolver, subject: Node, tokens: Tokens) -> Comparison | None:
    """1, …, n or 1, 2, …, n."""
    parts = split_tokens(tokens, ",")
    match [join_values(part) for part in parts]:
        case [_, "...", _]:
            pass
        case [first, second, "...", _] if first.isdigit() and second == str(int(first) + 1):
            pass
        case _:
            raise resolver.make_error(messages.ENUMERATION_USAGE(get_span(tokens)))
    lower, upper = resolver.resolve_tokens(parts[0]), resolver.resolve_tokens(parts[-1])
    return _build_comparison(("<=", lower), subject, ("<=", upper))


def _resolve_membership(resolver: Resolver, subject: Node, suffix: Tokens) -> Comparison | None:
    """``suffix`` is ``in`` and then a set or an interval."""
    brackets = suffix[1].brackets if len(suffix) == 2 else ""
    if brackets in ("{}", "set", "()", "[]", "(]", "[)"):
        elements = split_tokens(suffix[1].children, ",")
        values = tuple(resolver.resolve_tokens(element) for element in elements)
        if brackets in ("{}", "set"):
            return Comparison((subject, nodes.ValueSet(values)), ("in",))
        if len(values) == 2:
            lower = ("<" if "(" in brackets else "<="), values[0]
            upper = ("<" if ")" in brackets else "<="), values[1]
            has_lower = format_formula(values[0]) != "-oo"
            has_upper = format_formula(values[1]) not in ("oo", "+oo")
            return _build_comparison(
                lower if has_lower else None, subject, upper if has_upper else None
            )
    raise resolver.make_error(messages.EXPECTED_SET(get_span(suffix), text=quote(suffix[1:])))
