"""Each sign gives its role, values count before names, and only a strong sign stops the reading."""

import random
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from krimp.base.errors import KrimpError
from krimp.reading.deciding.signs import OPTION, REASONS
from krimp.reading.request import Question
from krimp.reading.source import read

ROWS = range(60)
BIRDS = ["wren", "tit", "crow", "jay", "owl", "kite"]


def drawn(values, seed=0):
    return random.Random(seed).choices(values, k=len(ROWS))


def some_birds(n):
    return random.Random(n).sample(BIRDS, 1 + n % 3)


def offers(data, **options):
    with pytest.raises(Question) as caught:
        read(data, **options)
    return [offer.options for offer in caught.value.offers]


SCATTERED = random.Random(0).sample(range(10**5, 10**6), len(ROWS))
RISING = np.cumsum(drawn([1, 2, 3, 7])).tolist()
FLAGS = {name: drawn([0, 1], seed) for seed, name in enumerate("pqrs")}
TABLE = {"soil": drawn(["dry", "wet"]), "side": drawn(["north", "south"], 1)}
CASES = [
    ("flags", "flag", "x", drawn([True, False]), FLAGS),
    ("lists", "list", "x", ["|".join(some_birds(n)) for n in ROWS], TABLE),
    ("running numbers", "id", "x", list(ROWS), TABLE),
    ("running numbers", "id", "Antwortnummer", RISING, TABLE),
    ("named id", "id", "ID del cliente", SCATTERED, TABLE),
    ("random numbers", "id", "Startwert", random.Random(0).sample(range(2**31), len(ROWS)), TABLE),
    ("measurements", "number", "budget", [int(2e9 * 0.96**n) for n in ROWS], TABLE),
    ("measurements", "number", "takings", [10**9 + 1100 * n for n in SCATTERED], TABLE),
    ("measurements", "number", "salary", sorted(SCATTERED), TABLE),
    ("measurements", "number", "depth", [2 * n for n in ROWS], TABLE),
    ("measurements", "number", "years_code", drawn(range(90)), TABLE),
    ("clock times", "time stamp", "x", [f"{n % 6}:{n % 5}0 pm" for n in ROWS], TABLE),
    (
        "single dates",
        "time stamp",
        "x",
        [f"Mar {n % 30 + 1}, {2030 + n // 30}" for n in ROWS],
        TABLE,
    ),
    ("single texts", "free text", "x", [f"seen by {n}" for n in ROWS], TABLE),
    ("single texts", "free text", "x", [f"so {n}" if n < 9 else None for n in ROWS], TABLE),
    ("single codes", "id", "x", [f"Z/{n}" if n % 4 == 0 else str(n) for n in SCATTERED], TABLE),
    ("numbered", "number", "Zeilen Code", drawn(range(99)), TABLE),
    ("words", "category", "x", [f"2030-01-{n % 28 + 1:02} 00:00:00" for n in ROWS], TABLE),
    ("row names", "id", "", [n / 7 for n in SCATTERED], TABLE),
    ("lone flag", "number", "x", drawn([0, 1]), TABLE),
    ("counts", "flag", "x", drawn([0, 0, 0, 2, 3]), FLAGS),
    ("constant", "constant", "x", ["same"] * len(ROWS), FLAGS),
    ("words", "category", "x", drawn(["Peas", None]), FLAGS),
]


@pytest.mark.parametrize(("sign", "role", "name", "values", "others"), CASES)
def test_a_sign_gives_its_role(sign, role, name, values, others):
    reading = read(pd.DataFrame({name: values} | others)).reading
    assert (reading.signs[name or "0"], reading.roles[name or "0"]) == (sign, role)


def test_every_sign_is_tested_and_documented():
    assert {case[0] for case in CASES} == set(REASONS) - {OPTION.name}
    page = (Path(__file__).parents[2] / "docs" / "input.md").read_text("utf-8")
    assert set(REASONS) <= set(re.findall(r"(?m)^\| ([a-z ]+) \|", page))


@pytest.mark.parametrize(
    ("spell", "extra"),
    [
        (lambda birds: ";".join(birds), "[not seen]"),
        (lambda birds: ", ".join(birds), "(unknown)"),
        (lambda birds: " ".join(birds), "#none"),
        (lambda birds: "(" + ", ".join(f"u'{bird}'" for bird in birds) + ",)", None),
    ],
)
def test_the_parts_of_lists(spell, extra):
    mark = "#" if extra == "#none" else ""
    cells = [spell([mark + bird for bird in some_birds(n)]) for n in ROWS]
    database = read(pd.DataFrame({"seen": [*cells, extra], "soil": "dry"}))
    assert set(database.labels) == {"soil=dry", extra, *(mark + b for b in BIRDS)} - {None}
    assert set(read([{"seen": ["owl"]}], like=database.reading)[0]) == {"owl"}


def test_numbers_in_brackets_are_negative_only_among_numbers():
    cells = [f"({n},250.00)" if n % 2 else f"{n}.5" for n in ROWS]
    database = read(pd.DataFrame({"net": cells}), bins=2)
    assert (database.reading.edges, database.supports.tolist()) == ({"net": (-1250,)}, [30, 30])
    assert read(pd.DataFrame({"step": ["(1)", "(2)"] * 9})).reading.roles == {"step": "category"}


def test_a_layout_does_not_stop_lists_from_being_split():
    frame = pd.DataFrame(FLAGS | {"seen": [",".join(some_birds(n)) for n in ROWS]})
    assert {"p=0", "p=1", *BIRDS} <= set(read(frame, layout="table").labels)
    assert "owl" not in read(frame, layout="table", text="seen").labels


