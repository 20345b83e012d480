"""A progress bar on standard error, for a terminal only, and only once the work takes a while."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from numbafix.report.wording import printable

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE_SECONDS = 0.7


class ProgressBar:
    """Call it with the name of each step. No step knows how long it takes, so the bar pulses."""

    def __init__(self) -> None:
        self._step = ""
        self._bar: Progress | None = None
        self._timer: threading.Timer | None = None

    def __call__(self, step: str) -> None:
        self._step = printable(step)
        if self._bar:
            self._bar.update(self._bar.task_ids[0], description=self._step)

    def __enter__(self) -> ProgressBar:
        if sys.stderr.isatty():
            self._timer = threading.Timer(PATIENCE_SECONDS, self._appear)
            self._timer.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        if self._bar:
            self._bar.stop()
        self._bar = self._timer = None

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        self.__exit__()
        yield
        self.__enter__()

    def _appear(self) -> None:
        from rich import console, progress

        bar = progress.Progress(
            progress.BarColumn(20),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=console.Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        bar.add_task(self._step, total=None)
        bar.start()
        self._bar = bar
