"""Which containers a value holds, and whether a call has changed them."""

from __future__ import annotations

import inspect
import operator
import zlib
from typing import Any

import numpy as np

from ..frozen import (
    ATOMS,
    attributes_of,
    is_known_record,
)


class Contents:
    """The mutable containers in a value, as they are now."""

    def __init__(self, value: Any) -> None:
        self.repeats = False
        self.parts: dict[int, Any] = {}
        self.work = 0
        pending = [value]
        while pending:
            part = pending.pop()
            if id(part) in self.parts:
                self.repeats |= isinstance(part, list | dict | set | np.ndarray)
            elif (items := _items(part)) is not None:
                if not isinstance(part, tuple):
                    self.parts[id(part)] = part
                self.work += 10 + len(items)
                if not ATOMS.issuperset(map(type, items)):
                    pending += items
        self._before: list[Any] = []

    def overlaps(self, other: Contents) -> bool:
        return not self.parts.keys().isdisjoint(other.parts)

    def remember(self) -> None:
        self._before = [self._state(part) for part in self.parts.values()]

    def changed(self) -> bool:
        for before, part in zip(self._before, self.parts.values(), strict=True):
            now = self._state(part)
            if isinstance(now, int):
                if now != before:
                    return True
            elif len(now) != len(before) or not all(map(operator.is_, now, before)):
                return True
        return False

    def _state(self, part: Any) -> int | list[Any]:
        if isinstance(part, np.ndarray):
            self.work += part.nbytes // 256
            return zlib.crc32(np.asarray(part).tobytes())
        return _items(part) or []


def _items(value: Any) -> list[Any] | None:
    if isinstance(value, np.ndarray):
        return []
    if isinstance(value, list | tuple | set):
        return list(value)
    if isinstance(value, dict):
        return [*value, *value.values()]
    if type(value) in ATOMS or inspect.isclass(value) or not is_known_record(type(value)):
        return None
    return list(attributes_of(value).values())
