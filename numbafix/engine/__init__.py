"""Runs the rules over texts in memory, and applies their fixes. It does no I/O."""

from numbafix.engine.passes import Accept, Baseline, Engine, Outcome, Rechecked

__all__ = ["Accept", "Baseline", "Engine", "Outcome", "Rechecked"]
