"""`numbafix check`."""

from typing import Any

import click

from numbafix.cli import output, suggestions
from numbafix.cli.options import Flags, project_options, rule_options
from numbafix.cli.progress import ProgressBar
from numbafix.migration import fixing

EPILOG = """\b
Examples:
  numbafix check src notebooks/fit.ipynb
  numbafix check --run "python train.py --epochs 1"
  numbafix check --output-format sarif > numbafix.sarif

Exits with 1 if an error or a warning is found, or if the --run command fails.
"""


@click.command(epilog=EPILOG)
@project_options
@rule_options
def check(**given: Any) -> int:
    """Report what Numba refuses, deprecates or miscomputes.

    Looks at PATHS, or else at the working folder, and writes nothing.
    """
    flags = Flags(**given)
    with ProgressBar() as progress:
        job = flags.open(progress)
        results = fixing.check(job, None if flags.run is None else flags.runs(job, flags.run))
    return output.show(results, flags, suggestions.after_check(job, flags, results))
