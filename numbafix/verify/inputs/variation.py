"""Makes new inputs out of recorded ones, keeping their types and the relations between them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from hypothesis import strategies as st

from numbafix.runtime.recording.watching import has_empty_list
from numbafix.verify.comparing.judge import Base, Example
from numbafix.verify.inputs.numbers import STYLES
from numbafix.verify.inputs.profile import Profile, numbers_in, walk
from numbafix.verify.inputs.recipes import SIZES, Aim, Maker, Recipe

_THEMES = ("small", "free", "free", "free", "free", "one", "one", "signed", "small")
_TWISTS = (*("",) * 5, "again", "other", "edited", "split", "split", "alias", *("extreme",) * 3)
_MOST_SIZES = 64
_DRAWN = 6  # sizes, and styles, that Hypothesis chooses; any others follow from the seed


@dataclass
class Variations:
    bases: Sequence[Base]
    constants: Sequence[Any] = ()  # those in the function's source
    vary_text: bool = False  # only for pure computation: text may name a file
    seed: int = 0
    slow: bool = False  # the recorded sizes take too long to keep often
    calm: bool = False  # extreme values have made the original run for too long
    seeking: bool = False  # a changed line has still to be reached
    profile: Profile = field(init=False)

    def __post_init__(self) -> None:
        self.profile = Profile(base.sample.arguments for base in self.bases)
        self._sizes = [self.profile.sizes(base.sample.arguments) for base in self.bases]
        self._paths = [self._variable(base.sample.arguments) for base in self.bases]

    def _variable(self, arguments: dict[str, Any]) -> list[str]:
        return list(
            dict.fromkeys(
                path
                for path, value in walk(arguments)
                if numbers_in(value) is not None or (self.vary_text and isinstance(value, str))
            )
        )

    @property
    def plentiful(self) -> bool:
        """Whether there are more than a handful of inputs to be made."""
        places = (self.profile[path] for paths in self._paths for path in paths)
        return any(p.texts or set(map(type, p.numbers)) - {bool} for p in places)

    @property
    def possible(self) -> bool:
        return any(self._paths)

    def recipes(self) -> st.SearchStrategy[Recipe]:
        """One draw of bytes is quick, and shrinks towards the first of each list of choices."""
        sizes = min(_DRAWN, max(len(lengths) + len(counts) for lengths, counts in self._sizes))
        styles = min(_DRAWN, max(map(len, self._paths)))

        def decoded(data: bytes) -> Recipe:
            stream = iter(data)

            def choose(options: Sequence[Any], count: int = 1) -> tuple[Any, ...]:
                return tuple(options[next(stream) * len(options) // 256] for _ in range(count))

            (base,), shape = choose(range(len(self.bases))), choose(SIZES, sizes)
            (twist,), (theme,) = choose(_TWISTS), choose(_THEMES)
            return Recipe(base, shape, theme, choose(STYLES, styles), twist, next(stream))

        length = 4 + sizes + styles
        return st.binary(min_size=length, max_size=length).map(decoded)

    def sweep(self, boundaries: Sequence[float], lengths: Sequence[int] = ()) -> Iterator[Recipe]:
        """What must not be left to chance, each applied to the first call."""
        same = Recipe(0, ("same",) * _MOST_SIZES, "kept", (), "", 0)
        paths = self._paths[0][:_DRAWN]
        for seed, twist in enumerate(("again", "other", "edited", "edited")):
            yield replace(same, twist=twist, seed=seed)
        for size in ("0", "1", "long", *map(str, lengths)):
            yield replace(same, sizes=(size, *same.sizes))
        for number, path in itertools.product(boundaries, paths):
            yield replace(same, aim=Aim(path, "exact", number))
        for style, path in itertools.product(("signed", "huge", "nan", "tiny"), paths):
            yield replace(same, aim=Aim(path, style))

    def adopt(self, example: Example) -> None:
        """Start from this input too, since it reached code that no other had."""
        sample = example.base.sample._replace(arguments=example.calls[0])
        self.bases = [*self.bases, replace(example.base, sample=sample)]
        self._sizes.append(self.profile.sizes(sample.arguments))
        self._paths.append(self._variable(sample.arguments))

    def example(self, recipe: Recipe) -> Example:
        """Raises Unusable."""
        base = self.bases[recipe.base]
        maker = Maker(self, recipe, self._sizes[recipe.base], self._paths[recipe.base])
        calls = [maker.call(base.sample.arguments)]
        if recipe.twist == "again":
            calls.append(calls[0])
        elif recipe.twist in ("other", "edited"):
            # Not only "within": where the run showed one value, that would repeat the first call.
            style = ("within", "steps", "scaled")[recipe.seed % 3]
            maker.styles = dict.fromkeys(maker.styles, style)
            calls.append(maker.call(base.sample.arguments))
        elif recipe.twist == "alias":
            maker.alias(calls[0], base)
        return Example(
            base,
            tuple(calls),
            oddities=frozenset(maker.oddities),
            huge=maker.huge,
            empty=maker.empty,
            empty_list=bool(_empty_lists(*calls) - _empty_lists(base.sample.arguments)),
            in_place=recipe.twist == "edited" and base.conversion is None,
        )


def _empty_lists(*calls: dict[str, Any]) -> set[str]:
    parts = (part for call in calls for part in walk(call))
    return {path for path, value in parts if "[]" not in path and has_empty_list(value)}
