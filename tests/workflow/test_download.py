"""Downloads from a server on the loopback, and the bundled copies."""

import gzip
import hashlib
from pathlib import Path

import pytest
import yaml

import krimp
from common.download import ATTEMPTS, download
from common.unpack import unpack
from helpers.downloads import BASKETS, PACKED, SHA256
from lib.job import Refusal

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("published", "body", "encoding"),
    [
        (BASKETS, BASKETS, None),
        (BASKETS, PACKED, "gzip"),
        (PACKED, PACKED, None),
        (PACKED, PACKED, "gzip"),
        (PACKED, gzip.compress(PACKED), "gzip"),
    ],
    ids=["text", "text, encoded", "gz", "gz as the encoding", "gz, encoded again"],
)
def test_the_published_file_arrives_however_it_is_served(
    server, tmp_path, published, body, encoding
):
    server.body, server.encoding = body, encoding
    download(server.url, hashlib.sha256(published).hexdigest().upper(), tmp_path / "data", 60)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [published]


def test_a_download_has_the_usual_permissions(server, tmp_path):
    download(server.url, SHA256, tmp_path / "data", 60)
    (tmp_path / "usual").touch()
    assert (tmp_path / "data").stat().st_mode == (tmp_path / "usual").stat().st_mode


@pytest.mark.parametrize("fault", [503, 429, "cut", "hang up", "stall"])
def test_a_passing_failure_is_retried(server, tmp_path, fault):
    server.faults = [fault]
    download(server.url, SHA256, tmp_path / "data", 0.5 if fault == "stall" else 60)
    assert (tmp_path / "data").read_bytes() == BASKETS
    assert not server.faults


@pytest.mark.parametrize(
    ("fault", "sha256", "message", "requests"),
    [
        (None, "0" * 64, "does not match", 1),
        (404, SHA256, "404", 1),
        (503, SHA256, "503", ATTEMPTS),
        ("cut", SHA256, "IncompleteRead", ATTEMPTS),
    ],
)
def test_a_lasting_failure_leaves_no_file(server, tmp_path, fault, sha256, message, requests):
    server.faults = [fault] * 10
    with pytest.raises(Refusal, match=message):
        download(server.url, sha256, tmp_path / "data", 60)
    assert server.requests == requests
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "rows"), [("mushroom", 8124), ("chess", 3196)])
def test_a_bundled_copy_must_have_its_checksum(tmp_path, name, rows):
    dataset = yaml.safe_load((ROOT / "config/config.yaml").read_text())["datasets"][name]
    target = tmp_path / "data.dat"
    with pytest.raises(Refusal, match="sha256"):
        unpack(ROOT / dataset["bundled"], SHA256, target)
    assert not target.exists()
    unpack(ROOT / dataset["bundled"], dataset["sha256"], target)
    assert len(krimp.read(target)) == rows
