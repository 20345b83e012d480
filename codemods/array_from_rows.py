import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import did_run, typed_nodes
from numbafix.analysis.containers.displays import appended_rows, row_of_one_loop
from numbafix.analysis.flow import expression_of
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import item_of
from numbafix.analysis.types.numpy_types import as_array
from numbafix.model import Severity
from numbafix.rewrite.containers.type_names import numpy_dtype
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.kernels import jitted_helper
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, rule
from numbafix.values import Array, ListOf, TupleOf, options

ROWS = '''
def __NAME__(rows, dtype):
    """What np.array makes of a list of rows."""
    table = np.empty((len(rows), len(rows[0]) if len(rows) else 0), dtype)
    for i, row in enumerate(rows):
        if len(row) != table.shape[1]:
            raise ValueError("the rows differ in length")
        for j, item in enumerate(row):
            table[i, j] = item
    return table
'''
STACKED = '''
def __NAME__(arrays, dtype):
    """What np.array makes of a list of arrays."""
    stack = np.empty((len(arrays),) + arrays[0].shape, dtype)
    for i, array in enumerate(arrays):
        if array.shape != arrays[0].shape:
            raise ValueError("the arrays differ in shape")
        stack[i] = array
    return stack
'''

EXAMPLE = Example(
    """
    import numpy as np
    from numba import njit

    @njit
    def powers(n):
        rows = []
        for i in range(n):
            rows.append([i, i * i])
        return np.array(rows)

    print(powers(3).tolist())
    """,
    '''
    import numpy as np
    from numba import njit


    @njit
    def _array_from_rows(rows, dtype):
        """What np.array makes of a list of rows."""
        table = np.empty((len(rows), len(rows[0]) if len(rows) else 0), dtype)
        for i, row in enumerate(rows):
            if len(row) != table.shape[1]:
                raise ValueError("the rows differ in length")
            for j, item in enumerate(row):
                table[i, j] = item
        return table


    @njit
    def powers(n):
        rows = []
        for i in range(n):
            rows.append([i, i * i])
        return _array_from_rows(rows, np.int64)

    print(powers(3).tolist())
    ''',
)


@rule("array-from-rows", "lists", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """Compiled code calls `np.array` on a list of rows that it has built.

    Numba manages that for a list written out in full and for nested comprehensions, but not for
    rows that are appended, nor for rows that are arrays. A small compiled helper copies the rows
    into the array.
    """
    for call in typed_nodes(project, module, ast.Call):
        rows = tree.argument(call, 0) if project.called(call) == "numpy.array" else None
        if rows and is_refused(project, rows):
            yield Problem(
                call,
                f"Numba cannot make an array of a {project.type_of(rows)} built like this.",
                "Copy the rows into a new array.",
                partial(copy_rows, call),
            )


def is_refused(project: Project, rows: ast.expr) -> bool:
    kind = project.type_of(rows)
    if not isinstance(kind, ListOf) or not options(kind.item):
        return False
    if all(isinstance(option, Array) for option in options(kind.item)):
        return True
    if not all(isinstance(option, ListOf | TupleOf) for option in options(kind.item)):
        return False
    # Numba turns one loop of appends into an array itself, and then trips over the rows.
    row = row_of_one_loop(rows)
    if row is None:
        return False
    return not isinstance(expression_of(row), ast.ListComp) and not appended_rows(row)


def copy_rows(call: ast.Call, patch: Patch) -> None:
    rows = call.args[0]
    kind = patch.project.type_of(rows)
    dtype, rank = as_array(kind)
    given = tree.argument(call, 1, "dtype")
    if len(call.args) + len(call.keywords) > 1 + bool(given):
        raise Decline("it has options that the helper lacks")
    stacked = rank is not None and rank > 2 and isinstance(item_of(kind), Array)
    if rank != 2 and not stacked:
        raise Decline("the rows are not known to be flat")
    if not given and dtype in (None, "bigint"):
        raise Decline("the type of the items is not known; --run would show it")
    if isinstance(row := item_of(kind), TupleOf) and len(set(row.items)) > 1:
        for written in [getattr(expression_of(rows), "elt", None), *appended_rows(rows)]:
            if isinstance(written, ast.Tuple):  # a mixed tuple cannot be iterated, but a list can
                patch.replace(written, f"[{', '.join(map(patch.item, written.elts))}]")
    if stacked:
        patch.assume("the list of arrays is never empty", confirmed=did_run(patch.project, call))
    spelled = patch.text(given) if given else numpy_dtype(patch, dtype or "", call)
    wanted, template = ("_stacked", STACKED) if stacked else ("_array_from_rows", ROWS)
    helper = jitted_helper(patch, wanted, template, call)
    patch.replace(call, f"{helper}({patch.item(rows)}, {spelled})")
