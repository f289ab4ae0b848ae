import os

# The engine does not check indices; under test, a stray one must fail instead of corrupting memory.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
