import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis.certainty import is_typed, was_rejected
from numbafix.analysis.cpu import cpu_nodes
from numbafix.analysis.flow import expression_of, uses_of
from numbafix.analysis.modules import Module, function_of
from numbafix.analysis.numpy_calls import is_array
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import number_dtype
from numbafix.analysis.types.declared import dtype_named
from numbafix.model import Severity
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, rule

BEFORE = """
    import numpy as np
    from numba import njit

    @njit
    def areas(widths, heights):
        return np.array([width * height for width, height in zip(widths, heights)])

    print(areas(np.arange(3.0), np.ones(3)))
    """
EXAMPLE = Example(BEFORE, BEFORE.replace("np.array(", "np.asarray("))


@rule("array-comprehension", "compiler", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """`np.array` is given a comprehension over something whose length Numba cannot tell.

    Numba tries to fill the array without making the list, and fails instead of making it after all.
    It does not try that for `np.asarray`, nor for a copy of the list. Where it succeeds, it
    ignores a dtype that is given by position, without any error.
    """
    for call in cpu_nodes(project, module, ast.Call):
        if call.args and isinstance(items := expression_of(call.args[0]), ast.ListComp):
            function = function_of(call)
            if function and project.called(call) == "numpy.array" and not is_plain(project, items):
                if was_rejected(project, function.node, "in array comprehension") or (
                    has_no_length(project, items) and is_typed(project, call)
                ):
                    message = "Numba cannot tell how long this comprehension is."
                    yield Problem(call, message, "Make the list first.", partial(rewrite, call))
            if call.args[1:] and items is call.args[0] and project.called(call) == "numpy.array":
                if ignores_dtype(project, items, dtype := call.args[1]):
                    message = "After a comprehension, Numba ignores a dtype given by position."
                    yield Problem(
                        dtype, message, "Pass it as `dtype=`.", partial(by_keyword, dtype)
                    )


def has_no_length(project: Project, items: ast.ListComp) -> bool:
    """Whether Numba is sure to try, and to fail: the list serves nothing but the array."""
    loop, *inner = items.generators
    is_direct = not inner and not loop.ifs and len(uses_of(items)) <= 2
    return is_direct and project.called(loop.iter) in ("builtins.zip", "builtins.enumerate")


def ignores_dtype(project: Project, items: ast.ListComp, dtype: ast.expr) -> bool:
    own, wanted = number_dtype(project.type_of(items.elt)), dtype_named(project.names, dtype)
    loop, *inner = items.generators
    is_fused = (
        not inner
        and not loop.ifs
        and (is_plain(project, items) or is_array(project.type_of(loop.iter)))
    )
    return bool(is_fused and own and wanted and own != wanted)


def by_keyword(dtype: ast.expr, patch: Patch) -> None:
    patch.wrap(dtype, "dtype=", "")


def is_plain(project: Project, items: ast.ListComp) -> bool:
    loops = (node for node in ast.walk(items) if isinstance(node, ast.comprehension))
    return all(project.called(loop.iter) == "builtins.range" for loop in loops)


def rewrite(call: ast.Call, patch: Patch) -> None:
    items = call.args[0]
    if isinstance(getattr(expression_of(items), "elt", None), ast.List | ast.ListComp):
        patch.wrap(items, f"{patch.names.of('builtins.list', call)}(")  # `asarray` takes no rows
    else:
        patch.replace(call.func, patch.names.of("numpy.asarray", call))
