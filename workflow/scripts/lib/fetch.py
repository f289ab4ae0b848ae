"""Put a dataset's file in place, only if it has the right checksum."""

import gzip
import hashlib
from pathlib import Path

import pooch

from lib.job import Refusal


def download(url: str, sha256: str, target: Path, timeout: float) -> None:
    # Pooch writes to a temporary file, which it renames once the checksum matches.
    downloader = pooch.HTTPDownloader(timeout=timeout)
    try:
        pooch.retrieve(url, f"sha256:{sha256}", target.name, target.parent, downloader=downloader)
    except (OSError, ValueError) as error:
        raise Refusal(f"cannot download {url}: {error}") from error


def unpack(bundled: Path, sha256: str, target: Path) -> None:
    data = gzip.decompress(bundled.read_bytes())
    if (found := hashlib.sha256(data).hexdigest()) != sha256.lower():
        raise Refusal(f"the contents of {bundled} have the sha256 {found}, not {sha256}")
    target.write_bytes(data)
