"""How a source was turned into rows of items, as the summary tells it and a model stores it."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeGuard

from krimp.base.errors import KrimpError
from krimp.base.spelling import counted, quoted, regex, some_of
from krimp.base.typed import checked, reader

LAYOUTS = ("baskets", "table", "onehot", "pairs")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
SEPARATOR_NAMES = {character: name for name, character in SEPARATORS.items()}
GIVING = ("category", "number", "flag", "list", "slot", "item")
"""The roles of the columns that give items."""
LEFT_OUT = ("id", "time stamp", "free text", "count of items", "constant", "unused", "excluded")
"""The other roles but "transaction". Each is the reason why its column gives no item."""
_WORD = regex(r"(?!inf[,)])[^\W\d_]{3}")  # The inf of a bin is no word.
_ORIGINS = {
    "text": None,
    "rows": "from Python rows",
    "frame": "from a data frame",
    "array": "from an array",
    "spmf": "SPMF format",
    "db": "Krimp .db format",
    "arff": "ARFF",
    "json": "JSON",
    "parquet": "Parquet",
    "excel": "a spreadsheet",
}


@dataclass(frozen=True)
class Reading:
    """How a source was read: all that it takes to turn new rows into the same items."""

    layout: str = "baskets"
    source: str = "rows"
    encoding: str | None = None
    separator: str | None = None
    """A space stands for any run of white space."""
    header: bool = False
    roles: dict[str, str] = field(default_factory=dict, hash=False)
    """Each column's role, in order. Baskets may have further cells, which are all slots."""
    edges: dict[str, tuple[float, ...]] = field(default_factory=dict, hash=False)
    """For each binned column, the upper end of every bin but the last."""
    medians: dict[str, str] = field(default_factory=dict, hash=False)
    """For the item of each bin, its median as a cell would hold it."""
    means: dict[str, float] = field(default_factory=dict, hash=False)
    quantiles: dict[str, tuple[float, ...]] = field(default_factory=dict, hash=False)
    """For the item of each bin, the mean of its numbers, and up to nine of them, evenly spaced."""
    lists: dict[str, str] = field(default_factory=dict, hash=False)
    """For each list column, what stands between its parts."""
    bare_lists: tuple[str, ...] = ()
    """The list columns whose cells are not in brackets."""
    missing: tuple[str, ...] = ()
    """Marks that give no item in any column."""
    decimal_comma: bool | None = False
    """None for a table in which no number has a point or a comma."""
    punctuation: str = ""
    """The usual separators that occur inside labels, so that new rows are not split on them."""
    numbering: tuple[str, ...] = ()
    """For a `.db` file, the label of each item number."""
    names: dict[str, str] = field(default_factory=dict, hash=False)
    """For an SPMF file, the label of each item number that has one."""
    fill_down: bool = False
    """Whether a line without a transaction belongs to the one above."""
    loose_lines: int = 0
    """How many lines were left out for having no transaction."""
    skipped: dict[str, int] = field(default_factory=dict, hash=False)
    """A checksum of each skipped line, by its number: new data may have the same title."""
    sheet: str | None = None
    keep_case: bool = False
    """Whether milk and Milk are two items."""
    spellings: dict[str, str] = field(default_factory=dict, hash=False, repr=False)
    """The label of each word, by its `case_key`. New data gets these spellings."""
    respelled: tuple[str, ...] = ()
    """The labels that were also written in other letter cases."""
    signs: dict[str, str] = field(default_factory=dict, hash=False)
    """For each column that was judged, the name of the sign that gave it its role."""
    hints: tuple[str, ...] = ()
    """Other readings that something speaks for, each with its options."""
    version: int = 3
    """The model version whose rules made the labels. New data is read by the same rules."""

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Every column's name, the left-out ones too. Without a header they are numbered from 0."""
        return tuple(self.roles)

    @cached_property
    def kept(self) -> tuple[str, ...]:
        """The columns that are not left out."""
        return self.having(*GIVING, "transaction")

    @property
    def exclude(self) -> tuple[str, ...]:
        return self.having(*LEFT_OUT)

    @property
    def numeric(self) -> tuple[str, ...]:
        """The columns of numbers, in which 1.50 and 1.5 are one value."""
        return self.having("number")

    @property
    def transaction(self) -> tuple[str, ...]:
        """The columns that group lines into rows."""
        return self.having("transaction")

    def having(self, *roles: str) -> tuple[str, ...]:
        """The columns with one of these roles."""
        return tuple(name for name, role in self.roles.items() if role in roles)

    def cell_of(self, label: str) -> tuple[str, str] | None:
        """The column and the value of a table's item; None for any other item."""
        cut = len(label)
        while (cut := label.rfind("=", 0, cut)) > 0:
            if self.roles.get(label[:cut]) in ("category", "number"):
                return label[:cut], label[cut + 1 :]
        return None

    def typical(self, label: str) -> str | None:
        """What to write into a cell to get this item of a table; None for any other item."""
        cell = self.cell_of(label)
        if cell is None or label in self.medians:
            return self.medians.get(label)
        name, value = cell
        is_plain = self.roles[name] == "number" and value.lstrip("-").replace(".", "").isdigit()
        return value.replace(".", ",") if is_plain and self.decimal_comma else value

    def describe(self) -> str:
        """One line for a summary.

        >>> Reading("table", "text", "utf-8", ";", True, {"no": "id", "age": "number"}).describe()
        "table of 1 column with a header, semicolon-separated, utf-8; left out: 'no' (id)"
        """
        sheet = self.sheet and f"sheet {first_few([self.sheet])}"
        form = [self._shape(), _ORIGINS[self.source], sheet]
        if self.separator:
            form.append(f"{SEPARATOR_NAMES.get(self.separator, repr(self.separator))}-separated")
        form += ["decimal commas" if self.decimal_comma else None, self.encoding]
        left_out = (f"{first_few(some)} ({why})" for why in LEFT_OUT if (some := self.having(why)))
        notes = {
            "binned": first_few(self.edges),
            "flags": first_few(self.having("flag") if self.layout != "onehot" else ()),
            "lists": first_few(self.lists),
            "missing": first_few(self.missing),
            "left out": ", ".join(left_out),
            "read as one in all letter cases": first_few(self.respelled, 3),
            "skipped lines": first_few(self.skipped).replace("'", ""),
            "lines left out for lack of a transaction": self.loose_lines or "",
        }
        listed = [f"{note}: {text}" for note, text in notes.items() if text]
        return "; ".join([", ".join(filter(None, form)), *listed, *self.hints])

    def _shape(self) -> str:
        if self.layout == "baskets":
            return "baskets below a header" if self.header and self.source == "text" else "baskets"
        header = " with a header" if self.header else " without a header"
        header = header if self.source in ("text", "rows", "excel") else ""
        if self.layout == "pairs":
            items = first_few(self.having(*GIVING))
            return f"order lines (transaction {first_few(self.transaction)}, item {items}){header}"
        kind = "one-hot table" if self.layout == "onehot" else "table"
        return f"{kind} of {counted(len(self.kept), 'column')}{header}"

    def to_json(self) -> dict[str, Any]:
        """The fields as plain JSON values."""
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        fields["spellings"] = sorted(self.spellings.values())
        return dict(json.loads(json.dumps(fields)))

    @classmethod
    def from_json(cls, obj: object) -> "Reading":
        """The inverse of `to_json`, for version 1 too. A field that is absent takes its default."""
        if not isinstance(obj, dict):
            raise KrimpError("the reading options must be a JSON object")
        types = _TYPES if "roles" in obj else _TYPES | _TYPES_OF_VERSION_1
        fields = {key: _field(key, value, types) for key, value in obj.items()}
        fields = {"version": 2} | (fields if "roles" in obj else _from_version_1(fields))
        if fields.pop("keeps_marks", False):  # This is how version 2 stored a reading of version 1.
            fields["version"] = 1
        fields["spellings"] = {case_key(label): label for label in obj.get("spellings", ())}
        fields.setdefault("keep_case", fields["version"] < 3)
        reading = cls(**fields)
        has_stray_bins = set(reading.edges) - set(reading.numeric)
        if has_stray_bins or set(reading.lists) != set(reading.having("list")):
            raise KrimpError("the reading options have bins or lists for the wrong columns")
        if reading.layout != "baskets" and not reading.having(*GIVING):
            raise KrimpError("the reading options name no columns")
        if (reading.layout == "pairs") != bool(reading.transaction):
            raise KrimpError("the reading options have pairs or a transaction, but not both")
        return reading

    def __getstate__(self) -> dict[str, Any]:
        return {"version": 2, "reading": self.to_json()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        stored = state["reading"] if "version" in state else json.loads(json.dumps(state))
        vars(self).update(vars(Reading.from_json(stored)))


def _from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had one layout for all columns, and lists of the exceptions."""
    layout, exclude = old.get("layout", "baskets"), old.get("exclude", [])
    names = list(old.get("columns", []))
    if layout == "baskets":  # Their cells could be left out by position.
        places = [int(n) for n in exclude if n.isdecimal() and len(n) < 6 and n not in names]
        names += map(str, range(len(names), max(places, default=-1) + 1))
        exclude = [*exclude, *(names[place] for place in places)]
    usual = {"baskets": "slot", "table": "category", "onehot": "flag", "pairs": "item"}[layout]
    roles = dict.fromkeys(names, usual)
    for role, named in (("number", old.get("numeric", [])), ("excluded", exclude)):
        roles |= {name: role for name in named if name in roles}
    if layout == "pairs" and (items := [name for name in roles if roles[name] == "item"]):
        roles[old.get("transaction") or items[0]] = "transaction"
    kept = {key: value for key, value in old.items() if key not in _TYPES_OF_VERSION_1}
    return {"version": 1} | kept | {"roles": roles}


def case_key(label: str) -> str:
    """What a word's spellings in all letter cases share. A code of one or two letters has none.

    >>> [case_key(label) for label in ("MILK", "Size=Large", "Size=XL")]
    ['milk', 'Size=large', '']
    """
    name, equals, value = label.rpartition("=")
    return name + equals + value.lower() if _WORD.search(value) else ""


def shortened(text: str, width: int) -> str:
    """The text, without its middle if it is too long: an answer stands after its question."""
    half = (width - 3) // 2
    return text if len(text) <= width else f"{text[:half]}...{text[-half:]}"


def first_few(names: Iterable[str], limit: int = 6) -> str:
    """The first few names, quoted and cut short, for a message."""
    return some_of(list(names), limit, lambda name: quoted(shortened(name, 41)))


def is_separator(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and len(value) == 1 and value not in '"\r\n\0'


def _field(key: str, stored: object, types: dict[str, Any]) -> Any:
    try:
        value = reader(types[key])(stored)
        checked(value, types[key] != _NAMES or len(set(value)) == len(value))
        return checked(value, key not in _RULES or _RULES[key](value))
    except (KeyError, TypeError):
        raise KrimpError(f"the reading option {key!r} is unknown or has a wrong value") from None


_NAMES = tuple[str, ...]
_TYPES = Reading.__annotations__ | {"spellings": _NAMES, "keeps_marks": bool}
_TYPES_OF_VERSION_1: dict[str, Any] = {"transaction": str | None}
_TYPES_OF_VERSION_1 |= dict.fromkeys(("columns", "exclude", "numeric", "unique"), _NAMES)
# What a stored field must meet besides its type.
_RULES: dict[str, Callable[[Any], bool]] = {
    "layout": lambda layout: layout in LAYOUTS,
    "source": lambda source: source in _ORIGINS,
    "encoding": lambda name: name is None or name.isprintable(),
    "separator": lambda separator: separator is None or is_separator(separator),
    "roles": lambda roles: set(roles.values()) <= {*GIVING, *LEFT_OUT, "transaction"},
    "edges": lambda edges: all(list(own) == sorted(set(own)) for own in edges.values()),
    "quantiles": lambda bins: all(list(own) == sorted(own) for own in bins.values()),
    "lists": lambda lists: all(each == "\n" or is_separator(each) for each in lists.values()),
    "version": lambda version: version in (1, 2, 3),
}
