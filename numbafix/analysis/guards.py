"""Code that allows for several versions of a library."""

import ast
import re

from numbafix.analysis import tree
from numbafix.analysis.certainty import remembered
from numbafix.analysis.flow import sole_value
from numbafix.analysis.project import Project

_VERSION_TEST = re.compile(
    r"version|hasattr|TYPE_CHECKING|\b_*(is_|has_)?(np|numpy|nb|numba)_?(\d|[lg][te]|v\d)|\bold|_old",
    re.IGNORECASE,
)


def is_version_guarded(node: ast.AST) -> bool:
    """Whether a test of versions, or the failure of something else, leads to this code."""
    child = node
    for holder in tree.ancestors(node):
        if isinstance(holder, ast.ExceptHandler) and _catches_missing_name(holder):
            return True
        if isinstance(holder, ast.If | ast.IfExp) and child is not holder.test:
            names = tree.find(holder.test, ast.Name)
            parts = [holder.test, *filter(None, map(sole_value, names))]
            if any(_VERSION_TEST.search(ast.unparse(part)) for part in parts):
                return True
        child = holder
    return False


def fallbacks(node: ast.AST) -> list[ast.ExceptHandler]:
    """The handlers that would run if this name or import were missing."""
    return [
        handler
        for child, holder in tree.lineage(node)
        if isinstance(holder, ast.Try) and child in holder.body
        for handler in holder.handlers
        if _catches_missing_name(handler)
    ]


@remembered
def uses_numba(project: Project) -> bool:
    return any("numba" in module.source.text for module in project.modules.values())


def _catches_missing_name(handler: ast.ExceptHandler) -> bool:
    caught = ast.unparse(handler.type) if handler.type else "Exception"
    return bool(re.search(r"\b(Attribute|Import|ModuleNotFound)Error|Exception\b", caught))
