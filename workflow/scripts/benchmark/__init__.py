"""The benchmark, which writes docs/performance.md."""
