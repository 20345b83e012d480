"""Shows each fix as a diff, and asks whether to take it."""

from collections.abc import Iterator, Mapping

import click

from numbafix.cli import output
from numbafix.cli.progress import ProgressBar
from numbafix.model import Finding, Fix, apply_edits
from numbafix.report import diff, text
from numbafix.report.results import Results
from numbafix.report.wording import printable
from numbafix.workspace.project import ProjectFiles

_QUESTION = "Apply this fix? (y)es, (n)o, (a)ll that follow, (q)uit and keep those accepted"


class Asker:
    """The engine offers a fix again in each pass and each round, so answers are remembered."""

    def __init__(self, project: ProjectFiles, progress: ProgressBar) -> None:
        self._project = project
        self._progress = progress
        self._answers: dict[object, bool] = {}
        self._for_the_rest: bool | None = None

    def __call__(self, finding: Finding, texts: Mapping[str, str]) -> bool:
        assert finding.fix
        key = (finding.rule, finding.path, finding.function, finding.source_line.strip())
        if key not in self._answers:
            if self._for_the_rest is not None:
                return self._for_the_rest
            with self._progress.paused():
                output.echo(self._shown(finding, finding.fix, texts), err=True)
                choices = click.Choice("ynaq", case_sensitive=False)
                answer = click.prompt(_QUESTION, type=choices, show_choices=False, err=True)
            self._answers[key] = answer in "ya"
            self._for_the_rest = {"a": True, "q": False}.get(answer)
        return self._answers[key]

    def _shown(self, finding: Finding, fix: Fix, texts: Mapping[str, str]) -> Iterator[str]:
        yield ""
        yield text.full(Results(self._project.locate, texts, findings=[finding])).rstrip()
        for path in sorted({edit.path for edit in fix.edits}):
            after = apply_edits(texts[path], (edit for edit in fix.edits if edit.path == path))
            name = printable(self._project.shown(path))
            yield from diff.colored(diff.unified(name, texts[path].encode(), after.encode()))
