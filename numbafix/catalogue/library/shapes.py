"""Making, joining, padding and rearranging arrays."""

from typing import Annotated, Any, Literal

import numpy as np

from numbafix.catalogue.domains import (
    ARRAY,
    COUNT,
    NUMBER,
    REAL,
    SIGNED,
    VECTOR,
    Array,
    Axis,
    Count,
    DType,
    Finite,
    Flag,
    Integer,
    Lists,
    Number,
    Pair,
    Positive,
    RealArray,
    Reals,
    Samples,
    Sequences,
    Shape,
    Signal,
    Tuples,
    Values,
    Vector,
)
from numbafix.catalogue.entries import replaces, replaces_each

Edge = Annotated[Any, Values((1, 2, 3))]
Widths = Annotated[Any, Values((0, 1, 2), "i", 0, 7, shortest=1)]
Fill = Annotated[Any, Values((0,), "i", 0, 6)]
Mode = Literal["edge", "wrap", "reflect", "symmetric"]
Order = Literal["F"]
Parts = Annotated[Any, Lists(ARRAY)]
Rows = Annotated[Any, Lists(VECTOR)]


@replaces("numpy.array", overrides=True)
def copied(object: Array) -> Any:
    return object.copy()


@replaces("numpy.array", overrides=True)
@replaces("numpy.astype", "numpy.ndarray.astype")
def converted(array: RealArray, dtype: DType, /) -> Any:
    return array.astype(dtype)


@replaces("numpy.ndarray.astype", "numpy.astype")
def as_dtype(array: RealArray, dtype: DType, /, copy: Literal[False]) -> Any:
    return np.asarray(array, dtype)


@replaces_each(
    "numpy.{}",
    ("float32", "float64", "int32", "int64", "complex128"),
    function="np.{}",
    signature="value, /",
)
def cast(value: Annotated[Any, Values(None, REAL, nan=False)], /, *, function: Any) -> Any:
    return np.asarray(value, function)


@replaces("numpy.asanyarray")
def asanyarray(a: Array) -> Any:
    return np.asarray(a)


@replaces("numpy.array")
def at_least(object: Annotated[Any, Values((0, 1, 2, 3))], ndmin: Literal[1, 2]) -> Any:
    if ndmin == 1:
        return np.atleast_1d(np.asarray(object)).copy()
    return np.atleast_2d(np.asarray(object)).copy()


@replaces("numpy.array", "numpy.asarray", "numpy.stack")
def stacked(parts: Annotated[Any, Tuples(ARRAY)], /) -> Any:
    return np.stack(parts)


@replaces("numpy.array", "numpy.asarray", "numpy.stack")
def stack_list(parts: Annotated[Any, Lists(ARRAY, shortest=1)], /) -> Any:
    if len(parts) == 0:
        raise ValueError("an empty list does not show the shape of its arrays")
    ends = np.empty(0, parts[0].dtype), np.empty(0, parts[-1].dtype)  # alike, once compiled
    out = np.empty((len(parts), parts[0].size), np.concatenate(ends).dtype)
    for i, part in enumerate(parts):
        if part.shape != parts[0].shape:
            raise ValueError("all input arrays must have the same shape")
        for j, value in enumerate(part.flat):
            out[i, j] = value
    return out.reshape((len(parts), *parts[0].shape))


@replaces("numpy.array", "numpy.asarray")
def array_from_rows(rows: Annotated[Any, Lists(Sequences(NUMBER), shortest=1)], /) -> Any:
    width = len(rows[0]) if len(rows) else 0
    items = []
    for row in rows:
        if len(row) != width:
            raise ValueError("the rows differ in length")
        items.extend(row)
    return np.array(items).reshape(len(rows), width)


@replaces("numpy.fromiter")
def fromiter(iter: Reals, dtype: DType) -> Any:
    return np.array(list(iter), dtype)


@replaces("numpy.stack")
def stack_along(arrays: Annotated[Any, Lists(Values((1, 2)))], axis: Literal[1, -1]) -> Any:
    out = stack_list(arrays)
    if axis == 1:
        return np.swapaxes(out, 0, 1).copy()
    return out.reshape(len(out), out[0].size).T.copy().reshape((*out.shape[1:], len(out)))


@replaces("numpy.column_stack")
def column_stack(tup: Rows) -> Any:
    assert tup[0].ndim == 1
    return stack_list(tup).T.copy()


