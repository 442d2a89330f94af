"""The rules of differentiation. They never capture a bound index."""

from collections.abc import Callable
from contextlib import suppress

from sympy import Add, Expr, Mul, S, Symbol, default_sort_key, pi, sqrt

from logitbook.diagnostics import prover as messages
from logitbook.proof.budget import spend_steps
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.prover.scope import Scope
from logitbook.proof.prover.side_conditions import Requirement, prove_requirement
from logitbook.proof.prover.sign_analysis import infer_signs
from logitbook.proof.prover.terms import (
    Apply,
    Delta,
    Entry,
    Exp,
    Log,
    MagnitudeTerm,
    ProductTerm,
    SumTerm,
    UnitStep,
    build_binder,
    find_free_symbols,
)
from logitbook.proof.prover.zero_test import prove_zero

# Called with a term and the requirement that it must meet for a rule to apply.
type RequirementHandler = Callable[[Expr, Requirement], None]

_DERIVATIVES: dict[str, Callable[[Expr], Expr]] = {
    "erf": lambda u: 2 * Exp(-(u**2)) / sqrt(pi),
    "atan": lambda u: 1 / (1 + u**2),
    "sin": lambda u: Apply(Symbol("cos"), u),
    "cos": lambda u: -Apply(Symbol("sin"), u),
}


def differentiate(scope: Scope, term: Expr, variable: Expr, require: RequirementHandler) -> Expr:
    """Return the partial derivative with respect to ``variable``, a symbol or an array entry."""
    derivative = _differentiate_across_breakpoint(scope, term, variable)
    if derivative is None:
        return _differentiate_by_rules(scope, term, variable, require)
    require(S.Zero, Requirement.BRANCHES_JOINED)
    return derivative


def _may_be_discontinuous(scope: Scope, term: Expr, variable: Expr) -> bool:
    """An integer ``variable`` can occur where continuity has no meaning, as in a subscript."""
    return bool(term.has(UnitStep, Delta) or scope.is_integer(variable))


def _differentiate_across_breakpoint(scope: Scope, term: Expr, variable: Expr) -> Expr | None:
    """Differentiate two smooth branches whose values and derivatives agree at their breakpoint.

    Returns None if ``term`` has no such breakpoint.
    """

    def require_proof(subterm: Expr, requirement: Requirement) -> None:
        if not prove_requirement(scope, subterm, requirement):
            raise UndecidedError(messages.BRANCH_NOT_SMOOTH())

    def require_defined(subterm: Expr) -> Expr:
        is_gamma = isinstance(subterm, Apply) and subterm.args[0].name == "gamma"
        if isinstance(subterm, Log) or is_gamma:
            require_proof(subterm.args[-1], Requirement.POSITIVE)
        elif subterm.is_Pow:
            base, exponent = subterm.args
            if not (scope.is_integer(exponent) and scope.is_at_most(0, exponent)):
                requirement = Requirement.NONZERO if exponent.is_Integer else Requirement.POSITIVE
                require_proof(base, requirement)
        return subterm

    piecewise_terms = filter(scope.is_free, term.atoms(MagnitudeTerm, UnitStep))
    for piecewise_term in sorted(piecewise_terms, key=default_sort_key):
        (u,) = piecewise_term.args  # the breakpoint is at u = 0
        if scope.get_symbol(variable) not in find_free_symbols(u) or u.has(MagnitudeTerm):
            continue
        if _may_be_discontinuous(scope, u, variable):
            continue
        with suppress(UndecidedError):
            if 0 not in infer_signs(scope, u):
                continue
            substitutions = [
                {UnitStep(u): S.One, MagnitudeTerm(u): u, MagnitudeTerm(-u): u},
                {UnitStep(u): S.Zero, MagnitudeTerm(u): -u, MagnitudeTerm(-u): -u},
            ]
            branches = [
                scope.rewrite(term.xreplace(substitution), require_defined)
                for substitution in substitutions
            ]
            derivatives = [
                differentiate(scope, branch, variable, require_proof) for branch in branches
            ]
            pairs = branches, derivatives
            if all(prove_zero(scope, Delta(u) * (upper - lower)) for upper, lower in pairs):
                return UnitStep(u) * derivatives[0] + (1 - UnitStep(u)) * derivatives[1]
    return None


def _differentiate_by_rules(
    scope: Scope, term: Expr, variable: Expr, require: RequirementHandler
) -> Expr:
    symbol = scope.get_symbol(variable)

    def is_constant(*terms: Expr) -> bool:
        return not any(symbol in find_free_symbols(term) for term in terms)

    def differentiate_term(term: Expr) -> Expr:
        spend_steps(5)
        if symbol not in find_free_symbols(term):
            return S.Zero
        if term.is_Symbol:
            return S.One
        if term.is_Add:
            return Add(*map(differentiate_term, term.args))
        if term.is_Mul:
            factors = term.args
            addends = [
                Mul(*factors[:index], differentiate_term(factor), *factors[index + 1 :])
                for index, factor in enumerate(factors)
            ]
            return Add(*addends)
        if term.is_Pow:
            return differentiate_power(term)
        if isinstance(term, Entry) and is_constant(*term.args[1:]):
            subscript_pairs = zip(term.args[1:], variable.args[1:], strict=True)
            return Mul(*(Delta(i - j) for i, j in subscript_pairs))
        if isinstance(term, SumTerm | ProductTerm) and is_constant(*term.args[2:]):
            limits = term.args[2:]
            body, index = scope.open_binder(term)
            body_derivative = differentiate(scope, body, variable, require)
            if isinstance(term, SumTerm):
                return build_binder(SumTerm, body_derivative, index, *limits)
            require(body, Requirement.NONZERO)
            return term * build_binder(SumTerm, body_derivative / body, index, *limits)
        if isinstance(term, UnitStep) and not _may_be_discontinuous(scope, term.args[0], variable):
            # A step is locally constant where its argument is continuous and nonzero.
            return differentiate_outer(term)
        return differentiate_outer(term) * differentiate_term(term.args[-1])

    def differentiate_power(term: Expr) -> Expr:
        base, exponent = term.args
        is_polynomial = (
            scope.is_integer(exponent) and scope.is_at_most(1, exponent) and is_constant(exponent)
        )
        if not (exponent.is_Integer or is_polynomial):
            require(base, Requirement.POSITIVE)
        base_contribution = exponent * base ** (exponent - 1) * differentiate_term(base)
        return base_contribution + term * Log(base) * differentiate_term(exponent)

    def differentiate_outer(term: Expr) -> Expr:
        """Return f′(u) for the term f(u)."""
        argument = term.args[-1]
        if isinstance(term, Exp):
            return term
        if isinstance(term, Log):
            return 1 / argument
        if isinstance(term, MagnitudeTerm | UnitStep):
            require(argument, Requirement.NONZERO)
            return argument / term if isinstance(term, MagnitudeTerm) else S.Zero
        if isinstance(term, Apply) and (function_name := term.args[0].name) != "gamma":
            if function_name in _DERIVATIVES:
                return _DERIVATIVES[function_name](argument)
            return Apply(Symbol(function_name + "'"), argument)
        raise UndecidedError(messages.DISCRETE_DERIVATIVE(variable=scope.source_map.format(symbol)))

    return differentiate_term(term)
