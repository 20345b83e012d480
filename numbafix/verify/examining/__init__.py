"""Gathers the evidence for each changed function."""
