"""Text whose cells stand between separators or white space."""

import csv
import io
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from krimp.data.reading import SEPARATORS, Reading, first_few, is_separator
from krimp.reading.cells import Cells, cells_of_lines
from krimp.reading.request import Request, Unclear
from krimp.reading.sources.digits import digit_grid
from krimp.reading.sources.files import CHUNK, Text

SAMPLE_CHARACTERS = 20_000
DELIMITERS = "\t;|,"
_QUOTED = re.compile(r'"[^"]*"')
_PRINTED_LIST = re.compile(r"(?:^|(?<=[\t;|,])) *(\[.*\]|\{.*\})(?= *(?:[\t;|,]|$))")

Records = Iterator[tuple[int, list[str]]]


def delimited_cells(text: Text, request: Request) -> Cells:
    """The cells of a text, by the quickest parser that can read it."""
    sample = _sample(text.head, request.skip_line)
    separator = request.separator or _declared(text.head)
    separator = separator or _separator_of(sample, request, text.file.is_csv)
    origin = Reading(source="text", separator=separator)
    custom = "baskets" if separator == " " else None
    if separator == " " and (found := digit_grid(text.chunks())):
        return Cells(found[0], origin, lines=found[1], custom=custom)
    if separator != " " and len(text.head) > CHUNK // 2 and not _prints_lists(sample):
        from krimp.reading.sources.arrow import rectangle  # Its import pays only for a large file.

        head = records(io.StringIO(text.head), separator, request.skip_line)
        if cells := rectangle(text, separator, head, request):
            return cells
    cells = cells_of_lines(typed_lines(text, separator, request.skip_line), origin)
    return replace(cells, custom=custom)


def typed_lines(text: Text, separator: str, skipped: Container[int]) -> Records:
    """Each record's line, and its cells before any cleaning."""
    lines: Iterable[str] = text.lines()
    if _declared(text.head):
        lines = (line if number else "\n" for number, line in enumerate(lines))
    if separator == " ":
        return words(lines)
    if _prints_lists(_sample(text.head, skipped)):
        lines = (_PRINTED_LIST.sub(_quote, line, count=1) for line in lines)
    return records(lines, separator, skipped)


def words(lines: Iterable[str]) -> Records:
    """Each line's number and its words. Double quotes keep words together."""
    for number, line in enumerate(lines, 1):
        if '"' in line:
            yield number, [a or b for a, b in re.findall(r'"([^"]*)"(?!\S)|(\S+)', line)]
        else:
            yield number, line.split()


def records(lines: Iterable[str], separator: str, skipped: Container[int] = ()) -> Records:
    # Strict parsing catches a quote that is never closed, but would also refuse padding.
    padding = re.compile(f'" +(?={re.escape(separator)}|$)')

    def tidy(number: int, line: str) -> str:
        return line.replace('"', "") if number in skipped else padding.sub('"', line)

    tidied = (tidy(number, line) if '"' in line else line for number, line in enumerate(lines, 1))
    reader = csv.reader(tidied, delimiter=separator, strict=True, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"line {line} is not valid CSV ({error}): is a quote open, or the file cut off?"
        raise Unclear(cause, {"skip_line": line}) from None


def _declared(head: str) -> str | None:
    """Excel's way to name the separator."""
    return head[4] if re.match(r"sep=(.)\1*\n", head) and is_separator(head[4]) else None


def _sample(head: str, skipped: Container[int]) -> list[str]:
    """The first lines that are not blank, and some later ones, in case the first are unusual."""
    end = head.find("\n", SAMPLE_CHARACTERS) + 1 or len(head)
    lines = [line for n, line in enumerate(head[:end].split("\n"), 1) if n not in skipped]
    lines += head[max(end, head.rfind("\n", 0, -SAMPLE_CHARACTERS // 10) + 1) :].split("\n")
    return [line.strip(" ")[:SAMPLE_CHARACTERS] for line in lines if line.strip()]


def _prints_lists(lines: list[str]) -> bool:
    """Whether most lines have a list such as ['a', 'b'], without quotes around it."""
    lists = [found[1] for line in lines if (found := _PRINTED_LIST.search(_QUOTED.sub("x", line)))]
    is_one = all(text[0] not in text[1:] for text in lists)
    return 2 * len(lists) > len(lines) and is_one and any("," in text for text in lists)


def _quote(found: re.Match[str]) -> str:
    return '"' + found[1].replace('"', '""') + '"'


def _separator_of(lines: list[str], request: Request, is_csv: bool) -> str:
    bare = [_QUOTED.sub("x", line) for line in lines]
    if _prints_lists(lines):
        bare, is_csv = [_PRINTED_LIST.sub("x", line, count=1) for line in bare], True
    joined, like = "\n".join(line.strip() for line in bare), request.like
    found = [character for character in SEPARATORS.values() if character in joined]
    if like and (known := _separator_like(like, found, joined)):
        return known
    delimiters = [character for character in DELIMITERS if character in found]
    has_columns = request.wanted not in (None, "baskets") or request.header is not None
    if not joined.strip("0123456789 \t\n") and not (delimiters and (has_columns or like)):
        return " " if found or not like else ","
    if not like and len(lines) > 2 and _has_colons(bare, delimiters):
        return ":"
    if not delimiters:
        return _without_delimiter(lines, " " in found and not like, is_csv)
    separator = _best_delimiter(bare, delimiters) if delimiters[1:] else delimiters[0]
    spaced = sum(" " in line for line in lines if separator not in line)
    if (not is_csv or len(lines) >= 20) and spaced > 0.7 * len(lines):
        cause = f"most lines have spaces, and only a few have {separator!r}"
        raise Unclear(cause, {"separator": " "}, {"separator": separator})
    return separator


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
    inner = (
        like.lists.values() if usual in text.partition("\n")[0] or len(like.columns) == 1 else ()
    )
    return usual if set(found) <= {usual, *like.punctuation, *inner} else None


def _best_delimiter(lines: list[str], delimiters: list[str]) -> str:
    """The one that gives columns, in which the others then part lists; else a library's choice."""
    for delimiter in delimiters:
        [(count, times)] = Counter(line.count(delimiter) for line in lines).most_common(1)
        if count and times >= 0.9 * len(lines) and delimiter in lines[0]:
            return delimiter
    import clevercsv

    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=delimiters)
    if dialect is None or not dialect.delimiter:
        cause = f"it is not clear which of {first_few(delimiters)} separates the values"
        raise Unclear(cause, *({"separator": each} for each in delimiters))
    return dialect.delimiter


def _without_delimiter(lines: list[str], spaced: bool, is_csv: bool) -> str:
    if not is_csv or 2 * sum(line.replace(" ", "").isdigit() for line in lines) > len(lines):
        return " "
    if spaced and not any(re.match(r'".*,|[\[{]', line) for line in lines):
        cause = "this CSV file has spaces but no commas, so a line may be one item or several"
        raise Unclear(cause, {"separator": " "}, {"separator": ","})
    return ","
