"""Helpers that join a list of arrays, whose length Numba cannot know while it compiles."""

import ast

from numbafix.analysis import tree
from numbafix.analysis.numpy_calls import NumpyCall
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.kernels import jitted_helper
from numbafix.rewrite.patch import Patch

_JOIN = '''
def __NAME__(parts):
    """The same as np.{name}, for a list of arrays."""
    if len(parts) == 0:
        raise ValueError("need at least one array to concatenate")
    first = {first}
    total = 0
    for part in parts:
        if {part}.shape[1:] != first.shape[1:]:
            raise ValueError("the arrays must agree in all dimensions but the first")
        total += len({part})
    out = np.empty((total,) + first.shape[1:], first.dtype)
    start = 0
    for part in parts:
        out[start : start + len({part})] = part
        start += len({part})
    return out
'''
_STACK = '''
def __NAME__(parts):
    """The same as np.stack, for a list of arrays."""
    if len(parts) == 0:
        raise ValueError("need at least one array to stack")
    out = np.empty((len(parts),) + parts[0].shape, parts[0].dtype)
    for i, part in enumerate(parts):
        if part.shape != parts[0].shape:
            raise ValueError("all input arrays must have the same shape")
        out[i] = part
    return out
'''


def join_list(patch: Patch, call: NumpyCall, parts: ast.expr, rank: int | None) -> None:
    """Replace a call that joins `parts`, arrays of this rank, along the first axis."""
    axis = call.argument(1, "axis")
    if len(call.given) > (2 if axis and tree.literal(axis) == 0 else 1):
        raise Decline("a list can be joined only along the first axis, with no other options")
    name, suffix = "vstack" if call.name == "row_stack" else call.name, ""
    if name == "column_stack" and rank == 1:
        name, suffix = "stack", ".T.copy()"
    elif name == "vstack" and rank:
        name = "stack" if rank == 1 else "concatenate"
    elif name == "hstack" and rank == 1:
        name = "concatenate"
    elif name == "hstack" and rank is None:
        patch.assume("the parts have one dimension")
        name = "concatenate"
    if name not in ("stack", "vstack", "concatenate"):
        raise Decline("a list can be joined only along the first axis")
    view = "np.atleast_2d({})" if name == "vstack" else "{}"
    join = _JOIN.format(name=name, first=view.format("parts[0]"), part=view.format("part"))
    helper = jitted_helper(patch, f"_{name}", _STACK if name == "stack" else join, call.node)
    patch.replace(call.node, f"{helper}({patch.item(parts)}){suffix}")
