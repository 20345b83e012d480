"""Helpers that join a list of arrays, whose length Numba cannot know while it compiles."""

import ast

from numbafix.analysis import tree
from numbafix.analysis.numpy_calls import NumpyCall
from numbafix.model import Basis
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.kernels import jitted_helper
from numbafix.rewrite.patch import Patch

_JOIN = '''
def __NAME__(parts):
    """The same as np.{name}, for a list of arrays."""
    if len(parts) == 0:
        raise ValueError("need at least one array to concatenate"){check}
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
    """The same as np.{name}, for a list of arrays."""
    if len(parts) == 0:
        raise ValueError("need at least one array to stack"){check}
    out = np.empty((len(parts),) + parts[0].shape, parts[0].dtype)
    for i, part in enumerate(parts):
        if part.shape != parts[0].shape:
            raise ValueError("all input arrays must have the same shape")
        out[i] = part
    return out{suffix}
'''
_FLAT = '\n    assert parts[0].ndim == 1, "the parts must have one dimension"'


def join_list(patch: Patch, call: NumpyCall, parts: ast.expr, rank: int | None) -> None:
    """Replace a call that joins `parts`, arrays of this rank, along the first axis."""
    axis = call.argument(1, "axis")
    if len(call.given) > (2 if axis and tree.literal(axis) == 0 else 1):
        raise Decline("a list can be joined only along the first axis, with no other options")
    name = "vstack" if call.name == "row_stack" else call.name
    suffix, check = "", ""
    if (name, rank) in (("column_stack", 1), ("hstack", 1), ("hstack", None)):
        patch.rely_on("the parts have one dimension", Basis.CHECKED if rank else Basis.TESTABLE)
        suffix, check = ".T.copy()" if name == "column_stack" else "", _FLAT
    elif name not in ("stack", "vstack", "concatenate"):
        raise Decline("a list can be joined only along the first axis")
    if name in ("stack", "column_stack"):
        template = _STACK.format(name=name, check=check, suffix=suffix)
    else:
        view = "np.atleast_2d({})" if name == "vstack" else "{}"
        parts_as = {"first": view.format("parts[0]"), "part": view.format("part")}
        template = _JOIN.format(name=name, check=check, **parts_as)
    helper = jitted_helper(patch, f"_{name}", template, call.node)
    patch.replace(call.node, f"{helper}({patch.item(parts)})")
