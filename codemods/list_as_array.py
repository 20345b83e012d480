import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis.flow import reaching
from numbafix.analysis.modules import Module
from numbafix.analysis.numpy_calls import numpy_calls
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import function_of
from numbafix.facts import TAKES_ONLY_ARRAYS
from numbafix.model import Severity
from numbafix.rewrite.kernels import call_numpy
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
    found = options(project.type_of(node))
    lists = [option for option in found if isinstance(option, ListOf)]
    if not lists or len(lists) < len(found):
        return False
    root = node
    while isinstance(root, ast.Subscript):
        root = root.value
    bindings = reaching(root) if isinstance(root, ast.Name) else []
    foreign = any(
        isinstance(b, ast.arg) or function_of(b) is not function_of(node) for b in bindings
    )
    return not foreign or all(option.typed for option in lists)


def rewrite(operand: ast.expr, patch: Patch) -> None:
    typed = any(
        getattr(option, "typed", False) for option in options(patch.project.type_of(operand))
    )
    call_numpy(patch, operand, "asarray" if typed else "array")
