"""The checks of a stored value that all parts of the model file share."""

import math

from krimp.base.errors import KrimpError


def is_count(value: object, limit: float = 2**63) -> bool:
    return type(value) is int and 0 <= value < limit


def is_finite(value: object) -> bool:
    return is_count(value) or (type(value) is float and math.isfinite(value))


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise KrimpError(problem)
