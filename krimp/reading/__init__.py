"""Any input, from a file or from Python, to a `Database`."""
