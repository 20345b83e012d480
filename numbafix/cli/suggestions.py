"""The commands that a summary offers next, ready to paste."""

import os
import re
import shlex
from dataclasses import replace
from pathlib import Path

from numbafix.cli.options import Flags
from numbafix.migration.job import Job
from numbafix.report.results import Results
from numbafix.report.summary import NextCommands
from numbafix.workspace.journal import Journal
from numbafix.workspace.project import is_notebook

_PLACEHOLDER = "python your_script.py"
_TEST_FILE = re.compile(r"(^|/)(test_[^/]*|[^/]*_test)\.py$")
_DOES_SOMETHING = re.compile(r"^(if __name__\b|print\(|plt\.)", re.MULTILINE)


def after_check(job: Job, flags: Flags, results: Results) -> NextCommands:
    if flags.piped:
        return NextCommands()
    flags = _without_failing_run(flags, results)
    run = () if flags.run else ("--run", likely_run(job))
    return NextCommands(
        preview=flags.again("fix", "--diff"),
        guided=flags.again("check", *run),
        verified_fix=flags.again("fix", *run, "--verify"),
    )


def after_fix(job: Job, flags: Flags, results: Results, *, written: bool) -> NextCommands:
    if flags.piped:
        return NextCommands()
    flags = _without_failing_run(flags, results)
    run = () if flags.run or job.settings.run else ("--run", likely_run(job))
    verified_fix = flags.again("fix", *run, "--verify")
    commands = NextCommands(guided=verified_fix, verified_fix=verified_fix, verify=verified_fix)
    if not written or not results.changes:
        return commands
    root = job.project.root
    against = ("--against", os.path.relpath(Journal(root).originals))
    within_reach = (found := Journal.find(Path.cwd())) is not None and found.root == root
    edited_elsewhere = any(change.path not in job.only for change in results.changes)
    scope = replace(flags, paths=(os.path.relpath(root),)) if edited_elsewhere else flags
    return replace(
        commands,
        # A second `fix` would replace the originals that `undo` and `verify` need.
        guided=flags.again("check", *(() if flags.run else ("--run", likely_run(job)))),
        verify=scope.again("verify", *against, *run, rules=False),
        undo=shlex.join(["numbafix", "undo", *([] if within_reach else [os.path.relpath(root)])]),
    )


def likely_run(job: Job) -> str:
    """The project's own command, or its one script, or its tests. It is only ever printed."""
    if job.settings.run:
        return job.settings.run
    texts = job.project.texts
    scripts = [path for path in job.only if _is_script(path, texts)]
    if len(scripts) == 1:
        name = shlex.quote(job.project.shown(scripts[0]))
        return name if is_notebook(scripts[0]) else f"python {name}"
    return "pytest" if any(map(_TEST_FILE.search, texts)) else _PLACEHOLDER


def _is_script(path: str, texts: dict[str, str]) -> bool:
    if is_notebook(path):
        return True
    in_package = Path(path).with_name("__init__.py").as_posix() in texts
    special = Path(path).name == "setup.py" or _TEST_FILE.search(path)
    return not in_package and not special and bool(_DOES_SOMETHING.search(texts[path]))


def _without_failing_run(flags: Flags, results: Results) -> Flags:
    return replace(flags, run=None) if results.run_failure else flags
