"""Runs one call on each side, and tells whether they agree."""
