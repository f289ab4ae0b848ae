"""The stopwatch that the benchmark's scripts share."""
