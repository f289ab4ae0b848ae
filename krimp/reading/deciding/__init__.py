"""The second step: from `Cells` to a `Reading`, or to a question."""
