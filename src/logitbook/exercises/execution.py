"""Execute code that a reader typed into a web page, and capture its output."""

import inspect
import io
import linecache
import math
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from typing import Any

import numpy as np

from ..diagnostics import Diagnostic
from ..diagnostics import exercises as messages
from ..models.objective import with_constant
from ..models.special import log_sigmoid, log_softmax, log_sum_exp, logit, sigmoid, softmax
from .exercise import Feedback

Function = Callable[..., Any]

FILENAME = "your code"  # as a traceback shows it
MAX_SOURCE_LENGTH = 20_000  # these three are in characters
MAX_OUTPUT_LENGTH = 4_000
MAX_EXCEPTION_LENGTH = 300
MAX_TRACEBACK_FRAMES = 5
CAUGHT_EXCEPTIONS = (Exception, SystemExit)
PREDEFINED_NAMES = {
    "np": np,
    "math": math,
    "log_sigmoid": log_sigmoid,
    "log_softmax": log_softmax,
    "log_sum_exp": log_sum_exp,
    "logit": logit,
    "sigmoid": sigmoid,
    "softmax": softmax,
    "with_constant": with_constant,
}


class _BoundedBuffer(io.StringIO):
    """Keeps the first ``MAX_OUTPUT_LENGTH`` characters, so that a loop cannot exhaust memory."""

    is_truncated = False

    def write(self, text: str) -> int:
        capacity = MAX_OUTPUT_LENGTH - self.tell()
        super().write(text[:capacity])
        if len(text) > capacity:
            self.is_truncated = True
        return len(text)

    def get_output(self) -> tuple[str | Diagnostic, ...]:
        if self.is_truncated:
            return self.getvalue(), messages.OUTPUT_TRUNCATED(), "\n"
        return (self.getvalue(),)


def mark_source(
    source: str, function_name: str, mark_function: Callable[[Function], Feedback]
) -> Feedback:
    """Execute ``source``, and pass the function that it defines to ``mark_function``."""
    if not source.strip():
        return Feedback(None, messages.EMPTY_ANSWER())
    if len(source) > MAX_SOURCE_LENGTH:
        return Feedback(None, messages.TOO_LONG(max_length=MAX_SOURCE_LENGTH))
    buffer = _BoundedBuffer()
    with redirect_stdout(buffer), redirect_stderr(buffer):
        try:
            function = _load_function(source, function_name)
        except CAUGHT_EXCEPTIONS as error:
            diagnostic = messages.EXECUTION_FAILED(error=format_exception(error))
            feedback = Feedback(False, diagnostic, output=(format_traceback(error),))
        else:
            if callable(function):
                feedback = mark_function(function)
            else:
                feedback = Feedback(None, messages.MISSING_FUNCTION(name=function_name or "answer"))
    return replace(feedback, output=buffer.get_output() + feedback.output)


def _load_function(source: str, function_name: str) -> Any:
    """Return the value of ``function_name``, or else the last function defined, or else None."""
    namespace: dict[str, Any] = dict(PREDEFINED_NAMES)
    linecache.cache[FILENAME] = (len(source), None, source.splitlines(keepends=True), FILENAME)
    exec(compile(source, FILENAME, "exec"), namespace)
    if function_name in namespace:
        return namespace[function_name]
    for value in reversed(namespace.values()):
        if inspect.isfunction(value) and value.__code__.co_filename == FILENAME:
            return value
    return None


def format_exception(error: BaseException) -> str:
    """Return the type and message of ``error``."""
    return traceback.format_exception_only(error)[-1][:MAX_EXCEPTION_LENGTH]


def format_traceback(error: BaseException) -> str:
    """Return the traceback of ``error``, with only the frames of the reader's code."""
    all_frames = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in all_frames if frame.filename == FILENAME]
    lines = traceback.format_list(frames[-MAX_TRACEBACK_FRAMES:])
    lines += traceback.format_exception_only(error)
    return "".join(lines)[:MAX_OUTPUT_LENGTH]
