"""Conversion of SymPy expressions to terms, recording the side conditions that they need."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import sympy
from sympy import Expr, Rational, S, Symbol, oo
from sympy.core.function import AppliedUndef

from logitbook.diagnostics import Diagnostic, Message
from logitbook.diagnostics import prover as messages
from logitbook.diagnostics.errors import DiagnosticError
from logitbook.proof.budget import spend_steps
from logitbook.proof.prover import integrals
from logitbook.proof.prover.derivatives import differentiate
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.prover.function_definitions import CONSTANTS, FUNCTION_DEFINITIONS
from logitbook.proof.prover.limits import build_approach_path, compute_limit
from logitbook.proof.prover.nodes import At, Within, build_unevaluated_binder
from logitbook.proof.prover.rational_functions import build_power
from logitbook.proof.prover.scope import Domain, Scope
from logitbook.proof.prover.series import sum_series
from logitbook.proof.prover.side_conditions import Requirement, SideCondition, prove_requirement
from logitbook.proof.prover.sign_analysis import ANY_SIGN, POSITIVE, ZERO, infer_signs
from logitbook.proof.prover.terms import (
    Apply,
    Delta,
    Entry,
    Exp,
    Log,
    ProductTerm,
    SumTerm,
    UnitStep,
    build_binder,
    find_free_symbols,
)
from logitbook.proof.prover.zero_test import prove_zero

type Bindings = dict[Expr, Expr]  # the term for each bound symbol

_LIMIT_DIRECTIONS = {"+": 1, "-": -1}


@dataclass
class TermConverter:
    """Converts one side of a statement, and collects its ``side_conditions``.

    Derivatives, limits, integrals and infinite series are evaluated during the conversion.
    """

    scope: Scope
    resolve_symbol: Callable[[Expr], Expr]  # returns the variable for a free symbol or array
    side_conditions: list[SideCondition] = field(default_factory=list)

    def convert(self, source: Expr, bindings: Bindings) -> Expr:
        """Return the term for an expression that must be finite."""
        term = self.convert_extended(source, bindings)
        if term in (oo, -oo):
            raise UndecidedError(
                messages.MISPLACED_INFINITY(self.scope.source_map.find_span(source))
            )
        return term

    def convert_extended(self, source: Expr, bindings: Bindings) -> Expr:
        """Return the term for an extended real expression, which may be ±∞."""
        spend_steps(3)
        if source in bindings:
            return bindings[source]
        if source.is_Float:
            return Rational(str(source))
        if source in CONSTANTS:
            return CONSTANTS[source]
        if source.is_Rational or source in (oo, -oo):
            return source
        if isinstance(source, Symbol | sympy.Idx):
            return self.resolve_symbol(source)
        if isinstance(source, AppliedUndef):
            return self._convert_unspecified_function(source, bindings)
        # Dispatch is on the exact type, so a user's own class named "log" has no rule.
        node_type = type(source)
        if node_type in FUNCTION_DEFINITIONS:
            arguments = (self.convert(argument, bindings) for argument in source.args)
            return FUNCTION_DEFINITIONS[node_type](*arguments)
        if node_type in _CONVERSION_METHODS:
            return _CONVERSION_METHODS[node_type](self, source, bindings)
        span = self.scope.source_map.find_span(source)
        raise UndecidedError(messages.NO_RULE(span, function=node_type.__name__))

    # Side conditions

    def prove_side_conditions(self, start: int = 0, only: Requirement | None = None) -> None:
        """Raise ``UndecidedError`` unless each of ``side_conditions[start:]`` is proved.

        With ``only``, the conditions that have another requirement are skipped.
        """
        for condition in self.side_conditions[start:]:
            if only is not None and condition.requirement is not only:
                continue
            if not prove_requirement(self.scope, condition.term, condition.requirement):
                raise UndecidedError(condition.describe(self.scope.source_map))

    def _add_condition(
        self, term: Expr, requirement: Requirement, source: Expr | None, is_necessary: bool = True
    ) -> None:
        self.side_conditions.append(SideCondition(term, requirement, source, is_necessary))

    @contextmanager
    def _mark_conditions(self, *, are_necessary: bool) -> Iterator[None]:
        """Clear ``is_necessary`` on the conditions added in the block, unless ``are_necessary``."""
        start = len(self.side_conditions)
        yield
        if not are_necessary:
            self.side_conditions[start:] = [
                replace(condition, is_necessary=False) for condition in self.side_conditions[start:]
            ]

    def _convert_requiring(
        self, source: Expr, bindings: Bindings, requirement: Requirement
    ) -> Expr:
        term = self.convert(source, bindings)
        self._add_condition(term, requirement, source)
        return term

    def _convert_defined(self, source: Expr, bindings: Bindings) -> Expr:
        """Convert ``source`` and prove its side conditions now, before a calculus rule uses it."""
        start = len(self.side_conditions)
        term = self.convert(source, bindings)
        self.prove_side_conditions(start)
        del self.side_conditions[start:]
        return term

    def _describe(self, message: Message, expression: Expr) -> Diagnostic:
        """Return ``message`` with the text and the source span of ``expression``."""
        source_map = self.scope.source_map
        return message(source_map.find_span(expression), expression=source_map.format(expression))

    # Array entries

    def _convert_integer(self, source: Expr, bindings: Bindings) -> Expr:
        """Convert a subscript, or a limit of a sum."""
        term = self.convert(source, bindings)
        bound_symbols = source.free_symbols & bindings.keys()
        if not all(self.scope.is_integer(bindings[symbol]) for symbol in bound_symbols):
            raise UndecidedError(self._describe(messages.CONTINUOUS_SUBSCRIPT, source))
        if not self.scope.is_integer(term):
            raise DiagnosticError(self._describe(messages.NOT_INTEGER, source))
        return term

    def _convert_indexed(self, source: Expr, bindings: Bindings) -> Expr:
        array = bindings.get(source.base) or self.resolve_symbol(source.base)
        return Entry(array, *(self._convert_integer(index, bindings) for index in source.indices))

    def _convert_within(self, source: Expr, bindings: Bindings) -> Expr:
        entry, *integer_arguments = source.args
        subscript, first, last = (
            self._convert_integer(argument, bindings) for argument in integer_arguments
        )
        for lower, upper in [(first, subscript), (subscript, last)]:
            if not self.scope.is_at_most(lower, upper):
                self._add_condition(upper - lower, Requirement.IN_RANGE, source, is_necessary=False)
        return self.convert(entry, bindings)

    # Functions

    def _convert_power(self, source: Expr, bindings: Bindings) -> Expr:
        exponent = self.convert(source.exp, bindings)
        if source.base.is_Rational and source.base > 0 and not exponent.is_Rational:
            return Exp(exponent * Log(source.base))
        exponent_signs = infer_signs(self.scope, exponent)
        if self.scope.is_integer(exponent):
            if -1 not in exponent_signs:
                return build_power(self.convert(source.base, bindings), exponent)
            requirement = Requirement.NONZERO
        elif exponent_signs == POSITIVE:
            requirement = Requirement.NONNEGATIVE
        else:
            requirement = Requirement.POSITIVE
        # Conventions differ on odd roots: many give −8 a real cube root.
        is_even_root = exponent.is_Rational and exponent.q % 2 == 0
        with self._mark_conditions(are_necessary=is_even_root):
            base = self._convert_requiring(source.base, bindings, requirement)
        return build_power(base, exponent)

    def _convert_delta(self, source: Expr, bindings: Bindings) -> Expr:
        if len(source.args) != 2:
            raise UndecidedError(messages.DELTA_RANGE())
        left, right = (self.convert(argument, bindings) for argument in source.args)
        return Delta(left - right)

    def _convert_log(self, source: Expr, bindings: Bindings) -> Expr:
        if len(source.args) != 1:
            raise UndecidedError(messages.LOG_BASE())
        return Log(self._convert_requiring(source.args[0], bindings, Requirement.POSITIVE))

    def _build_gamma(self, argument: Expr, bindings: Bindings) -> Expr:
        with self._mark_conditions(are_necessary=False):  # Γ exists at most negative numbers too
            term = self._convert_requiring(argument, bindings, Requirement.POSITIVE)
        return Apply(Symbol("gamma"), term)

    def _build_factorial(self, argument: Expr, bindings: Bindings) -> Expr:
        return self._build_gamma(sympy.Add(argument, 1, evaluate=False), bindings)

    def _convert_gamma(self, source: Expr, bindings: Bindings) -> Expr:
        return self._build_gamma(source.args[0], bindings)

    def _convert_loggamma(self, source: Expr, bindings: Bindings) -> Expr:
        return Log(self._build_gamma(source.args[0], bindings))

    def _convert_factorial(self, source: Expr, bindings: Bindings) -> Expr:
        return self._build_factorial(source.args[0], bindings)

    def _convert_binomial(self, source: Expr, bindings: Bindings) -> Expr:
        n, k = source.args
        numerator = self._build_factorial(n, bindings)
        denominator = self._build_factorial(k, bindings) * self._build_factorial(n - k, bindings)
        return numerator / denominator

    def _convert_smooth_function(self, source: Expr, bindings: Bindings) -> Expr:
        return Apply(Symbol(type(source).__name__), self.convert(source.args[0], bindings))

    def _convert_unspecified_function(self, source: AppliedUndef, bindings: Bindings) -> Expr:
        if len(source.args) != 1:
            raise UndecidedError(messages.FUNCTION_ARITY(self.scope.source_map.find_span(source)))
        # The suffix distinguishes a user's function named "erf" from the built-in one.
        return Apply(Symbol(f"{source.name}(·)"), self.convert(source.args[0], bindings))

    def _convert_piecewise(self, source: Expr, bindings: Bindings) -> Expr:
        """Return the sum of each branch's value times the indicator that it is taken."""
        result = S.Zero
        is_unmatched = S.One  # the indicator that every condition so far is false
        with self._mark_conditions(are_necessary=False):
            for value, condition in source.args:
                if not _is_comparison(condition):
                    raise DiagnosticError(self._describe(messages.NOT_COMPARISON, condition))
                indicator = self.convert(condition, bindings)
                is_taken = is_unmatched * indicator
                if infer_signs(self.scope, is_taken) == ZERO:
                    self._add_condition(is_taken, Requirement.BRANCH_SKIPPED, source)
                else:
                    result += is_taken * self.convert(value, bindings)
                is_unmatched *= 1 - indicator
            if is_unmatched != 0:
                self._add_condition(1 - is_unmatched, Requirement.SOME_BRANCH_TAKEN, source)
        return result

    # Binders

    def _require_symbol(self, variable: Expr) -> Expr:
        """An entry x[i] cannot be bound, since it may or may not be another entry x[j]."""
        if not isinstance(variable, Symbol | sympy.Idx):
            raise UndecidedError(self._describe(messages.BOUND_ENTRY, variable))
        return variable

    def _split_binder(self, source: Expr) -> tuple[Expr, Expr, Expr, Expr]:
        """Return the body, variable and limits of the outermost level of a sum or integral."""
        *inner_limits, outer_limits = source.limits
        if len(outer_limits) != 3:
            raise DiagnosticError(self._describe(messages.MISSING_LIMITS, source))
        symbol, lower, upper = outer_limits
        body = source.function
        if inner_limits:
            body = build_unevaluated_binder(type(source), body, *inner_limits)
        return body, self._require_symbol(symbol), lower, upper

    def _bind_symbol(self, symbol: Expr, term: Expr, bindings: Bindings) -> Bindings:
        """Bind ``symbol`` to ``term``, which must satisfy the symbol's assumptions.

        SymPy may have used those assumptions when it built the expression.
        """
        is_excluded = {-1: symbol.is_nonnegative, 0: symbol.is_nonzero, 1: symbol.is_nonpositive}
        assumed_signs = {sign for sign in is_excluded if not is_excluded[sign]}
        signs_hold = assumed_signs == ANY_SIGN or infer_signs(self.scope, term) <= assumed_signs
        integrality_holds = not symbol.is_integer or self.scope.is_integer(term)
        has_other_assumption = symbol.is_even or symbol.is_odd or symbol.is_prime
        if not signs_hold or not integrality_holds or has_other_assumption:
            raise UndecidedError(self._describe(messages.VIOLATED_ASSUMPTION, symbol))
        return bindings | {symbol: term}

    def _convert_sum_or_product(self, source: Expr, bindings: Bindings) -> Expr:
        body, symbol, first, last = self._split_binder(source)
        first = self._convert_integer(first, bindings)
        is_sum = isinstance(source, sympy.Sum)
        if is_sum and last == oo:
            index = self.scope.declare_index(first, oo)
            summand = self._convert_defined(body, self._bind_symbol(symbol, index, bindings))
            return sum_series(self.scope, summand, index)
        last = self._convert_integer(last, bindings)
        index = self.scope.declare_index(first, last)
        is_nonempty = self.scope.is_at_most(first, last)
        with self._mark_conditions(are_necessary=is_nonempty):
            body_term = self.convert(body, self._bind_symbol(symbol, index, bindings))
        return build_binder(SumTerm if is_sum else ProductTerm, body_term, index, first, last)

    def _convert_integral(self, source: Expr, bindings: Bindings) -> Expr:
        body, symbol, low, high = self._split_binder(source)
        low, high = self.convert_extended(low, bindings), self.convert_extended(high, bindings)
        t = integrals.declare_integration_variable(self.scope, low, high)
        integrand = self._convert_defined(body, self._bind_symbol(symbol, t, bindings))
        return integrals.integrate(self.scope, integrand, t, self._convert_antiderivative)

    def _convert_antiderivative(self, source: Expr, bindings: Bindings, t: Expr) -> Expr:
        """Convert an antiderivative in ``t`` that SymPy proposed, and prove its side conditions."""
        start = len(self.side_conditions)
        term = self.convert(source, bindings)
        for condition in self.side_conditions[start:]:
            if prove_requirement(self.scope, condition.term, condition.requirement):
                continue
            if t in find_free_symbols(condition.term):
                raise UndecidedError(messages.ANTIDERIVATIVE_NOT_SMOOTH())
            # The symbols in `source` are placeholders, so the hint shows the converted term.
            condition = replace(condition, source=condition.term)
            raise UndecidedError(condition.describe(self.scope.source_map))
        del self.side_conditions[start:]
        return term

    def _convert_limit(self, source: Expr, bindings: Bindings) -> Expr:
        body, symbol, point, directions = source.args
        limits = []
        for direction in str(directions):  # "+", "-" or "+-"
            point_term = self.convert_extended(point, bindings)
            path, x = build_approach_path(self.scope, point_term, _LIMIT_DIRECTIONS[direction])
            path_bindings = self._bind_symbol(self._require_symbol(symbol), path, bindings)
            limits.append(compute_limit(self.scope, self._convert_defined(body, path_bindings), x))
        if len(set(limits)) > 1 and not prove_zero(self.scope, limits[0] - limits[1]):
            raise UndecidedError(messages.ONE_SIDED_LIMITS(self.scope.source_map.find_span(source)))
        return limits[0]

    # Derivatives and substitution

    def _convert_derivative(self, source: Expr, bindings: Bindings) -> Expr:
        source_map = self.scope.source_map
        if source.expr.has(sympy.Limit, sympy.Integral, oo):
            raise UndecidedError(messages.NESTED_DERIVATIVE(source_map.find_span(source)))
        start = len(self.side_conditions)
        with self._mark_conditions(are_necessary=False):
            term = self.convert(source.expr, bindings)

        for target, order in source.variable_count:
            variable = self.convert(target, bindings)
            if not (self.scope.get_domain(variable) and order.is_Integer):
                raise UndecidedError(
                    messages.UNSUPPORTED_DERIVATIVE(
                        source_map.find_span(source),
                        variable=source_map.format(target),
                        order=source_map.format(order),
                    )
                )
            symbol = self.scope.get_symbol(variable)
            bound_terms = bindings.values()
            if any(path != symbol and symbol in find_free_symbols(path) for path in bound_terms):
                raise UndecidedError(self._describe(messages.DERIVATIVE_IN_LIMIT, target))

            operand_conditions = self.side_conditions[start:]
            for _ in range(order):
                requirements = {condition.requirement for condition in self.side_conditions[start:]}
                is_joined = Requirement.BRANCHES_JOINED in requirements
                if is_joined and self.scope.is_constrained(symbol):
                    raise UndecidedError(self._describe(messages.REPEATED_DERIVATIVE, target))
                term = differentiate(self.scope, term, variable, self._add_derivative_condition)
            self._require_in_neighbourhood(operand_conditions, variable)
        return term

    def _add_derivative_condition(self, term: Expr, requirement: Requirement) -> None:
        self._add_condition(term, requirement, source=None, is_necessary=False)

    def _require_in_neighbourhood(self, conditions: list[SideCondition], variable: Expr) -> None:
        """Add side conditions under which ``conditions`` also hold at nearby ``variable``."""
        symbol = self.scope.get_symbol(variable)
        for condition in conditions:
            is_inclusive = condition.requirement is Requirement.NONNEGATIVE
            if is_inclusive and symbol in find_free_symbols(condition.term):
                self._add_derivative_condition(condition.term, Requirement.POSITIVE)
            if condition.term.has(UnitStep, Delta):
                # Differentiation adds the conditions under which the indicators are constant.
                differentiate(self.scope, condition.term, variable, self._add_derivative_condition)

    def _convert_subs(self, source: Expr, bindings: Bindings) -> Expr:
        if len(source.variables) != 1:
            raise UndecidedError(messages.MULTIPLE_SUBSTITUTION())
        target = self._require_symbol(source.variables[0])
        return self._convert_at(At(source.expr, target, *source.point), bindings)

    def _convert_at(self, source: Expr, bindings: Bindings) -> Expr:
        body, target, value = source.args
        symbol, indices = (target.base, target.indices) if target.is_Indexed else (target, ())
        placeholder = self.scope.declare_variable(str(symbol), Domain())

        def substitute_value(subterm: Expr) -> Expr:
            if indices and isinstance(subterm, Entry) and subterm.args[0] == placeholder:
                subscripts = dict(zip(indices, subterm.args[1:], strict=True))
                return self.convert(value, bindings | subscripts)
            if not indices and subterm == placeholder:
                return self.convert(value, bindings)
            return subterm

        start = len(self.side_conditions)
        term = self.convert(body, bindings | {symbol: placeholder})
        with self._mark_conditions(are_necessary=False):  # `value` may be in an unused branch
            substitute_value(placeholder)  # f′(1/z) requires z ≠ 0 even if f′ is constant
            for position, condition in enumerate(self.side_conditions[start:], start):
                substituted = self.scope.rewrite(condition.term, substitute_value)
                self.side_conditions[position] = replace(condition, term=substituted)
            return self.scope.rewrite(term, substitute_value)


