"""How a source is turned into rows of items."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """How a source was read."""
