"""Ways to fill an array with numbers that are like the recorded ones, or pointedly unlike them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from numbafix.runtime.arrays import Array

# The simplest come first, since Hypothesis shrinks towards the start.
STYLES = (
    *("small", "kept", "kept", "kept", "shuffled", "within", "within", "signed", "signed"),
    *("steps", "index", "same", "zeros", "constants", "scaled", "wide"),
)
EXTREMES = ("huge", "huge", "tiny", "nan", "inf")

_HUGE_INTEGERS = (2**31, 2**31 + 1, 2**32 + 5, 2**40 + 1, 2**53, 2**53 + 1)


@dataclass
class Filler:
    rng: np.random.Generator
    constants: Sequence[float]  # those in the function's source
    sizes: Sequence[int]  # those of the example that is being made

    def fill(self, kept: Array, pool: Array, style: str, bound: int | None) -> Array:
        """Numbers of the dtype and shape of `kept`. With a bound, they may be indices below it."""
        kind = kept.dtype.kind
        if kind == "b":
            share = self.rng.choice([0.1, 0.5, 0.5, 0.9])
            return kept if style == "kept" else np.asarray(self.rng.random(kept.shape) < share)
        if kind == "c":
            parts = (self.fill(part(kept), part(pool), style, None) for part in (np.real, np.imag))
            return np.asarray(next(parts) + 1j * next(parts), kept.dtype)
        with np.errstate(all="ignore"):
            if kind == "f":
                return np.asarray(self._floats(kept, pool[np.isfinite(pool)], style), kept.dtype)
            return np.asarray(self._integers(kept, pool, style, bound)).astype(kept.dtype)

    def _sprinkled(self, kept: Array, values: Sequence[Any]) -> Array:
        made = kept.copy()
        if made.size and len(values):
            count = int(self.rng.integers(1, 2 + made.size // 2))
            spots = self.rng.integers(made.size, size=count)
            made.flat[spots] = self.rng.choice(np.asarray(values), count).astype(made.dtype)
        return made

    def _floats(self, kept: Array, pool: Array, style: str) -> Array:
        rng, shape = self.rng, kept.shape
        pool = pool if pool.size else np.ones(1)
        low, high = float(pool.min()), float(pool.max())
        reach = min(max(abs(low), abs(high)), 1e300) or 1.0
        if low == high:
            low, high = sorted((low / 4, low * 2)) if low else (0, 1)
        styles: dict[str, Callable[[], Any]] = {
            "small": lambda: rng.integers(0, 4, shape),
            "shuffled": lambda: rng.choice(pool, shape),
            "within": lambda: low + rng.random(shape) * (high - low),
            "signed": lambda: rng.uniform(-reach, reach, shape),
            "steps": lambda: rng.integers(-8, 13, shape) / 4,
            "index": lambda: rng.random(shape),
            "same": lambda: np.full(shape, rng.choice(pool)),
            "zeros": lambda: self._sprinkled(kept, [0.0]),
            "constants": lambda: self._sprinkled(kept, self.constants),
            "exact": lambda: self._sprinkled(kept, self.constants),
            "scaled": lambda: kept * rng.choice([-1, 0.01, 0.1, 10, 100]),
            "wide": lambda: rng.normal(0, 3 * reach, shape),
            "huge": lambda: self._sprinkled(kept, [1e6 * reach, -1e9 * reach, 1e15, 3e30]),
            "tiny": lambda: kept * rng.choice([1e-6, 1e-12, 1e-30]),
            "nan": lambda: self._sprinkled(kept, [np.nan]),
            "inf": lambda: self._sprinkled(kept, [np.inf, -np.inf]),
        }
        return np.asarray(styles.get(style, lambda: kept)())

    def _integers(self, kept: Array, pool: Array, style: str, bound: int | None) -> Array:
        rng, shape, limits = self.rng, kept.shape, np.iinfo(kept.dtype)
        low, high = (int(np.clip(float(v), -(2**60), 2**60)) for v in (pool.min(), pool.max()))
        floor = 0 if limits.min == 0 else -1
        near = [int(c) + step for c in self.constants if abs(c) < 2**31 for step in (-1, 0, 0, 1)]
        huge = [n for n in _HUGE_INTEGERS if n <= limits.max] or [limits.max, limits.max - 1]
        styles: dict[str, Callable[[], Any]] = {
            "small": lambda: rng.integers(0, 4, shape),
            "shuffled": lambda: rng.choice(pool, shape),
            "within": lambda: rng.integers(min(low, max(low - 2, 0)), high + 1, shape),
            "signed": lambda: rng.integers(4 * floor, 10, shape),
            "steps": lambda: kept + rng.integers(floor, 3, shape).astype(kept.dtype),
            "index": lambda: rng.integers(0, max(rng.choice(self.sizes or [4]), 1), shape),
            "same": lambda: np.full(shape, rng.choice(pool)),
            "zeros": lambda: self._sprinkled(kept, [0, 0, 1, floor]),
            "constants": lambda: self._sprinkled(kept, [n for n in near if n >= limits.min]),
            "exact": lambda: self._sprinkled(kept, [n for n in near[1:2] if n >= limits.min]),
            "scaled": lambda: kept * rng.choice([2, 3, floor]).astype(kept.dtype),
            "wide": lambda: rng.integers(floor * (abs(low) + 9), 2 * abs(high) + 20, shape),
            "huge": lambda: self._sprinkled(kept, huge),
            "tiny": lambda: self._sprinkled(kept, [300, 40_000, 70_001] if kept.ndim else [300]),
        }
        made = np.asarray(styles.get(style, lambda: kept)())
        if bound and style in ("kept", "shuffled", "within", "same", "small"):
            return np.where(made < 0, made, made.astype(np.int64) % bound)
        return made
