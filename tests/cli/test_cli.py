import csv
import errno
import gzip
import io
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import krimp
from krimp.api import patterns
from krimp.base.output import check_output
from krimp.cli import main

FIXTURES = Path(__file__).parents[1] / "fixtures"
DATA = "a b c\n" * 9 + "d e\n" * 6 + "a d\nb\n"
COMPRESS = "compress data.dat --min-support 2"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.dat").write_text(DATA)
    krimp.compress("data.dat", min_support=2).save("model.json")


@pytest.fixture
def run(capsys):
    def run(command, status=0):
        capsys.readouterr()
        assert main(command.split()) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def refusal(run):
    def refusal(command):
        out, err = run(command, status=2)
        assert (out, err.count("\n")) == ("", 1)
        return err

    return refusal


def process(command, *python_options, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    arguments = [sys.executable, *python_options, "-m", "krimp", *command.split()]
    return subprocess.run(arguments, check=False, **options)


def imported_by(command):
    result = process(command, "-X", "importtime", text=True)
    assert result.returncode == 0
    return {line.split("|")[-1].strip() for line in result.stderr.splitlines()}


def test_help_imports_nothing_slow():
    modules = imported_by("--help")
    assert "krimp.cli" in modules
    assert not modules & {"numpy", "numba"}


def test_compress_imports_only_the_engine():
    modules = imported_by(f"{COMPRESS} -o new.json")
    assert "llvmlite.binding" in modules
    assert not modules & {
        "numba",
        "pyarrow",
        "pandas",
        "scipy.sparse",
        "sklearn",
        "matplotlib",
        "tqdm",
    }


def test_show_needs_no_engine():
    assert not imported_by("show model.json") & {"llvmlite", "pandas", "matplotlib"}


@pytest.mark.parametrize("command", ["", "compress -h", "count -h", "show -h", "score -h"])
def test_help(run, command):
    assert run(command).out.startswith(f"usage: krimp {command.removesuffix('-h')}")


def test_version(run):
    assert run("--version").out.split()[1][0].isdigit()


def test_compress_prints_the_summary_and_saves_the_model(run):
    out = run(f"{COMPRESS} -o new.json").out
    table = krimp.load("new.json")
    assert table == krimp.load("model.json")
    assert out == f"{table}\n"
    assert "Read as  baskets" in out


@pytest.mark.parametrize(
    ("options", "source", "objective"),
    [
        ("", "slim", "evidence"),
        ("--objective total", "slim", "total"),
        ("--min-support 2", "all", "total"),
        ("--min-support 2 --objective evidence", "all", "evidence"),
        ("--candidates data.dat --ties listed", "list", "total"),
    ],
)
def test_the_objective_follows_the_search_unless_given(run, options, source, objective):
    figures = json.loads(run(f"compress data.dat {options} --json").out)
    assert (figures["source"], figures["objective"]) == (source, objective)
    assert figures["total_bits"] < figures["standard_bits"]


def test_json_is_one_object_of_the_tables_figures(run):
    figures = json.loads(run(f"{COMPRESS} --json").out)
    table = krimp.load("model.json")
    expected = {"rows": 17, "items": 5, "candidates": 10, "itemsets": 2, "singletons": 3}
    expected |= {"noise_rows": 0, "finished": True}
    for size in ("table_bits", "data_bits", "total_bits", "standard_bits"):
        expected[size] = getattr(table, size)
    assert figures.items() >= expected.items()


def test_search_options_reach_the_search(run):
    options = "--candidates closed --no-prune --sanitize --item-order 7 --objective data"
    options += " --effort 0.5"
    run(f"compress data.dat --min-support 10% {options} --threads 1 --max-seconds 99 -o new.json")
    assert tuple(vars(krimp.load("new.json").settings).values()) == (
        ("closed", 2, False, True, 7, "data", 0.5, "lexicographic")
    )


def test_reading_options_reach_the_reader(run):
    lines = (FIXTURES / "visits.csv").read_text("utf-8").replace(",", "|").splitlines()[1:]
    Path("table.txt").write_text("\n".join(lines), "cp850")
    options = "--layout table --no-header --exclude 0 --exclude 3 --bins 2 --separator |"
    run(f"compress table.txt --min-support 2 {options} --encoding cp850 -o new.json")
    items = {"1=(-inf,27]", "1=(27,inf)", "2=beer", "2=tea", "2=café"}
    assert set(krimp.load("new.json").supports) == items


def test_count(run):
    Path("data.dat.gz").write_bytes(gzip.compress(DATA.encode()))
    counts = json.loads(run("count data.dat.gz --min-support 10% --json").out)
    assert counts == {"frequent": 10, "closed": 5, "rows": 17, "items": 5, "min_support": 2}
    assert "Frequent     10 itemsets" in run("count data.dat --min-support 2").out


def test_a_stopped_search_is_still_printed_and_saved(run, monkeypatch):
    stopped = replace(krimp.load("model.json"), finished=False)
    monkeypatch.setattr(patterns, "compress", lambda *_, **__: stopped)
    assert "Unfinished" in run(f"{COMPRESS} -o new.json").out
    assert not krimp.load("new.json").finished
    assert json.loads(run(f"{COMPRESS} --json").out)["finished"] is False


def test_ctrl_c_while_reading_is_quiet(run, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(patterns, "read", interrupt)
    assert run(f"{COMPRESS} -o new.json", status=130) == ("", "")
    assert not Path("new.json").exists()


def test_the_result_is_printed_even_if_saving_fails(run, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    out, err = run(f"{COMPRESS} -o new.json", status=2)
    assert "2 patterns" in out
    assert err == "krimp: cannot write new.json: No space left on device\n"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("squeeze", "invalid choice"),
        ("compress", "DATA"),
        ("compress missing.dat", "missing.dat"),
        ("compress data.dat --min-support 0", "min-support"),
        ("compress data.dat --min-support 101%", "min-support"),
        ("compress data.dat --candidates closed", "need a min-support"),
        ("compress data.dat --candidates missing.isc", "missing.isc"),
        ("compress data.dat --item-order sideways", "item order"),
        ("compress data.dat --objective none", "objective"),
        ("compress data.dat --max-seconds 0", "max-seconds"),
        ("compress data.dat --max-seconds nan", "max-seconds"),
        ("compress data.dat --threads 0", "threads"),
        ("compress data.dat --top -1", "whole number"),
        ("compress data.dat --layout cube", "--layout"),
        ("compress data.dat --min 2", "unrecognized"),
        ("compress data.dat -o -", "--json"),
        ("compress \x1b[2J", "[2J"),
        ("count data.dat", "--min-support"),
        ("show data.dat", "not a krimp model"),
        ("show model.json -o patterns.docx", "--format"),
        ("show model.json --format ct --top 1", "--top"),
        ("score data.dat model.json", "not a krimp model"),
        ("score model.json data.dat -o scores.xlsx", "written as text"),
        ("score model.json missing.dat", "missing.dat"),
    ],
)
def test_bad_input_gets_one_message(refusal, command, message):
    error = refusal(command)
    assert message in error
    assert error.strip().isprintable()


@pytest.mark.parametrize(
    ("output", "message"),
    [("nowhere/new.json", "does not exist"), (".", "folder"), ("new/", "folder"), ("x" * 300, "")],
)
def test_the_output_is_checked_before_the_data_is_read(refusal, output, message):
    error = refusal(f"compress missing.dat -o {output}")
    assert error.startswith(f"krimp: cannot write {output}")
    assert message in error


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    ("command", "source"),
    [
        (COMPRESS, "data.dat"),
        ("compress other.dat --candidates data.dat", "data.dat"),
        ("show model.json --format csv", "model.json"),
        ("score model.json data.dat", "model.json"),
        ("score model.json data.dat", "data.dat"),
    ],
)
def test_no_command_overwrites_its_input(refusal, command, source, link):
    before = Path(source).read_bytes()
    if link:
        link(source, "link")
    assert "it is an input" in refusal(f"{command} -o {'link' if link else f'./{source}'}")
    assert Path(source).read_bytes() == before


