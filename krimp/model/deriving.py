"""What a frozen table shares with its kin: it keeps what was derived from it."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, Self, TypeVar

from krimp.data.database import Database
from krimp.data.reading import Reading

Derived = TypeVar("Derived")


class Deriving:
    reading: Reading

    @classmethod
    def of(cls, table: Any) -> Self:
        """The same table as an instance of this class, which adds methods but no fields."""
        return cls(**{field.name: getattr(table, field.name) for field in fields(table)})

    def derived(self, derive: Callable[[Any], Derived]) -> Derived:
        """`derive(table)`, computed once, so that a call for a single row is quick."""
        known: dict[object, Derived] = vars(self).setdefault("_derived", {})
        if derive not in known:
            known[derive] = derive(self)
        return known[derive]

    def _read(self, data: object, **options: Any) -> Database:
        """As the training data was read, unless the options say otherwise."""
        from krimp.reading.source import read

        options.setdefault("like", self.reading)
        return read(data, **options)
