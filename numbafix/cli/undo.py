"""`numbafix undo`."""

import os
from collections.abc import Iterator
from pathlib import Path

import click

from numbafix.cli import output
from numbafix.model import NumbafixError
from numbafix.report.wording import counted, printable
from numbafix.workspace.journal import Journal, Undone

EPILOG = """\b
Examples:
  numbafix undo
  numbafix undo ../study
"""


@click.command(epilog=EPILOG)
@click.argument("folder", default=".", type=click.Path(exists=True, path_type=Path))
def undo(folder: Path) -> int:
    """Restore what the last `fix` wrote, and remove the tests emitted since.

    Works on the project that holds FOLDER, or else the working folder, also if that fix was
    interrupted. A file that was edited since is left alone, and the exit status is then 1.
    """
    journal = Journal.find(folder.resolve())
    if journal is None:
        output.echo(
            ["There is no fix to undo here. For another project, name its folder."], err=True
        )
        return 1
    try:
        undone = journal.undo()
    except NumbafixError as error:
        output.echo([printable(f"numbafix: {error}")], err=True)
        return 1
    output.echo(map(printable, _account(journal, undone)))
    return 1 if undone.edited else 0


def _account(journal: Journal, undone: Undone) -> Iterator[str]:
    def shown(path: str) -> str:
        return os.path.relpath(journal.root / path)

    yield f"Restored {counted(len(undone.restored), 'file')}."
    for path in undone.edited:
        yield f"{shown(path)}: left alone, because it has changed since the fix."
    for path in undone.held:
        yield f"{shown(path)}: left alone, because it shares a fix with a file that has changed."
    if undone.kept:
        yield f"Their earlier content is in {os.path.relpath(undone.kept)}."
