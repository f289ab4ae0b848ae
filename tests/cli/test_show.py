import csv
import io

import openpyxl
import pytest

import krimp
from krimp.cli import main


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
