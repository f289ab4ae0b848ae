"""The first step: each kind of source as `Cells`."""
