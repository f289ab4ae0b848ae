"""`krimp preview`."""

from typing import TYPE_CHECKING

from krimp.base.spelling import counted, printable, some_of
from krimp.cli.options import DATA, Arguments, Options
from krimp.cli.output import as_json
from krimp.data.reading import LEFT_OUT, first_few, shortened

if TYPE_CHECKING:
    from krimp.reading.source import Sheet

ROWS, COLUMNS, ITEMS, NAME_WIDTH, VALUE_WIDTH = 5, 100, 12, 40, 21


def add_options(add: Options) -> None:
    add.usage("DATA [--json] [options]")
    add("DATA", DATA)
    add("--json", "print the readings as one JSON object", action="store_true")
    add.reading()


def run(args: Arguments) -> None:
    from krimp.reading.request import Question, offer_of, request_of, words
    from krimp.reading.source import read_sheet

    options = args.reading()
    try:
        sheet = read_sheet(args.data, **options)
        offers, text = [offer_of(request_of(options), sheet.database)], _described(sheet)
        settled = True
    except Question as question:
        settled, offers, text = False, list(question.offers), str(question).split("\n")
    readings = [{"options": words(o.options), "rows": o.rows, "items": o.items} for o in offers]
    found = {"settled": settled, "readings": readings}
    print(as_json(found) if args.json else "\n".join(map(printable, text)))


def _described(sheet: "Sheet") -> list[str]:
    """The size, each column's role with its sign and first values, and the first rows."""
    database = sheet.database
    size = f"{counted(len(database), 'row')}, {counted(len(database.labels), 'item')}"
    lines = [f"Data     {size}", f"Read as  {database.reading.describe()}", ""]
    if database.reading.roles:
        lines += _columns(sheet)
    for number, row in enumerate(database[:ROWS], 1):
        items = some_of([shortened(item, 60) for item in row], ITEMS)
        lines.append(f"Row {number}  {items}")
    return lines


def _columns(sheet: "Sheet") -> list[str]:
    from krimp.reading.deciding.signs import OPTION, REASONS

    reading, table = sheet.database.reading, [("column", "role", "values", "sign")]
    for at, (name, role) in enumerate(list(reading.roles.items())[:COLUMNS]):
        role += f", {len(reading.edges[name]) + 1} bins" if name in reading.edges else ""
        values = dict.fromkeys(filter(None, sheet.body.column(at).cells(slice(0, 1000))))
        role = f"left out: {role}" if role in LEFT_OUT else role
        first = first_few(shortened(value, VALUE_WIDTH) for value in list(values)[:3])
        sign = reading.signs.get(name, OPTION.name)
        table.append((shortened(name, NAME_WIDTH), role, first, sign))
    widths = [max(map(len, cells)) for cells in zip(*table, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    if len(reading.roles) > COLUMNS:
        lines.append(f"and {len(reading.roles) - COLUMNS:,} more")
    signs = dict.fromkeys(row[-1] for row in table[1:])
    return [*lines, "", *(f"{sign}: {REASONS[sign]}" for sign in signs), ""]
