"""From text to a grid of cells."""

import csv
import io
import re
from collections.abc import Iterator

from krimp.errors import KrimpError
from krimp.reading.grid import Grid, grid_of_lines
from krimp.reading.request import option
from krimp.record import SEPARATORS, Reading, is_separator, some

SAMPLE_CHARACTERS = 20_000
DELIMITERS = ",;\t|"


def split(text: str, separator: str | None, like: Reading | None, is_csv: bool) -> tuple[Grid, str]:
    """The cells of a text, and the separator between them."""
    if text.startswith("sep=") and text[5:6] == "\n" and is_separator(text[4]):
        separator, text = separator or text[4], text[5:]  # Excel's way to name the separator
    separator = separator or _separator_of(_sample(text), like, is_csv)
    return grid_of_lines(words(text) if separator == " " else _records(text, separator)), separator


def words(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and its words. Double quotes keep words together."""
    for number, line in enumerate(io.StringIO(text), 1):
        if '"' in line:
            yield number, [a or b for a, b in re.findall(r'"([^"]*)"(?!\S)|(\S+)', line)]
        else:
            yield number, line.split()


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # Strict parsing catches a quote that is never closed, but would also refuse padding.
    text = re.sub(f'" +(?={re.escape(separator)}|\n|$)', '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        raise KrimpError(
            f"line {line} is not valid CSV ({error}): is a quote not closed, or the file cut off?"
        ) from None


def _sample(text: str) -> list[str]:
    """The first lines that are not blank, and the last ones, in case the first are unusual."""
    end = text.find("\n", SAMPLE_CHARACTERS) + 1 or len(text)
    tail = text[max(end, text.rfind("\n", 0, -SAMPLE_CHARACTERS // 10) + 1) :]
    lines = (text[:end] + tail).split("\n")
    return [line.strip()[:SAMPLE_CHARACTERS] for line in lines if line.strip()]


def _separator_of(lines: list[str], like: Reading | None, is_csv: bool) -> str:
    unquoted = re.sub(r'"[^"\n]*"', "x", "\n".join(lines))
    found = [character for character in SEPARATORS.values() if character in unquoted]
    if like and (known := _separator_like(like, found)):
        return known
    delimiters = [character for character in found if character in DELIMITERS]
    if not delimiters:
        return _without_delimiter(lines, " " in found, like, is_csv)
    separator = delimiters[0] if len(delimiters) == 1 else _best_delimiter(lines, delimiters)
    _check_is_used(separator, lines, is_csv)
    return separator


def _separator_like(like: Reading, found: list[str]) -> str | None:
    """The separator of the training data, unless the new text plainly has another."""
    usual = like.separator or ","
    if like.separator in found and usual != " " and like.layout == "baskets":
        return usual
    return usual if set(found) <= {usual, *like.punctuation} else None


def _best_delimiter(lines: list[str], delimiters: list[str]) -> str:
    import clevercsv

    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=delimiters)
    if dialect is None or not dialect.delimiter:
        raise KrimpError(
            f"cannot tell which of {some(delimiters)} separates the values; "
            f"name it, as in {option(separator=delimiters[0])}"
        )
    return dialect.delimiter


def _without_delimiter(lines: list[str], spaced: bool, like: Reading | None, is_csv: bool) -> str:
    wrapped = [line for line in lines if re.fullmatch(r'"[^"]*"', line) and "," in line]
    if not like and 2 * len(wrapped) > len(lines):
        raise KrimpError(
            f"each line is one quoted value, as in {some(wrapped[:1])}; remove the quotes to make "
            f"its parts items, or pass {option(separator='comma')} to keep it whole"
        )
    if not is_csv or 2 * sum(line.replace(" ", "").isdigit() for line in lines) > len(lines):
        return " "
    if spaced and not like:
        raise KrimpError(
            f"this CSV file has spaces but no commas; pass {option(separator='space')} if spaces "
            f"separate items, or {option(separator='comma')} if each line is one item"
        )
    return ","


def _check_is_used(separator: str, lines: list[str], is_csv: bool) -> None:
    """Refuse a separator that looks like a stray character among spaced items."""
    without = [line for line in lines if separator not in line]
    spaced = sum(" " in line for line in without)
    if (not is_csv or len(lines) >= 20) and spaced > 0.7 * len(lines):
        raise KrimpError(
            f"most lines have spaces and only a few have {separator!r}; pass "
            f"{option(separator='space')} or {option(separator=separator)}"
        )
