"""The config's schema names the key at fault."""

from pathlib import Path

import pytest
import yaml
from snakemake.utils import update_config

from krimp.base.settings import parse_min_support
from krimp.reading.request import ReadingOptions
from lib.config import SCHEMAS, checked

CONFIG = Path(__file__).parents[2] / "config" / "config.yaml"


def changed(text):
    config = yaml.safe_load(CONFIG.read_text())
    update_config(config, yaml.safe_load(text))
    return checked(config)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("item_ordr: rare", "top level: .*'item_ordr' was unexpected"),
        ("item_order: often", "item_order: expected frequent, rare or an integer seed"),
        ("download: maybe", "download: expected true or false"),
        ("algorithms: [Naive, Pruned]", "algorithms.1: 'Pruned' is not one of"),
        ("datasets: {chess: {minsupport: 3}}", "datasets.chess: .*'minsupport' was unexpected"),
        ("datasets: {chess: {sha256: abc}}", "datasets.chess.sha256: 'abc' does not match"),
        ("datasets: {chess: {sha256: null}}", "datasets.chess: 'sha256' is a dependency"),
        ("datasets: {chess: {path: a.dat}}", "datasets.chess: expected either a path, or a url"),
        ("datasets: {mine: {min_support: 3}}", "datasets.mine: expected either a path, or a url"),
        ("datasets: {mine: {path: a.dat}}", "datasets.mine: 'min_support' is a required"),
        ("datasets: {a/b: {path: a.dat, min_support: 3}}", "datasets: expected a name .*'a/b'"),
        ("datasets: {chess: {reading: {layuot: table}}}", "datasets.chess.reading: .*'layuot'"),
        ("datasets: {mushroom: null}", "slides.dataset: 'mushroom' is not one of the datasets"),
        ("slides: {tolerance_percent: {db: -1}}", "slides.tolerance_percent.db: -1 is less"),
    ],
)
def test_a_bad_config_names_the_key(change, message):
    with pytest.raises(ValueError, match=message):
        changed(change)


@pytest.mark.parametrize("value", ["0", "-3", "1.5", "2.0", "0%", "101%", "100.5%", "many", "true"])
def test_a_bad_min_support_is_refused(value):
    with pytest.raises(ValueError, match=r"datasets\.chess\.min_support: expected a number"):
        changed(f"datasets: {{chess: {{min_support: {value}}}}}")


@pytest.mark.parametrize("value", ["1", "'724'", "0.25", "1.0", "0.5%", "10 %", "100%"])
def test_the_package_takes_every_min_support_that_the_schema_does(value):
    config = changed(f"datasets: {{chess: {{min_support: {value}}}}}")
    assert parse_min_support(config["datasets"]["chess"]["min_support"]) > 0


@pytest.mark.parametrize(("text", "value"), [("'true'", True), ("'false'", False), ("true", True)])
def test_download_may_be_text_as_from_the_command_line(text, value):
    assert changed(f"download: {text}")["download"] is value


def test_null_drops_a_section():
    config = changed("{slides: null, datasets: {mushroom: null}}")
    assert "slides" not in config
    assert list(config["datasets"]) == ["chess"]


def test_one_number_of_shuffles_holds_for_both_sources():
    assert changed("slides: {tie_seeds: 7}")["slides"]["tie_seeds"] == {"all": 7, "closed": 7}


def test_every_option_of_the_reader_is_a_documented_key():
    schema = yaml.safe_load((SCHEMAS / "config.schema.yaml").read_text())
    keys = schema["$defs"]["dataset"]["properties"]["reading"]["properties"]
    # `like` takes a Python object, the reading of other data.
    assert set(ReadingOptions.__annotations__) - {"like"} == set(keys)
    assert all(f"`{key}`" in CONFIG.with_name("README.md").read_text() for key in keys)
