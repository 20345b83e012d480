"""`numbafix verify`."""

from typing import Any

import click

from numbafix.cli import output
from numbafix.cli.options import Flags, project_options, search_options
from numbafix.cli.progress import ProgressBar
from numbafix.report import data, summary
from numbafix.report.results import Status

EXIT_STATUS = {Status.VERIFIED: 0, Status.REFUTED: 1, Status.UNVERIFIED: 3}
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
@click.option("--output-format", type=click.Choice(["text", "json"]), default="text")
def verify(against: str, **given: Any) -> int:
    """Test that a rewrite computes what the original did.

    Each changed function in PATHS is compiled, and compared with the original, run as plain
    Python, on generated inputs. This runs your code, in a temporary copy; it is no sandbox.
    """
    from numbafix.migration.verifying import compare

    flags = Flags(**given)
    if flags.piped:
        raise click.UsageError("`verify` does not read standard input.")
    with ProgressBar() as progress:
        job = flags.open(progress)
        runs = flags.runs(job, job.settings.run if flags.run is None else flags.run)
        results, report = compare(job, runs, against, flags.search())
    assert results.verification
    if flags.output_format == "json":
        click.echo(data.render(results), nl=False)
    else:
        output.echo(summary.verification(results, results.verification))
    output.save_report(results, flags)
    if flags.emit_tests:
        output.announce_tests(report.emit_tests(flags.emit_tests), flags.emit_tests)
    return EXIT_STATUS[results.verification.status]
