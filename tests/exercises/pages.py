"""The book's exercises, with their solutions and mistakes as a reader would type them.

Only the statements that a page's exercises depend on are executed.
"""

import ast
import inspect
import re
import sys
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from logitbook.exercises import Code, Number
from tools.markup import read_page
from tools.pages import read_text, written_pages

PAGES = [page for page in written_pages() if ".confirm(" in read_text(page)]
EXERCISE_DIRECTIVE = re.compile(r"^(`{3,})\{exercise\}(.*?)^\1$", re.DOTALL | re.MULTILINE)
MUTATING_METHODS = {"let", "index", "define", "append", "extend", "update", "fit"}


@dataclass
class Question:
    label: str
    markdown: str  # the content of the directive
    variable_name: str = ""  # of the exercise, in the page's code
    exercise: object = None
    solution: object = None
    answer_cell: str = ""
    displayed_chains: list = field(default_factory=list)  # those above the answer cell
    # Pairs of a text and its expected result: the solution, then each mistake.
    typed_answers: list = field(default_factory=list)


class Fragment(NamedTuple):
    """A statement to execute, or an expression whose value belongs to `question`."""

    question: Question | None
    kind: Literal["statement", "displayed", "confirmed"]
    node: ast.AST


@cache
def load_questions(page):
    questions = []
    namespace = {"display": lambda *_: None}
    trees = {}  # by the filename under which each was compiled
    for question, kind, node in _select_dependencies(list(_iter_fragments(page))):
        filename = f"<{page} {len(trees)}>"
        mode = "exec" if kind == "statement" else "eval"
        trees[filename] = ast.parse(ast.unparse(node), mode=mode)
        value = eval(compile(trees[filename], filename, mode), namespace)
        if kind == "displayed":
            question.displayed_chains.append(value)
        elif kind == "confirmed":
            question.exercise, question.solution = value
            for answer in [question.solution, *question.exercise.mistakes]:
                text = _format_answer(question, answer, trees)
                question.typed_answers.append((text, question.exercise.check(answer).record()))
            questions.append(question)
    return questions


def _iter_fragments(page):
    question = None
    is_before_answer = False  # between an exercise's directive and its answer cell
    for cell in read_page(page):
        if cell.cell_type == "markdown":
            for _, markdown in EXERCISE_DIRECTIVE.findall(cell.source):
                label = re.search(r":label: *(\S+)", markdown)
                question = Question(label[1] if label else markdown, markdown)
                is_before_answer = True
        elif "answer" in cell.metadata.get("tags", []):
            question.answer_cell = cell.source
            question.variable_name = re.search(r"(\w+)\.check\(", cell.source)[1]
            is_before_answer = False
        elif cell.cell_type == "code":
            for statement in ast.parse(cell.source).body:
                for call in _find_method_calls(statement, "confirm"):
                    exercise_and_solution = ast.Tuple([call.func.value, *call.args], ast.Load())
                    yield Fragment(question, "confirmed", exercise_and_solution)
                if is_before_answer:
                    for call in _find_method_calls(statement, "derive", "pose", "refute"):
                        yield Fragment(question, "displayed", call.args[0])
                yield Fragment(question, "statement", statement)


def _find_method_calls(statement, *method_names):
    return [
        node
        for node in ast.walk(statement)
        if isinstance(node, ast.Call) and getattr(node.func, "attr", None) in method_names
    ]


def _select_dependencies(fragments):
    """Return the expressions, and the statements that they depend on, in order."""
    selected, required_names = [], set()
    for fragment in reversed(fragments):
        if fragment.kind != "statement" or _find_written_names(fragment.node) & required_names:
            selected.append(fragment)
            required_names |= _find_free_names(fragment.node)
    return reversed(selected)


def _find_free_names(node):
    """Return the names that `node` reads, other than its parameters and local variables."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    names = set()
    for child in ast.iter_child_nodes(node):
        names |= _find_free_names(child)
    if isinstance(node, ast.AugAssign):
        return names | _find_written_names(node.target)
    names -= _find_local_names(node)
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        for default in node.args.defaults:  # evaluated in the enclosing scope
            names |= _find_free_names(default)
    return names


def _find_local_names(node):
    """Return the names that a function, loop or comprehension binds for its own body."""
    names = set()
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        names |= {child.arg for child in ast.walk(node.args) if isinstance(child, ast.arg)}
    if isinstance(node, ast.FunctionDef):
        names |= {child.id for child in ast.walk(node) if _is_assignment_target(child)}
    loops = [node] if isinstance(node, ast.For) else getattr(node, "generators", [])
    for loop in loops:
        names |= _find_written_names(loop.target)
    return names


def _is_assignment_target(node):
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


def _find_written_names(node):
    """Return the names that `node` may bind or mutate."""
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.comprehension():
            return set()
        case ast.alias():
            return {(node.asname or node.name).partition(".")[0]}
        case ast.Name(ctx=ast.Store()):
            return {node.id}
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            return _find_free_names(node.value)
        case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method_name)):
            if method_name in MUTATING_METHODS or name == "rng":
                return {name}.union(*map(_find_written_names, node.args))
    return set().union(*map(_find_written_names, ast.iter_child_nodes(node)))


def _format_answer(question, answer, trees):
    """Return the text that a reader would type for `answer`."""
    if isinstance(question.exercise, Number):
        return repr(float(answer))
    if isinstance(question.exercise, Code):
        function_name = re.search(r"\.check\((\w+)\)", question.answer_cell)[1]
        lines = _generate_definition("answer", answer, trees, {"answer"})
        return "\n".join([*lines, f"{function_name} = answer"])
    return answer


def _generate_definition(name, value, trees, defined_names):
    """Return lines of code that bind `name` to `value`, after those for its dependencies."""
    if inspect.ismodule(value):
        return [f"import {value.__name__} as {name}"]
    if not callable(value):
        with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
            return ["from numpy import array, inf, nan", f"{name} = {value!r}"]
    if not inspect.isfunction(value) or value.__code__.co_filename not in trees:
        return [f"from {value.__module__} import {value.__name__} as {name}"]

    code, namespace = value.__code__, value.__globals__
    node = _find_function_node(code, trees[code.co_filename])
    global_names = _find_global_names(code) & _find_free_names(node) & namespace.keys()
    lines = []
    for global_name in sorted(global_names - defined_names):
        defined_names.add(global_name)
        lines += _generate_definition(global_name, namespace[global_name], trees, defined_names)
    for free_name, cell in zip(code.co_freevars, value.__closure__ or (), strict=True):
        lines += _generate_definition(free_name, cell.cell_contents, trees, defined_names)
    if isinstance(node, ast.Lambda):
        return [*lines, f"{name} = {ast.unparse(node)}"]
    return [*lines, ast.unparse(node), f"{name} = {node.name}"]


def _find_global_names(code):
    names = set(code.co_names)
    for nested_code in filter(inspect.iscode, code.co_consts):
        names |= _find_global_names(nested_code)
    return names


def _find_function_node(code, tree):
    """Return the innermost function in `tree` that contains every instruction of `code`."""
    starts, ends = [], []
    for line, end_line, column, end_column in code.co_positions():
        if None not in (line, end_line, column, end_column) and end_column > 0:
            starts.append((line, column))
            ends.append((end_line, end_column))
    enclosing_nodes = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Lambda | ast.FunctionDef)
        and getattr(node, "name", "<lambda>") == code.co_name
        and (node.lineno, node.col_offset) <= min(starts)
        and max(ends) <= (node.end_lineno, node.end_col_offset)
    ]
    return enclosing_nodes[-1]
