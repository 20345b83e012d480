"""Turns the results of a run into text for people and for other tools. No I/O."""
