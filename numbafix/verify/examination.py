"""Compares one function with its original: on the recorded calls, then on generated ones."""

import ast
import re
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from numbafix.model import FunctionKey
from numbafix.runtime.job import Sample
from numbafix.verify.changes import Change, Changes
from numbafix.verify.compare import Tolerance
from numbafix.verify.conversions import Learner, signature
from numbafix.verify.judge import Base, Example, Finding, Judge, Judgement
from numbafix.verify.profile import walk
from numbafix.verify.runs import Runs
from numbafix.verify.search import RECORDED_SECONDS, Evidence, Search
from numbafix.verify.seeds import Seeds, Supplied
from numbafix.verify.sites import changed_sites
from numbafix.verify.variation import Variations
from numbafix.verify.verdicts import Settings

_MOST_SAMPLES = 12
_ENOUGH = 5  # generated examples, below which agreement shows too little
_SOFT_SECONDS = 3.0
_RTOL = {  # by single precision, and by `fastmath`
    (False, False): 1e-10,
    (False, True): 1e-8,
    (True, False): 1e-4,
    (True, True): 1e-3,
}


@dataclass
class Examination:
    change: Change
    jitted: bool  # on either side
    essential: bool  # it changed, or its data did; otherwise it is only a caller
    evidence: Evidence = field(default_factory=Evidence)
    obstacle: str = ""  # why it cannot be compared directly
    tolerance: Tolerance | None = None
    variations: Variations | None = None
    needed: int = _ENOUGH
    speedup: float | None = None
    not_native: str | None = None

    @property
    def conclusive(self) -> bool:
        """Whether it was compared on enough inputs for their agreement to count."""
        evidence = self.evidence
        sound = not self.obstacle and evidence.failure is None
        return sound and evidence.agreed > 0 and evidence.generated >= self.needed


class Examiner:
    def __init__(
        self, changes: Changes, runs: Runs, settings: Settings, supplied: Supplied
    ) -> None:
        self.changes, self.runs, self.settings, self.supplied = changes, runs, settings, supplied
        self.seeds = Seeds(changes, runs.original.samples)
        self.deadline = time.monotonic() + settings.timeout
        self.examinations: dict[FunctionKey, Examination] = {}
        self._learners: dict[FunctionKey, Learner] = {}
        self._bases: dict[FunctionKey, list[Base]] = {}
        for change in changes.functions.values():
            if change.old and change.old.node and not change.old.chooses_by_type:
                self._prepare(change)

    def is_jitted(self, change: Change) -> bool:
        for function, run in ((change.old, self.runs.original), (change.new, self.runs.plain)):
            while function:  # an inner function is compiled with the one around it
                if function.looks_jitted or function.key in run.options:
                    return True
                function = function.parent
        return False

    def _prepare(self, change: Change) -> None:
        """Learn a function's conversion, which may be all that has changed about it."""
        assert change.old is not None
        key, jitted = change.key, self.is_jitted(change)
        samples = _chosen(self.runs.original.samples[change.old.key])
        sites = list(changed_sites(self.changes, change)) if jitted or change.edited else []
        converting = any(e.source != n for site in sites for n, e in site.arguments.items())
        essential = change.edited or change.affected or converting
        if not essential and not (jitted and any(not sample.inner for sample in samples)):
            return
        examination = self.examinations[key] = Examination(change, jitted, essential)
        if not jitted and not samples:
            examination.obstacle = "no run called it"
            return
        plain = self.runs.plain.side
        if (parameters := plain.ask("trial.parameters", tuple(key))) is None:
            examination.obstacle = plain.ask("trial.exists", tuple(key)) or "it cannot be called"
            return
        learner = self._learners[key] = Learner(plain, key.path, sites, parameters)
        bases = self._bases[key] = learner.bases(samples, self.runs.plain.samples[key])
        converted = {name for base in bases for name in _converted(base)}
        if jitted:
            change.require_users_of(converted)
        examination.essential |= bool(converted or learner.doubts or learner.obstacles)

    def unreached(self, examination: Examination) -> bool:
        keys = {examination.change.key, *map(FunctionKey._make, examination.evidence.entered)}
        changes = (self.changes.functions[key] for key in keys & self.changes.functions.keys())
        reached = self.reached() | examination.evidence.reached
        return any(
            statement.number not in reached and statement.number >= 0
            for change in changes
            if self.is_jitted(change)
            for statement in change.required
        )

    def reached(self) -> set[int]:
        """The statements that examples reached, of functions whose examples were enough."""
        sound = (e.evidence.reached for e in self.examinations.values() if e.conclusive)
        return set().union(*sound)

    def examine(self, examination: Examination) -> None:
        change = examination.change
        assert change.old is not None
        if examination.obstacle:
            return
        if time.monotonic() > self.deadline:
            examination.obstacle = "the time ran out before it was tested"
            return
        strategy = self.supplied.strategy(change.key) if examination.essential else None
        bases = self._bases[change.key]
        invented = not self.runs.original.samples[change.old.key]
        if invented and strategy is None:
            samples, source = self.seeds.invent(change.old.key)
            bases = self._learners[change.key].bases(samples, [])
            examination.evidence.notes.add(source) if samples else None
            examination.obstacle = "" if samples else source
        learner = self._learners[change.key]
        examination.evidence.doubts += learner.doubts
        if examination.obstacle or (learner.obstacles and (not bases or change.edited)):
            examination.obstacle = examination.obstacle or learner.obstacles[0]
            return
        examination.evidence.doubts += learner.obstacles
        examination.tolerance = self._tolerance(change, bases)
        _Inquiry(self, examination, learner, invented).run(bases, strategy)

    def _tolerance(self, change: Change, bases: list[Base]) -> Tolerance:
        """It follows the original, so that a rewrite cannot widen its own tolerance."""
        assert change.old is not None
        held = (v for b in bases for _, v in walk(b.sample.arguments | b.sample.globals))
        narrow = any(_is_single(value) for value in held)
        options = str(self.runs.original.options.get(change.old.key, "")) + str(
            change.old.decorators
        )
        text = options + "".join(statement.text for statement in change.old.statements)
        narrow |= bool(re.search(r"float32|complex64|\bf4\b|\bsingle\b", text))
        fast = any("fastmath" in found for found in self.runs.original.options.values())
        rtol = _RTOL[narrow, fast or "fastmath" in options]
        return Tolerance(
            rtol if self.settings.rtol is None else self.settings.rtol, self.settings.atol
        )

    def is_touched(self, key: FunctionKey) -> bool:
        change, examination = self.changes.functions.get(key), self.examinations.get(key)
        return bool(change and change.edited) or bool(examination and examination.essential)

    def was_broken(self, refused: Any) -> bool:
        """Whether Numba refuses a function that the rewrite left alone, and refused it before."""
        key = refused and FunctionKey(*refused)
        return bool(key) and not self.is_touched(key) and self.runs.failed_before(key)


