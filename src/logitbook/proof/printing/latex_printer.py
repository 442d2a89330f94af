"""Typesetting a resolved tree in the order, and with the grouping, in which it was typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sympy import latex as sympy_latex

from logitbook.proof.printing.fragments import (
    RELATION_COMMANDS,
    Fragment,
    add_brackets,
    add_superscript,
    can_follow_log,
    estimate_width,
    format_arguments,
    has_detached_factor,
    is_tall,
)
from logitbook.proof.semantics import builtins, nodes
from logitbook.proof.semantics.nodes import Node, is_binary
from logitbook.proof.semantics.symbol_table import SymbolTable, remove_primes
from logitbook.proof.semantics.templates import Precedence, get_default_template

_CONSTANT_TEMPLATES = {"pi": r"\pi", "oo": r"\infty"}
_PLACEHOLDER = re.compile(r"#(\d)")
_MAX_EXPONENT_WIDTH = 8  # a wider e^{…} is written exp(…)
_MAX_NUMERATOR_WIDTH = 13  # a wider operand follows d/dz, and does not stand above the line


def format_latex(symbols: SymbolTable, node: Node) -> str:
    return _Printer(symbols).format(node)


def try_format_latex(symbols: SymbolTable, node: Node) -> str:
    """Nothing for a tree that was resolved but is not valid, such as a sum with no range."""
    try:
        return format_latex(symbols, node)
    except (LookupError, ValueError, RecursionError):
        return ""


@dataclass(frozen=True)
class _Printer:
    symbols: SymbolTable
    is_script: bool = False  # inside an exponent or subscript, where fractions are written a/b
    precedes_term: bool = False  # + or − follows, so a derivative must show where it ends
    # An operand may be typeset in two styles, which without a cache is exponential in the depth.
    cache: dict[tuple[int, bool, bool], Fragment] = field(default_factory=dict)

    def format(self, node: Node) -> str:
        return self.typeset(node).text

    def format_script(self, node: Node) -> str:
        return self.typeset_script(node).text

    def typeset_script(self, node: Node) -> Fragment:
        return replace(self, is_script=True, precedes_term=False).typeset(node)

    def typeset(self, node: Node) -> Fragment:
        key = id(node), self.is_script, self.precedes_term
        if key not in self.cache:
            self.cache[key] = self._typeset_node(node)
        return self.cache[key]

    def _typeset_node(self, node: Node) -> Fragment:
        match node:
            case nodes.Reference():
                return self._typeset_reference(node)
            case nodes.Number(text):
                return _typeset_number(text)
            case nodes.Unary(sign, operand):
                text = sign + self.typeset(operand).enclose_below(Precedence.OPEN)
                return Fragment(text, Precedence.SUM)
            case nodes.Binary("+" | "-"):
                return self._typeset_sum(node)
            case nodes.Binary("**", base, exponent):
                return add_superscript(self.typeset(base), self.format_script(exponent))
            case nodes.Binary():
                return self._typeset_product(node)
            case nodes.Transpose(operand):
                return _typeset_transpose(self.typeset(operand))
            case nodes.Subscript(array, indices):
                text = add_brackets(self.format(array), "[]")
                return Fragment(f"{text}_{{{self._format_indices(indices)}}}")
            case nodes.Call():
                return self._typeset_call(node)
            case nodes.Indicator(test):
                return Fragment(rf"\mathbf{{1}}\{{{self.format(test)}\}}")
            case nodes.Conditional():
                text = rf"\begin{{cases}} {self._format_cases(node)} \end{{cases}}"
                return Fragment(text, Precedence.OPEN)
            case nodes.Comparison((first, *others), operators):
                parts = [self.format(first)]
                for operator, operand in zip(operators, others, strict=True):
                    parts += [RELATION_COMMANDS[operator], self.format(operand)]
                return Fragment(" ".join(parts), Precedence.SUM)
            case nodes.ValueSet(members):
                return Fragment(r"\{" + ", ".join(map(self.format, members)) + r"\}")
            case nodes.Binder():
                return self._typeset_binder(node)
            case nodes.Derivative():
                return self._typeset_derivative(node)
        raise TypeError(f"{type(node).__name__} is not a node of a resolved tree.")

    def _format_cases(self, node: Node) -> str:
        if not isinstance(node, nodes.Conditional):
            return rf"{self.format(node)} & \text{{otherwise}}"
        row = rf"{self.format(node.value)} & \text{{if }} {self.format(node.test)}"
        return rf"{row} \\ {self._format_cases(node.alternative)}"

    def _format_indices(self, indices: Sequence[Node]) -> str:
        parts = []
        for index in indices:
            text = self.format_script(index)
            parts.append(f"({text})" if is_binary(index, "*") else text)  # 2k is not two indices
        needs_commas = any(estimate_width(remove_primes(part)) > 1 for part in parts)
        return ("," if needs_commas else " ").join(parts)

    def _typeset_sum(self, node: nodes.Binary) -> Fragment:
        left = replace(self, precedes_term=True).typeset(node.left)
        if _find_open_variables(node.left) & nodes.find_free_names(node.right):
            min_precedence = Precedence.PRODUCT
        else:
            min_precedence = Precedence.OPEN if node.left.is_bracketed else Precedence.SUM
        right = self.typeset(node.right).enclose_below(Precedence.OPEN)
        text = f"{left.enclose_below(min_precedence)} {node.operator} {right}"
        return Fragment(text, Precedence.SUM)

    def _typeset_product(self, node: nodes.Binary) -> Fragment:
        """``a/b * c/d`` is two fractions side by side, and ``-a/b`` has its sign in front."""
        first, operations = _flatten_product(node)
        is_negated = False
        if isinstance(first, nodes.Unary) and first.operator == "-" and not first.is_bracketed:
            first, is_negated = first.operand, True
        fractions: list[Fragment] = []
        factors = [self._typeset_factor(first)]  # since the last fraction
        for operator, operand in operations:
            if operator == "/":
                numerator = self._join_factors(factors or [fractions.pop()])
                fractions.append(self._build_fraction(numerator, self._typeset_factor(operand)))
                factors = []
            else:
                factors.append(self._typeset_factor(operand))
        product = self._join_factors(fractions + factors)
        return Fragment("-" + product.text, Precedence.SUM) if is_negated else product

    def _typeset_factor(self, node: Node) -> Fragment:
        return replace(self.typeset(node), is_product=is_binary(node, "*", "@"))

    def _build_fraction(self, numerator: Fragment, denominator: Fragment) -> Fragment:
        if not self.is_script:
            return Fragment(rf"\frac{{{numerator.text}}}{{{denominator.text}}}", Precedence.PRODUCT)
        dividend = numerator.enclose_below(Precedence.PRODUCT)
        divisor = denominator.enclose_below(Precedence.POWER)
        return Fragment(f"{dividend}/{divisor}", Precedence.OPEN)

    def _join_factors(self, factors: list[Fragment]) -> Fragment:
        if len(factors) == 1:
            return factors[0]
        *leading, last = (
            Fragment(add_brackets(factor.text)) if factor.is_product else factor
            for factor in factors
        )
        text, *parts = (factor.enclose_below(Precedence.PRODUCT) for factor in leading)
        for part in [*parts, last.enclose_below(Precedence.OPEN)]:
            text += self._get_separator(text, part) + part
        is_open = last.precedence == Precedence.OPEN
        return Fragment(text, Precedence.OPEN if is_open else Precedence.PRODUCT)

    def _get_separator(self, left: str, right: str) -> str:
        is_fraction = right.startswith(r"\frac")
        if right[0].isdigit() or (is_fraction and (r"\frac" in left or left[-1].isdigit())):
            return r" \cdot "
        if self.is_script or left.endswith(r"\top}") or left.isdigit() or right.startswith(r"\sum"):
            return " "
        return r"\,"

    def _typeset_reference(self, node: nodes.Reference) -> Fragment:
        name, indices = node.name, node.indices
        arguments = [self.format(argument) for argument in node.arguments]
        if name in self.symbols:
            templates = self.symbols[name].templates
        elif not arguments:
            templates = (_CONSTANT_TEMPLATES.get(name) or get_default_template(name),)
        elif function := self.symbols.get(remove_primes(name)):
            primes = "'" * name.count("'")
            templates = tuple(
                re.sub(r"(?=\(#|$)", primes, template, count=1) for template in function.templates
            )
        else:
            return _typeset_application(rf"\operatorname{{{name}}}", arguments)

        template = templates[min(len(indices), len(templates) - 1)]
        shown = {int(number) - 1 for number in _PLACEHOLDER.findall(template)}
        if len(indices) == 2:
            template = template.replace("#1#2", self._format_indices(indices))
        text = _fill_template(template, [*map(self.format_script, indices), *arguments])
        # Whatever the template omits is appended, so that all that was typed is printed.
        if omitted_indices := [index for at, index in enumerate(indices) if at not in shown]:
            text = f"{{{text}}}" if "_" in text else text
            text += f"_{{{self._format_indices(omitted_indices)}}}"
        if omitted := [part for at, part in enumerate(arguments, len(indices)) if at not in shown]:
            text += format_arguments(omitted)
        return Fragment(text, Precedence.PRODUCT if text.startswith(r"\frac") else Precedence.ATOM)

    def _typeset_call(self, node: nodes.Call) -> Fragment:
        """A few functions have a notation that depends on their argument."""
        name, arguments = node.function, [self.typeset(argument) for argument in node.arguments]
        first = arguments[0]
        if name == "exp":
            exponent = self.format_script(node.arguments[0])
            is_wide = estimate_width(exponent) > _MAX_EXPONENT_WIDTH
            if is_wide or is_tall(exponent) or "e^" in exponent or "e" in self.symbols:
                return Fragment(r"\exp" + add_brackets(first.text))
            return Fragment(f"e^{{{exponent}}}", Precedence.POWER)
        if name == "log" and can_follow_log(first):
            return Fragment(rf"\log {first.text}", Precedence.OPEN)
        if name == "inv":
            return add_superscript(first, "-1")
        if name == "factorial":
            return Fragment(first.enclose_below(Precedence.ATOM) + "!", Precedence.POWER)
        if name == "delta":
            return Fragment(rf"\delta_{{{self._format_indices(node.arguments)}}}")

        function, texts = builtins.FUNCTIONS[name], [argument.text for argument in arguments]
        if _PLACEHOLDER.search(function.latex):
            return Fragment(_fill_template(function.latex, texts), function.precedence)
        return _typeset_application(function.latex or rf"\operatorname{{{name}}}", texts)

    def _typeset_binder(self, node: nodes.Binder) -> Fragment:
        variable = self._typeset_reference(nodes.Reference(node.variable)).text
        body = self.typeset(node.body)
        is_unclear_product = node.operator == "prod" and has_detached_factor(body.text)
        needs_brackets = body.precedence == Precedence.SUM or is_unclear_product
        text = add_brackets(body.text, "[]") if needs_brackets else body.text
        if node.operator == "lim":
            point = self.typeset_script(node.limits[0])
            if node.side:
                point = add_superscript(point, "+" if node.side == "above" else "-")
            return Fragment(rf"\lim_{{{variable} \to {point.text}}} {text}", Precedence.OPEN)
        if node.limits:
            first, last = map(self.format_script, node.limits)
        else:
            first, last = map(sympy_latex, self.symbols[node.variable].index_range or ())
        if node.operator == "integral":
            return Fragment(rf"\int_{{{first}}}^{{{last}}} {text}\,d{variable}", Precedence.OPEN)
        operator = rf"\{node.operator}_{{{variable}={first}}}^{{{last}}}"
        return Fragment(f"{operator} {text}", Precedence.OPEN)

    def _typeset_derivative(self, node: nodes.Derivative) -> Fragment:
        body = self._typeset_factor(node.body)
        is_product = body.is_product or (
            isinstance(node.body, nodes.Binary) and has_detached_factor(body.text)
        )
        is_name = remove_primes(nodes.get_name(node.body)) in self.symbols
        needs_brackets = (
            body.precedence == Precedence.SUM or is_product or (self.precedes_term and not is_name)
        )
        text = add_brackets(body.text, "[]") if needs_brackets else body.text
        if node.operator in ("grad", "hess"):
            order = "^{2}" if node.operator == "hess" else ""
            targets = self._format_indices(node.targets)
            return Fragment(rf"\nabla_{{{targets}}}{order} {text}", Precedence.OPEN)

        numerator, denominator = self._format_differentials(node)
        is_short = estimate_width(text) <= _MAX_NUMERATOR_WIDTH and not is_tall(text)
        if body.precedence == Precedence.ATOM and is_short:
            return Fragment(rf"\frac{{{numerator}{text}}}{{{denominator}}}", Precedence.PRODUCT)
        return Fragment(rf"\frac{{{numerator}}}{{{denominator}}} {text}", Precedence.OPEN)

    def _format_differentials(self, node: nodes.Derivative) -> tuple[str, str]:
        """The ∂² and the ∂x ∂y of a derivative in Leibniz's notation."""
        if node.operator == "partial":
            d = r"\partial "
        else:
            is_variable = "d" in self.symbols and not self.symbols["d"].axes
            d = r"\mathrm{d}" if is_variable else "d"
        targets = [self.typeset(target) for target in node.targets]
        if (order := len(targets)) == 1:
            return d, d + targets[0].text
        if len(set(targets)) == 1:
            targets = [add_superscript(targets[0], str(order))]
        return f"{d}^{{{order}}}", r"\,".join(d + target.text for target in targets)


