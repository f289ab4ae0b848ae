"""Run a script as a Snakemake job."""

import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, Protocol

import krimp


class Job(Protocol):
    """The object that Snakemake gives a script under the name `snakemake`."""

    input: Any
    output: Any
    params: Any
    wildcards: Any
    log: Any
    threads: int


class Refusal(Exception):
    """A job cannot be done, for a reason that the user can act on."""


def run(main: Callable[[Job], None], job: Job) -> None:
    """Call `main` with all that it prints, and any failure, going to the job's log."""
    # Python would handle Ctrl-C only after a library's long call, such as pyfim's, has returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with (
        Path(job.log[0]).open("w", encoding="utf-8", buffering=1) as log,
        redirect_stdout(log),
        redirect_stderr(log),
    ):
        try:
            main(job)
        except (Refusal, krimp.KrimpError) as error:
            print(f"Error: {error}")
            sys.exit(1)
        except Exception:
            traceback.print_exc()
            sys.exit(1)
        print("Wrote", *job.output)


def read_data(job: Job) -> krimp.Database:
    """The job's dataset, read with the options that the config gives for it."""
    return krimp.read(job.input.data, **job.params.reading)
