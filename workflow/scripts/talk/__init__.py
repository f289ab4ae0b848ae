"""The talk's experiment: mine, compress, tabulate and draw."""
