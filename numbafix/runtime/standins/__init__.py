"""Numba's decorators and containers as plain Python, and the names that have been removed."""
