"""Advice that works: each offered reading has been carried out."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from krimp.base.errors import KrimpError
from krimp.data.database import Database
from krimp.data.reading import first_few
from krimp.reading.request import Options, Request, Unclear, spell_options

MAX_OFFERS = 6
MAX_DEPTH = 3


class Offer(NamedTuple):
    """A reading: all the options that choose it, and what it gives."""

    options: Options
    rows: int
    items: int
    first_row: tuple[str, ...]


class Question(KrimpError):
    """A refusal with the readings to choose from."""

    offers: tuple[Offer, ...] = ()


def offer_of(request: Request, database: Database) -> Offer:
    return Offer(request.given(), len(database), len(database.labels), database[0])


def question(unclear: Unclear, request: Request, read: Callable[[Request], Database]) -> Question:
    offers: dict[object, Offer] = {}
    for offer in islice(_offers(unclear, request, read, MAX_DEPTH), 2 * MAX_OFFERS):
        offers.setdefault(offer[1:], offer)
    chosen = tuple(offers.values())[:MAX_OFFERS]
    lines = [f"{unclear}{'. Choose a reading:' * bool(chosen)}"]
    for options, rows, items, first in chosen:
        lines.append(f"  {spell_options(options)}")
        size = f"{rows:,} row{'s' * (rows != 1)}, {items:,} item{'s' * (items != 1)}"
        lines.append(f"      {size}; the first row: {first_few(first, 4) or 'empty'}")
    found = Question("\n".join(lines))
    found.offers = chosen
    return found


def _offers(
    unclear: Unclear, request: Request, read: Callable[[Request], Database], depth: int
) -> Iterator[Offer]:
    """The choices that give a database. One that raises a further question gives its offers."""
    for choice in unclear.choices:
        try:
            wider = request.plus(choice)
            if wider != request:
                yield offer_of(wider, read(wider))
        except Unclear as further:
            if depth:
                yield from islice(_offers(further, wider, read, depth - 1), 3)
        except KrimpError:
            continue
