"""Text whose cells stand between separators or white space."""

import csv
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from krimp.base.errors import KrimpError
from krimp.base.spelling import csv_cell, regex
from krimp.data.reading import SEPARATORS, Reading, first_few
from krimp.reading import limits
from krimp.reading.cells import Cells, cells_of_lines
from krimp.reading.request import Request, Unclear
from krimp.reading.sources.digits import digit_grid
from krimp.reading.sources.files import Text
from krimp.reading.thresholds import MANY_ROWS, NEARLY_ALL

Records = Iterator[tuple[int, list[str]]]

SAMPLE_CHARACTERS = 20_000
# Importing Arrow pays only for a file of more characters than this.
LARGE = 1 << 19
# A separator is in doubt if this share of the lines has spaces in its place.
SPACED = 0.7
DELIMITERS = "\t;|,"
_QUOTED = regex(r'"[^"]*"')
_PRINTED_LIST = regex(r"(?:^|(?<=[\t;|,])) *(\[.*\]|\{.*\})(?= *(?:[\t;|,]|$))")


def delimited_cells(text: Text, request: Request) -> Cells:
    """The cells that `records` or `words` find, by a quicker way where that gives the same."""
    sample = _sample(text.head, request.skip_line)
    separator = request.separator or text.separator or _separator_of(sample, request, text)
    origin, prints_lists = Reading(source="text", separator=separator), _prints_lists(sample)
    if separator == " " and (found := digit_grid(text.chunks())):
        return Cells(found[0], origin, lines=found[1], custom="baskets")
    if len(text.head) > LARGE:
        if separator != " " and not prints_lists:
            from krimp.reading.sources.arrow import rectangle

            if cells := rectangle(text, separator, records(text.lines(), separator), request):
                return cells
        limits.check_size(sum(map(_least_rows, text.chunks())), 0)  # Before the slow way begins.
    if separator == " ":
        return replace(cells_of_lines(words(text.lines()), origin), custom="baskets")

    def parsed(broken: Container[int]) -> Cells:
        lines = map(_with_quoted_list, text.lines()) if prints_lists else text.lines()
        return cells_of_lines(records(lines, separator, broken), origin)

    if request.skip_line:
        with suppress(Unclear):  # Only then is a line skipped for its open quote.
            return parsed(())
    return parsed(request.skip_line)


def _least_rows(chunk: bytes) -> int:
    return 0 if b'"' in chunk else chunk.count(b"\n") - 2 * chunk.count(b"\n\n")


def words(lines: Iterable[str]) -> Records:
    """Each line's number and its words. Double quotes keep words together."""
    for number, line in enumerate(lines, 1):
        if '"' in line:
            yield number, [a or b for a, b in re.findall(r'"([^"]*)"(?!\S)|(\S+)', line)]
        else:
            yield number, line.split()


