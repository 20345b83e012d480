import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.cpu import cpu_functions
from numbafix.analysis.dropped_stores import dropped_stores
from numbafix.analysis.effects import has_effects
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.model import Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.hoisting import hoist
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, Stage, rule

KEEP_ALIVE = '''
@<numba.njit>
def __NAME__(value):
    """Numba may drop a store to a value that is not used afterwards. This is such a use."""
'''
BEFORE = """
import numpy as np
from numba import njit


@njit
def normalise(table):
    totals = [row.sum() for row in table]
    for i, row in enumerate(table):
        row /= totals[i]
    return table


print(normalise(np.ones((2, 2))))
"""
HELPER = KEEP_ALIVE.replace("<numba.njit>", "njit").replace("__NAME__", "_keep_alive")
AFTER = BEFORE.replace("\n@njit", HELPER + "\n\n@njit")
EXAMPLE = Example(BEFORE, AFTER.replace("totals[i]", "totals[i]\n        _keep_alive(row)"))


@rule("dropped-store", "python", Severity.WARNING, [EXAMPLE], stage=Stage.RESULTS)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """Numba removes a store to a row, or another shared value, that is not used afterwards.

    It does so without any error, in a function that calls an inner function or, before Python 3.12,
    has a comprehension. It does not see that a loop's variable, an unpacked value or the field of a
    local object is part of something else. The fix uses the value once more, in an empty helper.
    """
    for function in cpu_functions(project, module):
        for target, holder in dropped_stores(project, function):
            yield Problem(
                target,
                f"Numba may silently drop this store: it does not see that `{ast.unparse(holder)}` "
                "is shared, and the function has a comprehension or an inner function.",
                "Use the value once more after the store.",
                partial(keep_alive, target, holder),
            )


def keep_alive(target: ast.expr, holder: ast.expr, patch: Patch) -> None:
    statement = tree.statement_of(target)
    if not isinstance(statement, ast.Assign | ast.AugAssign):
        raise Decline("the store is not a statement of its own")
    name = holder.id if isinstance(holder, ast.Name) else named(patch, holder, statement)
    patch.claim(statement)
    patch.after(statement, f"{patch.names.helper('_keep_alive', KEEP_ALIVE, target)}({name})")


def named(patch: Patch, holder: ast.expr, statement: ast.Assign | ast.AugAssign) -> str:
    effects = (has_effects(patch.project, part) for part in (statement.value, holder))
    is_later = isinstance(statement, ast.Assign) and not tree.is_simple(statement.value)
    if is_later and any(effects):
        hoist(patch, statement.value, "value")  # It is computed before the place that it goes to.
    name = patch.names.fresh(getattr(holder, "attr", "part"), holder)
    patch.before(statement, f"{name} = {patch.text(holder)}")
    patch.replace(holder, name)
    return name
