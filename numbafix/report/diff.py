"""Unified diffs of bytes, so that `git apply` takes them whatever the encoding and line ends."""

import difflib
import io
import os
import re
from collections.abc import Iterator

from click import style

from numbafix.report.wording import printable

_COLORS = {"+": "green", "-": "red", "@": "cyan"}
_NEEDS_QUOTES = re.compile(rb'[\x00-\x1f\x7f"\\]')


def unified(path: str, before: bytes, after: bytes) -> bytes:
    lines = difflib.diff_bytes(
        difflib.unified_diff,
        io.BytesIO(before).readlines(),
        io.BytesIO(after).readlines(),
        _file_name(f"a/{path}"),
        _file_name(f"b/{path}"),
    )
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in lines
    )


def colored(diff: bytes) -> Iterator[str]:
    """The lines of a diff, for a terminal."""
    for raw in diff.splitlines():
        line = printable(raw.decode(errors="backslashreplace"))
        if line.startswith(("--- ", "+++ ")):
            yield style(line, bold=True)
        else:
            yield style(line, fg=_COLORS.get(line[:1]))


def _file_name(path: str) -> bytes:
    name = os.fsencode(path)
    if _NEEDS_QUOTES.search(name):
        return b'"%s"' % _NEEDS_QUOTES.sub(lambda match: b"\\%03o" % match[0][0], name)
    return name + b"\t" if b" " in name else name
