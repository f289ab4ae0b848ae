"""The second and third step: from `Cells` to a `Reading`, or to a question."""
