"""The choices that decide what the engine reports and fixes."""

from dataclasses import dataclass

Version = tuple[int, int]


@dataclass(frozen=True)
class Target:
    """The versions that the user's code has to work with."""

    numba: Version = (0, 68)
    numpy: Version = (2, 4)


@dataclass(frozen=True)
class Options:
    select: frozenset[str] = frozenset()  # rule or family names; empty selects all
    ignore: frozenset[str] = frozenset()
    unsafe_fixes: bool = False
    target: Target = Target()
