"""Random statements as a student would type them, each with a Python function that evaluates it.

The text and the function are built together, so this oracle never parses the text, and is
independent of the checker's trees and conditions, and of SymPy.

A point is a dictionary. It maps a scalar's name to a number, an array's name to a dictionary from
index to number, and a defined name to a function of the point.
"""

import itertools
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from mpmath import mp

DECLARATIONS = """
j, k, c = 1, ..., n
z
t
p
whole w
a[j]
b[j]
s(u) = 1/(1 + exp(-u))
"""
SCALARS = ["z", "t", "p", "w"]
ARRAYS = "ab"
INDICES = "jkc"
VALUES = [Fraction(v) for v in (-2, -1, 0, 0, 1, 2, 3, "1/2", "-3/2", "1/3", "17/7", "-5/11")]
DIGITS = 60
POINTS_PER_PROOF = 12


class UndefinedValueError(Exception):
    """A side has no real value at this point."""


@dataclass(frozen=True)
class Formula:
    text: str
    evaluate: Callable  # takes a point


def call_real(function, *arguments):
    """Call `function`, and raise `UndefinedValueError` unless its result is a finite real."""
    try:
        result = function(*arguments)
    except (ZeroDivisionError, KeyError, ValueError):  # a KeyError is a subscript out of range
        raise UndefinedValueError from None
    if isinstance(result, mp.mpc) or not mp.isfinite(result):
        raise UndefinedValueError
    return mp.chop(result, mp.mpf(10) ** (20 - mp.dps))


def sigmoid(u):
    return 1 / (1 + mp.exp(-u))


def build_operation(template, function, *operands):
    def evaluate(point):
        return call_real(function, *(operand.evaluate(point) for operand in operands))

    return Formula(template.format(*(f"({operand.text})" for operand in operands)), evaluate)


def add(a, b):
    return build_operation("{} + {}", operator.add, a, b)


def multiply(a, b):
    return build_operation("{}*{}", operator.mul, a, b)


def build_log(a):
    return build_operation("log{}", mp.log, a)


def build_variable(name):
    return Formula(name, lambda point: point[name](point) if callable(point[name]) else point[name])


def build_constant(value):
    return Formula(str(value), lambda point: mp.mpf(value))


def build_entry(array, index, shift=0):
    """`index` is the name of an index, or an integer."""

    def get_entry(point):
        return point[array][int(point.get(index, index)) + shift]

    text = f"{array}[{index} + {shift}]" if shift else f"{array}[{index}]"
    return Formula(text, lambda point: call_real(get_entry, point))


def build_sum(index, body, first=1):
    def evaluate(point):
        values = range(first, int(point["n"]) + 1)
        return mp.fsum(body.evaluate(point | {index: mp.mpf(value)}) for value in values)

    limits = "" if first == 1 else f", {first}, n"
    return Formula(f"sum[{index}{limits}]({body.text})", evaluate)


