"""`krimp score`."""

import itertools
from typing import Any

from krimp.base.spelling import counted, spell_cover, spell_label
from krimp.cli.options import DATA, MODEL, Arguments, Options
from krimp.cli.output import Output, note
from krimp.data.reading import first_few


def add_options(add: Options) -> None:
    add.usage("MODEL.json DATA [--cover] [-o FILE] [options]")
    add("model", MODEL, metavar="MODEL.json")
    add("DATA", DATA)
    add("--cover", "add the patterns and items that encode each row", action="store_true")
    add.output("write to FILE")
    add.reading("As the model's data was read, unless given.", bins=False)


def run(args: Arguments) -> None:
    output = Output(args).as_text()
    import numpy as np

    from krimp.codetable import load
    from krimp.model.covers import named_covers
    from krimp.model.scoring import read_scored, score_columns
    from krimp.show.exports import to_csv

    table = load(args.model)
    rows = read_scored(table, args.data, **args.reading())
    database = rows.database
    columns: dict[str, Any] = {"row": np.arange(1, len(database) + 1)}
    columns |= score_columns(table, rows)
    if database.ids is not None:
        columns["transaction"] = map(spell_label, database.ids)
    if args.cover:
        named = named_covers(table, database, lambda items: spell_cover([items]))
        columns["cover"] = map(" ".join, named)
    output.write(to_csv(columns))
    # Unseen items are often the first sign of a wrong file, or of one read the wrong way.
    occurring = itertools.compress(database.labels, database.supports)
    if unseen := [item for item in occurring if item not in table.supports]:
        note(f"the model has never seen {counted(len(unseen), 'item')}: {first_few(unseen, 3)}")
