"""`krimp suggest`."""

from functools import cache
from itertools import compress
from typing import Any

from krimp.base.errors import KrimpError
from krimp.base.spelling import percent, spell_label
from krimp.cli.options import DATA, MODEL, Arguments, Options, load_rules
from krimp.cli.output import Output, note
from krimp.data.reading import first_few


def add_options(add: Options) -> None:
    add.usage("MODEL.json (ITEM... | --data FILE) [--top N] [-o FILE] [options]")
    add("model", MODEL, metavar="MODEL.json")
    add("items", "the items of one basket", metavar="ITEM", nargs="*")
    add("--data FILE", f"many baskets, whose suggestions are written as CSV: {DATA}")
    add.top("items for each basket (default: 5)", 5)
    add.output("write to FILE, as CSV")
    add.reading("As the model's data was read, unless given.", bins=False)


def run(args: Arguments) -> None:
    output = Output(args).as_text()
    if bool(args.items) == bool(args.data):
        raise KrimpError("give either the items of one basket, or --data with a file of baskets")
    from krimp.answers.suggesting import suggestions
    from krimp.reading.source import read
    from krimp.show.exports import to_csv

    rules = load_rules(args.model)
    options = args.reading() if args.data else {"layout": "baskets", "header": False}
    baskets = read(args.data or [args.items], like=rules.reading, **options)
    known = set(rules.columns.labels)
    unseen = [item for item in compress(baskets.labels, baskets.supports) if item not in known]
    if unseen and len(unseen) == len(baskets.items) and not args.data:
        raise KrimpError(
            f"the model has never seen {first_few(unseen)}; "
            f"it has items such as {first_few(sorted(known), 3)}"
        )
    found = suggestions(rules, baskets, args.top)
    items = list(map(cache(spell_label), found["item"].tolist()))
    if args.data or args.output:
        columns: dict[str, Any] = {"row": found["row"] + 1, "item": items}
        columns["chance"] = map("{:.6g}".format, found["chance"].tolist())
        columns["because"] = found["because"].tolist()
        if baskets.ids is not None:
            ids = list(map(spell_label, baskets.ids))
            columns["transaction"] = map(ids.__getitem__, found["row"].tolist())
        output.write(to_csv(columns))
    else:
        width, lines = max(map(len, ["item", *items])), [("chance", "item", "because")]
        lines += zip(map(percent, found["chance"]), items, found["because"], strict=True)
        text = "".join(f"{a:>6}  {b:{width}}  {c}".rstrip() + "\n" for a, b, c in lines)
        legend = "chance: the rules' estimate that a basket of just your items has this one too.\n"
        output.write(f"{text}\n{legend}", for_people=True)
    if unseen:
        note(f"ignored what the model has never seen: {first_few(unseen, 3)}")
