"""Python looks in the script's folder first, where a user's `random.py` would hide the real one."""

import sys
from importlib import import_module


def path_with_users_folder_last() -> list[str]:
    return sorted(map(str, sys.path), key=lambda folder: folder in ("", sys.path[0]))


def import_real(name: str) -> None:
    """Load a standard module now, so that the libraries that need it later get that one."""
    path, sys.path = sys.path, path_with_users_folder_last()
    try:
        import_module(name)
    finally:
        sys.path = path
