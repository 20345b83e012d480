"""Finds, decodes and writes the user's files. Nothing outside this package deals in bytes."""
