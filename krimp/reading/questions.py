"""Advice that works: each offered reading has been carried out."""

from collections.abc import Callable
from typing import NamedTuple

from krimp.base.errors import KrimpError
from krimp.base.spelling import counted
from krimp.data.database import Database
from krimp.data.reading import first_few
from krimp.reading.request import Options, Request, Unclear, spell_options

MAX_OFFERS = 10
MAX_ATTEMPTS = 40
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
    offers = _offers(unclear, request, read)
    lines = [f"{unclear}. Choose a reading:" if offers else str(unclear)]
    for options, rows, items, first in offers:
        size = f"{counted(rows, 'row')}, {counted(items, 'item')}"
        lines.append(f"  {spell_options(options)}")
        lines.append(f"      {size}; the first row: {first_few(first, 4) or 'empty'}")
    found = Question("\n".join(lines))
    found.offers = offers
    return found


def _offers(
    unclear: Unclear, request: Request, read: Callable[[Request], Database]
) -> tuple[Offer, ...]:
    """Combinations of answers that give a database, since one answer may raise a further question.

    Those are tried first that depart least often from a question's likeliest answer. So each answer
    is offered with the likeliest of all others, before any two unlikely ones are combined.
    """
    waiting: dict[tuple[int, ...], tuple[Request, Options]] = {}
    waiting |= {(rank,): (request, choice) for rank, choice in enumerate(unclear.choices)}
    found: dict[object, tuple[tuple[int, ...], Offer]] = {}
    for _ in range(MAX_ATTEMPTS):
        if not waiting or len(found) == MAX_OFFERS:
            break
        ranks = min(waiting, key=lambda ranks: (sum(map(bool, ranks)), ranks))
        narrower, choice = waiting.pop(ranks)
        try:
            if (wider := narrower.plus(choice)) != narrower:
                offer = offer_of(wider, read(wider))
                found.setdefault(offer[1:], (ranks, offer))
        except Unclear as further:
            if len(ranks) <= MAX_DEPTH:
                waiting |= {(*ranks, n): (wider, each) for n, each in enumerate(further.choices)}
        except KrimpError:
            continue
    return tuple(offer for _, offer in sorted(found.values()))
