"""Download a dataset, and put it in place only if it has the published checksum."""

import gzip
import hashlib
import zlib
from http import HTTPStatus
from pathlib import Path

import requests
import urllib3
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential

from lib.job import Job, Refusal, run

ATTEMPTS = 4
# The body is read past requests, so that a failure there is urllib3's.
BROKEN = (requests.ConnectionError, requests.Timeout, urllib3.exceptions.HTTPError)


def main(job: Job) -> None:
    download(job.params.url, job.params.sha256, Path(job.output[0]), job.params.timeout)


def download(url: str, sha256: str, target: Path, timeout: float) -> None:
    try:
        data, gzipped = fetch(url, timeout)
        # Some servers call a .gz file itself an encoding. Only the checksum tells which it is.
        if gzipped and _sha256(data) != sha256.lower():
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error, *BROKEN) as error:
        raise Refusal(f"cannot download {url}: {error}") from error
    if _sha256(data) != sha256.lower():
        raise Refusal(f"{url} has the sha256 {_sha256(data)}, which does not match {sha256}")
    target.write_bytes(data)


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        return status >= 500 or status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
    return isinstance(error, BROKEN)


@retry(
    retry=retry_if_exception(_may_pass),
    stop=stop_after_attempt(ATTEMPTS),
    wait=wait_exponential(),
    reraise=True,
)
def fetch(url: str, timeout: float) -> tuple[bytes, bool]:
    """The bytes as they were sent, and whether the server says that it gzipped them."""
    # Other servers unpack a .gz file for a client that does not accept gzip.
    with requests.get(
        url, headers={"Accept-Encoding": "gzip"}, stream=True, timeout=timeout
    ) as answer:
        answer.raise_for_status()
        gzipped = "gzip" in answer.headers.get("Content-Encoding", "").lower()
        return answer.raw.read(decode_content=False), gzipped


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


if __name__ == "__main__":
    run(main, globals()["snakemake"])
