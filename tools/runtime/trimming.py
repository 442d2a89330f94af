"""Compile the parts of each library that a page can need. compile.mjs runs this inside Pyodide.

The archives are left uncompressed: a browser inflates them whole, faster than Python can.
"""

import ast
import marshal
import re
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZipFile, ZipInfo

FETCHED = Path("/fetched")
# Each archive, the files that it is made from, and how the names that it takes from them begin.
ARCHIVES = {
    "python_stdlib.zip": (["node_modules/pyodide/python_stdlib.zip"], ""),
    "algebra.zip": (["wheels/sympy-*.whl", "wheels/mpmath-*.whl"], ""),
    "numpy.zip": (["wheels/numpy-*.whl"], "(?!numpy/random/)"),
    "random.zip": (["wheels/numpy-*.whl"], "numpy/random/"),
}
# Modules whose long strings are all docstrings, kept apart from their functions.
MANUALS = ("mpmath/function_docs.py", "numpy/_core/_add_newdocs.py")
UNUSED = re.compile(
    r"""
    (.*/)?(tests|benchmarks|conftest|__pyinstaller|_pyinstaller)\b | .*_tests\.cpython
    | (_pyrepl|bdb|dbm|doctest|multiprocessing|optparse|pdb|pickletools|pstats|pydoc|unittest)\b
    | (email|ftplib|imaplib|mailbox|plistlib|poplib|smtplib|wsgiref|xml|xmlrpc)\b
    | (_pydatetime|_pydecimal|_pyio|configparser|http|tomllib|logging/(config|handlers))\b
    | (importlib/metadata|urllib/(request|robotparser))\b
    | concurrent/(interpreters|futures/(interpreter|process))\b
    | encodings/(cp(?!437)|mac_|iso|euc|koi|shift|big5|gb)
    | isympy
    | numpy/(f2py|fft|testing|random/_examples)\b
    | sympy/(categories|crypto|diffgeom|holonomic|liealgebras|stats|unify|vector)\b
    | sympy/(testing/runtests|utilities/(_compilation|autowrap|codegen))
    | sympy/(matrices/(common|matrices)|tensor/array/expressions/from_|parsing/mathematica)
    | sympy/polys/(modulargcd|subresultants_qq_zz|multivariate_resultants)\b
    | sympy/(printing/(aesaracode|llvmjitcode|theanocode)|integrals/intpoly)\b
    | sympy/(parsing/(autolev|c|fortran|latex)|plotting/pygletplot/(?!__init__))\b
    | sympy/physics/(?!units|__init__)
    """,
    re.VERBOSE,
)


def drop_docstrings(node: ast.AST) -> None:
    """Nobody reads them in a page. `python -OO` would drop the assertions as well."""
    if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
        # A docstring with a % in it may be a template that its module fills in.
        if "%" not in (ast.get_docstring(node, clean=False) or "%"):
            node.body[0].value.value = " "
        for child in node.body:
            drop_docstrings(child)


def compiled(name: str, source: bytes) -> bytes:
    tree = ast.parse(source, name)
    drop_docstrings(tree)
    if name in MANUALS:
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and "\n" in str(node.value):
                node.value = " "
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(tree, name, "exec"))


def copy_needed(source: ZipFile, target: ZipFile, start: str) -> None:
    for name in source.namelist():
        if UNUSED.match(name) or not re.match(start, name):
            continue
        if name.endswith(".py"):
            target.writestr(ZipInfo(name + "c"), compiled(name, source.read(name)))
        elif name.endswith(".so"):
            target.writestr(ZipInfo(name), source.read(name))


if __name__ == "__main__":
    for archive, (patterns, start) in ARCHIVES.items():
        with ZipFile(FETCHED / archive, "w") as target:
            for pattern in patterns:
                copy_needed(ZipFile(next(FETCHED.glob(pattern))), target, start)