_CONVERSION_METHODS: dict[type, Callable[[TermConverter, Expr, Bindings], Expr]] = {
    sympy.Indexed: TermConverter._convert_indexed,
    Within: TermConverter._convert_within,
    sympy.Pow: TermConverter._convert_power,
    sympy.KroneckerDelta: TermConverter._convert_delta,
    sympy.log: TermConverter._convert_log,
    sympy.gamma: TermConverter._convert_gamma,
    sympy.loggamma: TermConverter._convert_loggamma,
    sympy.factorial: TermConverter._convert_factorial,
    sympy.binomial: TermConverter._convert_binomial,
    sympy.erf: TermConverter._convert_smooth_function,
    sympy.sin: TermConverter._convert_smooth_function,
    sympy.cos: TermConverter._convert_smooth_function,
    sympy.atan: TermConverter._convert_smooth_function,
    sympy.Piecewise: TermConverter._convert_piecewise,
    sympy.Sum: TermConverter._convert_sum_or_product,
    sympy.Product: TermConverter._convert_sum_or_product,
    sympy.Integral: TermConverter._convert_integral,
    sympy.Limit: TermConverter._convert_limit,
    sympy.Derivative: TermConverter._convert_derivative,
    sympy.Subs: TermConverter._convert_subs,
    At: TermConverter._convert_at,
}


def _is_comparison(condition: Expr) -> bool:
    if isinstance(condition, sympy.And | sympy.Or):
        return all(map(_is_comparison, condition.args))
    return condition in (S.true, S.false) or bool(condition.is_Relational)
