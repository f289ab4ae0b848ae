"""How a source was turned into rows of items, as the summary tells it and a model stores it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any, TypeGuard

from krimp.errors import KrimpError

LAYOUTS = ("baskets", "table", "onehot", "pairs")
SOURCES = ("rows", "frame", "array", "text", "spmf", "db")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}


@dataclass(frozen=True)
class Reading:
    """How a source was read: all that it takes to turn new rows into the same items."""

    layout: str = "baskets"
    source: str = "rows"
    encoding: str | None = None
    separator: str | None = None
    """A space stands for any run of white space."""
    header: bool = False
    columns: tuple[str, ...] = ()
    """Every column's name, the left-out ones too. Without a header they are numbered from 0."""
    exclude: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    """The columns of numbers, in which 1.50 and 1.5 are one value."""
    edges: dict[str, tuple[float, ...]] = field(default_factory=dict, hash=False)
    """For each binned column, the upper end of every bin but the last."""
    decimal_comma: bool | None = False
    """None for a table in which no number has a point or a comma."""
    unique: tuple[str, ...] = ()
    """Columns that were read although their values hardly ever repeat, such as ids."""
    punctuation: str = ""
    """The usual separators that occur inside labels, so that new rows are not split on them."""
    numbering: tuple[str, ...] = ()
    """For a `.db` file, the label of each item number."""
    transaction: str | None = None
    """The transaction column of pairs. In a table, a column that looks like one."""

    @property
    def kept(self) -> tuple[str, ...]:
        """The columns that give items."""
        left_out = set(self.exclude)
        return tuple(name for name in self.columns if name not in left_out)

    def cell_of(self, label: str) -> tuple[str, str] | None:
        """The column and the value of a table's item; None for any other item."""
        fitting = [name for name in self.kept if label.startswith(f"{name}=")]
        if self.layout != "table" or not fitting:
            return None
        name = max(fitting, key=len)
        return name, label[len(name) + 1 :]

    def describe(self) -> str:
        """One line for a summary.

        >>> Reading("table", "text", "utf-8", ";", True, ("id", "age"), ("id",)).describe()
        "table of 1 column with a header, semicolon-separated, utf-8; left out: 'id'"
        """
        form = [self._shape(), _ORIGINS.get(self.source)]
        if self.separator:
            names = {character: name for name, character in SEPARATORS.items()}
            form.append(f"{names.get(self.separator, repr(self.separator))}-separated")
        form += ["decimal commas" if self.decimal_comma else None, self.encoding]
        notes = {
            "binned": tuple(self.edges),
            "left out": self.exclude,
            "values hardly repeat, consider --exclude": self.unique,
        }
        listed = [f"{note}: {some(names)}" for note, names in notes.items() if names]
        if self.layout == "table" and self.transaction:
            listed.append(
                f"{some([self.transaction])} repeats on adjacent rows: for one basket each, pass "
                "--layout pairs and --exclude all but it and the item column"
            )
        return "; ".join([", ".join(filter(None, form)), *listed])

    def _shape(self) -> str:
        if self.layout == "baskets":
            return "baskets below a header" if self.header else "baskets"
        header = " with a header" if self.header else " without a header"
        header = header if self.source in ("text", "rows") else ""
        if self.layout == "pairs":
            return f"{self._roles()} pairs{header}"
        kind = "one-hot table" if self.layout == "onehot" else "table"
        count = len(self.kept)
        return f"{kind} of {count:,} column{'s' * (count != 1)}{header}"

    def _roles(self) -> str:
        if self.transaction is None:
            return "(transaction, item)"
        item = some(name for name in self.kept if name != self.transaction)
        return f"(transaction {some([self.transaction])}, item {item})"

    def to_json(self) -> dict[str, Any]:
        """The fields as plain JSON values."""
        fields = {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}
        return fields | {"edges": {name: list(edges) for name, edges in self.edges.items()}}

    @classmethod
    def from_json(cls, obj: object) -> "Reading":
        """The inverse of `to_json`. A field that is absent takes its default."""
        if not isinstance(obj, dict):
            raise KrimpError("the reading options must be a JSON object")
        for key, value in obj.items():
            if key not in _VALID or not _VALID[key](value):
                raise KrimpError(f"the reading option {key!r} is unknown or has a wrong value")
        fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in obj.items()}
        fields["edges"] = {name: tuple(edges) for name, edges in obj.get("edges", {}).items()}
        reading = cls(**fields)
        if not set(reading.edges) <= set(reading.numeric) <= set(reading.columns):
            raise KrimpError("the reading options have bins or numbers for an unknown column")
        if reading.layout != "baskets" and not reading.kept:
            raise KrimpError("the reading options name no columns")
        return reading


def some(names: Iterable[str], limit: int = 6) -> str:
    """The first few names, quoted and cut short, for a message."""
    names = list(names)
    shown = ", ".join(
        repr(name if len(name) <= 40 else name[:37] + "...") for name in names[:limit]
    )
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit:,} more"


def punctuation_of(labels: Iterable[str]) -> str:
    """The usual separators that occur inside these labels."""
    joined = "".join(labels)
    return "".join(character for character in SEPARATORS.values() if character in joined)


def is_separator(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and len(value) == 1 and value not in '"\r\n\0'


def _are_names(value: object) -> bool:
    return (
        isinstance(value, list)
        and all(isinstance(name, str) for name in value)
        and len(set(value)) == len(value)
    )


def _are_edges(value: object) -> bool:
    return (
        isinstance(value, list)
        and all(isinstance(edge, float) and math.isfinite(edge) for edge in value)
        and all(low < high for low, high in pairwise(value))
    )


_ORIGINS = {
    "rows": "from Python rows",
    "frame": "from a data frame",
    "array": "from an array",
    "spmf": "SPMF format",
    "db": "Krimp .db format",
}

_VALID: dict[str, Callable[[object], bool]] = {
    "layout": lambda value: value in LAYOUTS,
    "source": lambda value: value in SOURCES,
    "encoding": lambda value: value is None or (isinstance(value, str) and value.isprintable()),
    "separator": lambda value: value is None or is_separator(value),
    "header": lambda value: isinstance(value, bool),
    "columns": _are_names,
    "exclude": _are_names,
    "numeric": _are_names,
    "edges": lambda value: isinstance(value, dict) and all(map(_are_edges, value.values())),
    "decimal_comma": lambda value: isinstance(value, bool | None),
    "unique": _are_names,
    "punctuation": lambda value: isinstance(value, str),
    "numbering": _are_names,
    "transaction": lambda value: isinstance(value, str | None),
}
