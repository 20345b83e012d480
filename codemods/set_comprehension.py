import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import typed_nodes
from numbafix.analysis.flow import reads_of
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.model import Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.kernels import as_list
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, rule

EXAMPLE = Example(
    """
    from numba import njit

    @njit
    def residues(n):
        return len({k * k % n for k in range(n)})

    print(residues(12))
    """,
    """
    from numba import njit

    @njit
    def residues(n):
        return len(set([k * k % n for k in range(n)]))

    print(residues(12))
    """,
)

ORDERLESS = [f"builtins.{name}" for name in ("sorted", "set", "len", "sum", "min", "max")]


@rule("set-comprehension", "python", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """Compiled code holds a set comprehension.

    Numba compiles `set` of a list comprehension, which has the same items. Compiled code goes
    through a set in another order than Python, so the fix declines where that order shows.
    """
    for node in typed_nodes(project, module, ast.SetComp):
        message = "Numba does not compile set comprehensions."
        yield Problem(node, message, "Make the set from a list.", partial(rewrite, node))


def rewrite(node: ast.SetComp, patch: Patch) -> None:
    if loop := ordered_use(patch.project, node):
        raise Decline("compiled code would go through the set in another order", loop)
    as_list(patch, node, f"{patch.names.of('builtins.set', node)}(", ")")


def ordered_use(project: Project, node: ast.SetComp) -> ast.AST | None:
    """A use whose result shows the order of the items."""
    reads = [read for target in tree.assigned_targets(node) for read in reads_of(target)]
    for holder in map(tree.parent, [node, *reads]):
        listed = project.called(holder) in ("builtins.list", "builtins.enumerate", "builtins.zip")
        if listed and project.called(tree.parent(holder)) not in ORDERLESS:
            return holder
        if isinstance(holder, ast.For) and any(shows_order(n, holder) for n in ast.walk(holder)):
            return holder
        if isinstance(holder, ast.comprehension) and isinstance(tree.parent(holder), ast.ListComp):
            if project.called(tree.parent(tree.parent(holder))) not in ORDERLESS:
                return tree.parent(holder)
        if isinstance(holder, ast.Attribute) and holder.attr == "pop":
            return holder
    return None


def shows_order(node: ast.AST, loop: ast.For) -> bool:
    """All but adding up, taking extremes, and writing at the place that the item names."""
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
        adds = isinstance(tree.parent(node), ast.AugAssign)
        return not adds and not any(tree.same(n, loop.target) for n in tree.find(node, ast.Name))
    if isinstance(node, ast.Name) and (value := tree.assigned_value(node)):
        outlives = any(not tree.contains(loop, read) for read in reads_of(node))
        return outlives and getattr(getattr(value, "func", None), "id", "") not in ("min", "max")
    name = getattr(node, "attr", None) or getattr(node, "id", None)
    return name in ("append", "print") or isinstance(node, ast.Break | ast.Return)