def test_short_lines_do_not_switch_off_the_marks(write):
    path = write(["kg,note", "1.5,a", "NA,NA", "2.5"])
    assert list(read(path, missing="")) == [("kg=1.5", "note=a"), (), ("kg=2.5",)]


def test_percentages_with_gaps_are_no_counts():
    shares = [f"{n}%" if n % 3 == 0 else None for n in ROWS]
    sparse = {name: drawn([0, 0, 0, 1], seed) for seed, name in enumerate("pqr")}
    frame = pd.DataFrame({"id": ROWS, "liked": shares, "a": SCATTERED} | sparse | TABLE)
    assert "liked" in read(frame.assign(b=frame.a / 7)).reading.edges


def test_a_date_that_repeats_gives_a_hint_whose_options_work():
    days = [f"{n // 3 + 1}.6.2030" for n in ROWS]
    frame = pd.DataFrame({"day": days, "bird": [BIRDS[n % 5] for n in ROWS]} | TABLE)
    reading = read(frame).reading
    assert reading.layout == "table"
    assert "may be order lines" in reading.describe()
    assert "--transaction day --item bird" in reading.describe()
    assert len(read(frame, transaction="day", item="bird")) == 20
    assert not read(frame, layout="table").reading.hints


def test_a_column_of_mostly_zeros_is_no_order():
    on_order = [0 if n % 4 else n % 5 * 10 for n in ROWS]
    frame = pd.DataFrame({"units in order": on_order, "product": drawn(BIRDS)} | TABLE)
    assert read(frame).reading.layout == "table"


def test_an_order_that_seldom_repeats_comes_before_a_count_of_orders():
    invoices = [*SCATTERED[:55], *SCATTERED[5:55:10]]
    frame = pd.DataFrame({"order no": [n % 5 for n in invoices], "invoice": invoices})
    frame = frame.assign(client=frame.invoice // 7, article=[BIRDS[n % 6] for n in ROWS])
    assert offers(frame)[0] == {"transaction": ("invoice",), "item": ("article",)}


def test_every_answer_is_offered_with_the_likeliest_of_the_others(write):
    lines = [f"{1000 + n // 2},{n // 3},{BIRDS[n % 6]},S{n % 6}" for n in ROWS]
    found = offers(write(["Sales", "", "order,basket,product,sku", "no.,no.,,", *lines]))
    assert found[0] == {"skip_line": (1, 4), "transaction": ("order",), "item": ("product",)}
    assert {"skip_line": (1, 4), "layout": "table"} in found
    assert {"layout": "baskets"} in found


def test_with_a_layout_a_line_of_totals_gets_a_hint(write):
    path = write(["soil,kg", *(f"dry,{n % 3}" for n in ROWS), "Total,60"])
    assert "line 62" in read(path, layout="table").reading.describe()
    assert "--skip-line 62" in read(path, layout="table").reading.describe()


@pytest.mark.parametrize("rows", [1, 30])
@pytest.mark.parametrize("ids", ['"{{""ImportId"":""{}""}}"', "{{'ImportId': '{}'}}"])
def test_the_extra_lines_of_qualtrics_are_skipped(write, rows, ids):
    head = ["Q7,Q8", 'Your bird?,"How\nmany?"', f"{ids.format('QID7')},{ids.format('QID8')}"]
    path = write([*head, *(f"{BIRDS[n % 2]},{n % 3 + 2}" for n in range(rows))])
    for options in ({}, {"layout": "table"}, {"skip_line": [2, 4]}, {"like": read(path).reading}):
        database = read(path, **options)
        assert (len(database), database[0]) == (rows, ("Q7=wren", "Q8=2"))


def test_a_line_of_questions_is_found_beside_an_index(write):
    lines = [f"{n + 1},{SCATTERED[n] % 50},{BIRDS[n % 2]}" for n in ROWS]
    assert offers(write([",age,Q2", "0,How old?,Which bird?", *lines]))[0] == {"skip_line": (2,)}


def test_columns_of_numbers_between_spaces_are_not_taken_for_baskets(write):
    path = write([f"{SCATTERED[n]} {n % 9 + 1} {n % 4 + 1}" for n in ROWS], "data.txt")
    assert offers(path)[0] == {"layout": "table", "header": False}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["a,b,c;;", "1,x;y,2;", "2,x,3;;", "3,x;y;z,4"], "saved again with semicolons"),
        (["12(0.25) 7(1.0)", "7(.5)", "3(1)"], "probabilities"),
    ],
)
def test_files_that_would_give_nonsense_are_refused(write, lines, message):
    with pytest.raises(KrimpError, match=message):
        read(write(lines))


@pytest.mark.parametrize("separator", ";|\t")
def test_among_ragged_baskets_the_separator_is_the_one_whose_cells_recur(write, separator):
    goods = ["salt, coarse", "tea", "oil, olive", "jam", "figs"]
    rows = [random.Random(n).sample(goods, 1 + n % 4) for n in ROWS]
    assert set(read(write(map(separator.join, rows))).labels) == set(goods)


def test_remarks_of_many_lines_do_not_hide_the_separator(write):
    lines = [f'{BIRDS[n % 2]},"seen at\nthe old\nmill by\nthe new\npond {n}"' for n in ROWS]
    assert read(write(["bird,note", *lines])).labels == ("bird=wren", "bird=tit")
