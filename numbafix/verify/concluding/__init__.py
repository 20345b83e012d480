"""Turns the evidence into verdicts."""
