"""Turning plain lists, dicts and sets into what compiled code can take."""
