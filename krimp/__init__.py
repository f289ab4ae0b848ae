"""Find the few itemsets that compress your data best."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from krimp.api import compress, count
    from krimp.codetable import CodeTable, load
    from krimp.comparing.api import compare
    from krimp.database import Database
    from krimp.denoising import denoise, noise, sanitize
    from krimp.errors import KrimpError
    from krimp.estimators import Krimp, KrimpClassifier, KrimpImputer, KrimpOutliers, Slim
    from krimp.reading.source import read

__all__ = [
    "CodeTable",
    "Database",
    "Krimp",
    "KrimpClassifier",
    "KrimpError",
    "KrimpImputer",
    "KrimpOutliers",
    "Slim",
    "compare",
    "compress",
    "count",
    "denoise",
    "load",
    "noise",
    "read",
    "sanitize",
]

# Names are imported on first use: numba and scikit-learn take a second each to load.
_MODULES = {
    "api": ("compress", "count"),
    "codetable": ("CodeTable", "load"),
    "comparing.api": ("compare",),
    "database": ("Database",),
    "denoising": ("denoise", "noise", "sanitize"),
    "errors": ("KrimpError",),
    "estimators": ("Krimp", "KrimpClassifier", "KrimpImputer", "KrimpOutliers", "Slim"),
    "reading.source": ("read",),
}


if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt name.

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"krimp.{module}"), name)
        raise AttributeError(f"module 'krimp' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