def build_derivative(variable, body):
    """`variable` is a scalar's name, or the text of an entry such as "a[j]"."""

    def perturb_point(point, step):
        if variable[0] not in ARRAYS:
            return point | {variable: build_variable(variable).evaluate(point) + step}
        array, index = variable[0], int(point[variable[2]])
        return point | {array: point[array] | {index: point[array][index] + step}}

    def evaluate(point):
        step = mp.mpf(10) ** -(mp.dps // 3)
        with mp.workdps(2 * mp.dps):
            below, centre, above = (
                body.evaluate(perturb_point(point, direction * step)) for direction in (-1, 0, 1)
            )
            if abs(above - 2 * centre + below) > step**1.5:  # the one-sided slopes differ
                raise UndefinedValueError
            return (above - below) / (2 * step)

    return Formula(f"partial[{variable}]({body.text})", evaluate)


def generate_leaf(rng):
    index = rng.choice(INDICES)
    return rng.choice(
        [
            *map(build_variable, [*SCALARS, "z", "p", "q", "q", "n", index]),
            *(build_entry(array, index) for array in ARRAYS),
            build_entry("a", rng.choice([1, 2, index]), rng.choice([0, 1])),
            build_constant(rng.randint(0, 2)),
        ]
    )


def generate_formula(rng, depth):
    if depth == 0:
        return generate_leaf(rng)
    u, v = generate_formula(rng, depth - 1), generate_formula(rng, rng.randrange(depth))
    return rng.choice(
        [
            add(u, v),
            multiply(u, v),
            multiply(u, v),
            build_operation("{}/{}", operator.truediv, u, v),
            build_operation("{}**2", lambda a: a * a, u),
            build_operation("s{}", sigmoid, u),
            build_operation("abs{}", abs, u),
            build_log(u),
            build_operation("sqrt{}", mp.sqrt, u),
            build_sum(rng.choice(INDICES), u, rng.choice([1, 1, 2])),
        ]
    )


def generate_step(rng):
    """Return (left, relation, right) for a common rewrite, which may or may not be valid."""
    u, v = generate_formula(rng, rng.randint(0, 2)), generate_formula(rng, rng.randint(0, 1))
    index = rng.choice(INDICES)
    variable = rng.choice(["z", "p", "t", "q", f"a[{index}]"])
    zero = build_constant(0)
    sum_of_u = build_sum(index, u)
    derivative_of_u = build_derivative(variable, u)
    sum_of_entries = build_sum(index, build_entry("a", index))
    steps = [
        (derivative_of_u, "=", zero),
        (build_derivative(variable, multiply(u, v)), "=", multiply(derivative_of_u, v)),
        (build_derivative(variable, sum_of_u), "=", build_sum(index, derivative_of_u)),
        (build_derivative(variable, sum_of_u), "=", derivative_of_u),
        (sum_of_u, "=", multiply(build_variable("n"), u)),
        (build_sum(index, multiply(u, v)), "=", multiply(u, build_sum(index, v))),
        (sum_of_u, "=", build_sum(index, u, 2)),
        (sum_of_entries, rng.choice(["=", ">=", ">"]), rng.choice([zero, v])),
        (build_log(multiply(u, v)), "=", add(build_log(u), build_log(v))),
        (build_operation("abs{}", abs, u), "=", u),
        (build_operation("{0}/{0}", lambda a: a / a, u), "=", build_constant(1)),
        (u, rng.choice(["=", ">=", ">", "<="]), rng.choice([zero, v])),
        (multiply(u, u), ">=", u),
    ]
    return rng.choice(steps)


# The definitions of q.
DEFINITIONS = [
    build_operation("2*{} + 1", lambda a: 2 * a + 1, build_variable("z")),
    build_operation("s{}", sigmoid, build_variable("t")),
    multiply(build_variable("w"), build_variable("p")),
    build_operation("{} - {}", operator.sub, build_entry("a", "j"), build_entry("b", "j")),
    build_sum("k", build_entry("a", "k")),
]


@dataclass(frozen=True)
class Condition:
    """`adjust_point` modifies a point so that `is_satisfied` is more likely to accept it."""

    text: str
    is_satisfied: Callable
    adjust_point: Callable = lambda point: None
    compute_p: Callable | None = None  # set if the condition makes p a function of the point


def build_array_condition(text, is_allowed, adjust_value, applies_to=lambda point, index: True):
    """Build a condition on the entries of the array a whose indices `applies_to` accepts."""

    def is_satisfied(point):
        return all(is_allowed(value) for i, value in point["a"].items() if applies_to(point, i))

    def adjust_point(point):
        point["a"] = {
            i: adjust_value(value) if applies_to(point, i) else value
            for i, value in point["a"].items()
        }

    return Condition(text, is_satisfied, adjust_point)


def build_zero_condition(text, applies_to=lambda point, index: True):
    return build_array_condition(text, lambda value: value == 0, lambda value: mp.zero, applies_to)


def build_equality_condition(formula):
    """Build the condition p = formula."""

    def is_satisfied(point):
        return abs(point["p"] - formula.evaluate(point)) < 1e-30

    def adjust_point(point):
        point["p"] = formula.evaluate(point)

    return Condition(f"p = {formula.text}", is_satisfied, adjust_point, formula.evaluate)


def move_z_above_t(point):
    if point["z"] <= point["t"]:
        point["z"] = point["t"] + 1


# A statement has at most one condition from each group.
CONDITION_GROUPS = [
    [
        Condition("z > 0", lambda point: point["z"] > 0),
        Condition("z >= 0", lambda point: point["z"] >= 0),
        Condition("z != 0", lambda point: point["z"] != 0),
        Condition("z > t", lambda point: point["z"] > point["t"], move_z_above_t),
    ],
    [
        Condition("w > 0", lambda point: point["w"] > 0),
        Condition("n >= 2", lambda point: point["n"] >= 2),
    ],
    [
        build_array_condition(
            "a[k] > 0 for every k", lambda value: value > 0, lambda value: abs(value) or mp.one
        ),
        build_zero_condition("a[j] = 0 for every j"),
        build_zero_condition("a[1] = 0", lambda point, index: index == 1),
        build_zero_condition("a[j] = 0 for every j >= 2", lambda point, index: index > 1),
        build_array_condition(
            "a[k] >= 0 for every k != c",
            lambda value: value >= 0,
            abs,
            lambda point, index: index != point["c"],
        ),
    ],
    [
        Condition(
            "0 < p < 1",
            lambda point: 0 < point["p"] < 1,
            lambda point: point.update(p=sigmoid(point["p"])),
        ),
        build_equality_condition(build_operation("s{}", sigmoid, build_variable("z"))),
        build_equality_condition(build_operation("2*{}", lambda a: 2 * a, build_variable("t"))),
        build_equality_condition(build_entry("b", "j")),
    ],
]


@dataclass(frozen=True)
class Statement:
    definition: Formula
    conditions: list
    left: Formula
    relation: str
    right: Formula

    @classmethod
    def generate(cls, rng):
        conditions = [rng.choice(group) for group in CONDITION_GROUPS if rng.random() < 0.5]
        return cls(rng.choice(DEFINITIONS), conditions, *generate_step(rng))

    def to_source(self):
        """Return the text of the declarations, the step and its conditions."""
        return (
            f"{DECLARATIONS}q = {self.definition.text}",
            f"{self.left.text} {self.relation} {self.right.text}",
            " and ".join(condition.text for condition in self.conditions),
        )

    def sample_points(self, rng, fixed_values=None, attempt_count=60):
        """Yield points that meet the conditions and agree with `fixed_values`."""
        fixed = {key: mp.mpf(value.p) / value.q for key, value in (fixed_values or {}).items()}

        def sample_value(key):
            value = rng.choice(VALUES)
            return fixed.get(key, mp.mpf(value.numerator) / value.denominator)

        for _ in range(attempt_count):
            n = int(fixed.get("n", rng.randint(1, 3)))
            point = {name: sample_value(name) for name in SCALARS}
            for name in INDICES:
                point[name] = fixed.get(name, mp.mpf(rng.randint(1, n)))
            for name in ARRAYS:
                point[name] = {i: sample_value(f"{name}[{i}]") for i in range(1, n + 1)}
            point["n"] = mp.mpf(n)
            point["w"] = fixed.get("w", mp.nint(point["w"]))
            point["q"] = self.definition.evaluate
            for condition in self.conditions:
                if not ("p" in fixed and condition.text.startswith("0 < p")):
                    condition.adjust_point(point)

            entries = {f"{name}[{i}]": point[name][i] for name in ARRAYS for i in point[name]}
            actual = point | entries
            keeps_fixed_values = all(abs(actual[key] - fixed[key]) < 1e-30 for key in fixed)
            if keeps_fixed_values and all(
                condition.is_satisfied(point) for condition in self.conditions
            ):
                yield point

    def is_false_at(self, point):
        """Whether the relation fails at `point`, or a side is undefined there."""
        try:
            left, right = self.left.evaluate(point), self.right.evaluate(point)
        except UndefinedValueError:
            return True
        if abs(left - right) < 1e-18 * (1 + abs(left)):
            return "=" not in self.relation
        return (">" if left > right else "<") not in self.relation

    def assert_sound(self, finding, rng):
        """Assert that a proof holds at sampled points, and that a counterexample is one."""
        source = self.to_source()
        with mp.workdps(DIGITS):
            if finding.status == "proved":
                points = list(itertools.islice(self.sample_points(rng), POINTS_PER_PROOF))
                assert points and not any(map(self.is_false_at, points)), source
                for condition in self.conditions:
                    if condition.compute_p:  # the proof must also hold if p varies with its formula
                        dependent_points = (point | {"p": condition.compute_p} for point in points)
                        assert not any(map(self.is_false_at, dependent_points)), source
            if finding.status == "refuted":
                values = {str(key): value for key, value in finding.counterexample.values.items()}
                points = self.sample_points(rng, values)
                assert any(map(self.is_false_at, points)), (source, finding)
