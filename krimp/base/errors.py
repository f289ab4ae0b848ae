"""The package's one exception."""


class KrimpError(ValueError):
    """Bad input or an impossible option. The message names the cause and is meant for users."""
