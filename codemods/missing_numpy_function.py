import ast
from collections.abc import Iterator
from functools import partial

from numbafix import facts
from numbafix.analysis import tree
from numbafix.analysis.effects import has_effects
from numbafix.analysis.modules import Module
from numbafix.analysis.numpy_calls import NumpyCall, numpy_calls
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import number_dtype
from numbafix.model import Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.kernels import jitted_helper
from numbafix.rewrite.patch import Patch
from numbafix.rewrite.requirements import positional, require_integer, require_rank
from numbafix.rule import Example, Problem, rule

EXAMPLE = Example(
    """
    import numpy as np
    from numba import njit

    @njit
    def cycles(n):
        return np.tile(np.arange(3), n)

    print(cycles(2))
    """,
    '''
    import numpy as np
    from numba import njit


    @njit
    def _tile(a, times):
        """The same as np.tile, for a 1-D array."""
        return np.repeat(a, times).reshape(len(a), times).T.flatten()


    @njit
    def cycles(n):
        return _tile(np.arange(3), n)

    print(cycles(2))
    ''',
)

TILE = '''
def __NAME__(a, times):
    """The same as np.tile, for a 1-D array."""
    return np.repeat(a, times).reshape(len(a), times).T.flatten()
'''
TILE_GRID = '''
def __NAME__(a, times):
    """The same as np.tile, for a pair of counts and an array of up to two axes."""
    if min(times) < 0:
        raise ValueError("counts cannot be negative")
    block = np.atleast_2d(a)
    rows, columns = block.shape
    tiled = np.empty((times[0] * rows, times[1] * columns), a.dtype)
    for i in range(tiled.shape[0]):
        for j in range(tiled.shape[1]):
            tiled[i, j] = block[i % rows, j % columns]
    return tiled
'''
UNRAVEL = '''
def __NAME__(index, shape):
    """The same as np.unravel_index, for one index and two axes."""
    if not 0 <= index < shape[0] * shape[1]:
        raise ValueError("index is out of bounds")
    return divmod(index, shape[1])
'''
MESHGRID = '''
def __NAME__(x, y):
    """The same as np.meshgrid(x, y, indexing="{indexing}")."""
    xs = np.repeat(x, len(y)).reshape(len(x), len(y))
    ys = np.repeat(y, len(x)).reshape(len(y), len(x))
    return {grids}
'''
GRIDS = {"xy": "xs.T.copy(), ys", "ij": "xs, ys.T.copy()"}
PAD_WITH_VALUE = '''
def __NAME__(a, before, after, value):
    """The same as np.pad with a constant, for a {rank}-D array."""
    if before < 0 or after < 0:
        raise ValueError("widths cannot be negative")
    padded = np.full({shape}, value, a.dtype)
    padded[{inside}] = a
    return padded
'''
PAD_WITH_ITEMS = '''
def __NAME__(a, before, after):
    """The same as np.pad with mode="{mode}", for a {rank}-D array."""

    def sources(n):
        if before < 0 or after < 0 or (n == 0 and before + after > 0):
            raise ValueError("cannot pad an empty axis, or by a negative width")
        at = np.arange(-before, n + after){folding}

    return {picked}
'''
FOLDINGS = {
    "edge": "\n        return np.minimum(np.maximum(at, 0), n - 1)",
    "wrap": "\n        return at % n",
    "reflect": " % max(2 * n - 2, 1)\n        return np.minimum(at, 2 * n - 2 - at)",
    "symmetric": " % (2 * n)\n        return np.minimum(at, 2 * n - 1 - at)",
}


