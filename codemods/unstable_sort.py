import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.cpu import cpu_nodes
from numbafix.analysis.flow import expression_of
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import number_dtype
from numbafix.model import Basis, Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.kernels import jitted_helper
from numbafix.rewrite.patch import Patch, inserting
from numbafix.rule import Example, Problem, Stage, rule
from numbafix.values import UNKNOWN, ListOf, options

EXAMPLE = Example(
    """
    import numpy as np
    from numba import njit

    @njit
    def evens_first(n):
        return sorted(range(n), key=lambda k: k % 2)

    print(evens_first(20))
    """,
    '''
    import numpy as np
    from numba import njit


    @njit
    def _stable_sorted(items, key, reverse=False):
        """The same as Python's sorted: items with equal keys keep their order."""
        listed = list(items)
        keys = np.array([key(item) for item in listed])
        if reverse:
            order = len(keys) - 1 - np.argsort(keys[::-1], kind="mergesort")[::-1]
        else:
            order = np.argsort(keys, kind="mergesort")
        return [listed[i] for i in order]


    @njit
    def evens_first(n):
        return _stable_sorted(range(n), key=lambda k: k % 2)

    print(evens_first(20))
    ''',
)

STABLE_SORTED = '''
def __NAME__(items, key, reverse=False):
    """The same as Python's sorted: items with equal keys keep their order."""
    listed = list(items)
    keys = np.array([key(item) for item in listed])
    if reverse:
        order = len(keys) - 1 - np.argsort(keys[::-1], kind="mergesort")[::-1]
    else:
        order = np.argsort(keys, kind="mergesort")
    return [listed[i] for i in order]
'''


@rule("unstable-sort", "python", Severity.HINT, [EXAMPLE], stage=Stage.RETYPED)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """Compiled code sorts with `key=`, and does not keep the order of ties.

    Python's sort is stable. Numba's is so only up to 15 items, so small tests pass and real data
    comes out in another order. It is a hint, since there may be no ties. The fix sorts the keys
    with NumPy's merge sort, which is stable and takes numbers only.
    """
    for call in cpu_nodes(project, module, ast.Call):
        key = tree.argument(call, None, "key")
        if key is None or tree.literal(key) is None:
            continue
        if project.called(call) == "builtins.sorted" or getattr(call.func, "attr", "") == "sort":
            yield Problem(
                call,
                "In compiled code, items with equal keys lose their order once there are over 15.",
                "Use a stable sort, or make the keys distinct.",
                partial(rewrite, call, key),
            )


def rewrite(call: ast.Call, key: ast.expr, patch: Patch) -> None:
    if not may_give_numbers(patch.project, key):
        raise Decline("its keys are not numbers")
    patch.rely_on(
        "the order of ties matters, and each key is a real number other than NaN", Basis.TESTABLE
    )
    patch.title = "Use a stable sort."
    helper = jitted_helper(patch, "_stable_sorted", STABLE_SORTED, call)
    if patch.project.called(call) == "builtins.sorted":
        patch.replace(call.func, helper)
    else:
        sort_in_place(call, helper, patch)


def sort_in_place(call: ast.Call, helper: str, patch: Patch) -> None:
    items = vars(call.func)["value"]
    kind = patch.project.type_of(items)
    if not isinstance(kind, ListOf) or kind.typed:
        raise Decline("what it sorts is not known to be a plain list")
    if not tree.is_simple(items) or not isinstance(tree.parent(call), ast.Expr):
        raise Decline("it does not sort a named list in a statement of its own")
    name = patch.text(items)
    patch.replace(call.func, helper)
    patch.edit_arguments(call, inserting(0, [name]))
    patch.wrap(call, f"{name}[:] = ", "")


def may_give_numbers(project: Project, key: ast.expr) -> bool:
    key = expression_of(key)
    results = [project.types.result(function) for function in project.calls.functions(key)]
    if isinstance(key, ast.Lambda):
        results.append(project.type_of(key.body))
    return all(o == UNKNOWN or number_dtype(o) for result in results for o in options(result))
