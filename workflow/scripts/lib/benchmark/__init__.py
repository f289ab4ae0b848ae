"""Time whole processes of this package and of the authors' program."""
