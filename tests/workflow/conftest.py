import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest

import krimp
from common.download import fetch
from helpers.downloads import BASKETS, Handler


@pytest.fixture
def server(monkeypatch):
    """Serves `body`, after one answer with each of `faults`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(fetch.retry, "sleep", lambda _: None)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/data.dat"
        server.body, server.encoding, server.faults, server.requests = BASKETS, None, [], 0
        server.asked, server.closing = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture(scope="module")
def chess():
    return krimp.read(Path(__file__).parents[2] / "workflow/data/chess.dat.gz")


@pytest.fixture(scope="module")
def noisy():
    """Two patterns, and one row that breaks both."""
    return krimp.read([list("abcd")] * 30 + [list("efgh")] * 30 + [list("ae")])


@pytest.fixture(scope="module")
def twins():
    """Two columns that always agree, in three equally common ways."""
    colours = ["red", "green", "blue"] * 100
    return krimp.read(pd.DataFrame({"coat": colours, "hat": colours}))
