"""The compiled cover engine. Items are ranks here, and only this package imports numba."""
