"""Lines that people put around their data: titles, units and totals."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from krimp.errors import KrimpError
from krimp.reading import evidence
from krimp.reading.evidence import Rows
from krimp.reading.grid import Grid, place
from krimp.reading.numbers import is_number
from krimp.reading.request import option
from krimp.record import some

MAX_TITLE_ROWS = 10
KEEP_AS_DATA = f"remove it, or pass {option(layout='table')} to read it as data"


def first_row(grid: Grid) -> str:
    """The first row's place and first cells, for a message."""
    return f"{place(grid.lines, 0)} ({some(filter(None, grid.row(0)), 4)})"


def check_no_title_above_table(grid: Grid, rows: Rows) -> None:
    sizes = [sum(map(bool, row)) for row in rows[: MAX_TITLE_ROWS + 1]]
    top = sizes.index(max(sizes))
    names, body = rows[top], rows[top + 1 :]
    # pandas and R leave the first name blank, which is no sign of a title.
    if top == 0 or len(body) < 2 or (top == 1 and all(rows[0][1:]) and len(rows[0]) == len(names)):
        return
    aligned = grid.fits(len(names))[top:].mean() >= 0.9 and not evidence.is_padded(rows[top:])
    if not (aligned and _are_apart(rows[:top], body) and evidence.is_header(names, body)):
        return
    if evidence.has_numeric_column(body) or not evidence.items_wander(body):
        raise KrimpError(
            f"{first_row(grid)} looks like a title above the header on {place(grid.lines, top)}; "
            f"remove what is above the header, or pass {option(layout='baskets')} "
            "if every line is a basket"
        )


def check_no_title_above_baskets(grid: Grid, rows: Rows) -> None:
    if len(rows) < 3 or not _are_apart(rows[:1], rows[1:]):
        return
    start = rows[0][0]
    is_comment = start == "#" or start.startswith(("# ", "```"))
    above_ids = evidence.is_word(start) and all(map(str.isdigit, _cells(rows[1:])))
    is_heading = all(map(_names_a_column, rows[0])) and not any(map(_names_a_column, rows[1]))
    if is_comment or above_ids or is_heading or _is_set_off(grid, rows):
        raise KrimpError(
            f"{first_row(grid)} looks like a title or a header, not like a basket; "
            f"remove it, or pass {option(layout='baskets')} to read it as one"
        )


def check_no_repeats_of_names(grid: Grid, rows: Rows) -> None:
    """Refuse a header that would pass for data because it, or a name in it, occurs twice."""
    names, body = rows[0], [row for row in rows if row != rows[0]]
    if len(names) < 2 or not body or not _are_words(names) or not _are_apart([names], body):
        return
    if not grid.fits(len(names)).all() or evidence.is_padded(rows):
        return
    is_rare = 3 * (len(rows) - len(body) - 1) < len(body) and not evidence.items_wander(body)
    if not (is_rare or evidence.has_numeric_column(body)):
        return
    or_data = f", or pass {option(header=False)} or {option(layout='baskets')} if it is data"
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise KrimpError(
            f"more than one column is named {some(twice)} in {place(grid.lines, 0)}; "
            f"rename them{or_data}"
        )
    check_no_second_header(grid, or_data)


def check_no_second_header(grid: Grid, advice: str = "") -> None:
    """Refuse a copy of the header further down, which joining files leaves."""
    names = grid.row(0)
    if len(names) < 2 or not _are_words(names):
        return
    alike = np.flatnonzero(grid.codes[grid.starts[:-1]] == grid.codes[0])[1:]
    for row in alike.tolist():
        if grid.row(row) == names:
            raise KrimpError(
                f"{place(grid.lines, row)} repeats the header, {first_row(grid)}; remove it{advice}"
            )


def _are_words(names: Sequence[str]) -> bool:
    return all(evidence.is_word(name) for name in names if name)


def check_no_units(grid: Grid, rows: Rows) -> None:
    """Refuse a second row that has words, and no numbers, above columns of numbers."""
    if len(rows) < 4 or any(map(is_number, rows[1])) or not _are_apart(rows[1:2], rows[2:]):
        return
    below = zip(rows[1], evidence.columns_of(rows[2:]), strict=False)
    if words := [
        c for c, column in below if evidence.is_word(c) and evidence.holds_numbers(column)
    ]:
        raise KrimpError(
            f"{place(grid.lines, 1)} has {some(words)} above numbers, so it looks like units or "
            f"a second header; {KEEP_AS_DATA}"
        )


def check_no_totals(grid: Grid) -> None:
    last = grid.rows - 1
    start = next(filter(None, grid.row(last)))
    is_total = re.fullmatch(r"(?i)((grand )?totals?|summe|gesamt):?", start)
    if is_total and np.count_nonzero(grid.codes == grid.texts.index(start)) == 1:
        raise KrimpError(f"{place(grid.lines, last)} looks like a row of totals; {KEEP_AS_DATA}")


def _names_a_column(cell: str) -> bool:
    return bool(re.fullmatch(r"(?i)(item|product|basket|transaction)s?[ _]?[0-9]*", cell))


def _is_set_off(grid: Grid, rows: Rows) -> bool:
    """Whether the only blank lines part a few lines of words, seen nowhere else, from the rest."""
    if grid.lines is None or len(rows) < 4 or not evidence.is_word(rows[0][0]):
        return False
    gaps = (np.flatnonzero(np.diff(grid.lines[: len(rows)]) > 1) + 1).tolist()
    if len(gaps) != 1 or gaps[0] > min(MAX_TITLE_ROWS, len(rows) // 2):
        return False
    return _are_apart(rows[: gaps[0]], rows[gaps[0] :])


def _are_apart(above: Rows, below: Rows) -> bool:
    return _cells(above).isdisjoint(_cells(below))


def _cells(rows: Rows) -> set[str]:
    return set().union(*rows) - {""}
