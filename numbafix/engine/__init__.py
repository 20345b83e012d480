"""Runs the rules over texts in memory, and applies their fixes. It does no I/O."""

from numbafix.engine.findings import UNREADABLE
from numbafix.engine.passes import Accept, Baseline, Engine, Outcome, Rechecked

__all__ = ["UNREADABLE", "Accept", "Baseline", "Engine", "Outcome", "Rechecked"]
