"""A symbol table as JSON, which is how a notation reaches a reader's browser."""

from dataclasses import fields, replace
from typing import Any

from logitbook.proof.semantics import nodes
from logitbook.proof.semantics.declarations import attach_symbol
from logitbook.proof.semantics.lowering import lower_bound
from logitbook.proof.semantics.shapes import Axis
from logitbook.proof.semantics.symbol_table import Condition, Declaration, Limits, SymbolTable

type Record = dict[str, Any]

_CLASSES = {cls.__name__: cls for cls in (*nodes.Node.__subclasses__(), Condition)}
# The SymPy fields are computed again from the others, and a title is not needed to check a step.
_OMITTED_FIELDS = ("axes", "index_range", "symbol", "title")


def serialize_notation(symbols: SymbolTable, lemmas: dict[str, str]) -> Record:
    return {"names": _serialize_symbols(symbols), "results": lemmas}


def deserialize_notation(record: Record) -> tuple[SymbolTable, dict[str, str]]:
    return _deserialize_symbols(record["names"]), record["results"]


def _serialize_symbols(symbols: SymbolTable) -> Record:
    return {
        name: {
            key: _serialize(value)
            for key, value in vars(declaration).items()
            if key not in _OMITTED_FIELDS and value
        }
        for name, declaration in symbols.items()
    }


def _deserialize_symbols(record: Record) -> SymbolTable:
    symbols = {}
    for name, values in record.items():
        declaration = Declaration(**{key: _deserialize(value) for key, value in values.items()})
        symbols[name] = declaration if declaration.body else attach_symbol(name, declaration)

    def lower_limits(limits: Limits) -> Axis:
        return lower_bound(symbols, limits[0]), lower_bound(symbols, limits[1])

    return {
        name: replace(
            declaration,
            axes=tuple(map(lower_limits, declaration.axis_limits)),
            index_range=declaration.index_limits and lower_limits(declaration.index_limits),
        )
        for name, declaration in symbols.items()
    }


def _serialize(value: Any) -> Any:
    """A node becomes ``{class name: [its fields]}``, less any empty fields at the end."""
    if isinstance(value, tuple):
        return [_serialize(item) for item in value]
    if isinstance(value, dict):
        return {"dict": _serialize(tuple(value.items()))}
    if isinstance(value, nodes.Node | Condition):
        values = [getattr(value, field.name) for field in fields(value) if not field.kw_only]
        while not values[-1] and isinstance(value, nodes.Reference | Condition):
            values.pop()
        return {type(value).__name__: _serialize(tuple(values))}
    return value


def _deserialize(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(_deserialize(item) for item in value)
    if isinstance(value, dict):
        ((class_name, values),) = value.items()
        arguments = _deserialize(values)
        return dict(arguments) if class_name == "dict" else _CLASSES[class_name](*arguments)
    return value
