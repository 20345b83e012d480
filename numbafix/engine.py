"""Runs the rules over texts in memory, and applies their fixes until nothing more changes."""

import ast
import gc
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from numbafix import facts
from numbafix.analysis.focus import Focus, focus_after_edit
from numbafix.analysis.modules import Module, UnparsableError
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import Function, function_made_by, function_of, module_of
from numbafix.model import Edit, Finding, Fix, Severity, apply_edits
from numbafix.observations import Observations
from numbafix.options import Options
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.rule import Problem, Rule, all_rules
from numbafix.values import UNKNOWN

UNREADABLE = "unreadable-file"
Accept = Callable[[Finding, Mapping[str, str]], bool]
Parsed = tuple[str, Module | UnparsableError]  # a text, and what came of parsing it

_MAX_PASSES = 200
_IGNORE = re.compile(r"#.*?\bnumbafix:\s*ignore(?:\[([^\]]*)\])?")


@dataclass(frozen=True)
class Outcome:
    texts: Mapping[str, str]
    applied: list[Finding]  # each with the position that it had when it was fixed
    remaining: list[Finding]
    observations: Observations


@dataclass(frozen=True)
class Baseline:
    """A file's findings, and the project that they were found in."""

    parsed: Mapping[str, Parsed]
    findings: list[Finding]


class Rechecked(NamedTuple):
    findings: list[Finding]
    baseline: Baseline | None  # to hand in with the next edit
    whole: bool  # If not, a new finding far from the edit may be missing.


