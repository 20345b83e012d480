"""Shows, as plain Python, whether the turns of a parallel loop depend on each other.

Threads collide only by chance, and hardly ever on small inputs. So the turns run backwards, and
the memory that they share is compared after each.
"""

from __future__ import annotations

import contextlib
import dis
import itertools
import sys
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

import numpy as np

from .. import lookup

_MOST_COMPARED = 1 << 21  # items, in one trial


@contextlib.contextmanager
def examined(races: dict[str, str]) -> Iterator[None]:
    """Adds to `races` each variable of which two turns change one item."""
    import numba

    loops = _Loops(races)
    ordinary = numba.prange.__new__
    numba.prange.__new__ = lambda cls, *bounds: loops.start(range(*bounds), sys._getframe(1))
    try:
        yield
    finally:
        numba.prange.__new__ = ordinary


class _Loops:
    def __init__(self, races: dict[str, str]) -> None:
        self.races = races
        self.parallel = {
            made.py_func.__code__
            for made in lookup.registered().values()
            if getattr(made, "targetoptions", {}).get("parallel")
        }
        self.inside = False  # Numba runs an inner loop in order
        self.left = _MOST_COMPARED

    def start(self, turns: range, frame: FrameType) -> Any:
        if self.inside or frame.f_code not in self.parallel:
            return turns
        return self._backwards(turns, _shared(frame))

    def _backwards(self, turns: range, shared: list[_Shared]) -> Iterator[int]:
        self.inside = True
        try:
            for turn in reversed(turns):
                yield turn
                for variable in shared if self.left > 0 else ():
                    self.left -= variable.size
                    if variable.is_changed_again():
                        self.races[f"`{variable.name}`"] = "two turns change the same item"
        finally:
            self.inside = False


class _Shared:
    """An array, list or dict from before the loop. Of the last two, the length is the item."""

    def __init__(self, name: str, value: Any) -> None:
        self.name, self.value = name, value
        self.items = self._items()
        self.changed = np.zeros(len(self.items), bool)
        self.size = 100 + len(self.items)

    def _items(self) -> Any:
        array = self.value if isinstance(self.value, np.ndarray) else np.array([len(self.value)])
        return np.frombuffer(array.tobytes(), np.uint8).reshape(array.size, array.itemsize)

    def is_changed_again(self) -> bool:
        before, self.items = self.items, self._items()
        changed = (before != self.items).any(axis=1)
        again = bool((changed & self.changed).any())
        self.changed |= changed
        return again


def _shared(frame: FrameType) -> list[_Shared]:
    variables = dict(frame.f_locals)
    reduced = [variables.get(name) for name in _updated_whole(frame.f_code)]
    totals = [value for value in reduced if isinstance(value, np.ndarray)]
    return [
        _Shared(name, part)
        for name, value in variables.items()
        for part in _containers(value)
        if not (isinstance(part, np.ndarray) and any(np.may_share_memory(part, t) for t in totals))
    ]


def _containers(value: Any) -> Iterator[Any]:
    if isinstance(value, np.ndarray | list | dict | set):
        yield value
    if isinstance(value, list | tuple):
        for part in value[:50]:
            yield from _containers(part)


def _updated_whole(code: CodeType) -> Iterator[str]:
    """The `total` of `total += x`, of which Numba gives each thread a copy, even for an array."""
    for operation, store in itertools.pairwise(dis.get_instructions(code)):
        augmented = operation.opname == "BINARY_OP" and operation.argrepr.endswith("=")
        if (augmented or operation.opname.startswith("INPLACE")) and "STORE" in store.opname:
            # Python 3.13 joins a store and the next load into one instruction.
            yield store.argval[0] if isinstance(store.argval, tuple) else store.argval
