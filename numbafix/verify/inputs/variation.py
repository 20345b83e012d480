"""Makes new inputs out of recorded ones, keeping their types and the relations between them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from hypothesis import strategies as st

from numbafix.runtime.frozen import has_empty_list
from numbafix.verify.inputs.examples import Base, Example
from numbafix.verify.inputs.numbers import STYLES
from numbafix.verify.inputs.profile import Profile, numbers_in, walk
from numbafix.verify.inputs.recipes import SIZES, Aim, Guidance, Maker, Recipe, Template

_THEMES = ("small", "free", "free", "free", "free", "one", "one", "signed", "small")
_TWISTS = (*("",) * 5, "again", "other", "edited", "split", "split", "alias", *("extreme",) * 3)
_MOST_SIZES = 64
_DRAWN = 6  # sizes, and styles, that Hypothesis chooses; any others follow from the seed


class Variations:
    def __init__(self, bases: Sequence[Base], guidance: Guidance) -> None:
        self.guidance = guidance
        self.profile = Profile(base.sample.arguments for base in bases)
        self.templates = [self._template(base) for base in bases]

    def _template(self, base: Base) -> Template:
        paths = (
            path
            for path, value in walk(base.sample.arguments)
            if numbers_in(value) is not None or (self.guidance.vary_text and isinstance(value, str))
        )
        return Template(base, *self.profile.sizes(base.sample.arguments), [*dict.fromkeys(paths)])

    @property
    def plentiful(self) -> bool:
        """Whether there are more than a handful of inputs to be made."""
        places = (self.profile[path] for t in self.templates for path in t.paths)
        return any(p.texts or set(map(type, p.numbers)) - {bool} for p in places)

    @property
    def possible(self) -> bool:
        return any(template.paths for template in self.templates)

    def recipes(self) -> st.SearchStrategy[Recipe]:
        """One draw of bytes is quick, and shrinks towards the first of each list of choices."""
        sizes = min(_DRAWN, max(len(t.lengths) + len(t.counts) for t in self.templates))
        styles = min(_DRAWN, max(len(t.paths) for t in self.templates))

        def decoded(data: bytes) -> Recipe:
            stream = iter(data)

            def choose(options: Sequence[Any], count: int = 1) -> tuple[Any, ...]:
                return tuple(options[next(stream) * len(options) // 256] for _ in range(count))

            (base,), shape = choose(range(len(self.templates))), choose(SIZES, sizes)
            (twist,), (theme,) = choose(_TWISTS), choose(_THEMES)
            return Recipe(base, shape, theme, choose(STYLES, styles), twist, next(stream))

        length = 4 + sizes + styles
        return st.binary(min_size=length, max_size=length).map(decoded)

    def sweep(self, boundaries: Sequence[float], lengths: Sequence[int] = ()) -> Iterator[Recipe]:
        """What must not be left to chance, each applied to the first call."""
        same = Recipe(0, ("same",) * _MOST_SIZES, "kept", (), "", 0)
        paths = self.templates[0].paths[:_DRAWN]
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
        self.templates.append(self._template(example.as_base()))

    def example(self, recipe: Recipe) -> Example:
        """Raises Unusable."""
        template = self.templates[recipe.base]
        base, maker = template.base, Maker(recipe, template, self.profile, self.guidance)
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
