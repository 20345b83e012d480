"""Whether the order in which code goes through a set shows in what it computes."""

import ast

from numbafix.analysis import tree
from numbafix.analysis.flow import reads_of, uses_of
from numbafix.analysis.project import Project

_ORDERLESS = [f"builtins.{name}" for name in ("sorted", "set", "len", "sum", "min", "max")]
_LISTING = ("builtins.list", "builtins.enumerate", "builtins.zip")


def ordered_use(project: Project, made: ast.expr) -> ast.AST | None:
    """A use of this set whose result shows the order of the items."""
    holders = map(tree.parent, uses_of(made))
    return next((holder for holder in holders if keeps_order(project, holder)), None)


def keeps_order(project: Project, holder: ast.AST) -> bool:
    match holder:
        case ast.For():
            return any(_shows_order(node, holder) for node in ast.walk(holder))
        case ast.Attribute(attr=method):
            return method == "pop"
        case ast.comprehension() if isinstance(listed := tree.parent(holder), ast.ListComp):
            return not _is_orderless(project, tree.parent(listed))
        case ast.Call() if project.called(holder) in _LISTING:
            return not _is_orderless(project, tree.parent(holder))
        case ast.Call(callee):
            return tree.last_name(callee) in ("extend", "join") or _breaks_ties(holder)
    return False


def _is_orderless(project: Project, consumer: ast.AST) -> bool:
    return project.called(consumer) in _ORDERLESS and not _breaks_ties(consumer)


def _breaks_ties(consumer: ast.AST) -> bool:
    """Of items with equal keys, `min` and `sorted` take the one that comes first."""
    return isinstance(consumer, ast.Call) and tree.argument(consumer, None, "key") is not None


def _shows_order(node: ast.AST, loop: ast.For) -> bool:
    """All but adding up, taking extremes, and writing at the place that the item names."""
    if isinstance(node, ast.Subscript) and tree.is_target(node):
        adds = isinstance(tree.parent(node), ast.AugAssign)
        return not adds and not any(tree.same(n, loop.target) for n in tree.find(node, ast.Name))
    if isinstance(node, ast.Name) and (value := tree.assigned_value(node)):
        outlives = any(not tree.contains(loop, read) for read in reads_of(node))
        extreme = isinstance(value, ast.Call) and ast.unparse(value.func) in ("min", "max")
        return outlives and not extreme
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        reads = (read for read in reads_of(node.target) if not tree.is_target(read))
        return any(tree.contains(loop, read) for read in reads)  # a running total
    is_exit = isinstance(node, ast.Break | ast.Return)
    return is_exit or tree.last_name(node) in ("append", "extend", "insert", "print", "random")
