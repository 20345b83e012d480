"""Rewrite Python that Numba refuses, and test that the result computes the same."""
