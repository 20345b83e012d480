"""Writes the comparisons as tests that a project can keep."""