@rule("missing-numpy-function", "numpy", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """Compiled code calls `np.pad`, `np.meshgrid`, `np.tile` or `np.unravel_index`.

    Numba has none of them. Their everyday uses, on one or two axes, get a small compiled helper.
    NumPy's other missing functions are reported as `unsupported-library`.
    """
    rewrites = {"pad": pad, "meshgrid": meshgrid, "tile": tile, "unravel_index": unravel_index}
    if facts.KNOWN_NUMPY_SUPPORT.include(project.target):
        for call in numpy_calls(project, module, rewrites):
            if call.receiver is None:
                message = f"Numba does not compile {call.label}."
                remedy = "Use a compiled helper that does the same."
                yield Problem(call.node, message, remedy, partial(rewrites[call.name], call))


def tile(call: NumpyCall, patch: Patch) -> None:
    array, times = positional(call.node, 2)
    is_pair = isinstance(times, ast.Tuple) and len(times.elts) == 2
    require_rank(patch, array, (1, 2) if is_pair else (1,))
    for count in vars(times)["elts"] if is_pair else [times]:
        require_integer(patch, count)
    name, template = ("_tile_grid", TILE_GRID) if is_pair else ("_tile", TILE)
    patch.replace(call.node.func, jitted_helper(patch, name, template, call.node))


def unravel_index(call: NumpyCall, patch: Patch) -> None:
    index, shape = positional(call.node, 2)
    require_integer(patch, index)
    if len(getattr(patch.project.type_of(shape), "items", ())) != 2:
        raise Decline("its shape is not known to have two axes", shape)
    patch.replace(call.node.func, jitted_helper(patch, "_unravel_index", UNRAVEL, call.node))


def meshgrid(call: NumpyCall, patch: Patch) -> None:
    axes = positional(call.node, 2, "indexing")
    indexing = tree.literal(call.argument(None, "indexing") or ast.Constant("xy"))
    if not isinstance(indexing, str) or indexing not in GRIDS:
        raise Decline("`indexing` is not a constant")
    for axis in axes:
        require_rank(patch, axis, (1,))
    template = MESHGRID.format(indexing=indexing, grids=GRIDS[indexing])
    helper = jitted_helper(patch, f"_meshgrid_{indexing}", template, call.node)
    patch.replace(call.node, f"{helper}({', '.join(map(patch.item, axes))})")


def pad(call: NumpyCall, patch: Patch) -> None:
    array, width = call.argument(0, "array"), call.argument(1, "pad_width")
    mode, value = call.argument(2, "mode"), call.argument(None, "constant_values")
    if array is None or width is None or len(call.given) != 2 + bool(mode) + bool(value):
        raise Decline("it has options that the helper lacks")
    rank = require_rank(patch, array, (1, 2))
    widths = width.elts if isinstance(width, ast.Tuple) and len(width.elts) == 2 else [width] * 2
    for part in widths:
        require_integer(patch, part)
    if any(has_effects(patch.project, part) for part in call.given):
        raise Decline("its arguments have effects; give them names first")
    arguments = list(map(patch.item, [array, *widths]))
    match tree.literal(mode) if mode else "constant":
        case "constant" if value is None or number_dtype(patch.project.type_of(value)):
            name, template = "_pad", with_value(rank)
            arguments.append(patch.item(value) if value else "0")
        case str(how) if how in FOLDINGS and value is None:
            picked = "a[sources(len(a))]" + "[:, sources(a.shape[1])]" * (rank - 1)
            parts = {"mode": how, "rank": rank, "folding": FOLDINGS[how], "picked": picked}
            name, template = f"_pad_{how}", PAD_WITH_ITEMS.format(**parts)
        case _:
            raise Decline("it pads with neither one number nor the array's own items")
    helper = jitted_helper(patch, f"{name}_{rank}d", template, call.node)
    patch.replace(call.node, f"{helper}({', '.join(arguments)})")


def with_value(rank: int) -> str:
    lengths = [f"a.shape[{axis}]" for axis in range(rank)]
    shape = ", ".join(f"before + {length} + after" for length in lengths)
    inside = ", ".join(f"before : before + {length}" for length in lengths)
    return PAD_WITH_VALUE.format(
        rank=rank, shape=f"({shape})" if rank > 1 else shape, inside=inside
    )
