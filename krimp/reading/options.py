"""How a source is turned into rows of items."""

from dataclasses import dataclass
from typing import Any

from krimp.errors import KrimpError

LAYOUTS = ("baskets", "table", "onehot", "pairs")


@dataclass(frozen=True)
class Reading:
    """How a source was read: all that it takes to turn new rows into the same items."""

    layout: str = "baskets"
    numbering: tuple[str, ...] = ()
    """For a `.db` file, the label of each item number."""

    def describe(self) -> str:
        """One line for a summary."""
        return self.layout

    def to_json(self) -> dict[str, Any]:
        return {"layout": self.layout, "numbering": list(self.numbering)}

    @classmethod
    def from_json(cls, obj: object) -> "Reading":
        if not isinstance(obj, dict) or obj.get("layout") not in LAYOUTS:
            raise KrimpError("the reading options are not valid")
        return cls(obj["layout"], tuple(obj["numbering"]))
