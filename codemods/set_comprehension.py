import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis.certainty import typed_nodes
from numbafix.analysis.containers.order import ordered_use
from numbafix.analysis.containers.usage import usage_of
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.model import Severity
from numbafix.rewrite.containers.casts import require_fitting_keys
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.expressions import as_list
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
    if use := ordered_use(patch.project, node):
        raise Decline("compiled code would go through the set in another order", use)
    require_fitting_keys(patch, usage_of(patch.project, [node], 1), patch.project.type_of(node.elt))
    as_list(patch, node, f"{patch.names.of('builtins.set', node)}(", ")")