@replaces("numpy.concatenate", "numpy.concat")
def concatenate(arrays: Parts, /) -> Any:
    if len(arrays) == 0:
        raise ValueError("need at least one array to concatenate")
    rows = 0
    for part in arrays:
        if part.shape[1:] != arrays[0].shape[1:]:
            raise ValueError("the arrays must agree in all dimensions but the first")
        rows += len(part)
    out = np.empty((rows, *arrays[0].shape[1:]), arrays[0].dtype)
    flat, filled = out.ravel(), 0
    for part in arrays:
        for value in part.flat:
            flat[filled] = value
            filled += 1
    return out


@replaces("numpy.concatenate", "numpy.concat")
def concatenate_along(arrays: Parts, /, axis: Axis) -> Any:
    joined = concatenate([np.swapaxes(part, 0, axis) for part in arrays])
    return np.swapaxes(joined, 0, axis).copy()


@replaces("numpy.concatenate", "numpy.concat")
def concatenate_flat(
    arrays: Annotated[Any, Tuples(ARRAY, (2,), mixed=True)], /, axis: Literal[None]
) -> Any:
    return np.concatenate((arrays[0].ravel(), arrays[1].ravel()))


@replaces("numpy.hstack")
def hstack(tup: Parts) -> Any:
    if len(tup) == 0:
        raise ValueError("need at least one array to concatenate")
    return concatenate_along(tup, min(tup[0].ndim - 1, 1))


@replaces("numpy.vstack", "numpy.row_stack")
def vstack(tup: Parts) -> Any:
    return concatenate([np.atleast_2d(part) for part in tup])


@replaces("numpy.vstack", "numpy.row_stack")
def vstack_pair(tup: Annotated[Any, Tuples(Values((1, 2)), (2,), mixed=True)]) -> Any:
    return np.vstack((np.atleast_2d(tup[0]), np.atleast_2d(tup[1])))


@replaces("numpy.block")
def block(
    arrays: Annotated[Any, Lists(Lists(Values((2,), shortest=1), shortest=1), shortest=1)],
) -> Any:
    return concatenate([concatenate_along(row, 1) for row in arrays])


