"""The row engine: each row keeps its own cover."""
