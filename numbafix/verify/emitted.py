"""What emitted tests call. It is copied beside them, together with the modules that it needs."""

import contextlib
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import hypothesis
from hypothesis import strategies as st

from numbafix.running.runner import Runner
from numbafix.runtime import wire
from numbafix.runtime.frozen import Obj, Ref, TypedDict, TypedList
from numbafix.runtime.job import Key, Sample
from numbafix.runtime.trials.converting import Conversion, Expression
from numbafix.verify.comparing import literals
from numbafix.verify.comparing.counterexamples import counterexample
from numbafix.verify.comparing.judge import Finding, Judge, Judgement
from numbafix.verify.comparing.processes import Sides
from numbafix.verify.comparing.values import Tolerance
from numbafix.verify.inputs.examples import Base, Example
from numbafix.verify.inputs.recipes import Guidance, Unusable
from numbafix.verify.inputs.variation import Variations

FORMAT = 1
ORIGINALS = "original"
SUFFIX = ".orig"  # so that neither pytest nor a linter takes an original for a module

_RECORDED_SECONDS = 30.0
_GENERATED_SECONDS = 0.3

typed_list, typed_dict = TypedList, TypedDict


def named(path: str, qualname: str) -> Ref:
    """A class or function of the project."""
    return Ref(path, "", qualname)


def instance(cls: Ref, /, **attributes: Any) -> Obj:
    return Obj(cls, attributes)


def stored(path: Path) -> Any:
    """Values that are too large, or too odd, to be written out."""
    return wire.loads(path.read_bytes())


def call(
    arguments: dict[str, Any],
    converted: dict[str, Expression] | None = None,
    mutations: dict[str, str] | None = None,
    keeps_sharing: bool = False,
    globals: dict[str, Any] | None = None,
) -> Base:
    """A call of the original. `converted` makes the arguments of the rewrite from these."""
    conversion = converted and Conversion(converted, mutations or {}, keeps_sharing, globals)
    return Base(Sample(0, arguments, False, {}), conversion or None)


@dataclass
class Function:
    path: str
    name: str
    calls: Sequence[Base]
    rtol: float
    atol: float | None = None
    original_name: str | None = None
    constants: Sequence[Any] = ()  # values worth trying
    vary_text: bool = False
    parallel: bool = False
    type_varies: Sequence[str] = ()  # where the original gives, say, now 0 and now 0.5
    threaded: Sequence[Key] = ()  # functions whose parallel loops are examined for races
    globals: dict[str, Key] = field(default_factory=dict)  # those that are compared, by label
    _variations: Variations = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self._variations = Variations(self.calls, Guidance(self.constants, self.vary_text))

    def similar_calls(self) -> st.SearchStrategy[Example]:
        """Calls of the same types, with other sizes and values."""
        return self._variations.recipes().map(self._example)

    def _example(self, recipe: Any) -> Example:
        try:
            return self._variations.example(recipe)
        except Unusable:
            hypothesis.reject()


class Versions:
    """The original as plain Python, and the project as it is now, each in its own process."""

    def __init__(self, sides: Sides, originals: dict[str, bytes], actions: list[str]) -> None:
        compiled = sides.start("compiled", {}, actions)
        original = sides.start("original", originals, actions)
        self._sides = original, sides.start("plain", {}, actions), compiled

    def _judge(self, function: Function, example: Example, seconds: float) -> Judgement:
        __tracebackhide__ = True
        keys = ((function.path, name) for name in (function.original_name, function.name))
        old, new = ((path, name or function.name) for path, name in keys)
        tolerance = Tolerance(function.rtol, function.atol)
        options = function.parallel, function.globals, function.threaded
        judgement = Judge(*self._sides, old, new, tolerance, *options).judge(example, seconds)
        if judgement.finding in (Finding.DIFFER, Finding.UNCOMPILED):
            raise AssertionError("\n" + counterexample(function.name, judgement))
        if judgement.finding is Finding.AGREE and judgement.comparison:
            for place, before, after in sorted(judgement.comparison.drifts):
                if place not in function.type_varies:
                    raise AssertionError(f"{place} is {after}, where the original's is {before}")
        return judgement

    def assert_agree(self, function: Function, example: Base | Example) -> None:
        """A recorded call has to agree. A generated one is passed over if it is no evidence."""
        __tracebackhide__ = True
        if isinstance(example, Example):
            finding = self._judge(function, example, _GENERATED_SECONDS).finding
            hypothesis.assume(finding is Finding.AGREE)
            return
        recorded = Example(example, (example.sample.arguments,), recorded=True)
        judgement = self._judge(function, recorded, _RECORDED_SECONDS)
        if judgement.finding is not Finding.AGREE:
            error = judgement.original.error
            raise AssertionError(
                f"the original {literals.failure(error)}" if error else judgement.why
            )


@contextlib.contextmanager
def both_versions(root: Path, tests: Path, actions: list[str], format: int) -> Iterator[Versions]:
    if format != FORMAT:
        raise RuntimeError("these tests and their support were written apart: emit them again")
    folder = tests / ORIGINALS
    originals = {
        path.relative_to(folder).as_posix().removesuffix(SUFFIX): path.read_bytes()
        for path in folder.rglob(f"*{SUFFIX}")
    }
    with Sides(Runner(root, sys.executable, None), [], 0) as sides:
        yield Versions(sides, originals, actions)