def _typeset_number(text: str) -> Fragment:
    digits, _, exponent = text.partition("e")
    if exponent:
        return Fragment(rf"{digits} \times 10^{{{int(exponent)}}}", Precedence.OPEN)
    return Fragment(digits)


def _typeset_transpose(operand: Fragment) -> Fragment:
    text = operand.text
    if operand.precedence == Precedence.ATOM and text.endswith(")}") and "^{(" in text:  # x^{(i)}
        return Fragment(text.removesuffix("}") + r"\top}", Precedence.POWER)
    return add_superscript(operand, r"\top")


def _typeset_application(command: str, arguments: list[str]) -> Fragment:
    return Fragment(command + format_arguments(arguments), Precedence.PRODUCT)


def _fill_template(template: str, values: list[str]) -> str:
    return _PLACEHOLDER.sub(lambda placeholder: values[int(placeholder[1]) - 1], template)


def _flatten_product(node: nodes.Binary) -> tuple[Node, list[tuple[str, Node]]]:
    """The first factor, then each operator with its operand. The author's brackets end the run."""
    operations = [(node.operator, node.right)]
    first = node.left
    while (
        isinstance(first, nodes.Binary)
        and first.operator in ("*", "@", "/")
        and not first.is_bracketed
    ):
        operations.insert(0, (first.operator, first.right))
        first = first.left
    return first, operations


def _find_open_variables(node: Node) -> set[str]:
    """The variables of the sums and limits in a formula that no bracket ends."""
    match node:
        case nodes.Binary("+" | "-", left, right):
            return _find_open_variables(left) | _find_open_variables(right)
        case (
            nodes.Binary("*" | "@", _, last) | nodes.Unary(_, last) | nodes.Call("log", (last, *_))
        ):
            return _find_open_variables(last)
        case nodes.Binder(operator, variable, _, body) if operator != "integral":
            return _find_open_variables(body) | {variable}
        case nodes.Binder(body=body) | nodes.Derivative(body=body):
            return _find_open_variables(body)
    return set()
