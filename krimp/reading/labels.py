"""How Python values become item labels."""


def label(item: object) -> str:
    """The label of an item."""
    return str(item).strip()
