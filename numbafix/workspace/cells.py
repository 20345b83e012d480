"""Joins a notebook's code cells into one Python module, and splits the module again.

IPython's own syntax is masked in comments. The code that `%time` and its like run stays in sight,
because it is often the only caller of a jitted function.
"""

import ast
import re
import warnings
from collections.abc import Mapping

from numbafix.workspace.document import UnwritableError, normalized, split_lines

_HEADER = "# %% [cell {}]\n\n"  # the blank line keeps it from passing for a statement's comment
_HEADER_PATTERN = re.compile(r"^# %% \[cell (\d+)\]\n\n?", re.MULTILINE)
_HIDDEN = "#<ipython>"  # followed by the whole original line
_PREFIX = "  #<ipython-prefix>"  # followed by what stood in front of the code

_PYTHON_CELL_MAGIC = re.compile(r"%%(time|timeit|capture|prun|memit|debug)\b")
_TIMED = re.compile(r"(\s*)(%(?:time|timeit|prun|memit)\s+(?:-[nrpls]\s*\w+\s+|-\w+\s+)*)(.+)")
_CAPTURE = re.compile(r"(\s*[\w, ]+?\s*=\s*)[%!]")
_MAGIC = re.compile(r"\s*([%!?]|(pip|conda|cd|ls|cat|run|mkdir)\s+[^\s=(])|[^#]*\?\s*$")


def join_cells(cells: Mapping[int, str]) -> str:
    """The module for these sources, which are keyed by their cell's number."""
    return "".join(_HEADER.format(number) + _mask(source) for number, source in cells.items())


def split_cells(text: str, cells: Mapping[int, str]) -> dict[int, str]:
    """The new sources of those `cells` that `text`, an edited `join_cells(cells)`, changes."""
    before, *rest = _HEADER_PATTERN.split(text)
    if [int(number) for number in rest[::2]] != list(cells):
        raise UnwritableError("the change would cross the border between two cells")
    bodies = dict(zip(cells, rest[1::2], strict=True))
    if before.strip():
        first = next(number for number, source in cells.items() if not _cell_magic(source))
        bodies[first] = before + bodies[first]
    changed = {}
    for number, body in bodies.items():
        old = cells[number]
        if body == _mask(old):
            continue
        new = "".join(map(_unmask, split_lines(body)))
        if _mask(new) != body:
            raise UnwritableError(f"the change would break an IPython command in cell {number}")
        if new.strip("\n") != normalized(old).strip("\n"):
            changed[number] = _with_margins_of(old, new)
    return changed


def as_script(text: str) -> str:
    """The module with what IPython would provide, on the first header's blank line."""
    if "display(" not in text or "__future__" in text:
        return text
    return _HEADER_PATTERN.sub(lambda header: f"{header[0].rstrip()}\ndisplay = print\n", text, 1)


def locate(text: str, line: int) -> tuple[int, int]:
    """The cell that holds a line of the module, and the line's number in that cell."""
    cell, start, position, lines = 1, 0, 0, 0
    for header in _HEADER_PATTERN.finditer(text):
        lines += text.count("\n", position, header.start())
        position = header.start()
        if lines >= line:
            break
        cell, start = int(header[1]), lines + header[0].count("\n")
    return cell, max(line - start, 1)


def original_line(line: str) -> str:
    """A line of the module as the user wrote it."""
    return _unmask(line + "\n").removesuffix("\n")


def prefix_width(line: str) -> int:
    """How far to the right the code on a line of the module stands in its cell."""
    return len(line.removesuffix("\n").partition(_PREFIX)[2])


def _with_margins_of(old: str, new: str) -> str:
    """Blank lines that set a definition apart in a module have no place at a cell's edges."""
    leading = old[: len(old) - len(old.lstrip("\r\n"))]
    trailing = old[len(old.rstrip("\r\n")) :]
    code = new.strip("\n")
    return leading + (code.replace("\n", "\r\n") if "\r\n" in old else code) + trailing


def _cell_magic(source: str) -> bool:
    return source.lstrip().startswith("%%")


def _mask(source: str) -> str:
    lines = split_lines(normalized(source))
    if _cell_magic(source) and not _PYTHON_CELL_MAGIC.match(source.lstrip()):
        return "".join(_HIDDEN + line for line in lines)
    lines = [_HIDDEN + line if _HEADER_PATTERN.match(line) else line for line in lines]
    # Only the parser can tell a magic from a `%` that continues an expression or a string.
    while (index := _first_error("".join(lines))) is not None and index < len(lines):
        line = lines[index]
        if _HIDDEN in line or _PREFIX in line or not (_MAGIC.match(line) or _CAPTURE.match(line)):
            break
        lines[index] = _mask_line(line)
        while lines[index].endswith("\\\n") and index + 1 < len(lines):
            index += 1
            lines[index] = _HIDDEN + lines[index]
    return "".join(lines)


def _mask_line(line: str) -> str:
    if (timed := _TIMED.match(line)) and _first_error(timed[3]) is None:
        return f"{timed[1]}{timed[3]}{_PREFIX}{timed[2]}\n"
    if capture := _CAPTURE.match(line):
        return f'{capture[1]}globals().get("_")  {_HIDDEN}{line}'
    indent = line[: len(line) - len(line.lstrip())]
    return f"{indent}pass  {_HIDDEN}{line}" if indent else _HIDDEN + line


def _unmask(line: str) -> str:
    if _HIDDEN in line:
        return line.partition(_HIDDEN)[2]
    if _PREFIX in line:
        code, _, prefix = line.removesuffix("\n").rpartition(_PREFIX)
        statement = code.lstrip()
        return f"{code[: len(code) - len(statement)]}{prefix}{statement}\n"
    return line


def _first_error(source: str) -> int | None:
    """The index of the first line that is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except SyntaxError as error:
        return (error.lineno or 1) - 1
    except (ValueError, RecursionError, MemoryError):
        pass  # The engine reports these when it parses the whole module.
    return None