def test_standard_input_is_read_and_never_overwritten():
    assert b"17 rows" in process("compress - --min-support 2", input=DATA.encode()).stdout
    with Path("data.dat").open() as data:
        assert b"it is an input" in process("compress - -o data.dat", stdin=data).stderr


@pytest.mark.parametrize(
    ("suffix", "start"),
    [
        ("txt", b"Data "),
        ("csv", b"pattern,"),
        ("ct", b"ficct-1.0"),
        ("PNG", b"\x89PNG"),
        ("pdf", b"%PDF"),
        ("svg", b"<?xml"),
    ],
)
def test_show_writes_the_format_of_the_suffix(run, suffix, start):
    assert run(f"show model.json -o out.{suffix}").out == ""
    assert Path(f"out.{suffix}").read_bytes().startswith(start)


@pytest.mark.parametrize(("options", "lines"), [("", 2), ("--top 1", 1), ("--singletons", 5)])
def test_show_lists_what_is_asked(run, options, lines):
    assert run(f"show model.json --format csv {options}").out.count("\n") == 1 + lines
    assert run(f"show model.json {options}").out.split("pattern\n")[1].count("\n") >= lines


def test_a_picture_is_not_written_to_a_terminal(refusal, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "-o patterns.png" in refusal("show model.json --format png")


def test_characters_missing_from_the_font_get_one_note(run):
    krimp.compress([["茶", "菓子"]] * 9, min_support=2).save("model.json")
    assert run("show model.json -o out.png").err.count("the font lacks") == 1


def test_score_traces_rows_to_lines_and_explains_them(run):
    Path("new.dat").write_text("a b c\n\nc e\nd e =1+1\n")
    out, err = run("score model.json new.dat --cover")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert out.startswith("row,bits,standard_bits,noise,")
    assert [(r["row"], r["line"], r["noise"], r["unseen"], r["cover"]) for r in rows] == [
        ("1", "1", "0", "0", "{b, a, c}"),
        ("2", "3", "1", "0", "{c} {e}"),
        ("3", "4", "0", "1", '{d, e} {"=1+1"}'),
    ]
    bits = krimp.load("model.json").score("new.dat").bits.tolist()
    assert [float(row["bits"]) for row in rows] == pytest.approx(bits, abs=5e-4)
    assert "never seen 1 item: '=1+1'" in err


def test_score_reads_new_data_as_the_model_did(run):
    Path("model.json").write_bytes((FIXTURES / "model-v1.json").read_bytes())
    Path("new.csv").write_text("snack,drink,age\ncake,tea,99\n")
    assert run("score model.json new.csv --cover -o scores.csv") == ("", "")
    assert "{drink=tea, age=(27,inf), snack=cake}" in Path("scores.csv").read_text()


@pytest.mark.parametrize("command", ["show model.json", "show model.json --format csv", "--help"])
def test_a_closed_pipe_is_quiet(command):
    reader, writer = os.pipe()
    os.close(reader)
    result = process(command, stdout=writer)
    os.close(writer)
    assert result.stderr == b""
    assert result.returncode in (0, 141)


@pytest.mark.parametrize(
    ("platform", "name", "status"), [("win32", None, 141), ("win32", "a?", 2), ("linux", None, 2)]
)
def test_an_invalid_argument_is_a_closed_pipe_on_windows(run, monkeypatch, platform, name, status):
    def write(*_):
        monkeypatch.setattr(sys, "platform", platform)
        raise OSError(errno.EINVAL, "Invalid argument", name)

    monkeypatch.setattr("krimp.cli.output.Output.write", write)
    assert bool(run("score model.json data.dat", status).err) == (status == 2)


def test_a_slash_ends_a_folder_where_the_separator_is_a_backslash(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(os, "sep", "\\")
        with pytest.raises(krimp.KrimpError, match="it is a folder"):
            check_output("new/")


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "command",
    [
        "score model.json data.dat",
        "fill gaps.csv",
        "show model.json --format csv",
        "compare data.dat data.dat",
        "preview data.dat",
        "--help",
    ],
)
def test_output_that_the_disk_cuts_off_is_an_error(run, command, unbuffered):
    resource = pytest.importorskip("resource")
    Path("gaps.csv").write_text("drink,snack\n" + "tea,cake\nbeer,nuts\n" * 20 + "tea,\n")
    whole = len(run(command).out)  # This also compiles what the limit would keep from the cache.

    def nearly_enough_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (whole - 5, whole - 5))

    env = os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"}
    with Path("out").open("wb") as out:
        result = process(command, stdout=out, env=env, preexec_fn=nearly_enough_room)
    assert result.returncode == 2
    assert result.stderr.decode().splitlines() == [f"krimp: [Errno {errno.EFBIG}] File too large"]