class _Inquiry:
    def __init__(
        self, examiner: Examiner, examination: Examination, learner: Learner, invented: bool
    ) -> None:
        self.examiner, self.examination, self.learner = examiner, examination, learner
        self.invented = invented
        self.evidence, self.change = examination.evidence, examination.change
        runs, settings, old = examiner.runs, examiner.settings, self.change.old
        assert old is not None and examination.tolerance is not None
        self.old = old
        parallel = any(found.get("parallel") == "True" for found in runs.original.options.values())
        sides = runs.original.side, runs.plain.side, runs.compiled.side
        keys = (*old.key,), (*self.change.key,)
        self.judge = Judge(*sides, *keys, examination.tolerance, parallel)
        # A caller gets fewer examples than a kernel, whose own examples already go through it.
        share = 1 if examination.jitted and examination.essential else 4
        self.search = Search(
            self.judge,
            self.evidence,
            self._is_failure,
            lambda: examiner.unreached(examination),
            max(settings.max_examples // share, min(settings.max_examples, _ENOUGH)),
            _SOFT_SECONDS / share,
            examiner.deadline,
            settings.seed,
        )

    def run(self, bases: list[Base], strategy: Any) -> None:
        examination = self.examination
        variations = Variations(bases, self._constants(), self._is_pure(), self.search.seed)
        if not examination.jitted and not variations.possible:
            examination.obstacle = "it takes no data"
            return
        usable = [base for base in [*bases, *self._with_defaults(bases)] if self._replay(base)]
        if not examination.essential and not self._leads_to_a_change():
            examination.obstacle = "it does not lead to a change"
            return
        if usable or strategy is not None:
            examination.obstacle = ""
        if strategy is not None:
            self.search.explore(strategy, self._supplied_example)
        elif usable and not self._is_uncompiled():
            variations = Variations(
                usable, variations.constants, variations.vary_text, variations.seed
            )
            examination.variations = variations
            self.evidence.preconditions.update(variations.profile.preconditions())
            if variations.possible:
                self.search.vary(variations)
        plentiful = strategy is not None or variations.plentiful
        examination.needed = min(_ENOUGH, self.search.examples) if plentiful else 0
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
            untracked = judgement.example.base.untracked
            if re.split(r"[.\[]", difference.place)[0] in {
                re.split(r"[.\[]", u)[0] for u in untracked
            }:
                return f"the rewrite does not hand back its changes to `{difference.place}` itself"
            if difference.place == "result" and difference.structural and self._callers_changed():
                return "it returns its results in another form"
        return ""

    def _callers_changed(self) -> bool:
        changed = (s for c in self.examiner.changes.functions.values() for s in c.required)
        name = self.change.key.qualname.rpartition(".")[2]
        return any(
            isinstance(node, ast.Call) and name in ast.unparse(node.func)
            for statement in changed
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
        """A call that passes the numbers which the run left to their defaults, so that they vary."""
        if not bases or not self.change.edited or not self.examination.jitted:
            return []
        sample = bases[0].sample
        defaults = self.judge.original.ask("trial.parameters", self.judge.old_key) or {}
        passed = {name for base in bases for name in base.sample.arguments}
        numbers = {
            name: default[0]
            for name, default in defaults.items()
            if default and name not in passed and isinstance(default[0], int | float)
        }
        whole = sample._replace(ordinal=_WITH_DEFAULTS, arguments=sample.arguments | numbers)
        return [Base(whole, bases[0].conversion, bases[0].untracked)] if numbers else []

    def _constants(self) -> list[Any]:
        """The literals of both versions and of what they call, since branches turn on them."""
        changes = self.examiner.changes.functions.values()
        related = [c for c in changes if c is self.change or (c.edited and not c.old)]
        functions = [f for change in related for f in (change.old, change.new) if f]
        nodes = (node for f in functions for statement in f.statements for node in statement.head)
        found = [node.value for node in nodes if isinstance(node, ast.Constant)]
        samples = self.examiner.runs.original.samples[self.old.key]
        found += [value for sample in samples[:1] for value in sample.globals.values()]
        return sorted({c for c in found if type(c) in (int, float, str) and c == c}, key=repr)

    def _supplied_example(self, arguments: dict[str, Any]) -> Example:
        sample = Sample(-1, arguments, False, {})
        known = self.examiner._bases[self.change.key]
        bases = [*self.learner.unpaired(sample, known)] or [Base(sample)]
        return Example(Base(sample, bases[0].conversion, bases[0].untracked), (arguments,))

    def _measure(self) -> None:
        compiled = self.judge.compiled
        reasons = (
            f"`{key[1]}` {reason}"
            for key in sorted(self.evidence.entered_from_python)
            if (reason := compiled.ask("native.why_not_native", *key, otherwise="was not found"))
        )
        none = None if self.evidence.entered_from_python else "no compiled code runs"
        self.examination.not_native = next(reasons, none)
        longest = self.evidence.longest
        if longest is None or self.examination.not_native or longest.rewrite.method:
            return
        old, new = self.judge.trials(longest.example, RECORDED_SECONDS)
        files = {old.key[0], *(path for path, _ in longest.original.entered)}
        before = self.judge.original.ask("trial.timed", old, files)
        after = compiled.ask("trial.timed", new, set())
        self.examination.speedup = before / after if before and after else None


_WITH_DEFAULTS = -2  # in place of a sample's ordinal


def _chosen(samples: list[Sample]) -> list[Sample]:
    """A few, with one of each type first. Calls from Python go before those from jitted code."""
    kinds: dict[Any, int] = {}
    ranks = []
    for sample in samples:
        kind = sample.inner, signature(sample.arguments)
        kinds[kind] = kinds.get(kind, 0) + 1
        routine = sample.ordinal & (sample.ordinal - 1) == 0 and sample.ordinal > 4
        ranks.append((kinds[kind] > 1, sample.inner, routine, len(ranks)))
    kept = sorted(rank[-1] for rank in sorted(ranks)[:_MOST_SAMPLES])
    return [samples[position] for position in kept]


def _converted(base: Base) -> set[str]:
    """The parameters, and attributes, that the rewrite is given in another form."""
    found = set()
    for name, expression in base.conversion.arguments.items() if base.conversion else ():
        if expression.source.startswith("replaced("):
            found |= set(re.findall(r", (\w+)=", expression.source)) - {"dtype"}
        elif expression.source != name:
            found.add(name)
    return found


def _is_single(value: Any) -> bool:
    typed = isinstance(value, np.ndarray | np.generic)
    return typed and value.dtype in (np.float16, np.float32, np.complex64)
