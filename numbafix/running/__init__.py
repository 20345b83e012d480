"""Runs the user's code: in a scratch copy, in child processes, within bounds."""

from numbafix.running.observing import observe
from numbafix.running.recorder import record
from numbafix.running.runner import Limits, Runner

__all__ = ["Limits", "Runner", "observe", "record"]
