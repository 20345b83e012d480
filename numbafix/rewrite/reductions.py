"""Compiled helpers for NumPy's reductions along one axis, for arrays of any rank.

Along the first axis, whole rows are folded into the result, so that memory is read in order. Along
any other, and for what cannot be folded, each lane is reduced by itself. Neither allocates in its
loop, beyond what the reduction of one lane does.
"""

import ast

from numbafix.rewrite import layout
from numbafix.rewrite.checks import check_rank
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.kernels import jitted_helper
from numbafix.rewrite.patch import Patch

_SAME, _BOOL = "a.dtype", "np.bool_"
_FLOAT = "(a[:0] / 1).dtype"  # float32 stays as it is, and integers become float64
_WIDE = "a[:0].cumsum().dtype"  # small integers become int64

# The dtype of each reduction's result.
_DTYPES = {
    **dict.fromkeys(("max", "min", "nanmax", "nanmin", "ptp"), _SAME),
    **dict.fromkeys(("mean", "median", "nanmean", "nanmedian"), _FLOAT),
    **dict.fromkeys(("std", "var", "nanstd", "nanvar", "linalg.norm"), "np.abs(a[:0] / 1).dtype"),
    **dict.fromkeys(("prod", "nansum", "nanprod"), _WIDE),
    **dict.fromkeys(("any", "all"), _BOOL),
}
# These keep the shape: each lane becomes a lane.
_LANE_DTYPES = {"cumsum": _WIDE, "cumprod": _WIDE, "sort": _SAME, "argsort": "np.intp"}
_SYNONYMS = {"amax": "max", "amin": "min", "average": "mean"}
REDUCTIONS = frozenset(
    [*_DTYPES, *_LANE_DTYPES, *_SYNONYMS, "sum", "argmax", "argmin", "count_nonzero"]
)

_EXTREMES = {"max": "maximum", "min": "minimum", "nanmax": "fmax", "nanmin": "fmin"}
_FOLDS = {
    "any": ("logical_or", "zeros"),
    "all": ("logical_and", "ones"),
    "prod": ("multiply", "ones"),
}

# Numba takes the output of a ufunc only by position.
_EXTREME = """
if len(a) == 0:
    raise ValueError("zero-size array to reduction operation")
result = a[:1].copy()  # a slice, so that it is an array even if `a` is 1-D
for i in range(1, len(a)):
    np.{ufunc}(result, a[i : i + 1], result)
return result[0]
"""
_FOLD = """
result = np.{start}((1,) + a.shape[1:], {dtype})  # an array even if `a` is 1-D
for i in range(len(a)):
    np.{ufunc}(result, a[i : i + 1], result)
return result[0]
"""
_FLOAT_TYPE = "float_type = {dtype}  # float32 stays, integers become float64"
_MEAN = "np.divide(a.sum(axis=0, dtype=float_type), len(a))"
_SPREAD = """
mean = np.asarray({mean})
squares = np.zeros_like(mean.real)
for index, value in np.ndenumerate(a):
    column = index[1:]
    squares[column] += abs(value - mean[column]) ** 2
return {result}
"""
_NORM = """
squares = np.zeros({shape}, float_type)
{loop}
return np.sqrt(squares)
"""
_SQUARE = "abs(value * 1.0) ** 2  # floats do not overflow"
_LANES = """
result = np.empty({shape}, {dtype})
for index in np.ndindex({outer}):
    {naming}result[{target}] = {reduced}
return result{scalar}
"""


