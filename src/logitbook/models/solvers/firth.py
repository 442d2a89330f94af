"""Firth's method: Newton's, from a good start, and from a second if there may be two minima."""

import math
from collections.abc import Iterator
from contextlib import suppress

from logitbook.models.data.sampling import Sample
from logitbook.models.errors import ConvergenceError
from logitbook.models.objective import Objective
from logitbook.models.penalties import Firth, Point
from logitbook.models.solvers.large import descend
from logitbook.models.solvers.newton import newton
from logitbook.models.solvers.rough import is_small, with_ridge

ERROR = 4e-7  # in any row's log-odds, that the last step may leave


def ridged_like_firth(objective: Objective) -> Objective:
    """The objective with a ridge that shrinks about as much, and has only one minimum."""
    return with_ridge(objective, objective.data, objective.data.n / 6)


def firth(objective: Objective, sample: Sample | None) -> Iterator[Point]:
    """Yield the path from a fit with a light ridge, which is near by and far cheaper to find.

    The penalty rewards leaving a far outlier in doubt, which can make a second minimum at small
    coefficients. So where there is such a row, start from no slopes too, and keep the lower cost.
    """
    ridged = ridged_like_firth(objective)
    if sample is None and is_small(ridged):
        *_, rough = newton(ridged, objective.null_theta(), 0.5)
    else:
        *_, rough = descend(ridged, sample, 1e-4)
    tolerance = ERROR / Firth.slack(rough)
    from_null = newton(objective, objective.null_theta(), tolerance)
    for best in newton(objective, rough.theta, tolerance):
        if best.cost == math.inf:  # the one row that varies in some direction is in no doubt
            yield from from_null
            return
        yield best
    if best.may_have_rivals:
        with suppress(ConvergenceError):
            *_, before, other = from_null
            if other.cost < best.cost - 1e-6 - 1e-10 * best.size:
                yield from (before, other)
