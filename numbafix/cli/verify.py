"""`numbafix verify`."""

from typing import Any

import click

from numbafix.cli import output
from numbafix.cli.options import Flags, project_options, search_options
from numbafix.cli.progress import ProgressBar
from numbafix.report import data, text

EPILOG = """\b
Examples:
  numbafix verify --run "pytest tests"
  numbafix verify src --against v1.2 --run "python demo.py" --emit-tests tests/equivalence

Exits with 0 if verified, 1 if refuted and 3 if unverified.
"""


@click.command(epilog=EPILOG)
@click.option(
    "--against",
    default="HEAD",
    show_default=True,
    metavar="DIR|GITREF",
    help="The original: a folder, or a Git revision.",
)
@project_options
@search_options
@click.option(
    "--output-format",
    type=click.Choice(["text", "json"]),
    default="text",
    help="How to print the verdicts.  [default: text]",
)
def verify(against: str, **given: Any) -> int:
    """Test that a rewrite computes what the original did.

    Each changed function in PATHS is compiled, and compared with the original, run as plain
    Python, on generated inputs. This runs your code, in a temporary copy; it is no sandbox.
    """
    from numbafix.migration.comparing import compare

    flags = Flags(**given)
    if flags.piped:
        raise click.UsageError("`verify` does not read standard input.")
    with ProgressBar() as progress:
        job = flags.open(progress)
        runs = flags.runs(job, job.settings.run if flags.run is None else flags.run)
        results = compare(job, runs, against, flags.search())
    assert results.verification
    if flags.output_format == "json":
        click.echo(data.render(results), nl=False)
    else:
        output.echo(text.verification(results, results.verification))
    output.save_report(results, flags)
    output.emit_tests(job, results, flags.emit_tests)
    return results.verification.exit_status
