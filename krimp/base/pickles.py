"""A pickle names the module of each class in it. Those names lead on to the present modules."""

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

# By the module that released pickles name: each class there, and its present module.
MOVED = {
    "krimp.codes": {},
    "krimp.codes.code": {"Element": "krimp.model.elements"},
    "krimp.database": {"Database": "krimp.data.database"},
    "krimp.errors": {"KrimpError": "krimp.base.errors"},
    "krimp.plaintable": {"Step": "krimp.model.plaintable"},
    "krimp.reading.options": {"Reading": "krimp.data.reading"},
    "krimp.record": {"Reading": "krimp.data.reading"},
    "krimp.settings": {"Settings": "krimp.base.settings"},
}


def forwarder(homes: dict[str, str]) -> Callable[[str], object]:
    """A module's `__getattr__` that imports each of these names from its home on first use."""

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"krimp has no attribute {name!r} here")
        return getattr(import_module(homes[name]), name)

    return find


def register_moved_modules() -> None:
    for name, homes in MOVED.items():
        sys.modules[name] = module = ModuleType(name)
        vars(module)["__getattr__"] = forwarder(homes)
