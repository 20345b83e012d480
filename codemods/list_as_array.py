import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis.certainty import rejections_at
from numbafix.analysis.containers.displays import may_be_list
from numbafix.analysis.modules import Module
from numbafix.analysis.numpy_calls import numpy_calls
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import nesting
from numbafix.facts import TAKES_ONLY_ARRAYS
from numbafix.model import Severity
from numbafix.rewrite.expressions import call_numpy
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, rule
from numbafix.values import ListOf, options

EXAMPLE = Example(
    """
    import numpy as np
    from numba import njit

    @njit
    def mean_square(n):
        return np.mean([k * k for k in range(n)])

    print(mean_square(4))
    """,
    """
    import numpy as np
    from numba import njit

    @njit
    def mean_square(n):
        return np.mean(np.array([k * k for k in range(n)]))

    print(mean_square(4))
    """,
)


@rule("list-as-array", "numpy", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """A list is passed to a NumPy function that compiles only for arrays.

    NumPy converts a list by itself, and Numba does not. The fix spells the conversion out.
    """
    for call in numpy_calls(project, module, TAKES_ONLY_ARRAYS):
        for operand in () if call.receiver else call.node.args[: TAKES_ONLY_ARRAYS[call.name]]:
            if isinstance(operand, ast.Tuple) or is_own_list(project, operand):
                kind = "tuple" if isinstance(operand, ast.Tuple) else "list"
                yield Problem(
                    operand,
                    f"{call.label} is given a {kind}, and in compiled code it takes only arrays.",
                    f"Make an array of the {kind}.",
                    partial(rewrite, operand),
                )


def is_own_list(project: Project, node: ast.expr) -> bool:
    """A plain list from outside the function is best converted where it is made."""
    own = may_be_list(node)
    if not own and not rejections_at(project, node):
        return False
    found = options(project.type_of(node))
    return bool(found) and all(isinstance(o, ListOf) and (own or o.typed) for o in found)


def rewrite(operand: ast.expr, patch: Patch) -> None:
    kind = patch.project.type_of(operand)
    typed = any(getattr(option, "typed", False) for option in options(kind))
    # Numba may put the array in the place of a list that `np.array` is given, whoever else uses it.
    is_shared = isinstance(operand, ast.Name) and nesting(kind)[0] == 1
    call_numpy(patch, operand, "asarray" if typed or is_shared else "array")
