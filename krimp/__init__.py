"""Find the few itemsets that compress your data best."""

from typing import TYPE_CHECKING

from krimp.base.pickles import forwarder, register_moved_modules
from krimp.base.shadowing import import_real

if TYPE_CHECKING:
    from krimp.api.changes import changes
    from krimp.api.comparison import compare
    from krimp.api.patterns import compress, count
    from krimp.api.rules import find_rules
    from krimp.base.errors import KrimpError
    from krimp.codetable import CodeTable, load
    from krimp.data.database import Database
    from krimp.estimators import Krimp, KrimpClassifier, KrimpImputer, KrimpOutliers, Slim
    from krimp.estimators.segments import KrimpSegments
    from krimp.reading.source import read
    from krimp.ruleset import RuleSet
    from krimp.search.denoising import denoise, noise, sanitize

__all__ = [
    "CodeTable",
    "Database",
    "Krimp",
    "KrimpClassifier",
    "KrimpError",
    "KrimpImputer",
    "KrimpOutliers",
    "KrimpSegments",
    "RuleSet",
    "Slim",
    "changes",
    "compare",
    "compress",
    "count",
    "denoise",
    "find_rules",
    "load",
    "noise",
    "read",
    "sanitize",
]

# Each name is imported on first use, since pandas and scikit-learn take a second to load.
_MODULES = {
    "api.changes": ("changes",),
    "api.comparison": ("compare",),
    "api.patterns": ("compress", "count"),
    "api.rules": ("find_rules",),
    "base.errors": ("KrimpError",),
    "codetable": ("CodeTable", "load"),
    "data.database": ("Database",),
    "estimators": ("Krimp", "KrimpClassifier", "KrimpImputer", "KrimpOutliers", "Slim"),
    "estimators.segments": ("KrimpSegments",),
    "reading.source": ("read",),
    "ruleset": ("RuleSet",),
    "search.denoising": ("denoise", "noise", "sanitize"),
}

if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt name.
    __getattr__ = forwarder({n: f"krimp.{at}" for at, names in _MODULES.items() for n in names})

register_moved_modules()
import_real("random")


def __dir__() -> list[str]:
    return __all__
