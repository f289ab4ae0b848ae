"""The largest input that is read, far above real data: past these, something was misread."""

from krimp.errors import KrimpError

MAX_BYTES = 2**31
MAX_ITEMS = 1_000_000
MAX_ROW_LENGTH = 100_000


def check_items(count: int) -> None:
    if count > MAX_ITEMS:
        raise KrimpError(
            f"there are more than {MAX_ITEMS:,} different items, which is the limit; "
            "leave out any column of ids with --exclude"
        )


def check_row_length(length: int, place: str) -> None:
    if length > MAX_ROW_LENGTH:
        raise KrimpError(
            f"{place} has {length:,} items, and the limit is {MAX_ROW_LENGTH:,}; "
            "are the line ends missing?"
        )