def records(lines: Iterable[str], separator: str, broken: Container[int] = ()) -> Records:
    """Each CSV record's first line and its cells. The quotes of broken lines are ignored."""
    # Strict parsing catches a quote that is never closed, but would also refuse padding after one.
    edge = re.escape(separator)
    padded = re.compile(f'((?:^|{edge}) *"(?:[^"]|"")*+"?)(?: +(?={edge}|$))?')

    def tidy(number: int, text: str) -> str:
        if number in broken:
            return text.replace('"', "")
        if '" ' not in text:
            return text
        is_inside_quotes = number > line
        return padded.sub(r"\1", '"' + text)[1:] if is_inside_quotes else padded.sub(r"\1", text)

    tidied = (tidy(number, text) if '"' in text else text for number, text in enumerate(lines, 1))
    reader = csv.reader(tidied, delimiter=separator, strict=True, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"line {line} is not valid CSV ({error}): is a quote open, or the file cut off?"
        raise Unclear(cause, {"skip_line": line}) from None


def _sample(head: str, skipped: Container[int]) -> list[str]:
    """The first lines that are not blank, and some later ones, in case the first are unusual."""
    end = head.find("\n", SAMPLE_CHARACTERS) + 1 or len(head)
    lines = [line for n, line in enumerate(head[:end].split("\n"), 1) if n not in skipped]
    lines += head[max(end, head.rfind("\n", 0, -SAMPLE_CHARACTERS // 10) + 1) :].split("\n")
    return [line.strip(" ")[:SAMPLE_CHARACTERS] for line in lines if line.strip()]


def _prints_lists(lines: list[str]) -> bool:
    """Whether most lines have a list such as ['a', 'b'], without quotes around it."""
    bare = (_QUOTED.sub("x", line) for line in lines if "[" in line or "{" in line)
    lists = [found[1] for found in map(_PRINTED_LIST.search, bare) if found]
    is_one = all(text[0] not in text[1:] for text in lists)
    return 2 * len(lists) > len(lines) and is_one and any("," in text for text in lists)


def _with_quoted_list(line: str) -> str:
    # The list's own bracket as separator forces the quotes.
    return _PRINTED_LIST.sub(lambda found: csv_cell(found[1], found[1][0]), line, count=1)


def _separator_of(lines: list[str], request: Request, text: Text) -> str:
    bare = _QUOTED.sub("x", "\n".join(lines)).split("\n")
    is_csv = text.file.name.lower().endswith((".csv", ".tsv"))
    if _prints_lists(lines):
        bare, is_csv = [_PRINTED_LIST.sub("x", line, count=1) for line in bare], True
    joined, like = "\n".join(map(str.strip, bare)), request.like
    found = list(filter(joined.__contains__, SEPARATORS.values()))
    if like and (known := _separator_like(like, found, joined)):
        return known
    delimiters = list(filter(found.__contains__, DELIMITERS))
    if not joined.strip("0123456789 \t\n"):
        return _between_numbers(found, request)
    if not like and len(lines) > 2 and _has_colons(bare, delimiters):
        return ":"
    if not delimiters:
        return _without_delimiter(lines, " " in found and not like, is_csv)
    _check_is_not_resaved(lines)
    return _unless_rare(_best_delimiter(bare, delimiters), bare, is_csv)


def _between_numbers(found: list[str], request: Request) -> str:
    """Item numbers stand between any white space. Tabs part columns only where those are wanted."""
    has_columns = request.wanted not in (None, "baskets") or request.header is not None
    if "\t" in found and (has_columns or request.like):
        return "\t"
    return "," if request.like and not found else " "


def _unless_rare(separator: str, lines: list[str], is_csv: bool) -> str:
    spaced = sum(" " in line for line in lines if separator not in line)
    if (not is_csv or len(lines) >= MANY_ROWS) and spaced > SPACED * len(lines):
        cause = f"most lines have spaces, and only a few have {separator!r}"
        raise Unclear(cause, {"separator": " "}, {"separator": separator})
    return separator


def _check_is_not_resaved(lines: list[str]) -> None:
    """A spreadsheet that expects semicolons splits a comma file in the wrong places."""
    commas = lines[0].count(",") if re.fullmatch("[^;]*;+", lines[0]) else 0
    if len(lines) > 2 and 1 < commas <= min(line.count(",") for line in lines[:MANY_ROWS]):
        raise KrimpError(
            "this is a file of commas that a spreadsheet has saved again with semicolons, "
            "which breaks its cells; use the original file"
        )


def _has_colons(lines: list[str], delimiters: list[str]) -> bool:
    """Whether lines are like "T1: a, b", or have nothing but colons between many cells."""
    counts = {line.count(":") for line in lines}
    if counts == {1} and delimiters:
        return all(re.match(r"[A-Za-z]* ?[0-9]+ ?:(?![0-5][0-9]\b)", line) for line in lines[1:])
    return len(counts) == 1 and min(counts) > 2 and not delimiters and " " not in lines[-1]


def _separator_like(like: Reading, found: list[str], text: str) -> str | None:
    """The separator of the training data, unless the new text plainly has another."""
    usual = like.separator or ","
    if usual == " " and like.layout == "baskets" and set(found) <= {" ", "\t"}:
        return usual
    is_sure = like.layout == "baskets" or usual not in SEPARATORS.values()
    if like.separator and usual in text and usual != " " and is_sure:
        return usual
    has_columns = usual in text.partition("\n")[0] or len(like.columns) == 1
    inner = like.lists.values() if has_columns else ()
    return usual if set(found) <= {usual, *like.punctuation, *inner} else None


def _best_delimiter(lines: list[str], delimiters: list[str]) -> str:
    """The one that gives columns, in which others part lists; else the one whose cells recur."""
    usual = {d: Counter(line.count(d) for line in lines).most_common(1)[0] for d in delimiters}
    even = [d for d, (count, times) in usual.items() if count and times >= NEARLY_ALL * len(lines)]
    if even:
        return next((each for each in even if each in lines[0]), even[0])

    def distinct_characters(delimiter: str) -> int:
        return sum(map(len, {cell.strip() for line in lines for cell in line.split(delimiter)}))

    best, *others = sorted(delimiters, key=distinct_characters)
    if others and distinct_characters(others[0]) == distinct_characters(best):
        cause = f"it is not clear which of {first_few(delimiters)} separates the values"
        raise Unclear(cause, *({"separator": each} for each in delimiters))
    return best


def _without_delimiter(lines: list[str], spaced: bool, is_csv: bool) -> str:
    if not is_csv or 2 * sum(line.replace(" ", "").isdigit() for line in lines) > len(lines):
        return " "
    if spaced and not any(re.match(r'".*,|[\[{]', line) for line in lines):
        cause = "this CSV file has spaces but no commas, so a line may be one item or several"
        raise Unclear(cause, {"separator": " "}, {"separator": ","})
    return ","
