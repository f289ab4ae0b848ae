"""Run a command, and print its seconds, peak memory and output as JSON.

This is a program of its own, because a child's peak memory starts at that of its parent.
Usage: stopwatch.py TIMEOUT COMMAND...
"""

import json
import resource
import subprocess
import sys
import time


def main(timeout: str, *command: str) -> None:
    started = time.perf_counter()
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, timeout=float(timeout), check=True)
        output = done.stdout.decode(errors="replace")
    except subprocess.TimeoutExpired:
        output = None
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(json.dumps([seconds, megabytes, output]))


if __name__ == "__main__":
    main(*sys.argv[1:])
