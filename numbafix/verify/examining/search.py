"""Searches one function's inputs for a difference, and keeps account of the evidence."""

import contextlib
import functools
import hashlib
import itertools
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import hypothesis
import hypothesis.configuration
from hypothesis import strategies as st

from numbafix.runtime import wire
from numbafix.verify.comparing import literals
from numbafix.verify.comparing.judge import Finding, Judge, Judgement
from numbafix.verify.examining.evidence import Evidence
from numbafix.verify.inputs.examples import Example
from numbafix.verify.inputs.recipes import Unusable
from numbafix.verify.inputs.shrinking import simplifications
from numbafix.verify.inputs.variation import Variations

RECORDED_SECONDS = 5.0
_SLOW_SECONDS = 0.01
_ATTEMPTS_PER_EXAMPLE = 6
SHRINKING_SECONDS = 2.0


@contextlib.contextmanager
def hypothesis_contained() -> Iterator[None]:
    """Keep Hypothesis from leaving a folder behind, and from reading numbafix for constants."""
    providers = sys.modules.get("hypothesis.internal.conjecture.providers")
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="numbafix-"))
        hypothesis.configuration.set_hypothesis_home_dir(folder)
        stack.callback(hypothesis.configuration.set_hypothesis_home_dir, None)
        names = vars(providers) if providers else {}
        if {"_get_local_constants", "Constants"} <= names.keys():
            stack.callback(names.update, _get_local_constants=names["_get_local_constants"])
            names["_get_local_constants"] = functools.cache(names["Constants"])
        yield


class _Enough(BaseException):
    """Ends Hypothesis's search. It would take an ordinary exception for a failing example."""


class _Differ(Exception):
    pass


@dataclass
class Search:
    judge: Judge
    evidence: Evidence
    is_failure: Callable[[Judgement], bool]
    unreached: Callable[[], bool]  # whether changed lines remain that this function may reach
    examples: int
    soft_seconds: float  # of the original's processor time, after which fewer examples will do
    deadline: float
    seed: int
    _seconds: float = 0.1  # allowed to the original for one generated example
    _seen: dict[bytes, bool] = field(default_factory=dict)
    _timeouts: int = 0
    _spent: float = 0.0
    _discovery: Example | None = None  # the latest to reach a new line
    _shrink_until: float = float("inf")

    def recorded(self, example: Example) -> Judgement:
        judgement = self.judge.judge(example, RECORDED_SECONDS)
        self._seen[_digest(example)] = False
        self._seconds = min(max(self._seconds, 3 * judgement.original.seconds), 1.0)
        return judgement

    def accept(self, judgement: Judgement) -> bool:
        """Enter a judgement in the evidence. True if it is a failure."""
        if not self.is_failure(judgement):
            if self.evidence.failure is None:
                self.evidence.add(judgement)
            return False
        known = self.evidence.failure
        if known is None and not self._repeats(judgement):
            return False
        if known is None or _size(judgement) < _size(known):
            self.evidence.failure = judgement
        self._shrink_until = min(self._shrink_until, time.monotonic() + SHRINKING_SECONDS)
        return True

    def _repeats(self, judgement: Judgement) -> bool:
        """Whether it also fails where no earlier example has left a trace."""
        if judgement.finding is Finding.UNCOMPILED:
            return True
        self.judge.reset()
        seconds = RECORDED_SECONDS if judgement.example.recorded else 2 * self._seconds
        if self.is_failure(self.judge.judge(judgement.example, seconds)):
            return True
        if judgement.original.entered_from_python == {self.judge.old_key}:
            self.evidence.doubts.append("it gave another result once, which did not recur")
        return False

    def attempt(self, example: Example) -> bool:
        digest = _digest(example)
        if digest not in self._seen:
            judgement = self.judge.judge(example, self._seconds)
            error, lines = judgement.original.error, len(self.evidence.reached)
            timed_out = error is not None and error.stage == "time"
            self._timeouts += timed_out
            self._spent += self._seconds if timed_out else judgement.original.seconds
            self._seen[digest] = self.accept(judgement)
            if len(self.evidence.reached) > lines:
                self._discovery = example
        return self._seen[digest]

    def vary(
        self, variations: Variations, boundaries: Sequence[float], lengths: Sequence[int]
    ) -> None:
        guidance, longest = variations.guidance, self.evidence.longest
        guidance.slow = longest is None or longest.original.seconds > _SLOW_SECONDS

        def make(recipe: Any) -> Example:
            if self.evidence.failure is None:  # shrinking needs a recipe to keep its meaning
                guidance.calm = self._timeouts >= 2
                guidance.seeking = self.evidence.tried > self.examples and self.unreached()
                if guidance.seeking and self._discovery:
                    variations.adopt(self._discovery)
                    self._discovery = None
            return variations.example(recipe)

        swept = list(itertools.islice(variations.sweep(boundaries, lengths), self.examples // 2))
        self.explore(variations.recipes(), make, len(swept) // 2)  # about half of those are of use
        for recipe in swept:
            if self.evidence.failure or self._spent > 2 * self.soft_seconds:
                return
            with contextlib.suppress(Unusable):
                if time.monotonic() < self.deadline:
                    self.attempt(make(recipe))

    def explore(
        self, strategy: st.SearchStrategy[Any], make: Callable[[Any], Example], spared: int = 0
    ) -> None:
        """Draw examples, but for the `spared` number, which will come from elsewhere."""
        before = self.evidence.generated - spared

        @hypothesis.seed(self.seed)
        @hypothesis.settings(
            max_examples=max(_ATTEMPTS_PER_EXAMPLE * self.examples, 50),
            database=None,
            deadline=None,
            phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
            suppress_health_check=list(hypothesis.HealthCheck),
            report_multiple_bugs=False,
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(strategy)
        def agrees(drawn: Any) -> None:
            if self._is_done(self.evidence.generated - before):
                raise _Enough
            with contextlib.suppress(Unusable):
                if self.attempt(make(drawn)):
                    raise _Differ

        with contextlib.suppress(_Enough, _Differ, hypothesis.errors.Flaky):
            agrees()

    def _is_done(self, generated: int) -> bool:
        now = time.monotonic()
        if now > self.deadline or self.evidence.failure is not None:
            return now > min(self.deadline, self._shrink_until - SHRINKING_SECONDS / 4)
        tired = self._spent > self.soft_seconds and generated >= self.examples / 4
        enough = (generated >= self.examples or tired) and not self.unreached()
        return enough or self._spent > 10 * self.soft_seconds

    def shrink(self) -> None:
        """Hypothesis has made the shapes small. This makes the numbers round."""
        failure = self.evidence.failure
        for simplify in simplifications(failure.example) if failure else ():
            if self.evidence.failure and time.monotonic() < min(self._shrink_until, self.deadline):
                self.attempt(simplify(self.evidence.failure.example))


def _size(judgement: Judgement) -> int:
    return literals.size(judgement.example.calls)


def _digest(example: Example) -> bytes:
    return hashlib.sha1(wire.dumps((example.calls, repr(example.base.conversion)))).digest()
