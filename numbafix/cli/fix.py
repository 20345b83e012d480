"""`numbafix fix`."""

from typing import Any

import click

from numbafix.cli import output, suggestions
from numbafix.cli.interactive import Asker
from numbafix.cli.options import SEARCH_FLAGS, Flags, project_options, rule_options, search_options
from numbafix.cli.progress import ProgressBar
from numbafix.migration import fixing
from numbafix.workspace.journal import Journal

EPILOG = """\b
Examples:
  numbafix fix --diff | less
  numbafix fix src --run "pytest tests" --verify --report migration.md
  numbafix fix --select lists --interactive

Exits as `check` would on the result.
"""


@click.command(epilog=EPILOG)
@click.option("--diff", is_flag=True, help="Print a unified diff, and write nothing.")
@click.option("--interactive", "-i", is_flag=True, help="Show each fix, and ask.")
@click.option("--verify", is_flag=True, help="Keep only fixes that agree with the original.")
@click.option(
    "--allow-unverified",
    is_flag=True,
    help="With --verify, also keep fixes that could not be tested, but never refuted ones.",
)
@click.option("--unsafe-fixes", is_flag=True, help="Add fixes that rest on a stated assumption.")
@project_options
@rule_options
@search_options
def fix(diff: bool, interactive: bool, verify: bool, allow_unverified: bool, **given: Any) -> int:
    """Rewrite the code so that Numba compiles it.

    Works on PATHS, or else on the working folder, until nothing more applies. A fix may also edit
    callers elsewhere in the project.
    """
    flags = Flags(**given)
    _require_consistent(flags, interactive, verify, allow_unverified)
    writing = not diff and not flags.piped
    with ProgressBar() as progress:
        job = flags.open(progress)
        if writing:
            Journal(job.project.root).require_finished()
        command = job.settings.run if verify and flags.run is None else flags.run
        runs = None if command is None else flags.runs(job, command)
        consent = Asker(job.project, progress) if interactive else None
        job.project.confined = flags.piped and not diff
        fixer = fixing.Fixer(job, runs, consent, writing=writing, on_trial=verify)
        if verify:
            from numbafix.migration.withholding import fix_verified

            runs = runs or flags.runs(job, None)
            results = fix_verified(fixer, runs, flags.search(), allow_unverified=allow_unverified)
        else:
            results = fixer.fix()
    if diff:
        output.show_diff(job, results.changes)
    elif flags.piped:
        click.echo(results.changes[0].after if results.changes else job.content, nl=False)
    else:
        fixing.write(job, results)
    commands = suggestions.after_fix(job, flags, results, written=writing)
    status = output.show(results, flags, commands, written=not diff, err=not writing)
    output.emit_tests(job, results, flags.emit_tests)
    return status


def _require_consistent(flags: Flags, interactive: bool, verify: bool, lenient: bool) -> None:
    if interactive and flags.piped:
        raise click.UsageError("--interactive needs standard input for your answers.")
    used = [name for name in (*SEARCH_FLAGS, "emit_tests") if getattr(flags, name) is not None]
    used += ["allow_unverified"] if lenient else []
    if used and not verify:
        raise click.UsageError(f"--{used[0].replace('_', '-')} needs --verify.")
