"""Runs the user's code: in a scratch copy, in child processes, within bounds."""

from numbafix.running.recorder import Recording, record
from numbafix.running.runner import Limits, Runner

__all__ = ["Limits", "Recording", "Runner", "record"]
