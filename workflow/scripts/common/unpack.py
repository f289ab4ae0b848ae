"""Unpack a dataset's bundled copy, only if it has the published checksum."""

import gzip
import hashlib
from pathlib import Path

from lib.job import Job, Refusal, run


def main(job: Job) -> None:
    unpack(Path(job.input.bundled), job.params.sha256, Path(job.output[0]))


def unpack(bundled: Path, sha256: str, target: Path) -> None:
    data = gzip.decompress(bundled.read_bytes())
    if (found := hashlib.sha256(data).hexdigest()) != sha256.lower():
        raise Refusal(f"the contents of {bundled} have the sha256 {found}, not {sha256}")
    target.write_bytes(data)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
