"""Where isort, with its default settings, would put a new import."""

import ast
import re
import sys
from enum import IntEnum, auto
from typing import NamedTuple

from numbafix.analysis.modules import Import, Module
from numbafix.analysis.project import Project

Natural = list[str | int]


class Section(IntEnum):
    FUTURE = auto()
    STANDARD = auto()
    LIBRARY = auto()
    OWN = auto()
    RELATIVE = auto()


class Rank(NamedTuple):
    section: Section
    is_from: bool
    source: Natural


def source_of(statement: Import) -> str:
    """What follows `from`, or else the first name that follows `import`."""
    if isinstance(statement, ast.ImportFrom):
        return "." * statement.level + (statement.module or "")
    return statement.names[0].name


def rank(project: Project, module: Module, source: str, *, is_from: bool) -> Rank:
    if source == "__future__":
        section = Section.FUTURE
    elif source.startswith("."):
        return Rank(Section.RELATIVE, is_from, [])
    elif source.partition(".")[0] in sys.stdlib_module_names:
        section = Section.STANDARD
    else:
        own = project.graph.locate(source.partition(".")[0], 0, module) is not None
        section = Section.OWN if own else Section.LIBRARY
    return Rank(section, is_from, _natural(source))


def merged(names: list[str], added: list[str]) -> list[str]:
    """More imported names: in order if the others are, else at the end."""
    for key in (_by_kind, str):
        if names == sorted(names, key=key):
            return sorted(names + added, key=key)
    return names + added


def _by_kind(name: str) -> tuple[bool, bool, Natural]:
    """Constants, then classes, then the rest."""
    return not (name.isupper() and len(name) > 1), not name[0].isupper(), _natural(name)


def _natural(name: str) -> Natural:
    return [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]
