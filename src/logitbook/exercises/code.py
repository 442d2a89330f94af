"""An exercise whose answer is a function."""

import base64
import copy
import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..diagnostics import Diagnostic, join_sentences
from ..diagnostics import exercises as messages
from .execution import CAUGHT_EXCEPTIONS, Function, format_exception, format_traceback, mark_source
from .exercise import UNANSWERED, Exercise, Feedback, Record, SerializationError

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Case:
    """A test case. ``mistakes`` pairs the result of each listed mistake with its hint."""

    name: str
    arguments: tuple[Any, ...]
    expected: Array
    mistakes: list[tuple[Array, str]]

    def record(self) -> Record:
        return {
            "name": self.name,
            "arguments": [_serialize_value(argument) for argument in self.arguments],
            "expected": _serialize_value(self.expected),
            "mistakes": [[_serialize_value(result), hint] for result, hint in self.mistakes],
        }

    @classmethod
    def from_record(cls, record: Record) -> Self:
        return cls(
            name=record["name"],
            arguments=tuple(_deserialize_value(argument) for argument in record["arguments"]),
            expected=_deserialize_value(record["expected"]),
            mistakes=[(_deserialize_value(result), hint) for result, hint in record["mistakes"]],
        )


@dataclass(frozen=True)
class Code(Exercise):
    """Compares the reader's function with ``reference``. ``cases`` maps names to arguments.

    >>> from logitbook import sigmoid
    >>> naive = lambda z: np.exp(z) / (1 + np.exp(z))
    >>> task = Code(sigmoid, {"a large score": (800.0,)}, {naive: "The exponential overflows."})
    >>> task.check(naive)
    ✗ Not yet. With a large score, yours gives `nan` where `1.` is right. The exponential overflows.
    """

    reference: Function
    cases: Mapping[str, tuple[Any, ...]]
    mistakes: Mapping[Function, str]
    tolerance: float = 1e-7
    function: str = ""  # the name that typed code must define; by default, the starter code's

    def check(self, answer: Any) -> Feedback:
        feedback = super().check(answer)
        if feedback.unanswered_exercise and not self.function:
            exercise = replace(self, function=getattr(answer, "__name__", ""))
            return replace(feedback, unanswered_exercise=exercise)
        return feedback

    def record(self) -> Record:
        return {
            "kind": "code",
            "function": self.function,
            "cases": [case.record() for case in self._iter_cases()],
            "tolerance": self.tolerance,
        }

    def _iter_cases(self) -> Iterator[Case]:
        for name, arguments in self.cases.items():
            expected = np.asarray(self.reference(*copy.deepcopy(arguments)), float)
            mistakes = []
            for function, hint in self.mistakes.items():
                result = _call_function(function, arguments)
                if isinstance(result, np.ndarray):
                    mistakes.append((result, hint))
            yield Case(name, arguments, expected, mistakes)

    def _mark_answer(self, answer: Any) -> Feedback:
        if not callable(answer):
            return Feedback(None, messages.NOT_CALLABLE())
        return _run_cases(answer, self._iter_cases(), self.tolerance)

    def _list_trivial_answers(self) -> list[Any]:
        """Return functions that each return one of their arguments."""
        argument_count = max(len(arguments) for arguments in self.cases.values())
        return [lambda *arguments, index=index: arguments[index] for index in range(argument_count)]


def _run_cases(function: Function, cases: Iterable[Case], tolerance: float) -> Feedback:
    """Call ``function`` on each case, and stop at the first failure."""
    case_count = 0
    for case in cases:
        actual = _call_function(function, case.arguments)
        if actual is ...:
            return UNANSWERED
        if actual is None:
            return Feedback(False, messages.MISSING_RETURN())
        if isinstance(actual, BaseException):
            diagnostic = messages.CALL_FAILED(case=case.name, error=format_exception(actual))
            return Feedback(False, diagnostic, output=(format_traceback(actual),))
        if not _is_close(actual, case.expected, tolerance):
            hint = _find_hint(actual, case, tolerance)
            return Feedback(False, join_sentences(_describe_mismatch(actual, case), hint))
        case_count += 1
    return Feedback(True, messages.ALL_CASES_PASSED(case_count=case_count))


def _call_function(function: Function, arguments: tuple[Any, ...]) -> Any:
    """Return the result as an array, unless it is ``...`` or None, or the exception raised."""
    try:
        with np.errstate(all="ignore"):
            result = function(*copy.deepcopy(arguments))
            if result is ... or result is None:
                return result
            return np.asarray(result, float)
    except CAUGHT_EXCEPTIONS as error:
        return error


def _is_close(actual: Array, expected: Array, tolerance: float) -> bool:
    if actual.shape != expected.shape:
        return False
    absolute_tolerance = 1e-300
    if expected.size > 1:
        # An entry that should be zero may have the rounding error of the largest entry.
        max_magnitude = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        absolute_tolerance += 1e-12 * max_magnitude
    return bool(np.allclose(actual, expected, tolerance, absolute_tolerance, equal_nan=True))


def _find_hint(actual: Array, case: Case, tolerance: float) -> Diagnostic | None:
    for result, hint in case.mistakes:
        if _is_close(actual, result, tolerance):
            return messages.HINT(text=hint)
    return None


def _describe_mismatch(actual: Array, case: Case) -> Diagnostic:
    if actual.shape != case.expected.shape:
        return messages.WRONG_SHAPE(
            case=case.name, actual=str(actual.shape), expected=str(case.expected.shape)
        )
    return messages.WRONG_VALUE(
        case=case.name, actual=_format_array(actual), expected=_format_array(case.expected)
    )


def _format_array(array: Array) -> str:
    return np.array2string(array, precision=8, threshold=6)


def _serialize_value(value: Any) -> Record:
    """Encode ``value`` in the NPY format, which preserves its dtype, digits and infinities."""
    buffer = io.BytesIO()
    try:
        np.save(buffer, value, allow_pickle=False)
    except ValueError:
        message = f"A test case for a web page must hold numbers and arrays, not {value!r}."
        raise SerializationError(message) from None
    return {
        "npy": base64.b64encode(buffer.getvalue()).decode(),
        "is_builtin": isinstance(value, int | float | str | list | tuple),
    }


def _deserialize_value(record: Record) -> Any:
    array = np.load(io.BytesIO(base64.b64decode(record["npy"])))
    return array.tolist() if record["is_builtin"] else array


def mark_text(record: Record, text: str) -> Feedback:
    cases = [Case.from_record(case) for case in record["cases"]]
    mark_function = partial(_run_cases, cases=cases, tolerance=record["tolerance"])
    return mark_source(text, record["function"], mark_function)
