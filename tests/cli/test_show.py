import csv
import io
import json
import signal
from dataclasses import replace

import openpyxl
import pytest

import krimp
from helpers.findings import smokers
from krimp.api.rules import find_rules
from krimp.cli import main
from krimp.cli.stops import stops


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [["tea", "jam", "bun"]] * 19 + [["ale", "pie"]] * 16 + [["gin"]] * 9
    krimp.compress(rows, min_support=2).save("shop.json")


@pytest.mark.parametrize("option", ["--contains JAM", "--min-usage 17", "--min-length 3"])
def test_a_filter_applies_to_every_format(option, capsys, tmp_path):
    for name in ("out.txt", "out.csv", "out.html", "out.svg", "out.xlsx"):
        assert main(["show", "shop.json", "-o", name, *option.split()]) == 0
        if name.endswith("xlsx"):
            text = str(list(openpyxl.load_workbook(name)["Patterns"].values))
        else:
            text = (tmp_path / name).read_text("utf-8")
        assert "bun" in text
        assert "pie" not in text
    assert main(["show", "shop.json", "-o", "out.ct", *option.split()]) == 2
    assert f"leave {option.split()[0]} out" in capsys.readouterr().err


def test_top_counts_after_the_filters(capsys):
    main(["show", "shop.json", "--format", "csv", "--contains", "pie", "--top", "1"])
    assert [row["usage"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out))] == ["16"]


@pytest.mark.parametrize(("options", "title"), [([], "shop"), (["--title", "May"], "May")])
def test_a_page_is_named_after_its_model(options, title, capsys):
    main(["show", "shop.json", "--format", "html", *options])
    assert f"<h1>Patterns in <bdi>{title}</bdi></h1>" in capsys.readouterr().out


@pytest.fixture
def people():
    smokers().to_csv("people.csv", index=False)


def printed(capsys, command, status=0):
    assert main(command.split()) == status
    out, err = capsys.readouterr()
    return err if status else out


def test_a_model_s_rules_are_those_of_krimp_rules(people, capsys):
    assert "smoker=yes -> ill=yes" in printed(capsys, "compress people.csv -o people.json")
    for options in ("", "--format csv", "--format csv --all"):
        alone = printed(capsys, f"rules people.csv {options}")
        assert printed(capsys, f"show people.json --rules {options}") == alone
    (rule,) = csv.DictReader(io.StringIO(printed(capsys, "rules people.csv --format csv")))
    assert list(rule.values())[:5] == ["smoker=yes", "ill=yes", "200", "0.4", "0.15"]
    assert "no rule containing 'tea'" in printed(capsys, "rules people.csv --contains tea")


def test_rules_are_written_in_the_format_of_the_suffix(people, capsys, tmp_path):
    for name in ("out.txt", "out.csv", "out.html", "out.xlsx"):
        assert printed(capsys, f"rules people.csv --target smoker=no -o {name}") == ""
    assert "ill=no -> smoker=no" in (tmp_path / "out.txt").read_text("utf-8")
    assert "Rules in <bdi>people.csv" in (tmp_path / "out.html").read_text("utf-8")
    assert openpyxl.load_workbook("out.xlsx").sheetnames == ["Rules", "All rules", "Summary"]


def test_the_figures_count_the_rules(people, capsys):
    alone = json.loads(printed(capsys, "rules people.csv --json"))
    both = json.loads(printed(capsys, "compress people.csv --json"))
    assert (alone["rules"], alone["listed_rules"], both["rules"]) == (1, 1, 1)
    assert both["rule_bits"] == alone["total_bits"] < alone["standard_bits"]
    assert json.loads(printed(capsys, "compress people.csv --json --no-rules"))["rules"] is None


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("show shop.json --rules", "shop.json has no rules"),
        ("show shop.json --all", "add --rules --format csv"),
        ("show shop.json --rules --format png", "cannot be written as png"),
        ("rules people.csv --all", "add --format csv"),
        ("rules people.csv --json --format csv", "add -o FILE"),
        ("rules people.csv -o people.csv", "it is an input"),
    ],
)
def test_what_cannot_be_shown_is_refused(people, capsys, command, message):
    assert message in printed(capsys, command, 2)


def test_interrupted_rules_never_replace_a_file(people, capsys, tmp_path, monkeypatch):
    def interrupted(data, **_):
        stops.received = signal.SIGINT
        return replace(find_rules(data), finished=False)

    monkeypatch.setattr("krimp.api.rules.find_rules", interrupted)
    (tmp_path / "out.txt").write_text("earlier")
    assert "left out.txt as it was" in printed(capsys, "rules people.csv -o out.txt", 130)
    assert (tmp_path / "out.txt").read_text() == "earlier"
    assert "Unfinished" in (tmp_path / "out.interrupted.txt").read_text()
