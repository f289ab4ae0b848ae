"""The four commands. Each imports only what it needs, as start-up is most of a small run."""

import itertools
import json
import shutil
import sys
import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

from krimp.cli.arguments import FORMATS, READING_OPTIONS
from krimp.codetable import CodeTable
from krimp.errors import KrimpError
from krimp.modelfile import load
from krimp.reading.options import some
from krimp.show.csvfile import patterns_csv, to_csv
from krimp.show.ct import to_ct
from krimp.show.files import check_output, write_atomically
from krimp.show.spelling import counted, printable, spell_cover, spell_label
from krimp.show.summary import figures
from krimp.show.text import labelled, report

_SEARCH_OPTIONS = ("min_support", "candidates", "prune", "sanitize", "item_order", "objective")
_LIMITS = ("max_seconds", "threads")
_STANDARD_INPUT = 0


def compress(args: Namespace) -> None:
    candidate_files = [] if args.candidates in (None, "all", "closed") else [args.candidates]
    _check_output(args, args.data, *candidate_files)
    _check_model_name(args.output or "")
    from krimp import api

    table = api.compress(args.data, **_given(args, *_SEARCH_OPTIONS, *_LIMITS, *READING_OPTIONS))
    try:
        if args.output is not None:
            table.save(args.output)
    finally:  # A full disk should not cost the result of a long run.
        if args.json:
            print(_as_json(figures(table)))
        else:
            print(report(table, top=args.top, width=_terminal_width()))


def count(args: Namespace) -> None:
    from krimp import api

    counts = api.count(args.data, args.min_support, **_given(args, *_LIMITS, *READING_OPTIONS))
    lines = {
        "Data": f"{counted(counts.rows, 'row')}, {counted(counts.items, 'item')}",
        "Min-support": counted(counts.min_support, "row"),
        "Frequent": counted(counts.frequent, "itemset"),
        "Closed": counted(counts.closed, "itemset"),
    }
    print(_as_json(counts._asdict()) if args.json else labelled(lines))


def show(args: Namespace) -> None:
    _check_output(args, args.model)
    kind = args.format or _format_of(args.output)
    if kind == "ct" and args.top is not None:
        raise KrimpError("a .ct file holds the whole table; leave --top out")
    table = load(args.model)
    options = _given(args, "top", "singletons")
    if kind == "text":
        width = _terminal_width() if _is_stdout(args.output) else None
        text = report(table, top=args.top, singletons=args.singletons, width=width)
        _write_text(f"{text}\n", args.output, for_people=True)
    elif kind == "csv":
        _write_text(patterns_csv(table, **options), args.output)
    elif kind == "ct":
        _write_text(to_ct(table), args.output)
    else:
        _write_picture(table, kind, args.output, options)


def score(args: Namespace) -> None:
    _check_output(args, args.model, args.data)
    if Path(args.output or "").suffix.lower() in (".xlsx", ".xls", ".json", ".parquet"):
        raise KrimpError(f"scores are written as CSV, so {args.output} would not open; use .csv")
    table = load(args.model)
    from krimp import scoring
    from krimp.reading.source import read

    database = read(args.data, like=table.reading, **_given(args, *READING_OPTIONS))
    scores = scoring.score(table, database)
    columns = {
        "row": range(1, len(database) + 1),
        "bits": scores.bits.tolist(),
        "standard_bits": scores.standard_bits.tolist(),
        "noise": scores.noise.astype(int).tolist(),
        "unseen": scores.unseen.tolist(),
    }
    if database.lines is not None:
        columns["line"] = database.lines.tolist()
    if database.ids is not None:
        columns["transaction"] = map(spell_label, database.ids)
    if args.cover:
        columns["cover"] = map(spell_cover, scoring.labelled_covers(table, database, scores.covers))
    _write_text(to_csv(list(columns), zip(*columns.values(), strict=True)), args.output)
    # Unseen items are often the first sign of a wrong file, or of one read the wrong way.
    occurring = itertools.compress(database.labels, database.supports)
    if unseen := [item for item in occurring if item not in table.supports]:
        _note(f"the model has never seen {counted(len(unseen), 'item')}: {some(unseen, 3)}")


def _note(message: str) -> None:
    sys.stdout.flush()
    print(f"krimp: note: {printable(message)}", file=sys.stderr)


def _as_json(values: dict[str, Any]) -> str:
    sys.set_int_max_str_digits(0)  # An exact count of itemsets can have any number of digits.
    return json.dumps(values)


def _given(args: Namespace, *names: str) -> dict[str, Any]:
    """Options that were left out keep the library's defaults."""
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def _check_output(args: Namespace, *inputs: str) -> None:
    if not _is_stdout(args.output):
        check_output(args.output, [_STANDARD_INPUT if path == "-" else path for path in inputs])


def _check_model_name(output: str) -> None:
    if output == "-":
        raise KrimpError("-o needs a file name; --json prints the figures to standard output")
    if Path(output).suffix.lower().removeprefix(".") in (*FORMATS, "txt"):
        raise KrimpError(
            f"-o saves a JSON model; pass -o model.json, then run krimp show model.json -o {output}"
        )


def _format_of(output: str | None) -> str:
    suffix = Path(output or "").suffix.lower().removeprefix(".")
    if suffix in ("", "txt"):
        return "text"
    if suffix not in FORMATS:
        raise KrimpError(f"cannot tell a format from {output}; add --format {'|'.join(FORMATS)}")
    return suffix


def _is_stdout(output: str | None) -> bool:
    return output in (None, "-")


def _terminal_width() -> int | None:
    return shutil.get_terminal_size(fallback=(0, 0)).columns or None


def _write_text(text: str, output: str, *, for_people: bool = False) -> None:
    """People get their terminal's encoding; files and other programs always get UTF-8."""
    if _is_stdout(output) and (for_people or sys.stdout.isatty()):
        sys.stdout.write(text)
    else:
        _write_bytes(text.encode(), output)


def _write_picture(table: CodeTable, kind: str, output: str, options: dict[str, Any]) -> None:
    if _is_stdout(output) and sys.stdout.isatty():
        raise KrimpError(f"a picture needs a file: add -o patterns.{kind}")
    from krimp.show.plot import plot, to_image

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        _write_bytes(to_image(plot(table, **options), kind), output)
    if any("missing from" in str(warning.message) for warning in caught):
        _note("the font lacks some characters of the labels; set font.family in a matplotlibrc")


def _write_bytes(content: bytes, output: str) -> None:
    if _is_stdout(output):
        sys.stdout.buffer.write(content)
    else:
        write_atomically(output, content)
