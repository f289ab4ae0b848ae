"""The largest input that is read: what a default search can hold in 8 GB."""

from krimp.base.errors import KrimpError

LIMITS = {
    "bytes": 2**31,
    "bytes of Excel, ARFF or JSON": 100_000_000,
    "lists and objects of JSON": 5_000_000,
    "bytes in a line": 20_000_000,
    "rows": 20_000_000,
    "cells": 150_000_000,
    "different values": 10_000_000,
    "different items": 1_000_000,
    "items in a row": 100_000,
}


def check(what: str, count: int, where: str = "the data") -> None:
    if count > LIMITS[what]:
        raise KrimpError(f"{where} has more than {LIMITS[what]:,} {what}, which is the limit")


def check_size(rows: int, cells: int) -> None:
    check("rows", rows)
    check("cells", cells)
