"""Hooks into real Numba, for the runs that compile."""