def along_axis(
    patch: Patch, name: str, subject: ast.expr, axis: int, rank: int | None, ddof: ast.expr | None
) -> str:
    """The text of a call that reduces `subject` along `axis`."""
    name = _SYNONYMS.get(name, name)
    if rank and not -rank <= axis < rank:
        raise Decline(f"the array has no axis {axis}")
    if rank and axis not in (0, -1) and axis % rank in (0, rank - 1):
        check_rank(patch, subject, rank)
        axis = 0 if axis % rank == 0 else -1  # the two ends have the fastest loops
    options = f"axis={axis}{', ddof=ddof' if ddof else ''}"
    lines = [
        f'"""The same as np.{name}(a, {options}), which Numba does not compile."""',
        "a = np.asarray(a)",
        *(part.strip() for part in _body(name, axis, ddof=bool(ddof))),
    ]
    code = f"def __NAME__({'a, ddof' if ddof else 'a'}):\n" + layout.indented("\n".join(lines))
    where = "last_axis" if axis == -1 else f"axis_{axis}".replace("-", "minus_")
    wanted = f"_{name.rpartition('.')[2]}_along_{where}{'_with_ddof' if ddof else ''}"
    helper = jitted_helper(patch, wanted, code, subject)
    return f"{helper}({', '.join(patch.item(given) for given in (subject, ddof) if given)})"


def _body(name: str, axis: int, *, ddof: bool) -> list[str]:
    dtype = _DTYPES.get(name)
    if name == "linalg.norm":  # Numba's own needs SciPy, and takes only floats
        norm = _NORM.format(shape=_other_axes(axis), loop=_sum_of_squares(axis))
        return [_FLOAT_TYPE.format(dtype=dtype), norm]
    if axis == 0 and name in _EXTREMES:
        return [_EXTREME.format(ufunc=_EXTREMES[name])]
    if axis == 0 and name in _FOLDS:
        return [_FOLD.format(ufunc=_FOLDS[name][0], start=_FOLDS[name][1], dtype=dtype)]
    if axis == 0 and name == "mean":
        return [_FLOAT_TYPE.format(dtype=_FLOAT), f"return {_MEAN}"]
    if axis == 0 and name in ("std", "var"):
        variance = f"np.divide(squares, {'max(len(a) - ddof, 0)' if ddof else 'len(a)'})"
        result = f"np.sqrt({variance})" if name == "std" else variance
        return [_FLOAT_TYPE.format(dtype=_FLOAT), _SPREAD.format(mean=_MEAN, result=result)]
    return [_by_lanes(name, axis, ddof=ddof)]


def _by_lanes(name: str, axis: int, *, ddof: bool) -> str:
    lane, naming = _lane(axis)
    reduced = f"np.{name}(a[{lane}])"
    if ddof:
        reduced = f"np.divide(np.var(a[{lane}]) * a.shape[{axis}], max(a.shape[{axis}] - ddof, 0))"
        reduced = f"np.sqrt({reduced})" if name == "std" else reduced
    outer, keeps_lanes = _other_axes(axis), name in _LANE_DTYPES
    may_be_scalar = not keeps_lanes and axis in (0, -1)
    return _LANES.format(
        shape="a.shape" if keeps_lanes else outer,
        dtype=_LANE_DTYPES.get(name) or _DTYPES[name],
        outer=outer if keeps_lanes else "result.shape",
        naming=naming,
        target=lane if keeps_lanes else "index",
        reduced=reduced,
        scalar="[()]  # a number, if `a` is 1-D" if may_be_scalar else "",
    )


def _sum_of_squares(axis: int) -> str:
    if axis == 0:
        return f"for index, value in np.ndenumerate(a):\n    squares[index[1:]] += {_SQUARE}"
    lane, naming = _lane(axis)
    inner = f"{naming}for value in a[{lane}]:\n        squares[index] += {_SQUARE}"
    return f"for index in np.ndindex(squares.shape):\n    {inner}"


def _other_axes(axis: int) -> str:
    before = [f"a.shape[:{axis}]"] if axis != 0 else []
    after = [f"a.shape[{axis + 1}:]"] if axis != -1 else []
    return " + ".join(before + after)


def _lane(axis: int) -> tuple[str, str]:
    """The subscript of the lane at `index` on the other axes, and a line that defines it."""
    if axis == -1:
        return "index", ""
    split = axis if axis >= 0 else axis + 1
    between = f"index[:{split}] + (slice(None),) + index[{split}:]"
    lane = between if axis else "(slice(None),) + index"
    return "lane", f"lane = {lane}  # `:` on axis {axis}\n    "
