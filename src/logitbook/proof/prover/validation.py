"""Validation of the arguments of ``check``, and inference of which symbols are integers."""

from collections.abc import Mapping, Sequence

import sympy
from sympy import Basic, Expr, IndexedBase, S, Set, Symbol, oo

from logitbook.diagnostics import Diagnostic
from logitbook.diagnostics import prover as messages
from logitbook.diagnostics.errors import DiagnosticError
from logitbook.proof.prover.dependency_graph import DependencyGraph
from logitbook.proof.prover.errors import UndecidedError
from logitbook.proof.prover.source_map import SourceMap

INTEGER_SET_MINIMA = {S.Integers: -oo, S.Naturals: S.One, S.Naturals0: S.Zero}
MAX_FLOAT_DIGITS = 12  # a longer float was more likely computed than typed


def format_argument(value: object) -> str:
    """Return the text for an argument of ``check``, which may have any type."""
    return SourceMap().format(value) if isinstance(value, Basic) else repr(value)


def to_real_expression(value: object, role: Diagnostic) -> Expr:
    """Return ``value`` as a real scalar expression. ``role`` names it in an error."""
    expression = S(value) if type(value) in (int, float) else value
    if not isinstance(expression, Expr) or expression.is_Matrix or type(value) is IndexedBase:
        raise DiagnosticError(
            messages.NOT_SCALAR(role=role, type=type(value).__name__, value=format_argument(value))
        )
    if expression.has(S.NaN, S.ComplexInfinity, S.ImaginaryUnit):
        raise DiagnosticError(messages.NOT_REAL(role=role, value=format_argument(expression)))
    return expression


def validate_statement(
    sides: Sequence[Expr], where: Mapping[Expr, Set], given: Mapping[Expr, Expr]
) -> None:
    """Raise ``DiagnosticError`` for invalid input, and ``UndecidedError`` if it is ambiguous."""
    _validate_where(where)
    _validate_arrays([*sides, *given], where)
    _validate_floats(sympy.Tuple(*sides, *where.values()))
    _validate_independence(sympy.Tuple(*sides), where)


def _validate_where(where: Mapping[Expr, Set]) -> None:
    for key, allowed_set in where.items():
        if not isinstance(key, Symbol | IndexedBase | sympy.Idx):
            raise DiagnosticError(messages.INVALID_WHERE_KEY(key=format_argument(key)))
        if not isinstance(allowed_set, Set) or allowed_set is S.EmptySet:
            key_text, value_text = format_argument(key), format_argument(allowed_set)
            raise DiagnosticError(messages.INVALID_WHERE_VALUE(key=key_text, value=value_text))


def _validate_arrays(expressions: list[Expr], where: Mapping[Expr, Set]) -> None:
    ranks: dict[Expr, int] = {}
    for expression in expressions:
        for entry in expression.atoms(sympy.Indexed):
            array = entry.base
            if array.label in where and array not in where:
                raise DiagnosticError(messages.SYMBOL_FOR_ARRAY(array=format_argument(array)))
            if ranks.setdefault(array, entry.rank) != entry.rank:
                raise DiagnosticError(messages.INCONSISTENT_RANK(array=format_argument(array)))


def _validate_floats(expressions: sympy.Tuple) -> None:
    for number in expressions.atoms(sympy.Float):
        short_text = str(sympy.Float(number, MAX_FLOAT_DIGITS))
        if sympy.Float(short_text, precision=number._prec) != number:
            raise UndecidedError(messages.ROUNDED_FLOAT(value=format_argument(number)))


def _validate_independence(sides: sympy.Tuple, where: Mapping[Expr, Set]) -> None:
    """Require that the variable of each derivative or binder can vary independently."""
    graph = DependencyGraph()
    for symbol, allowed_set in where.items():
        lower_names, upper_names = _find_bound_names(allowed_set)
        graph.add_variable(str(symbol), lower_names, upper_names, _find_free_names(allowed_set))
    for derivative in sides.atoms(sympy.Derivative):
        for variable, _ in derivative.variable_count:
            name = str(variable.base if variable.is_Indexed else variable)
            graph.require_independent(name, _find_free_names(derivative), is_local=True)
    for limit in sides.atoms(sympy.Limit):
        body, variable, *_ = limit.args
        graph.require_independent(str(variable), _find_free_names(body), is_local=False)
    for binder in sides.atoms(sympy.Integral, sympy.Sum, sympy.Product):
        # The limits of a sum override any inequality that `where` states for its index.
        is_local = not isinstance(binder, sympy.Integral)
        fixed_names = _find_free_names(binder.function)
        for variable in binder.variables:
            graph.require_independent(str(variable), fixed_names, is_local=is_local)


