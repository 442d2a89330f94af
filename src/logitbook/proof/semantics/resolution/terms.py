"""The walk over a syntax tree: sums of products of operands, from left to right."""

from dataclasses import replace

from logitbook.diagnostics import semantics as messages
from logitbook.diagnostics import syntax as syntax_messages
from logitbook.proof.semantics import builtins, nodes
from logitbook.proof.semantics.nodes import Node
from logitbook.proof.semantics.resolution import binders, derivatives, functions, names, words
from logitbook.proof.semantics.resolution.builders import (
    build_inner_product,
    build_number,
    mark_bracketed,
)
from logitbook.proof.semantics.resolution.postfix import resolve_postfix
from logitbook.proof.semantics.resolution.products import check_adjacent_factor
from logitbook.proof.semantics.resolution.resolver import Factor, Resolver, make_ambiguity_error
from logitbook.proof.semantics.resolution.surface_forms import find_surface_forms
from logitbook.proof.syntax import ast
from logitbook.proof.syntax.parser import KEYWORDS, MULTIPLICATIVE_OPERATORS, SIGNS
from logitbook.proof.syntax.tokens import Token, get_span, is_comparison, quote


class TermResolver(Resolver):
    def resolve_expression(self, expression: ast.Expression) -> Node:
        match expression:
            case ast.Sum(terms=terms):
                return self.open_terms(terms).resolve_sum()
            case ast.Quotient(numerator=numerator, denominator=denominator):
                return self._resolve_quotient(numerator, denominator)
            case ast.Conditional(value=value, test=test, alternative=alternative):
                value_node, test_node = self.resolve_expression(value), self.resolve_test(test)
                alternative_node = self.resolve_expression(alternative)
                return nodes.Conditional(
                    test_node, value_node, alternative_node, span=expression.span
                )
            case ast.Comparison(operators=(relation, *_)):
                reason = syntax_messages.UNEXPECTED_RELATION(relation.span, relation=relation.text)
                raise self.make_error(reason)
        assert isinstance(expression, ast.Invalid)
        raise self.make_error(expression.reason)

    def resolve_test(self, expression: ast.Expression) -> nodes.Comparison:
        match expression:
            case ast.Comparison(operands=operands, operators=operators):
                return nodes.Comparison(
                    tuple(map(self.resolve_expression, operands)),
                    tuple("==" if token.value == "=" else token.value for token in operators),
                    span=expression.span,
                )
            case ast.Sum(terms=(ast.Term(items=(ast.Group(elements=(test,), brackets="()"),)),)):
                return self.resolve_test(test)
        self.resolve_expression(expression)  # raises a more specific error, if there is one
        raise self.make_error(messages.EXPECTED_COMPARISON(expression.span))

    def resolve_sum(self) -> Node:
        cursor, start = self.cursor, self.cursor.position
        node = self._resolve_term()
        while cursor.later_terms:
            cursor.enter_next_term()
            sign = cursor.take().value
            open_variables, has_open_derivative = set(self.open_variables), self.has_open_derivative
            term = self._resolve_term()
            if open_variables and (shared := open_variables & nodes.find_free_names(term)):
                operation = messages.THE_SUM_OVER(variable=min(shared))
                raise self.make_extent_error(term.span, operation, f"Σ_{min(shared)}", sign)
            if has_open_derivative:
                derivatives.reject_term_after_derivative(self, sign, term)
            self._reject_scalar_for_vector(node, term)
            self._reject_scalar_for_vector(term, node)
            node = nodes.Binary(sign, node, term, span=cursor.get_span_since(start))
        return node

    def resolve_factors(self) -> list[Factor]:
        factors: list[Factor] = []
        operator, start = "", self.cursor.position
        while True:
            first_item, position = self.require_item(), self.cursor.position
            with self.enclose_by("/" if operator == "/" else ""):
                node = self.resolve_operand()
            factors.append(Factor(operator, node, first_item, self.cursor.get_span_since(position)))
            operator = self.cursor.accept(*MULTIPLICATIVE_OPERATORS)
            if not operator:
                if not self.is_at_factor():
                    return factors
                check_adjacent_factor(self, factors[-1], start)

    def multiply_factors(self, factors: list[Factor]) -> Node:
        """The operands' shapes decide whether a product is ``*`` or ``@``."""
        node = factors[0].node
        for factor in factors[1:]:
            operator, right = factor.operator, factor.node
            if operator not in ("/", "@"):
                right_shape = self.scope.infer_shape(right)
                left_shape = self.scope.infer_shape(node) if right_shape.axes else right_shape
                if operator == "·" and left_shape.is_column and right_shape.is_column:
                    node = nodes.Transpose(node, span=node.span)
                if operator == "*":
                    is_matrix_product = left_shape.is_row and right_shape.is_column
                else:
                    is_matrix_product = bool(left_shape.axes)
                operator = "@" if is_matrix_product else "*"
            node = nodes.Binary(operator, node, right, span=factors[0].span.extend_to(factor.span))
        return node

    def resolve_operand(self) -> Node:
        first_item, start = self.require_item(), self.cursor.position
        if sign := self.cursor.accept(*SIGNS):
            operand = self.resolve_operand()
            return nodes.Unary(sign, operand, span=self.cursor.get_span_since(start))
        node = self.resolve_primary()
        while extended := resolve_postfix(self, node, start):
            node = replace(extended, span=self.cursor.get_span_since(start))
        if first_item.value == "sigma":
            self._reject_sigma_for_softmax(first_item.token, node)
        return node

    def resolve_primary(self) -> Node:
        item, start = self.require_item(), self.cursor.position
        node = self._resolve_word() if isinstance(item, ast.Word) else self._resolve_item()
        if node.span and isinstance(item, ast.Group):
            return node
        return replace(node, span=self.cursor.get_span_since(start))

    def _resolve_term(self) -> Node:
        node = self.multiply_factors(self.resolve_factors())
        if rest := [token for item in self.cursor.items for token in item.tokens]:
            raise self.make_error(syntax_messages.UNEXPECTED_TEXT(get_span(rest), text=quote(rest)))
        return node

    def _resolve_item(self) -> Node:
        item = self.cursor.take()
        is_command = isinstance(item, ast.Fraction | ast.Binomial | ast.Root)
        if is_command and (reference := names.match_command_template(self, item)):
            return reference
        match item:
            case ast.Number(token=token) if not (token.is_bold and token.value == "1"):
                return build_number(token)
            case ast.Group():
                return self._resolve_group(item)
            case ast.Fraction(numerator=numerator, denominator=denominator):
                derivative = derivatives.resolve_leibniz_fraction(self, item)
                return derivative or self._resolve_quotient(numerator, denominator)
            case ast.Binomial(upper=upper, lower=lower):
                return nodes.Call("binomial", tuple(map(self.resolve_expression, (upper, lower))))
            case ast.Root():
                return functions.resolve_root(self, item)
            case ast.Bars():
                return functions.resolve_bars(self, item)
            case ast.Indicator(test=test):
                return nodes.Indicator(self.resolve_test(test))
            case ast.Cases():
                return functions.resolve_cases(self, item)
        text = quote(token for part in (item, *self.cursor.items[:2]) for token in part.tokens)
        raise self.make_error(syntax_messages.EXPECTED_OPERAND(item.span, text=text))

    def _resolve_quotient(self, numerator: ast.Expression, denominator: ast.Expression) -> Node:
        dividend = mark_bracketed(self.resolve_expression(numerator))
        return nodes.Binary("/", dividend, self.resolve_expression(denominator))

    def _resolve_group(self, group: ast.Group) -> Node:
        if group.brackets == "<>" and len(group.elements) == 2:
            return mark_bracketed(build_inner_product(*self.resolve_elements(group)))
        if group.brackets not in ("()", "[]", "{}", "set"):
            raise self.make_error(
                syntax_messages.EXPECTED_OPERAND(group.span, text=group.token.text)
            )
        contents = group.token.children
        is_python_test = group.brackets == "()" and any(token.value == "==" for token in contents)
        if (is_python_test or group.brackets == "[]") and is_comparison(contents):
            return nodes.Indicator(self.resolve_test(self._get_only_element(group)))
        node = self.resolve_expression(self._get_only_element(group))
        return node if group.brackets == "{}" else mark_bracketed(node)

    def _get_only_element(self, group: ast.Group) -> ast.Expression:
        first, *others = group.elements
        if others:
            rest = group.token.children[len(first.tokens) :]
            raise self.make_error(syntax_messages.UNEXPECTED_TEXT(get_span(rest), text=quote(rest)))
        return first

    def _resolve_word(self) -> Node:
        words.join_name(self)
        if self._is_at_bracketed_operator():
            return self._resolve_bracketed_operator()
        if derivative := derivatives.resolve_slashed_derivative(self):
            return derivative
        words.split_product(self)
        words.convert_brackets_to_subscript(self)
        if reference := names.resolve_declared_name(self):
            return reference
        word = words.get_canonical_word(self.scope, self.cursor.peek().value)
        if word in binders.BIG_OPERATORS:
            return binders.resolve_big_operator(self)
        if word in ("nabla", "partial", "grad"):
            return derivatives.resolve_gradient(self)
        if builtins.is_function_name(word):
            return functions.resolve_function(self, word)
        return self._resolve_undeclared_word(word)

    def _resolve_undeclared_word(self, word: str) -> Node:
        """A constant, or a name that the shape checker will report as undeclared."""
        token = self.cursor.take().token
        is_letter = token.value in words.GREEK_NAMES or token.value in ("λ", "ell")
        is_command = token.latex.startswith("\\") and not is_letter
        if token.is_bold or word in KEYWORDS or (is_command and word not in builtins.CONSTANTS):
            raise self.make_error(messages.UNKNOWN_COMMAND(token.span, text=token.text))
        while self.cursor.accept("'"):
            word += "'"
        return nodes.Reference(word)

    def _is_at_bracketed_operator(self) -> bool:
        token = self.cursor.peek().token
        is_operator = token.is_plain and token.value in builtins.OPERATOR_NAMES
        is_shadowed = token.value in self.scope.symbols
        return is_operator and not is_shadowed and self.cursor.peek(1).brackets == "[]"

    def _resolve_bracketed_operator(self) -> Node:
        """The book's own ``sum[i](…)`` or ``diff[z](…)``, whose brackets give its extent."""
        operator, header = self.cursor.take().token, self.cursor.take()
        group = self.cursor.peek()
        if not isinstance(group, ast.Group) or group.brackets != "()":
            raise self.make_error(messages.OPERATOR_USAGE(operator.span, name=operator.value))
        assert isinstance(header, ast.Group)
        self.cursor.take()
        body = self._get_only_element(group)
        if operator.value in builtins.DERIVATIVE_NAMES:
            return derivatives.resolve_bracketed_derivative(self, operator, header, body)
        return binders.resolve_bracketed_binder(self, operator, header, body)

    def _reject_scalar_for_vector(self, term: Node, other_term: Node) -> None:
        """Beside a vector, y is more probably the bold y than one label."""
        name = nodes.get_bare_name(term)
        if not name or self.scope.get_rank(name):
            return
        for vector_name, form in find_surface_forms(self.scope, name):
            if form.is_bold and vector_name != name and self.scope.infer_shape(other_term).axes:
                options = (
                    messages.OPTION_VECTOR(name=vector_name),
                    messages.OPTION_SCALAR(name=name),
                )
                raise make_ambiguity_error(term.span, name, *options)

    def _reject_sigma_for_softmax(self, sigma: Token, node: Node) -> None:
        """Where there are many classes, σ(z) and σ(z_k) often mean the softmax."""
        if "softmax" not in self.scope.symbols or "sigma" in self.scope.symbols:
            return
        references = (part for part in nodes.walk(node) if isinstance(part, nodes.Reference))
        arguments = next((part.arguments for part in references if part.arguments), ())
        if any(isinstance(argument, nodes.Reference | nodes.Call) for argument in arguments):
            options = messages.OPTION_SOFTMAX(), messages.OPTION_SIGMOID()
            raise make_ambiguity_error(sigma.span, sigma.text, *options)
