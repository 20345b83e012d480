import ast
from collections.abc import Iterator
from functools import partial

from numbafix import facts
from numbafix.analysis import tree
from numbafix.analysis.certainty import typed_nodes
from numbafix.analysis.extensions import extended
from numbafix.analysis.modules import Module
from numbafix.analysis.numpy_calls import rank_of
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import kind_of, number_dtype
from numbafix.model import Severity
from numbafix.rewrite.checks import check_not_wider, check_rank
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.kernels import jitted_helper
from numbafix.rewrite.patch import Patch
from numbafix.rewrite.requirements import positional, require_rank
from numbafix.rule import Example, Problem, rule
from numbafix.values import Array

EXAMPLE = Example(
    """
    import numpy as np
    from numba import njit

    @njit
    def gaps(x):
        return np.subtract.outer(x, np.add.accumulate(x))

    print(gaps(np.arange(3.0)))
    """,
    """
    import numpy as np
    from numba import njit

    @njit
    def gaps(x):
        return np.subtract(x[:, None], np.cumsum(x))

    print(gaps(np.arange(3.0)))
    """,
)

UFUNCS = frozenset(
    """add subtract multiply divide power maximum minimum fmax fmin hypot logaddexp logical_and
    logical_or logical_xor bitwise_and bitwise_or bitwise_xor equal not_equal less less_equal
    greater greater_equal""".split()
)
REDUCTIONS = {
    "add": "sum",
    "multiply": "prod",
    "maximum": "max",
    "minimum": "min",
    "logical_and": "all",
    "logical_or": "any",
}
RUNNING = {"add": "cumsum", "multiply": "cumprod"}
EXTREMES = ("maximum", "minimum", "fmax", "fmin")
WIDE = ("int32", "int64", "float32", "float64", "complex64", "complex128")

ACCUMULATE = '''
def __NAME__(a):
    """The same as np.{ufunc}.accumulate, for a 1-D array."""
    out = a.copy()
    for i in range(1, len(out)):
        out[i] = np.{ufunc}(out[i - 1], out[i])
    return out
'''
AT = '''
def __NAME__(a, indices, values):
    """The same as np.{ufunc}.at, for 1-D arrays."""
    if len(indices) and (indices.min() < -len(a) or indices.max() >= len(a)):
        raise IndexError("index is out of bounds")
    # Copies, since either may be part of `a`.
    for i, value in zip(indices.copy(), np.broadcast_to(values, indices.shape).copy()):
        a[i] = np.{ufunc}(a[i], value)
'''


@rule("ufunc-method", "numpy", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """Compiled code calls a method of a ufunc, such as `np.add.at` or `np.maximum.accumulate`.

    Numba has the ufuncs, but none of their methods. `reduce` becomes `np.sum` or its like, and on
    1-D arrays `outer` becomes broadcasting, and `accumulate` and `at` become loops.
    """
    rewrites = {"reduce": reduce, "accumulate": accumulate, "outer": outer, "at": at}
    for call in typed_nodes(project, module, ast.Call):
        match (project.called(call) or "").split("."):
            case ["numpy", ufunc, method] if ufunc in UFUNCS and is_missing(project, method):
                yield Problem(
                    call,
                    f"Numba does not compile `np.{ufunc}.{method}`.",
                    "Write it as a loop.",
                    partial(rewrites[method], call, ufunc) if method in rewrites else None,
                )


def is_missing(project: Project, method: str) -> bool:
    return facts.KNOWN_NUMPY_SUPPORT.include(project.target) and method not in extended(project)


def reduce(call: ast.Call, ufunc: str, patch: Patch) -> None:
    axis = tree.argument(call, 1, "axis")
    if ufunc not in REDUCTIONS or not call.args or len(call.args + call.keywords) > 1 + bool(axis):
        raise Decline("no function of NumPy's does just the same")
    rank = rank_of(patch.project.type_of(call.args[0]))
    if not rank:
        raise Decline("the rank of its array is not known", call.args[0])
    if rank == 1 and not axis:
        check_rank(patch, call.args[0], 1)
    rename(patch, call, REDUCTIONS[ufunc])
    if rank > 1 and not axis:  # The method goes along the first axis, the function over all.
        patch.edit_arguments(call, lambda arguments: [*arguments, "axis=0"])


def accumulate(call: ast.Call, ufunc: str, patch: Patch) -> None:
    [array] = positional(call, 1)
    vector_dtype(patch, array)
    if ufunc in RUNNING:
        rename(patch, call, RUNNING[ufunc])
    elif ufunc in EXTREMES:
        use_helper(patch, call, f"_running_{ufunc}", ACCUMULATE.format(ufunc=ufunc))
    else:
        raise Decline("only sums, products and extremes are rewritten")


def outer(call: ast.Call, ufunc: str, patch: Patch) -> None:
    rows, columns = positional(call, 2)
    vector_dtype(patch, rows)
    vector_dtype(patch, columns)
    patch.replace(rows, f"{patch.operand(rows)}[:, None]")
    patch.replace(call.func, patch.text(vars(call.func)["value"]))
    patch.title = "Let the ufunc broadcast a column against a row."


def at(call: ast.Call, ufunc: str, patch: Patch) -> None:
    target, indices, values = positional(call, 3)
    if ufunc not in ("add", "subtract", "multiply", *EXTREMES):
        raise Decline("only sums, differences, products and extremes are rewritten")
    if not (vector_dtype(patch, indices) or "").startswith("int"):
        raise Decline("its indices are not known to be signed integers", indices)
    held = vector_dtype(patch, target)
    given = kind_of(number_dtype(patch.project.type_of(values)) or vector_dtype(patch, values))
    if held not in WIDE or given is None or given > (kind_of(held) or 0):
        raise Decline("its array is not known to hold the values without a cast", target)
    if (kind_of(held) or 0) < 2:
        check_not_wider(patch, [values])
    use_helper(patch, call, f"_{ufunc}_at", AT.format(ufunc=ufunc))


def rename(patch: Patch, call: ast.Call, function: str) -> None:
    patch.replace(call.func, patch.names.of(f"numpy.{function}", call))
    patch.title = f"Write `np.{function}`."


def use_helper(patch: Patch, call: ast.Call, name: str, template: str) -> None:
    patch.replace(call.func, jitted_helper(patch, name, template, call))


def vector_dtype(patch: Patch, node: ast.expr) -> str | None:
    require_rank(patch, node, (1,))
    value = patch.project.type_of(node)
    return value.dtype if isinstance(value, Array) else None
