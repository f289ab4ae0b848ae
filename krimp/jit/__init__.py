"""Compiling and loading kernels. Nothing outside this folder knows numba's internals."""
