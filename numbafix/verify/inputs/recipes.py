"""Makes one input from a recorded call, by a recipe."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from numbafix.runtime import arrays
from numbafix.runtime.arrays import Array
from numbafix.runtime.frozen import Obj, emptied
from numbafix.verify.inputs.examples import ALIASED, Base
from numbafix.verify.inputs.launches import launch_in
from numbafix.verify.inputs.numbers import EXTREMES, STYLES, Filler
from numbafix.verify.inputs.profile import NUMBERS, Profile, has_named_keys, numbers_in

NOT_FINITE = "Numba orders and propagates NaN and infinity in its own way"
UNSORTED = "Numba searches unsorted data in its own way"

SIZES = (
    *("1", "2", "3", "0", "4", "5", "7", "half", "less"),
    *("same",) * 7,
    *("more", "double", "constant", "long"),
)
_MOST_ITEMS = 30_000


class Unusable(Exception):
    """The recipe makes an input that is too large, or of another type than the recorded one."""


class Aim(NamedTuple):
    """The one place to vary."""

    path: str
    style: str
    number: float = 0  # for the style "exact"


@dataclass(frozen=True)
class Recipe:
    base: int
    sizes: tuple[str, ...]
    theme: str
    styles: tuple[str, ...]
    twist: str
    seed: int
    aim: Aim | None = None


@dataclass
class Guidance:
    """What steers every recipe for one function. The search sets the last three as it goes."""

    constants: Sequence[Any] = ()  # those in the function's source
    vary_text: bool = False  # only for pure computation: text may name a file
    seed: int = 0
    slow: bool = False  # the recorded sizes take too long to keep often
    calm: bool = False  # extreme values have made the original run for too long
    seeking: bool = False  # a changed line has still to be reached


class Template(NamedTuple):
    """A call to start from, and what can be varied in it."""

    base: Base
    lengths: list[int]
    counts: list[int]  # integers that may be sizes
    paths: list[str]


class Maker:
    def __init__(
        self, recipe: Recipe, template: Template, profile: Profile, guidance: Guidance
    ) -> None:
        self.guidance, self.profile, self.recipe = guidance, profile, recipe
        entropy = repr((guidance.seed, recipe)).encode()
        self.rng = np.random.default_rng(int.from_bytes(entropy) % (2**127 - 1))
        self.lengths, self.counts = template.lengths, template.counts
        self.limits = template.base.limits
        self.numeric = [c for c in guidance.constants if isinstance(c, int | float)]
        self.sizes = self._choose_sizes()
        constants = [recipe.aim.number] if recipe.aim else self.numeric
        self.filler = Filler(self.rng, constants, list(self.sizes.values()))
        self.oddities: set[str] = set()
        self.huge = self.empty = False
        self.styles = self._choose_styles(template.paths)
        self._bounds: dict[str, int | None] = {}
        self._picks: dict[tuple[int, int], Array] = {}
        self._split: dict[tuple[str, int], int] = {}
        self._row_lengths: dict[tuple[int, int], int] = {}

    def _pick(self, options: Sequence[Any]) -> Any:
        return options[int(self.rng.integers(len(options)))]

    def _choose_sizes(self) -> dict[int, int]:
        """Lengths that are equal stay equal, and one that exceeds another by one often does."""
        if self.limits.shapes:
            return {old: old for old in (0, *self.lengths, *self.counts)}
        drawn, sizes = iter(self.recipe.sizes), {0: 0}
        for old in (*self.lengths, *self.counts):
            sizes[old] = self._size(old, next(drawn, None) or self._pick(SIZES))
            if old > 3 and old - 1 in self.lengths and self.rng.random() < 0.6:
                sizes[old] = sizes[old - 1] + 1
        return sizes

    def _size(self, old: int, choice: str) -> int:
        if choice.isdigit():
            return int(choice)
        if self.guidance.slow and old > 16 and self.rng.random() < 0.9:
            return int(self.rng.integers(6, 17))
        if choice == "constant" and (known := [c for c in self.numeric if 1 < c <= 300]):
            return int(self._pick(known) + self._pick([0, 0, 1, 2]))
        if choice == "long" and not self.guidance.calm:
            return int(self._pick([17, 33, 70, 130]))
        sizes = {"half": old // self._pick([2, 3]), "less": old - 1, "more": old + 1}
        return int((sizes | {"double": 2 * old}).get(choice, old))

    def _choose_styles(self, paths: list[str]) -> dict[str, str]:
        if aim := self.recipe.aim:
            self.huge = aim.style == "huge" and not self.guidance.calm
            return {aim.path: aim.style if self.huge or aim.style != "huge" else "wide"}
        drawn, theme = iter(self.recipe.styles), self.recipe.theme
        if self.guidance.seeking and self.rng.random() < 0.6:
            return {path: self._pick(("constants", "kept", "kept", "small")) for path in paths}
        styles = {path: next(drawn, None) or self._pick(STYLES) for path in paths}
        chosen = self._pick(paths) if paths else ""
        if theme == "one" or self.recipe.twist == "extreme":
            styles = {path: style if path == chosen else "kept" for path, style in styles.items()}
        elif theme != "free":
            styles = {path: theme if self.rng.random() < 0.8 else "kept" for path in paths}
        if self.recipe.twist == "extreme":
            styles[chosen] = self._pick(("nan", "inf") if self.guidance.calm else EXTREMES)
            self.huge = styles[chosen] in ("huge", "tiny")
        return styles

    def call(self, arguments: dict[str, Any]) -> dict[str, Any]:
        self._made: dict[Any, Any] = {}
        self._items = 0
        fixed = {launch_in(arguments), *self.limits.arguments}
        return {n: v if n in fixed else self._vary(n, v, 0) for n, v in arguments.items()}

    def alias(self, call: dict[str, Any], base: Base) -> None:
        """Pass one array for two parameters of its type."""
        given = base.conversion.arguments if base.conversion else {}
        names = [
            name
            for name, value in call.items()
            if isinstance(value, np.ndarray) and (name not in given or given[name].source == name)
        ]
        first = self._pick(names) if names else ""
        for name in names:
            one, other = call[first], call[name]
            if name != first and (one.dtype, one.strides) == (other.dtype, other.strides):
                call[name] = one
                self.oddities.add(ALIASED)
                return

    def _vary(self, path: str, value: Any, row: int, copy: int = 0) -> Any:
        """`copy` tells the repeats of one item apart, so that only recorded sharing is kept."""
        if isinstance(value, NUMBERS):
            return self._scalar(path, value)
        if isinstance(value, str):
            return self._text(path, value)
        if isinstance(value, tuple):
            return tuple(self._vary(f"{path}[{n}]", v, row, copy) for n, v in enumerate(value))
        if not isinstance(value, np.ndarray | list | dict | Obj):
            return value
        if (id(value), copy) not in self._made:
            self._made[id(value), copy] = self._container(path, value, row, copy)
        return self._made[id(value), copy]

    def _container(self, path: str, value: Any, row: int, copy: int) -> Any:
        if isinstance(value, np.ndarray):
            return self._array(path, value, row)
        if isinstance(value, Obj):
            made = self._made[id(value), copy] = Obj(value.of, {}, value.kind, value.constructor)
            for name, part in value.attributes.items():
                made.attributes[name] = self._vary(f"{path}.{name}", part, row, copy)
            return made
        new = self._made[id(value), copy] = emptied(value)
        if has_named_keys(value):
            new.update((k, self._vary(f"{path}[{k!r}]", v, row, copy)) for k, v in value.items())
        elif isinstance(value, dict):
            keys = [key for key in value if self.rng.random() < 0.95] or list(value)
            items = self._items_of(path, [value[key] for key in keys], range(len(keys)), copy)
            new.update(zip(keys, items, strict=True))
        else:
            picks = self._picked(len(value), self._length(path, 0, len(value), row))
            new += self._items_of(path, value, picks.tolist(), copy)
        return new

    def _items_of(self, path: str, items: list[Any], picks: Sequence[int], copy: int) -> list[Any]:
        self._spend(len(picks))
        if numbers_in(items) is None:
            return [
                self._vary(
                    f"{path}[]", items[old], new, hash((copy, new)) if new >= len(items) else copy
                )
                for new, old in enumerate(picks)
            ]
        kept = [items[position] for position in picks]
        mixed = self.profile[path].mixed
        wide = np.float64 if mixed else np.asarray(self.profile[path].numbers).dtype
        if type(items[0]) is int and not mixed:
            wide = np.dtype(np.uint64 if max(self.profile[path].numbers) >= 2**63 else np.int64)
        try:
            numbers = self._numbers(path, np.array(kept, wide)).tolist()
        except (OverflowError, ValueError):
            return kept  # integers that no dtype holds
        if mixed:  # the first stays a float, so that the whole still converts to floats
            whole = (type(old) is int and n > 0 for n, old in enumerate(kept))
            return [
                round(x) if w and abs(x) < 1e15 else x for x, w in zip(numbers, whole, strict=True)
            ]
        return [type(old)(new) for old, new in zip(kept, numbers, strict=True)]

    def _spend(self, items: int) -> None:
        self._items += items
        if self._items > _MOST_ITEMS and any(new > old for old, new in self.sizes.items()):
            raise Unusable

    def _length(self, path: str, axis: int, old: int, row: int) -> int:
        if self.profile[path].ragged and axis == 0:
            # Rows at one position in two lists keep one length, as neighbours and weights must.
            fresh = self._pick(
                [old, old, old, 0, 1, 2, 3, old + 1] if old < 9 else [old, 0, 1, 3, 6]
            )
            return self._row_lengths.setdefault((old, row), fresh) if old else 0
        new = self.sizes.get(old, old)
        if self.recipe.twist == "split" and new > 1 and not self.limits.shapes:
            return self._split.setdefault((path, axis), new + self._pick([0, 0, 1, 2]))
        return new

    def _picked(self, old: int, new: int) -> Array:
        """Which of the old items to keep. Sequences of one length keep the same ones."""
        if (old, new) not in self._picks:
            start = int(self.rng.integers(old - new + 1)) if new < old else 0
            start *= self.rng.random() < 0.5
            self._picks[old, new] = (start + np.arange(new if old else 0)) % max(old, 1)
        return self._picks[old, new]

    def _array(self, path: str, value: Array, row: int) -> Array:
        shape = [self._length(path, axis, old, row) for axis, old in enumerate(value.shape)]
        self._spend(int(np.prod(shape)))
        kept = value[np.ix_(*map(self._picked, value.shape, shape))] if shape else value
        self.empty |= not kept.size
        if value.dtype.kind in "biufc" and kept.size:
            kept = (
                self._offsets(value, len(kept))
                if self._is_offsets(value)
                else self._numbers(path, kept)
            )
        made = arrays.like(value, kept)
        if arrays.layout(made) != arrays.layout(value):
            raise Unusable
        return made

    def _is_offsets(self, value: Array) -> bool:
        if value.ndim != 1 or len(value) < 3 or value.dtype.kind not in "iu" or value[0] != 0:
            return False
        return int(value[-1]) in self.lengths and bool(np.all(value[:-1] <= value[1:]))

    def _offsets(self, value: Array, length: int) -> Array:
        end = self.sizes[int(value[-1])]
        made = np.sort(self.rng.integers(0, end + 1, length)).astype(value.dtype)
        made[-1], made[0] = end, 0
        return made

    def _numbers(self, path: str, kept: Array) -> Array:
        place, style = self.profile[path], self.styles.get(path, "kept")
        if not kept.size:
            return kept
        pool = np.array([n for n in place.numbers if kept.dtype.kind == "c" or n.imag == 0] or [1])
        if kept.dtype.kind in "iu":
            pool = np.array([n for n in place.numbers if n == n and n % 1 == 0] or [1], object)
        with np.errstate(all="ignore"):
            pool = (pool if kept.dtype.kind in "ciu" else pool.real).astype(kept.dtype)
        made = self.filler.fill(kept, pool, style, self._bound(path, pool))
        if made.dtype.kind in "fc" and not np.isfinite(made).all():
            self.oddities.add(NOT_FINITE)
        if place.ascending and made.ndim == 1:
            if self.rng.random() < 0.75:
                return np.sort(made)
            self.oddities.add(UNSORTED)
        square = made.ndim == 2 and made.shape[0] == made.shape[1]
        if place.symmetric and square and self.rng.random() < 0.75:
            return np.where(np.tri(len(made), dtype=bool), made, made.T)
        return made

    def _bound(self, path: str, pool: Array) -> int | None:
        """The new size of something that these integers may be indices into."""
        if path not in self._bounds:
            indices = pool.dtype.kind in "iu" and pool.min() >= -1
            above = [n for n in sorted(self.sizes) if indices and n > pool.max()]
            chosen = self._pick([above[0], above[0], above[-1], self._pick(above)]) if above else 0
            self._bounds[path] = self.sizes[chosen] or None
        return self._bounds[path]

    def _scalar(self, path: str, value: Any) -> Any:
        style = self.styles.get(path, "kept")
        if isinstance(value, int | np.integer) and not isinstance(value, bool):
            if not -(2**63) <= value < 2**63:
                return value
            # A length usually follows its array, and a count its indices.
            chance = 0.5 * (style in ("kept", "shuffled"))
            chance += 0.5 * (value in self.lengths and not self.huge and style != "exact")
            if value in self.sizes and self.rng.random() < chance:
                size = self.sizes[int(value)]
                return type(value)(size % 2**7 if _is_narrow(value) else size)
        return type(value)(self._numbers(path, np.array(value)).item())

    def _text(self, path: str, value: str) -> str:
        style, known = self.styles.get(path, "kept"), self.profile[path].texts
        if style == "kept" or not self.guidance.vary_text or any(mark in value for mark in "/\\."):
            return value
        words = [c for c in self.guidance.constants if isinstance(c, str) and c.isalnum()]
        if style in ("constants", "same", "index"):
            return str(self._pick([*known, *words]))
        letters = sorted({c for text in (*known, *words) for c in text if c not in "/\\."}) or ["a"]
        letters += ["z", "Z", " ", "7"] if style in ("wide", "signed") else []
        length = self._pick([0, 1, 2, 3, len(value), len(value) + 1])
        return "".join(self._pick(letters) for _ in range(min(length, 40)))


def _is_narrow(value: Any) -> bool:
    return isinstance(value, np.integer) and value.itemsize < 4
