"""The compiled cover engine. Items are ranks here, and only the compiler's process imports numba."""
