"""Check the configuration, with messages that name the key at fault."""

from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError, validators

SCHEMAS = Path(__file__).parents[2] / "schemas"
BENCHMARK_KEYS = ("benchmark", "benchmark_data", "authors_program")

# JSON Schema counts 2.0 as an integer, but neither the package nor `range` does.
_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, x: type(x) is int),
)


def checked(config: dict[str, Any]) -> dict[str, Any]:
    """The keys of every target but the benchmark. Raises ValueError if they are not valid."""
    config = _valid({key: config[key] for key in config if key not in BENCHMARK_KEYS}, "config")
    if slides := config.get("slides"):
        if slides["dataset"] not in config["datasets"]:
            raise ValueError(f"slides.dataset: {slides['dataset']!r} is not one of the datasets")
        if isinstance(slides["tie_seeds"], int):
            slides["tie_seeds"] = dict.fromkeys(["all", "closed"], slides["tie_seeds"])
    return config | {"download": config["download"] in (True, "true")}


def checked_benchmark(config: dict[str, Any]) -> dict[str, Any]:
    """The keys of the benchmark. Raises ValueError if they are not valid."""
    return _valid({key: config[key] for key in config if key in BENCHMARK_KEYS}, "benchmark")


def _valid(config: dict[str, Any], schema: str) -> dict[str, Any]:
    config = _without_nulls(config)
    rules = yaml.safe_load((SCHEMAS / f"{schema}.schema.yaml").read_text(encoding="utf-8"))
    if problems := [_describe(error) for error in _Validator(rules).iter_errors(config)]:
        raise ValueError("\n".join(problems))
    return config


def _without_nulls(config: dict[str, Any]) -> dict[str, Any]:
    """Snakemake merges config files, so null is the only way for a later one to drop a key."""
    return {
        key: _without_nulls(value) if isinstance(value, dict) else value
        for key, value in config.items()
        if value is not None
    }


def _describe(error: ValidationError) -> str:
    key = ".".join(map(str, error.absolute_path)) or "top level"
    if isinstance(error.schema, dict) and error.validator in ("anyOf", "oneOf", "enum", "pattern"):
        expected = error.schema.get("expected")
        if expected:
            return f"{key}: expected {expected}, not {error.instance!r}"
    return f"{key}: {error.message}"
