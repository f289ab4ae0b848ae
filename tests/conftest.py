import os
import signal

# The engine does not check indices; under test, a stray one must fail instead of corrupting memory.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
# A shell's background job ignores Ctrl-C, and the tests that send one would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Listings wrap at this width, and some test runners set it.
os.environ.pop("COLUMNS", None)
