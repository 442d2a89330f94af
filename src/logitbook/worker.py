"""The tasks that the book's web pages run in Python. Each request and response is JSON.

A page runs this file before any library is installed, so each task imports what it needs.
"""

import json
import sys
import sysconfig
from collections.abc import Callable
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

if TYPE_CHECKING:
    from logitbook.diagnostics import Language
    from logitbook.proof import Notation

Record = dict[str, Any]
PACKAGE_SPEC = spec_from_file_location("logitbook", Path(__file__).with_name("__init__.py"))


def install_archive(archive: str) -> None:
    """Install the libraries in ``archive``, and import them while the reader is still typing."""
    assert PACKAGE_SPEC and PACKAGE_SPEC.loader
    # The package's __init__.py imports NumPy, so it is executed only once NumPy is installed.
    package = sys.modules.setdefault("logitbook", module_from_spec(PACKAGE_SPEC))
    if archive == "algebra.zip":
        sys.path.append(f"/{archive}")
        import_module("logitbook.exercises.formula")
        import_module("logitbook.formulas").binary().review("g'(z) = g(z)")  # warms the caches
        return
    # An extension module cannot be imported from a zip file.
    ZipFile(f"/{archive}").extractall(sysconfig.get_path("purelib"))
    sys.path_importer_cache.clear()  # importlib.invalidate_caches needs modules that are trimmed
    if archive == "numpy.zip":
        PACKAGE_SPEC.loader.exec_module(package)
        import_module("logitbook.exercises.code")


def mark_answer(record: Record, text: str, language: "Language" = "en") -> Record:
    from logitbook.exercises import mark

    return mark(record, text, language)


def typeset_answer(record: Record, text: str) -> str:
    """Return the LaTeX of a formula that is being typed, or "" if it cannot be parsed."""
    from logitbook.exercises import Formula

    return Formula.from_record(record).typeset(text)


def review_derivation(
    notation: Record,
    text: str,
    where: str = "",
    declarations: str = "",
    language: "Language" = "en",
) -> Record:
    from logitbook.proof import FormulaError, Review

    try:
        extended_notation = _load_notation(notation, declarations)
    except FormulaError as error:
        return Review.from_error(error.diagnostic).record(language)
    return extended_notation.review(text, where).record(language)


def list_names(notation: Record, declarations: str = "") -> list[Record]:
    """Return each name of ``notation`` and ``declarations``, as source text and as LaTeX."""
    from logitbook.proof import FormulaError

    try:
        return _load_notation(notation, declarations).list_names()
    except FormulaError:  # the reader has not finished a declaration
        return _load_notation(notation, "").list_names()


def _load_notation(record: Record, declarations: str) -> "Notation":
    from logitbook.proof import Notation

    notation = Notation.from_record(record)
    notation.declare(declarations)
    return notation


TASKS: dict[str, Callable[..., Any]] = {
    "install_archive": install_archive,
    "mark_answer": mark_answer,
    "typeset_answer": typeset_answer,
    "review_derivation": review_derivation,
    "list_names": list_names,
}


def handle_request(request: str) -> str:
    """Run the request's ``task``, with its other fields as keyword arguments."""
    arguments = json.loads(request)
    task = TASKS[arguments.pop("task")]
    return json.dumps(task(**arguments))
