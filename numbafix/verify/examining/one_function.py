"""Compares one function with its original: on the recorded calls, then on generated ones."""

from __future__ import annotations

import ast
import contextlib
import re
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from numbafix.model import FunctionKey
from numbafix.runtime.compiled import native
from numbafix.runtime.job import Sample
from numbafix.runtime.trials import calling
from numbafix.verify.comparing.judge import Base, Example, Finding, Judge, Judgement
from numbafix.verify.conversions.learner import Learner
from numbafix.verify.examining.evidence import ENOUGH, Examination
from numbafix.verify.examining.search import RECORDED_SECONDS, Search
from numbafix.verify.examining.shared_state import shared_state
from numbafix.verify.inputs import launches
from numbafix.verify.inputs.variation import Variations
from numbafix.verify.reading.outline import Statement
from numbafix.verify.verdicts import MODULE

if TYPE_CHECKING:
    from numbafix.verify.examining.examiner import Examiner

_SOFT_SECONDS = 0.5  # for one function, after which a quarter of the examples will do
_CAPACITIES = range(128, 20_001)  # smaller ones are passed by ordinary examples
_WITH_DEFAULTS = -2  # in place of a sample's ordinal


class Inquiry:
    def __init__(
        self, examiner: Examiner, examination: Examination, learner: Learner, invented: bool
    ) -> None:
        self.examiner, self.examination, self.learner = examiner, examination, learner
        self.invented = invented
        self.bases: list[Base] = []
        self.incomparable = False
        self.evidence, self.change = examination.evidence, examination.change
        runs, settings, old = examiner.runs, examiner.settings, self.change.old
        assert old is not None and examination.tolerance is not None
        self.old = old
        self.unsettled: dict[str, str] = {}
        sides = runs.original.side, runs.plain.side, runs.compiled.side
        keys = (
            (old.key.path, old.key.qualname),
            (examination.called.path, examination.called.qualname),
        )
        self.judge = examination.judge = Judge(
            *sides, *keys, examination.tolerance, parallel=bool(runs.original.parallel)
        )
        self.judge.threaded = [(*key,) for key in runs.plain.parallel if examiner.is_touched(key)]
        # A caller gets fewer examples than a kernel, whose own examples already go through it.
        share = 1 if examination.jitted and examination.essential else 4
        self.search = Search(
            self.judge,
            self.evidence,
            self._is_failure,
            lambda: examiner.unreached(examination),
            max(settings.max_examples // share, min(settings.max_examples, ENOUGH)),
            _SOFT_SECONDS / share,
            examiner.deadline,
            settings.seed,
        )

    def run(self, bases: list[Base], strategy: Any) -> None:
        examination, self.bases = self.examination, bases
        variations = Variations(bases, self._constants(), self._is_pure(), self.search.seed)
        if not examination.jitted and not variations.possible:
            examination.obstacle = "it takes no data"
            return
        changes, runs = self.examiner.changes, self.examiner.runs
        state = shared_state(changes, runs, self.change, bases, self.judge.tolerance)
        self.judge.globals, self.unsettled = state.places, state.unsettled
        usable = [base for base in [*bases, *self._with_defaults(bases)] if self._replay(base)]
        if not examination.essential and not self._leads_to_a_change():
            examination.obstacle = "it does not lead to a change"
            return
        if (usable or strategy is not None) and not self.incomparable:
            examination.obstacle = ""  # some calls, such as those from jitted code, can be spared
        elif examination.obstacle:
            return
        if strategy is not None:
            self.search.explore(strategy, self._supplied_example)
        elif usable and not self._is_uncompiled():
            variations = Variations(
                usable, variations.constants, variations.vary_text, variations.seed
            )
            examination.variations = variations
            self.evidence.preconditions.update(variations.profile.preconditions())
            if variations.possible:
                self.search.vary(variations, self._boundaries(), self._capacities())
        plentiful = strategy is not None or variations.plentiful
        examination.needed = min(ENOUGH, self.search.examples) if plentiful else 0
        self.search.shrink()
        if examination.conclusive and examination.jitted:
            self._measure()

    def _is_uncompiled(self) -> bool:
        failure = self.evidence.failure
        return failure is not None and failure.finding is Finding.UNCOMPILED

    def _is_pure(self) -> bool:
        return self.old.key in self.examiner.runs.original.options and not self.old.bare_jit

    def _replay(self, base: Base) -> bool:
        """Try a call as it stands. True if more examples can be made from it."""
        if self.evidence.failure is not None or time.monotonic() > self.search.deadline:
            return self.evidence.failure is not None and not self._is_uncompiled()
        sample = base.sample
        genuine = not self.invented and not sample.cropped and sample.ordinal != _WITH_DEFAULTS
        judgement = self.search.recorded(Example(base, (sample.arguments,), recorded=genuine))
        obstacle = self._obstacle(judgement)
        self.incomparable |= bool(obstacle) and judgement.finding is Finding.DIFFER
        if obstacle or (judgement.finding is Finding.UNCOMPILED and not genuine):
            self.examination.obstacle = (
                obstacle or "Numba refuses the types that the source suggests"
            )
            return False
        self.search.accept(judgement)
        return True

    def _obstacle(self, judgement: Judgement) -> str:
        """Why this call shows that the function cannot be called, or compared, on its own."""
        for error in (judgement.original.error, judgement.rewrite.error):
            if error and error.stage == "set-up":
                return f"its arguments cannot be rebuilt: {error.message}"
        error, difference = judgement.rewrite.error, judgement.difference
        if judgement.finding is Finding.UNCOMPILED and error:
            if judgement.example.base.sample.inner:
                return "it takes values that exist only in compiled code"
            if self.examiner.was_broken(error.refused):
                return "it needs a function that did not compile before, either"
        elif judgement.finding is Finding.DIFFER and difference:
            for label, reason in self.unsettled.items():
                if re.search(rf"{re.escape(label)}\b", difference.place):
                    return reason
            untracked = judgement.example.base.untracked
            if re.split(r"[.\[]", difference.place)[0] in {
                re.split(r"[.\[]", u)[0] for u in untracked
            }:
                return f"the rewrite does not hand back its changes to `{difference.place}` itself"
            if difference.place == "result" and difference.structural and self._callers_changed():
                return "it returns its results in another form"
        return ""

    def _callers_changed(self) -> bool:
        name = self.change.key.qualname.rpartition(".")[2]
        return any(
            isinstance(node, ast.Call) and name in ast.unparse(node.func)
            for statement in self.examiner.changes.required
            for node in statement.head
        )

    def _is_failure(self, judgement: Judgement) -> bool:
        if judgement.finding not in (Finding.DIFFER, Finding.UNCOMPILED):
            return False
        if obstacle := self._obstacle(judgement):
            self.examination.obstacle = obstacle
        return not obstacle

    def _leads_to_a_change(self) -> bool:
        examiner = self.examiner
        tops = (c for c in examiner.changes.functions.values() if c.new and not c.new.node)
        entered = map(FunctionKey._make, self.evidence.entered)
        return (
            self.evidence.failure is not None
            or any(map(examiner.is_touched, entered))
            or any(top.edited and top.key.path == self.change.key.path for top in tops)
        )

    def _with_defaults(self, bases: list[Base]) -> list[Base]:
        """A call that passes what the run left to its defaults, so that it is varied too."""
        if not bases or not self.change.edited or not self.examination.jitted:
            return []
        sample = bases[0].sample
        defaults = self.examiner.runs.original.defaults(self.old.key)
        passed = {name for base in bases for name in base.sample.arguments}
        left = {
            name: default
            for name, default in defaults.items()
            if name not in passed and isinstance(default, int | float | str)
        }
        whole = sample._replace(ordinal=_WITH_DEFAULTS, arguments=sample.arguments | left)
        return [Base(whole, bases[0].conversion, bases[0].untracked)] if left else []

    def _constants(self) -> list[Any]:
        """The literals of both versions and of what they call, since branches turn on them."""
        changes = self.examiner.changes.functions.values()
        related = [c for c in changes if c is self.change or (c.edited and not c.old)]
        functions = [f for change in related for f in (change.old, change.new) if f]
        found = [
            node.value for f in functions for node in f.nodes if isinstance(node, ast.Constant)
        ]
        samples = self.examiner.runs.original.samples[self.old.key]
        found += [value for sample in samples[:1] for value in sample.globals.values()]
        return sorted({c for c in found if type(c) in (int, float, str) and c == c}, key=repr)

    def _boundaries(self) -> list[float]:
        """The numbers with which the changed statements compare, in either version."""
        changes = self.examiner.changes.functions
        related = [self.change, *(changes[k] for k in changes if k in self.evidence.entered)]
        statements = [s for change in related for s in change.required]
        if any(isinstance(node, ast.Compare) for s in statements for node in s.head):
            statements += self.old.statements
        samples = self.examiner.runs.original.samples[self.old.key]
        named = samples[0].globals if samples else {}
        found: set[Any] = set()
        for test in (n for s in statements for n in s.head if isinstance(n, ast.Compare)):
            for side in (test.left, *test.comparators):
                with contextlib.suppress(ValueError, TypeError):
                    value = (
                        named.get(side.id) if isinstance(side, ast.Name) else ast.literal_eval(side)
                    )
                    found |= {value} if type(value) in (int, float) else set()
        return [*sorted(found), *self._compared()] if statements else []

    def _capacities(self) -> list[int]:
        """Lengths just past the large numbers that the rewrite brings, which may size a buffer."""
        if any(launches.LAUNCH in base.sample.arguments for base in self.bases):
            return []  # a launch has limits of its own
        related = [
            change
            for key, change in self.examiner.changes.functions.items()
            if change is self.change
            or key in self.evidence.entered
            or key == FunctionKey(self.change.key.path, MODULE)
        ]
        before = _integers(s for c in related if c.old for s in c.old.statements)
        brought = _integers(s for c in related for s in c.required) - before
        return sorted(number + 1 for number in brought if number in _CAPACITIES)[-3:]

    def _compared(self) -> list[float]:
        """The first floats that a recorded call compares: as an argument, one may make a tie."""
        if not self.evidence.witnesses:
            return []
        trial = self.judge.trials(self.evidence.witnesses[0], 0.2)[0]
        trial.diagnose = {self.old.key.path}
        return list(dict.fromkeys(self.judge.original.run(trial).compared))[:2]

    def _supplied_example(self, arguments: dict[str, Any]) -> Example:
        sample = Sample(-1, arguments, False, {})
        known = self.bases
        bases = [*self.learner.unpaired(sample, known)] or [Base(sample)]
        return Example(Base(sample, bases[0].conversion, bases[0].untracked), (arguments,))

    def _measure(self) -> None:
        compiled = self.judge.compiled
        reasons = (
            f"`{key[1]}` {reason}"
            for key in sorted(self.evidence.entered_from_python)
            if (reason := compiled.ask(native.why_not_native, *key, otherwise="was not found"))
        )
        none = None if self.evidence.entered_from_python else "no compiled code runs"
        self.examination.not_native = next(reasons, none)
        longest = self.evidence.longest
        if longest is None or self.examination.not_native or longest.rewrite.method:
            return
        old, new = self.judge.trials(longest.example, RECORDED_SECONDS)
        files = {old.key[0], *(path for path, _ in longest.original.entered)}
        before = self.judge.original.ask(calling.timed, old, files)
        after = compiled.ask(calling.timed, new, set())
        if before and after:
            self.examination.speedup = before / after
            self.evidence.notes.add(
                f"timed on a call that takes {before * 1e3:.3f} ms as plain Python"
            )


def _integers(statements: Iterable[Statement]) -> set[int]:
    nodes = (node for statement in statements for node in statement.head)
    return {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, int)}
