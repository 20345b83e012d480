"""Compiled helpers for NumPy's reductions along one axis, for arrays of any rank.

Along the first axis, whole rows are folded into the result, so that memory is read in order. Along
any other, and for what cannot be folded, each lane is reduced by itself. Neither allocates in its
loop, beyond what the reduction of one lane does.
"""

import ast

from numbafix.analysis.scopes import function_of
from numbafix.rewrite import layout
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
out = a[:1].copy()
for i in range(1, len(a)):
    np.{ufunc}(out, a[i : i + 1], out)
return out[0]
"""
_FOLD = """
out = np.{start}((1,) + a.shape[1:], {dtype})
for i in range(len(a)):
    np.{ufunc}(out, a[i : i + 1], out)
return out[0]{finish}
"""
_SPREAD = """
dtype = {dtype}  # float32 stays, and integers become float64
out = np.zeros((1,) + a.shape[1:], dtype)  # one row, so an array even if `a` is 1-D
{centre}for i in range(len(a)):
    for at in np.ndindex(a.shape[1:]):
        out[(0,) + at] += abs(a[(i,) + at]{offset}) ** 2
return {result}
"""
_MEAN = """
dtype = {dtype}  # float32 stays, and integers become float64
return np.divide(a.sum(axis=0, dtype=dtype), len(a))
"""
_LANES = """
out = np.empty({rest}, {dtype})
for at in np.ndindex({outer}):
    out[{target}] = {reduced}
return out{scalar}
"""
_NORMS = """
dtype = {dtype}  # float32 stays, and integers become float64
out = np.zeros({outer}, dtype)
for at in np.ndindex(out.shape):
    for x in a[{lane}]:
        out[at] += abs(x / 1) ** 2  # as a float, so that it cannot overflow
return np.sqrt(out[()])  # a number, if `a` has one dimension
"""


def along_axis(
    patch: Patch, name: str, subject: ast.expr, axis: int, rank: int | None, ddof: ast.expr | None
) -> str:
    """The text of a call that reduces `subject` along `axis`."""
    name = _SYNONYMS.get(name, name)
    if rank and not -rank <= axis < rank:
        raise Decline(f"the array has no axis {axis}")
    if rank and axis not in (0, -1) and axis % rank in (0, rank - 1):
        assume_rank(patch, subject, rank)  # the two ends have the fastest loops
        axis = 0 if axis % rank == 0 else -1
    body = (_folded(name, bool(ddof)) if axis == 0 else None) or _by_lanes(name, axis, bool(ddof))
    lines = [
        f'"""The same as np.{name}(a, axis={axis}{", ddof=ddof" if ddof else ""})."""',
        "a = np.asarray(a)",
        body.strip(),
    ]
    code = f"def __NAME__({'a, ddof' if ddof else 'a'}):\n" + layout.indented("\n".join(lines))
    where = f"axis{axis}" if axis >= 0 else "last_axis" if axis == -1 else f"back{-axis}"
    wanted = f"_{name.rpartition('.')[2]}_{where}{'_ddof' if ddof else ''}"
    helper = jitted_helper(patch, wanted, code, subject)
    return f"{helper}({', '.join(patch.item(given) for given in (subject, ddof) if given)})"


def assume_rank(patch: Patch, subject: ast.expr, rank: int) -> None:
    """For a rewrite that holds only for this rank, which one run may be all that shows."""
    function = function_of(subject)
    if function and patch.project.seen(function):
        patch.assume(f"`{ast.unparse(subject)}` is always a {rank}-D array", confirmed=True)


def _folded(name: str, ddof: bool) -> str | None:
    dtype = _DTYPES.get(name)
    if name in _EXTREMES:
        return _EXTREME.format(ufunc=_EXTREMES[name])
    if name in _FOLDS:
        return _FOLD.format(ufunc=_FOLDS[name][0], start=_FOLDS[name][1], dtype=dtype, finish="")
    if name == "mean":
        return _MEAN.format(dtype=dtype)
    if name == "linalg.norm":
        return _SPREAD.format(dtype=dtype, centre="", offset=" / 1", result="np.sqrt(out[0])")
    if name in ("std", "var"):
        variance = f"(out / {'max(len(a) - ddof, 0)' if ddof else 'len(a)'})[0]"
        return _SPREAD.format(
            dtype=dtype,
            centre=f"mean = np.expand_dims(a, 0).sum(axis=1, dtype={_FLOAT}) / len(a)\n",
            offset=" - mean[(0,) + at]",
            result=f"np.sqrt({variance})" if name == "std" else variance,
        )
    return None


def _by_lanes(name: str, axis: int, ddof: bool) -> str:
    if axis == -1:
        outer, lane = "a.shape[:-1]", "at"
    elif axis == 0:
        outer, lane = "a.shape[1:]", "(slice(None),) + at"
    else:
        split = axis if axis > 0 else axis + 1
        outer = f"a.shape[:{axis}] + a.shape[{axis + 1}:]"
        lane = f"at[:{split}] + (slice(None),) + at[{split}:]"
    reduced = f"np.{name}(a[{lane}])"
    if ddof:
        reduced = f"np.divide(np.var(a[{lane}]) * a.shape[{axis}], max(a.shape[{axis}] - ddof, 0))"
        reduced = f"np.sqrt({reduced})" if name == "std" else reduced
    if name == "linalg.norm":  # Numba's own needs SciPy, and takes only floats
        return _NORMS.format(outer=outer, dtype=_DTYPES[name], lane=lane)
    keeps_lanes = name in _LANE_DTYPES
    may_be_scalar = not keeps_lanes and axis in (0, -1)
    return _LANES.format(
        rest="a.shape" if keeps_lanes else outer,
        dtype=_LANE_DTYPES.get(name) or _DTYPES[name],
        outer=outer if keeps_lanes else "out.shape",
        target=lane if keeps_lanes else "at",
        reduced=reduced,
        scalar="[()]  # a number, if `a` has one dimension" if may_be_scalar else "",
    )
