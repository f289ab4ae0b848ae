"""Where pickles of krimp 0.1 look for `Reading`."""

from krimp.record import LAYOUTS, Reading, some

__all__ = ["LAYOUTS", "Reading", "some"]
