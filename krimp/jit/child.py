"""Have kernels compiled in a child process.

A process can be ended at any moment, which a thread inside LLVM cannot, and it takes the compiler's
memory with it. It stays for a while, since the next kernel shares most helpers with the last.
"""

import atexit
import os
import pickle
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock, Thread, Timer

from krimp.base.shadowing import path_with_users_folder_last
from krimp.jit.waiting import waiting

IDLE_SECONDS = 20
POLL_SECONDS = 0.05
# Starts the line with the machine code. Any other line is something that Python or numba printed.
ANSWER = b"machine code: "
# The child takes this very copy of krimp, and all else from the folders that follow.
_START = "import sys; p = sys.path; p.insert(0, sys.argv[1]); import krimp; p[:] = sys.argv[2:]\n"
_START += "from krimp.jit.compiler import serve; serve()"


class _Child:
    def __init__(self, checked: bool) -> None:
        self.checked = checked
        # A user's settings for numba are meant for their own code, and are not in the cache's key.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
        environment |= {"NUMBA_BOUNDSCHECK": str(int(checked)), "OPENBLAS_NUM_THREADS": "1"}
        environment["PYTHONOPTIMIZE"] = str(sys.flags.optimize or "")
        path = path_with_users_folder_last()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2]), *path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            # Out of the terminal's reach, since it is the parent that decides what Ctrl-C ends.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    def ask(self, request: object, poll: Callable[[], None]) -> bytes:
        assert self._process.stdin
        with suppress(OSError):  # If it has died, its last words say why.
            self._process.stdin.write(pickle.dumps(request))
            self._process.stdin.flush()
        said = b""
        while True:
            poll()
            with suppress(Empty):
                line = self._lines.get(timeout=POLL_SECONDS)
                if line.startswith(ANSWER):
                    return bytes.fromhex(line.removeprefix(ANSWER).decode())
                if not line:
                    words = said.decode(errors="replace") or "it was killed, perhaps for its memory"
                    raise ChildProcessError(f"the compiler failed: {words}")
                said += line

    def end(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            for line in output:
                self._lines.put(line)
        self._lines.put(b"")


class _Compiler:
    def __init__(self) -> None:
        self._lock = Lock()
        self._child: _Child | None = None
        self._timer: Timer | None = None

    def order(self, request: object, checked: bool, poll: Callable[[], None]) -> bytes:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._child and self._child.checked != checked:
                self.close()
            try:
                self._child = self._child or _Child(checked)
                code = self._child.ask(request, poll)
            except BaseException:
                self.close()
                raise
            self._timer = Timer(IDLE_SECONDS, self._close_idle)
            self._timer.daemon = True
            self._timer.start()
            return code

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()

    def _close_idle(self) -> None:
        with self._lock:
            self.close()


def order(request: tuple[str, str, str, object], checked: bool, kept: bool, folder: str) -> bytes:
    """The machine code for a request. `checked`: with bounds checks; `kept`: it is cached."""
    with waiting.watch() as poll:
        poll()
        if _first_order.acquire(blocking=False) and sys.stderr:
            why = "later runs reuse it" if kept else "set NUMBA_CACHE_DIR to a folder to keep it"
            print(f"krimp: compiling the engine for this task; {why}", file=sys.stderr, flush=True)
        return _compilers[folder].order(request, checked, poll)


_compilers, _first_order = defaultdict[str, _Compiler](_Compiler), Lock()
atexit.register(lambda: list(map(_Compiler.close, list(_compilers.values()))))
if hasattr(os, "register_at_fork"):  # A fork must leave its parent's children alone.
    os.register_at_fork(after_in_child=_compilers.clear)
