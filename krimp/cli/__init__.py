"""The `krimp` command: its exit codes, and one message for whatever goes wrong."""

import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

from krimp.base.errors import KrimpError
from krimp.base.spelling import printable
from krimp.cli.arguments import parse
from krimp.cli.stops import stops

BAD_INPUT = 2
SIGNALLED = 128  # Plus the signal's number, as shells report it.
PIPE_CLOSED = SIGNALLED + 13


def program() -> int:
    """`main` as a whole process, a fifth of whose start-up and exit would be garbage collection."""
    gc.set_threshold(200_000)
    # NumPy would start a thread per core for linear algebra, and they spin while we search.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _buffer_output()
    status = main()
    gc.freeze()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with stops.caught():
            return _run(argv)
    except KrimpError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("out of memory")
    except KeyboardInterrupt:
        return SIGNALLED + (stops.received or signal.SIGINT)
    except OSError as error:
        _drop_output()
        return PIPE_CLOSED if _is_closed_pipe(error) else _fail(str(error))


def _buffer_output() -> None:
    """Under PYTHONUNBUFFERED, Python drops without a word what a full disk does not take."""
    if isinstance(sys.stdout, io.TextIOWrapper) and isinstance(sys.stdout.buffer, io.RawIOBase):
        buffered = io.BufferedWriter(sys.stdout.buffer)
        sys.stdout = io.TextIOWrapper(buffered, sys.stdout.encoding, line_buffering=True)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument. A bad file name comes with that name."""
    is_invalid = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid)


def _run(argv: Sequence[str] | None) -> int:
    if args := parse(argv):
        args.run(args)
    sys.stdout.flush()
    return SIGNALLED + stops.received if stops.received else 0


def _fail(message: str) -> int:
    print("krimp:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return BAD_INPUT


def _drop_output() -> None:
    """Python flushes standard output as it exits, which would fail again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
