"""Check the configuration, with messages that name the key at fault."""

from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError, validators

SCHEMA = Path(__file__).parents[2] / "schemas" / "config.schema.yaml"

# JSON Schema counts 2.0 as an integer, but neither the package nor `range` does.
_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, x: type(x) is int),
)


def checked(config: dict[str, Any]) -> dict[str, Any]:
    """The configuration without the keys set to null. Raises ValueError if it is not valid."""
    config = _without_nulls(config)
    validator = _Validator(yaml.safe_load(SCHEMA.read_text(encoding="utf-8")))
    if problems := [_describe(error) for error in validator.iter_errors(config)]:
        raise ValueError("\n".join(problems))
    if "slides" in config and (name := config["slides"]["dataset"]) not in config["datasets"]:
        raise ValueError(f"slides.dataset: {name!r} is not one of the datasets")
    return config | {"download": config["download"] in (True, "true")}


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