class Engine:
    """Keeps parsed modules between calls, so that only changed texts are parsed again."""

    def __init__(self, options: Options | None = None) -> None:
        self._options = options or Options()
        selected = (rule for rule in all_rules() if _is_selected(rule, self._options))
        self._rules = sorted(selected, key=lambda rule: rule.stage)
        self._parsed: dict[str, Parsed] = {}

    def project(
        self,
        texts: Mapping[str, str],
        observations: Observations | None = None,
        focus: Focus | None = None,
    ) -> Project:
        """The analysis of the texts that parse."""
        self._parse_all(texts)
        modules = {path: m for path, (_, m) in self._parsed.items() if isinstance(m, Module)}
        unparsable = {path: text for path, text in texts.items() if path not in modules}
        return Project(modules, observations, self._options.target, unparsable, focus)

    def check(
        self,
        texts: Mapping[str, str],
        observations: Observations | None = None,
        only: Collection[str] | None = None,
        *,
        fixes: bool = True,
    ) -> list[Finding]:
        """The findings in the paths `only`, or in all. Without `fixes`, none is worked out."""
        with _collector_paused():
            paths = sorted(texts if only is None else texts.keys() & set(only))
            return self._findings(self.project(texts, observations), paths, fixes)

    def recheck(
        self,
        texts: Mapping[str, str],
        path: str,
        last: Baseline | None = None,
        between_rules: Callable[[], None] = lambda: None,
    ) -> Rechecked:
        """One file's findings, without fixes. `between_rules` may raise, to give the work up.

        If just one file differs from the `last` time, only what is near the edit is looked at.
        """
        with _collector_paused():
            self._parse_all(texts)
            module = self._parsed[path][1]
            if isinstance(module, UnparsableError):
                return Rechecked([_unreadable(path, texts[path], module)], last, whole=True)
            focus = self._focus(module, last) if last else None
            found = self._findings(self.project(texts, focus=focus), [path], False, between_rules)
            found = [finding for finding in found if finding.path == path]
            return Rechecked(found, Baseline(dict(self._parsed), found), whole=focus is None)

    def fix(
        self,
        texts: Mapping[str, str],
        observations: Observations | None = None,
        only: Collection[str] | None = None,
        accept: Accept | None = None,
    ) -> Outcome:
        """`accept` chooses among the fixes, in place of the test that a fix is safe."""
        texts, observations = dict(texts), observations or Observations()
        stages = {rule.name: rule.stage for rule in self._rules}
        applied: list[Finding] = []
        findings = self.check(texts, observations, only)
        for _ in range(_MAX_PASSES):
            batch = _Batch()
            for finding in sorted(findings, key=lambda finding: stages.get(finding.rule, 0)):
                if batch.findings and stages.get(finding.rule, 0) > stages[batch.findings[0].rule]:
                    break
                if finding.fix and batch.has_room_for(finding.fix):
                    safe = finding.fix.safe or self._options.unsafe_fixes
                    if accept(finding, texts) if accept else safe:
                        batch.add(finding, finding.fix)
            if not batch.findings:
                return Outcome(texts, applied, findings, observations)
            for path, edits in batch.edits.items():
                texts[path] = self._applied(path, texts[path], edits, batch)
            applied += batch.findings
            only = only and {*only, *batch.edits}  # a fix may leave follow-up work in a caller
            observations = _updated(observations, (f.fix for f in batch.findings if f.fix))
            findings = self.check(texts, observations, only)
        raise RuntimeError(f"the rule {applied[-1].rule} keeps changing {applied[-1].path}")

    def _findings(
        self,
        project: Project,
        paths: list[str],
        fixes: bool,
        between_rules: Callable[[], None] = lambda: None,
    ) -> list[Finding]:
        modules = [project.modules[path] for path in paths if path in project.modules]
        relevant = [module for module in modules if project.may_use_numba(module)]
        findings = [
            _unreadable(path, text, error)
            for path in paths
            for text, error in [self._parsed[path]]
            if isinstance(error, UnparsableError)
        ]
        for rule in self._rules:
            between_rules()
            for module in modules if rule.everywhere else relevant:
                findings += _run(rule, project, module, fixes)
        return sorted(findings, key=lambda f: (f.path, f.line, f.column, f.rule))

    def _focus(self, checked: Module, last: Baseline) -> Focus | None:
        if last.parsed.keys() != self._parsed.keys():
            return None
        pairs = ((last.parsed[path], now) for path, now in self._parsed.items())
        match [(old[1], new[1]) for old, new in pairs if old[0] != new[0]]:
            case [(Module() as before, Module() as after)]:
                return focus_after_edit(before, after, checked, last.findings)
        return None

    def _applied(self, path: str, text: str, edits: list[Edit], batch: "_Batch") -> str:
        result = apply_edits(text, edits)
        parsed = self._parse(path, result)
        if isinstance(parsed, UnparsableError):
            rules = ", ".join(sorted({finding.rule for finding in batch.findings}))
            raise RuntimeError(
                f"a fix of {rules} would break line {parsed.line} of {path}: {parsed}"
            )
        self._parsed[path] = (result, parsed)
        return result

    def _parse_all(self, texts: Mapping[str, str]) -> None:
        self._parsed = {
            path: (text, self._parse(path, text)) for path, text in sorted(texts.items())
        }

    def _parse(self, path: str, text: str) -> Module | UnparsableError:
        if path in self._parsed and self._parsed[path][0] == text:
            return self._parsed[path][1]
        try:
            return Module(path, text)
        except UnparsableError as error:
            return error.with_traceback(None)


