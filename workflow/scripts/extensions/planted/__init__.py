"""Which planted patterns each search gives back."""
