"""Compares printed text: numbers as numbers, and all else to the letter."""

import itertools
import re
from collections.abc import Collection

from numbafix.verify.comparing.values import Comparison, Difference

PLACE = "the printed text"

_NUMBER = re.compile(r"(-?(?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d+)?)")
# How a value is spelt depends on whether NumPy or Numba made it.
_SPELLINGS = [
    (re.compile(r"np\.(?:float|u?int|complex|str_)\d*\(([^()]*)\)"), r"\1"),
    (re.compile(r"np\.(True|False)_"), r"\1"),
    (re.compile(r"(?:List|Dict)Type\[[^\n]*?\](?:<iv=None>)?\(([\[{][^\n]*?[\]}])\)"), r"\1"),
    (re.compile(r"\bat 0x[0-9a-f]+"), "at 0x"),
    (re.compile(r"-nan\b"), "nan"),
]
_MOST_DIGITS = 300


def lines_of(text: str) -> list[str]:
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    return text.split("\n")


def compare_text(
    comparison: Comparison, old: str, new: str, varying: Collection[int] = ()
) -> Difference | None:
    """The first line that differs, apart from those whose numbers are in `varying`."""
    if old == new and not _NUMBER.search(old[:10_000]):
        return None
    pairs = itertools.zip_longest(lines_of(old), lines_of(new))
    for number, (one, other) in enumerate(pairs):
        if number in varying and other is not None:
            continue
        if (size := _line_error(comparison, one, other)) is not None:
            return Difference(f"line {number + 1} of {PLACE}", one, other, size)
    return None


def _line_error(comparison: Comparison, old: str | None, new: str | None) -> float | None:
    if old is None or new is None:
        return float("inf")
    one, other = _NUMBER.split(old), _NUMBER.split(new)
    if one[::2] != other[::2]:
        # NumPy pads the numbers of an array to one width, which a last digit can change.
        squeezed = [["".join(words.split()) for words in side[::2]] for side in (one, other)]
        if "[" not in old or squeezed[0] != squeezed[1] or one[1::2] == other[1::2]:
            return float("inf")
    for a, b in zip(one[1::2], other[1::2], strict=True):
        if max(len(a), len(b)) > _MOST_DIGITS:
            found = None if a == b else Difference(PLACE, a, b)
        else:
            found = comparison.values(PLACE, _value(a), _value(b))
        if found and not _rounded_apart(a, b):
            return found.size
    return None


def _value(text: str) -> int | float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


def _rounded_apart(one: str, other: str) -> bool:
    """Whether numbers that were cut to many digits differ by one in the last."""
    mantissa, _, exponent = one.lower().partition("e")
    digits = len(mantissa.replace(".", "").lstrip("-0"))
    if "." not in mantissa or digits < 6 or len(one) > _MOST_DIGITS:
        return False
    unit = float(f"1e{int(exponent or 0) - len(mantissa.partition('.')[2])}")
    return abs(float(one) - float(other)) <= 1.01 * unit