def _find_free_names(expression: Basic) -> set[str]:
    return {str(symbol) for symbol in expression.free_symbols if not symbol.is_Indexed}


def _find_bound_names(allowed_set: Set) -> tuple[set[str], set[str]]:
    """Return the names in the inclusive lower bounds, and in the inclusive upper bounds."""
    if isinstance(allowed_set, sympy.FiniteSet):
        return _find_free_names(allowed_set), _find_free_names(allowed_set)
    if isinstance(allowed_set, sympy.Range):
        return _find_free_names(allowed_set.start), _find_free_names(allowed_set.stop)
    lower_names: set[str] = set()
    upper_names: set[str] = set()
    if isinstance(allowed_set, sympy.Interval):
        if not allowed_set.left_open:
            lower_names = _find_free_names(allowed_set.start)
        if not allowed_set.right_open:
            upper_names = _find_free_names(allowed_set.end)
        return lower_names, upper_names
    is_complement = isinstance(allowed_set, sympy.Complement)
    for operand in allowed_set.args[:1] if is_complement else allowed_set.args:
        operand_lower_names, operand_upper_names = _find_bound_names(operand)
        lower_names |= operand_lower_names
        upper_names |= operand_upper_names
    return lower_names, upper_names


def infer_integer_symbols(
    sides: Sequence[Expr], where: Mapping[Expr, Set], given: Mapping[Expr, Expr]
) -> frozenset[Expr]:
    """Return the symbols that lie in a set of integers, or occur in a subscript or sum limit."""
    integer_symbols = {symbol for symbol in where if _is_integer_set(where[symbol])}
    statement = sympy.Tuple(*sides, *where.values(), *given)
    for expression, bound_symbols in _find_integer_expressions(statement, frozenset()):
        # In n·y, a y that `where` puts in an interval need not be an integer. In n + y it must.
        bare_addends = {
            signed.base if signed.is_Indexed else signed
            for addend in sympy.Add.make_args(expression)
            for signed in (addend, -addend)
        }
        for symbol in expression.atoms(Symbol, IndexedBase) - bound_symbols:
            if symbol in bare_addends or symbol not in where:
                integer_symbols.add(symbol)
    return frozenset(integer_symbols)


def _find_integer_expressions(
    source: Expr, bound_symbols: frozenset[Expr]
) -> list[tuple[Expr, frozenset[Expr]]]:
    """Return each subscript and each limit of a sum or range, with the indices bound there."""
    expressions = []
    if isinstance(source, sympy.Sum | sympy.Product):
        for index, *limits in reversed(source.limits):
            expressions += [(limit, bound_symbols) for limit in limits]
            bound_symbols |= {index}
        return expressions + _find_integer_expressions(source.function, bound_symbols)
    if isinstance(source, sympy.Indexed):
        expressions = [(subscript, bound_symbols) for subscript in source.indices]
    elif isinstance(source, sympy.Range):
        expressions = [(argument, bound_symbols) for argument in source.args]
    for argument in source.args:
        expressions += _find_integer_expressions(argument, bound_symbols)
    return expressions


def _is_integer_set(allowed_set: Set) -> bool:
    if isinstance(allowed_set, sympy.Union):
        return all(map(_is_integer_set, allowed_set.args))
    if isinstance(allowed_set, sympy.Intersection):
        return any(map(_is_integer_set, allowed_set.args))
    if isinstance(allowed_set, sympy.Complement):
        return _is_integer_set(allowed_set.args[0])
    if isinstance(allowed_set, sympy.FiniteSet):
        return all(value.is_integer for value in allowed_set)
    return isinstance(allowed_set, sympy.Range) or allowed_set in INTEGER_SET_MINIMA
