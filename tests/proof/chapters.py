"""Load the equations and functions that the book's pages define."""

import ast
from contextlib import nullcontext
from functools import cache
from unittest.mock import patch

from logitbook.proof import Equation, Notation, Verdict
from logitbook.proof.checking.claims import Claim
from tools.markup import read_page
from tools.pages import written_pages

PROVED = Verdict("proved")


def _read_code_cells(page):
    return [cell for cell in read_page(page) if cell.cell_type == "code"]


def _is_derivation(cell):
    return "derivation" in cell.metadata.get("tags", [])


PAGES = [page for page in written_pages() if any(map(_is_derivation, _read_code_cells(page)))]


def _derive_without_checking(notation, text, derive=Notation.derive, **options):
    """nbval proves each step. Only the status of a step with a named theorem needs a verdict."""
    with nullcontext() if "# [" in text else patch.object(Claim, "check", lambda _: PROVED):
        return derive(notation, text, **options)


@cache
@patch.object(Notation, "derive", _derive_without_checking)
def load_equations(page):
    """Run a page's imports and derivation cells, and return the equations that they display."""
    displayed_values, namespace = [], {}
    for cell in _read_code_cells(page):
        for statement in ast.parse(cell.source).body:
            if isinstance(statement, ast.Expr) and _is_derivation(cell):
                namespace["display"] = lambda *values: displayed_values.extend(values)
                displayed_values.append(eval(ast.unparse(statement), namespace))
            elif _is_derivation(cell) or isinstance(statement, ast.Import | ast.ImportFrom):
                exec(ast.unparse(statement), namespace)
    return [value for value in displayed_values if isinstance(value, Equation)]


def find_equation(page_prefix, label):
    page = next(page for page in PAGES if page.startswith(page_prefix))
    return next(equation for equation in load_equations(page) if equation.label == label)


def load_derivations(page):
    """Return the equations that are proved, or that depend on a named theorem."""
    equations = load_equations(page)
    return [equation for equation in equations if equation.status in ("proved", "theorem")]


def build_claims(equation):
    return Notation(equation.names, equation.results).claims(equation.text, equation.where)


def load_functions(page, *names):
    """Run only a page's imports and function definitions, and return the functions `names`."""
    namespace = {}
    for cell in _read_code_cells(page):
        if "answer" not in cell.metadata.get("tags", []):
            for statement in ast.parse(cell.source).body:
                if isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef):
                    exec(ast.unparse(statement), namespace)
    return [namespace[name] for name in names]
