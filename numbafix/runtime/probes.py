"""The two names that the verifier adds to its copies of the changed files."""

from __future__ import annotations

from .job import tell

REACHED = "__numbafix_reached__"
WATCH = "__numbafix_watch__"


class _Reached(dict[int, None]):
    """Looking a number up marks its statement as reached. After the first time, that is cheap."""

    journal = True

    def __missing__(self, statement: int) -> None:
        self[statement] = None
        if self.journal:
            tell("reached", value=statement)


reached = _Reached()