class _Batch:
    """Fixes that can be applied in one pass. An edit that several share is made once."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.edits: dict[str, list[Edit]] = defaultdict(list)
        self._claims: set[str] = set()

    def has_room_for(self, fix: Fix) -> bool:
        new = [edit for edit in fix.edits if edit not in self.edits.get(edit.path, ())]
        taken = ((edit, other) for edit in new for other in self.edits.get(edit.path, ()))
        touching = any(a.start <= b.end and b.start <= a.end for a, b in taken)
        return not touching and not fix.claims & self._claims

    def add(self, finding: Finding, fix: Fix) -> None:
        self.findings.append(finding)
        self._claims |= fix.claims
        new = [edit for edit in fix.edits if edit not in self.edits.get(edit.path, ())]
        for edit in new:
            self.edits[edit.path].append(edit)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Syntax trees are many small objects that all stay alive: collecting only costs time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _is_selected(rule: Rule, options: Options) -> bool:
    names = {rule.name, rule.family}
    if rule.name in options.select:
        return rule.name not in options.ignore
    return not names & options.ignore and (not options.select or bool(names & options.select))


def _run(rule: Rule, project: Project, module: Module, fixes: bool) -> Iterator[Finding]:
    for problem in rule.check(project, module):
        finding = _finding(rule, problem)
        if finding.severity is Severity.ERROR and _falls_back(rule, problem, project):
            finding = replace(finding, severity=Severity.WARNING)
        if not _is_ignored(rule, finding):
            finding = _with_fix(finding, problem, project) if fixes else finding
            yield finding
        project.findings.append(finding)


def _falls_back(rule: Rule, problem: Problem, project: Project) -> bool:
    """Whether the target would run the function in object mode, where this is no error."""
    if rule.stage < -2 or not facts.OBJECT_MODE_FALLBACK.include(project.target):
        return False  # the first stages mend names that the interpreter lacks too
    jit = project.enclosing_jit(_function_of(problem))
    return jit is not None and jit.bare


def _function_of(problem: Problem) -> Function | None:
    node = problem.node
    own = function_made_by(node) if isinstance(node, ast.FunctionDef) else None
    return problem.function or own or function_of(node)


def _finding(rule: Rule, problem: Problem) -> Finding:
    node, source = problem.node, module_of(problem.node).source
    start, end = source.span(node)
    if isinstance(node, ast.stmt) and hasattr(node, "body"):  # its first line stands for a block
        end = source.line_start(node.lineno) + len(source.line(node.lineno))
    function = _function_of(problem)
    line, column = source.position(start)
    return Finding(
        rule.name,
        problem.severity or rule.severity,
        source.path,
        line,
        column,
        *source.position(end),
        problem.message,
        problem.remedy,
        source.line(line),
        function.key if function else None,
    )


def _with_fix(finding: Finding, problem: Problem, project: Project) -> Finding:
    if problem.rewrite is None:
        return finding
    patch = Patch(project)
    try:
        problem.rewrite(patch)
        return replace(finding, fix=patch.fix(problem.remedy))
    except Decline as reason:
        return replace(finding, declined=str(reason))
    except RecursionError:
        return replace(finding, declined="the code is nested too deeply")


def _is_ignored(rule: Rule, finding: Finding) -> bool:
    match = _IGNORE.search(finding.source_line)
    if match is None:
        return False
    names = {name.strip() for name in (match[1] or rule.name).split(",")}
    return bool(names & {rule.name, rule.family})


def _unreadable(path: str, text: str, error: UnparsableError) -> Finding:
    lines = text.split("\n", error.line)
    line = lines[error.line - 1] if error.line <= len(lines) else ""
    where = (error.line, error.column)
    remedy = "Correct it, or run numbafix with a Python that knows this syntax."
    message = f"This file does not parse: {error}."
    return Finding(UNREADABLE, Severity.ERROR, path, *where, *where, message, remedy, line)


def _updated(observations: Observations, fixes: Iterable[Fix]) -> Observations:
    """What still holds of a run once these fixes are applied."""
    functions = dict(observations.functions)
    for key, name, value in (change for fix in fixes for change in fix.retyped):
        if seen := functions.get(key):
            kept = {k: v for k, v in {**seen.parameters, name: value}.items() if v != UNKNOWN}
            given = {**seen.from_python, name: value} if value != UNKNOWN else seen.from_python
            functions[key] = replace(
                seen, parameters=kept, from_python=given, variables={}, globals={}, result=UNKNOWN
            )
    return replace(observations, functions=functions, rejections=())