@replaces("numpy.tile")
def tile(A: Annotated[Any, Values((0, 1, 2, 3))], reps: Count) -> Any:
    block = np.ascontiguousarray(np.asarray(A))
    width = block.shape[-1]
    rows = block.reshape(block.size // max(width, 1), width)
    out = np.empty((len(rows), reps, width), block.dtype)
    for i in range(len(rows)):
        for k in range(reps):
            for j in range(width):
                out[i, k, j] = rows[i, j]
    return out.reshape((*block.shape[:-1], reps * width))


@replaces("numpy.tile")
def tile_grid(A: Annotated[Any, Values((1, 2))], reps: Pair) -> Any:
    block = np.atleast_2d(A)
    rows, columns = block.shape
    out = np.empty((reps[0], rows, reps[1], columns), A.dtype)
    for down, i, across in np.ndindex(out.shape[:3]):
        for j in range(columns):
            out[down, i, across, j] = block[i, j]
    return out.reshape(reps[0] * rows, reps[1] * columns)


@replaces("numpy.tile")
def tile_box(A: Edge, reps: Annotated[Any, Tuples(COUNT, (3,))]) -> Any:
    block = A.copy().reshape((1, 1, *A.shape)[-3:])
    n, m, k = block.shape
    out = np.empty((reps[0], n, reps[1], m, reps[2], k), A.dtype)
    for index in np.ndindex(out.shape):
        out[index] = block[index[1], index[3], index[5]]
    return out.reshape(reps[0] * n, reps[1] * m, reps[2] * k)


def _sources(length: int, before: int, after: int, mode: str) -> Any:
    """For each place on a padded axis, the index of the item that it repeats."""
    if before < 0 or after < 0 or (length == 0 and before + after > 0):
        raise ValueError("cannot pad an empty axis, or by a negative width")
    at = np.arange(-before, length + after)
    if mode == "edge":
        return np.minimum(np.maximum(at, 0), length - 1)
    if mode == "wrap":
        return at % max(length, 1)
    overlap = 2 if mode == "reflect" else 0
    at %= max(2 * length - overlap, 1)
    return np.minimum(at, 2 * length - 1 - overlap // 2 - at)


@replaces("numpy.pad")
def pad(array: Edge, pad_width: Widths, constant_values: Fill = 0) -> Any:
    widths = np.broadcast_to(pad_width, (array.ndim, 2))
    if widths.min() < 0:
        raise ValueError("widths cannot be negative")
    block = array.copy().reshape((1, 1, *array.shape)[-3:])
    before, sizes = np.zeros(3, np.int64), np.array(block.shape)
    before[3 - array.ndim :] = widths[:, 0]
    sizes[3 - array.ndim :] += widths[:, 0] + widths[:, 1]
    out = np.full((sizes[0], sizes[1], sizes[2]), constant_values, array.dtype)
    for i, j in np.ndindex(block.shape[:2]):
        for k in range(block.shape[2]):
            out[before[0] + i, before[1] + j, before[2] + k] = block[i, j, k]
    if array.ndim == 1:
        return out[0, 0]
    return out[0] if array.ndim == 2 else out


@replaces("numpy.pad")
def pad_floats(
    array: Annotated[Any, Values((1, 2, 3), "fc")],
    pad_width: Widths,
    constant_values: Number,
) -> Any:
    return pad(array, pad_width, constant_values)


@replaces("numpy.pad")
def pad_integers(
    array: Annotated[Any, Values((1, 2, 3), "i")],
    pad_width: Widths,
    constant_values: Annotated[Any, Values((0,), "f", nan=False)],
) -> Any:
    return pad(array, pad_width, int(constant_values))


@replaces("numpy.pad")
def pad_ends(
    array: Vector,
    pad_width: Annotated[Any, Values((0, 1), "i", 0, 3, shortest=1)],
    constant_values: Annotated[Any, Values((1,), "i", 0, 6, shortest=1)],
) -> Any:
    widths, values = np.broadcast_to(pad_width, (2,)), np.broadcast_to(constant_values, (2,))
    before, after = (
        np.full(widths[0], values[0], array.dtype),
        np.full(widths[1], values[1], array.dtype),
    )
    return np.concatenate((before, array, after))


@replaces("numpy.pad")
def pad_repeating(array: Edge, pad_width: Widths, mode: Mode) -> Any:
    widths, out = np.broadcast_to(pad_width, (array.ndim, 2)), array.copy()
    for axis in range(array.ndim):
        sources = _sources(array.shape[axis], widths[axis, 0], widths[axis, 1], mode)
        out = np.ascontiguousarray(np.swapaxes(np.swapaxes(out, 0, axis)[sources], 0, axis))
    return out


@replaces("numpy.meshgrid")
def meshgrid(
    x: Vector, y: Vector, /, indexing: Literal["xy", "ij"] = "xy", sparse: Flag = False
) -> Any:
    if sparse:
        if indexing == "ij":
            return x.copy().reshape(len(x), 1), y.copy().reshape(1, len(y))
        return x.copy().reshape(1, len(x)), y.copy().reshape(len(y), 1)
    shape = (len(x), len(y)) if indexing == "ij" else (len(y), len(x))
    xs, ys = np.empty(shape, x.dtype), np.empty(shape, y.dtype)
    for i, j in np.ndindex(shape):
        xs[i, j], ys[i, j] = (x[i], y[j]) if indexing == "ij" else (x[j], y[i])
    return xs, ys


@replaces("numpy.meshgrid")
def meshgrid_3d(x: Vector, y: Vector, z: Vector, /, indexing: Literal["xy", "ij"] = "xy") -> Any:
    shape = (len(x), len(y), len(z)) if indexing == "ij" else (len(y), len(x), len(z))
    xs, ys, zs = np.empty(shape, x.dtype), np.empty(shape, y.dtype), np.empty(shape, z.dtype)
    for i, j, k in np.ndindex(shape):
        xs[i, j, k], ys[i, j, k] = (x[i], y[j]) if indexing == "ij" else (x[j], y[i])
        zs[i, j, k] = z[k]
    return xs, ys, zs


@replaces("numpy.indices")
def indices(dimensions: Shape) -> Any:
    out = np.empty((len(dimensions), *dimensions), np.int64)
    for index in np.ndindex(out.shape):
        out[index] = index[index[0] + 1]
    return out


@replaces("numpy.squeeze")
def squeeze(a: Annotated[Any, Values((2, 3), shortest=1)], axis: Literal[0, 1, 2, -1]) -> Any:
    if a.shape[axis] != 1:
        raise ValueError("cannot squeeze out an axis whose size is not one")
    if axis == 0:
        return a[0]
    if axis == 1:
        return a[:, 0]
    return a[:, :, 0] if axis == 2 else a[..., 0]


@replaces("numpy.expand_dims")
def expand_dims(a: Array, axis: Annotated[Any, Tuples(COUNT, (2,))]) -> Any:
    first, second = axis[0] % (a.ndim + 2), axis[1] % (a.ndim + 2)
    if first == second or max(axis) >= a.ndim + 2:
        raise ValueError("an axis is repeated, or out of bounds")
    return np.expand_dims(np.expand_dims(a, min(first, second)), max(first, second))


@replaces("numpy.moveaxis")
def moveaxis(a: Array, source: Axis, destination: Axis) -> Any:
    if not -a.ndim <= min(source, destination) <= max(source, destination) < a.ndim:
        raise ValueError("axis is out of bounds")
    moved, start, end = a, source % a.ndim, destination % a.ndim
    step = 1 if start < end else -1
    for i in range(start, end, step):
        moved = np.swapaxes(moved, i, i + step)
    return moved


@replaces("numpy.rollaxis")
def rollaxis(a: Array, axis: Axis, start: Axis = 0) -> Any:
    if not -a.ndim <= start <= a.ndim:
        raise ValueError("start is out of bounds")
    end = start + a.ndim if start < 0 else start
    return moveaxis(a, axis, end - 1 if axis % a.ndim < end else end)


@replaces("numpy.matrix_transpose", "numpy.linalg.matrix_transpose")
def matrix_transpose(x: Array, /) -> Any:
    return np.swapaxes(x, -1, -2)


@replaces("numpy.flip")
def flip(m: Array, axis: Literal[0, 1, 2, -1]) -> Any:
    if axis == 0:
        return m[::-1]
    if axis == 1:
        return m[:, ::-1]
    return m[:, :, ::-1] if axis == 2 else m[..., ::-1]


@replaces("numpy.flip")
def flip_along(m: Array, axis: Annotated[Any, Values((0,), "i", -2, 2)]) -> Any:
    return np.swapaxes(np.swapaxes(m, 0, axis)[::-1], 0, axis)


@replaces("numpy.roll")
def roll_both(
    a: Annotated[Any, Values((2, 3))],
    shift: Annotated[Any, Tuples(Values((0,), "i"), (2,))],
    axis: Annotated[Any, Tuples(Values((0,), "i", 0, 1), (2,))],
) -> Any:
    out = a.copy()
    for k in range(2):
        rows = np.swapaxes(out, 0, axis[k])
        out = np.swapaxes(rows[np.roll(np.arange(len(rows)), shift[k])], 0, axis[k]).copy()
    return out


@replaces("numpy.roll")
def roll_by_vector(
    a: Annotated[Any, Values((2, 3))],
    shift: Annotated[Any, Values((1,), "i", shortest=1)],
    axis: Annotated[Any, Tuples(Values((0,), "i", 0, 1), (2,))],
) -> Any:
    steps = np.broadcast_to(shift, (2,))
    return roll_both(a, (steps[0], steps[1]), axis)


@replaces("numpy.rot90")
def rot90(
    m: Annotated[Any, Values((3,))],
    axes: Annotated[Any, Tuples(Values((0,), "i", 0, 2), (2,))],
    k: Integer = 1,
) -> Any:
    if axes[0] % 3 == axes[1] % 3:
        raise ValueError("the axes must be different")
    turned = m[:, :, :]
    for _ in range(k % 4):
        flipped = np.swapaxes(np.swapaxes(turned, 0, axes[1])[::-1], 0, axes[1])
        turned = np.swapaxes(flipped, axes[0], axes[1])
    return turned


@replaces("numpy.ndarray.flatten")
def flatten_by_columns(a: Array, /, order: Order) -> Any:
    return a.T.flatten()


@replaces("numpy.ravel")
def ravel_by_columns(a: Array, order: Order) -> Any:
    return a.T.ravel()


@replaces("numpy.reshape", "numpy.ndarray.reshape")
def reshape_to_vector(a: Array, size: Literal[-1], /, order: Order) -> Any:
    return a.T.ravel()


@replaces("numpy.reshape", "numpy.ndarray.reshape")
def reshape_by_columns(
    a: Array, shape: Annotated[Any, Tuples(Values((0,), "i", -1, 2))], /, order: Order
) -> Any:
    return np.ascontiguousarray(a.T).reshape(shape[::-1]).T


@replaces("numpy.ndarray.reshape")
def reshape_to_matrix(
    a: Annotated[Any, Values(shortest=1)],
    rows: Annotated[Any, Values((0,), "i", -1, 1)],
    columns: Annotated[Any, Values((0,), "i", -1, 1)],
    /,
    order: Order,
) -> Any:
    return np.ascontiguousarray(a.T).reshape(columns, rows).T


@replaces("numpy.zeros_like", presets={"function": "np.zeros"})
@replaces("numpy.ones_like", presets={"function": "np.ones"})
def reshaped_like(a: Array, /, shape: Shape, *, function: Any) -> Any:
    return function(shape, a.dtype)


@replaces("numpy.full")
def full(shape: Shape, fill_value: Vector) -> Any:
    return np.broadcast_to(fill_value, shape).copy()


@replaces("numpy.ndim")
def ndim(a: Annotated[Any, Values((0, 1, 2, 3))]) -> Any:
    return np.asarray(a).ndim


@replaces("numpy.size")
def size(a: Array, axis: Axis) -> Any:
    return a.shape[axis]


@replaces("numpy.isfortran")
def isfortran(a: Array) -> Any:
    return a.flags.f_contiguous and not a.flags.c_contiguous


@replaces("numpy.ndarray.tolist")
def tolist(a: Annotated[Any, Values((1,), "bifc")], /) -> Any:
    return [value.item() for value in a]


@replaces("numpy.ndarray.tolist")
def to_rows(a: Annotated[Any, Values((2,), "bifc")], /) -> Any:
    return [[value.item() for value in row] for row in a]


@replaces("numpy.linspace")
def linspace(
    start: Finite, stop: Finite, num: Count = 50, endpoint: Flag = True, retstep: Flag = False
) -> Any:
    if num < 0:
        raise ValueError("the number of samples must be non-negative")
    if retstep:
        gaps = num - 1 if endpoint else num
        step = (stop - start) / gaps if gaps > 0 else np.nan
        return np.linspace(start * 1.0, stop * 1.0, num if endpoint else num + 1)[:num], step
    return np.linspace(start * 1.0, stop * 1.0, num if endpoint else num + 1)[:num]


@replaces("numpy.linspace")
def linspace_between(
    start: Signal, stop: Signal, num: Annotated[Any, Values((0,), "i", 2, 5)] = 50
) -> Any:
    first, last = np.broadcast_arrays(start.astype(np.float64), stop.astype(np.float64))
    out = np.empty((num, len(first)))
    for j in range(len(first)):
        out[:, j] = np.linspace(first[j], last[j], num)
    return out


@replaces("numpy.logspace")
def logspace(
    start: Finite, stop: Finite, num: Count = 50, endpoint: Flag = True, base: Positive = 10.0
) -> Any:
    if num < 0:
        raise ValueError("the number of samples must be non-negative")
    return base ** np.linspace(start * 1.0, stop * 1.0, num if endpoint else num + 1)[:num]


@replaces("numpy.geomspace")
def geomspace(start: Positive, stop: Positive, endpoint: Literal[False], num: Count = 50) -> Any:
    return np.geomspace(start * 1.0, stop * 1.0, num + 1)[:-1]


@replaces("numpy.fromfunction")
def fromfunction(
    function: Annotated[Any, Samples("function", ("lambda i, j: i * 2 - j",))], shape: Pair
) -> Any:
    grid = indices(shape).astype(np.float64)
    return function(grid[0], grid[1])


@replaces("numpy.apply_along_axis")
def apply_along_axis(
    func1d: Annotated[Any, Samples("function", ("lambda v: v.sum()", "lambda v: v[::-1] * 2"))],
    axis: Axis,
    arr: Annotated[Any, Values((2,), SIGNED, shortest=1)],
    /,
) -> Any:
    lanes = np.swapaxes(arr, axis, 1)
    if len(lanes) == 0:
        raise ValueError("there is no lane to apply the function to")
    stack = stack_list([np.asarray(func1d(lane)) for lane in lanes])
    assert stack.ndim <= 2
    return stack.T.copy() if axis % 2 == 0 else stack