def test_an_ascii_terminal_gets_escapes_and_csv_stays_utf8():
    krimp.compress([["café", "thé"]] * 9, min_support=2).save("model.json")
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert rb"caf\xe9" in process("show model.json", env=ascii_only).stdout
    assert "café".encode() in process("show model.json --format csv", env=ascii_only).stdout


def test_a_fraction_as_min_support_suggests_its_percentage(refusal):
    assert "write 7%" in refusal("compress data.dat --min-support 0.07")


@pytest.mark.parametrize("name", ["patterns.csv", "patterns.PNG", "patterns.txt"])
def test_a_model_is_not_saved_under_the_suffix_of_a_listing(refusal, name):
    assert f"krimp show model.json -o {name}" in refusal(f"{COMPRESS} -o {name}")
    assert not Path(name).exists()


def test_top_0_prints_the_summary_alone(run):
    out = run(f"{COMPRESS} --top 0").out
    assert "without patterns" in out
    assert out.splitlines()[-1].startswith("Not shown  ")
    assert "\n\n" not in out


def test_scores_of_pairs_name_their_transactions(run):
    Path("pairs.csv").write_text("item,no\na,T7\nb,T7\nd,=1\n")
    rows = csv.DictReader(io.StringIO(run("score model.json pairs.csv --transaction no").out))
    assert [row["transaction"] for row in rows] == ["T7", '"=1"']


def test_count_out_of_time_gives_the_exact_number_so_far(refusal, monkeypatch):
    stopped = SimpleNamespace(count=483_578, complete=False, count_all=lambda: None)
    monkeypatch.setattr(patterns, "FrequentSets", lambda *_: stopped)
    assert "at least 483,578 frequent" in refusal("count data.dat --min-support 2")
