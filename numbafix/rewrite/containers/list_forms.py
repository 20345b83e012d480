"""What a plain list should become for compiled code, chosen by what is done with it."""

import ast
from dataclasses import dataclass
from enum import Enum, auto

from numbafix.analysis import tree
from numbafix.analysis.containers.sharing import sources
from numbafix.analysis.containers.usage import Does, Usage, usage_of
from numbafix.analysis.flow import reaching, reads_of
from numbafix.analysis.methods import is_typed_by_numba
from numbafix.analysis.types.algebra import has_fractions, kind_of, nesting, number_dtype
from numbafix.rewrite import layout
from numbafix.rewrite.containers.type_names import numba_type, numpy_dtype, storable
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.values import (
    BIGINT,
    BOOL,
    INT,
    NOTHING,
    UNKNOWN,
    Array,
    ListOf,
    Scalar,
    TupleOf,
    Type,
    join_all,
    options,
)

_TYPED_ROWS = '''
def __NAME__(rows, dtype):
    """Each row as an array of at least this dtype, in a list that Numba accepts."""
    arrays = [<numpy.array>(row) for row in rows]
    dtype = <numpy.result_type>(dtype, *{array.dtype for array in arrays if array.size})
    typed = <numba.typed.List>.empty_list(<numba.from_dtype>(dtype)[::1])
    for array in arrays:
        typed.append(array.astype(dtype, copy=False))
    return typed
'''
_TYPED_LIST = '''
def __NAME__(items, item_type):
    """A list that Numba accepts. An empty one has to be told its type."""
    if not items:
        return <numba.typed.List>.empty_list(item_type)
    return <numba.typed.List>(items)
'''
_TYPED_VIEWS = '''
def __NAME__(arrays, array_type):
    """A list that Numba accepts, although the arrays differ in layout."""
    typed = <numba.typed.List>.empty_list(array_type)
    for array in arrays:
        typed.append(array)
    return typed
'''


class Shape(Enum):
    ARRAY = auto()
    ARRAY_ROWS = auto()  # a typed list of arrays
    TYPED = auto()  # a typed list at every level


@dataclass(frozen=True)
class ListForm:
    shape: Shape
    levels: int
    item: Type  # the innermost
    dtype: str | None = None  # where the data alone might give too narrow a one

    def __str__(self) -> str:
        if self.shape is Shape.ARRAY:
            return "an array" if self.levels == 1 else f"a {self.levels}-D array"
        if self.shape is Shape.ARRAY_ROWS:
            return "a typed list of arrays"
        return "a typed list" + " of typed lists" * (self.levels - 1)

    def is_array_at(self, depth: int) -> bool:
        return self.shape is Shape.ARRAY or (self.shape is Shape.ARRAY_ROWS and depth > 0)

    @property
    def result(self) -> Type:
        dtype = self.dtype or number_dtype(self.item)
        if self.shape is Shape.ARRAY:
            return Array(dtype, self.levels, True)
        if self.shape is Shape.ARRAY_ROWS:
            return ListOf(Array(dtype, 1, True), typed=True)
        nested = storable(self.item) or self.item
        for _ in range(self.levels):
            nested = ListOf(nested, typed=True)
        return nested

    def converted(self, patch: Patch, plain: str, at: ast.AST) -> str:
        if self.shape is Shape.ARRAY:
            dtype = f", dtype={numpy_dtype(patch, self.dtype, at)}" if self.dtype else ""
            return f"{patch.names.of('numpy.array', at)}({plain}{dtype})"
        if self.shape is Shape.ARRAY_ROWS:
            least = numpy_dtype(patch, self.dtype or number_dtype(self.item) or "int64", at)
            return f"{patch.names.helper('_typed_rows', _TYPED_ROWS, at)}({plain}, {least})"
        return self._typed(patch, plain, self.result, at)

    def written_back(self, patch: Patch, usage: Usage, plain: str, typed: str, at: ast.AST) -> str:
        """Statements that give the caller's own list, and its own rows, the new contents."""
        if INT in options(self.item) and has_fractions(self.item) and not _overwrites_all(usage):
            patch.assume(f"the integers in `{plain}` may come back as equal floats")
        outermost = min((write.depth for write in usage.writes), default=self.levels - 1)
        return self._copied(patch, plain, typed, range(outermost), at)

    def _copied(self, patch: Patch, plain: str, typed: str, kept: range, at: ast.AST) -> str:
        """At the depths `kept` nothing was changed, so those lists stay the caller's own."""
        if not kept:
            whole = self.levels == 1 and self.shape is Shape.TYPED
            return f"{plain}[:] = {typed if whole else self._listed(patch, typed, kept.stop, at)}"
        row, new = patch.names.fresh("row", at), patch.names.fresh("new_row", at)
        inner = self._copied(patch, row, new, kept[1:], at)
        return f"for {row}, {new} in zip({plain}, {typed}):\n{layout.indented(inner)}"

    def _listed(self, patch: Patch, typed: str, depth: int, at: ast.AST) -> str:
        """An expression that makes plain lists of the converted value at this depth."""
        if self.is_array_at(depth):
            return f"{typed}.tolist()"
        if depth == self.levels - 1:
            return f"list({typed})"
        row = patch.names.fresh("new_row", at)
        return f"[{self._listed(patch, row, depth + 1, at)} for {row} in {typed}]"

    def _typed(self, patch: Patch, plain: str, wanted: Type, at: ast.AST) -> str:
        item = storable(wanted.item) if isinstance(wanted, ListOf) else None
        if item is None:
            return f"{patch.names.of('numba.typed.List', at)}({plain})"
        if isinstance(item, ListOf):
            plain = f"[{self._typed(patch, 'row', item, at)} for row in {plain}]"
        elif self.dtype == "float64":
            plain = f"[float(item) for item in {plain}]"
        if isinstance(item, Array) and item.contiguous is False:
            helper = patch.names.helper("_typed_views", _TYPED_VIEWS, at)
        elif self.levels == 1 and _is_never_empty(patch, at):
            return f"{patch.names.of('numba.typed.List', at)}({plain})"
        else:
            helper = patch.names.helper("_typed_list", _TYPED_LIST, at)
        return f"{helper}({plain}, {numba_type(patch, item, at)})"


def choose_form(
    patch: Patch, value: Type, usage: Usage, name: str, *, rectangular: bool
) -> ListForm:
    levels, item = nesting(value)
    if BIGINT in options(item):
        raise Decline(
            f"`{name}` may hold integers that do not fit in 64 bits, which an array would round"
        )
    known = [option for option in options(item) if option != UNKNOWN]
    if UNKNOWN in options(item) or item == NOTHING:
        return _for_unknown_items(patch, levels, join_all(known), usage, name, rectangular)
    if not number_dtype(item):
        return _for_other_items(patch, levels, item, name)
    if item == BOOL and any(_counts_booleans(patch, node) for node in usage.items):
        return ListForm(Shape.TYPED, levels, item)
    return ListForm(_shape(usage, rectangular), levels, item, _dtype(item, usage, name))


def _counts_booleans(patch: Patch, item: ast.AST) -> bool:
    """Python's booleans are integers to `+`, `-` and `~`; those of an array are not."""
    if isinstance(item, ast.Name) and isinstance(item.ctx, ast.Store):
        return any(_counts_booleans(patch, read) for read in reads_of(item))
    match tree.parent(item):
        case ast.UnaryOp(op=operator):
            return not isinstance(operator, ast.Not)
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            other = patch.project.type_of(right if left is item else left)
            return bool({BOOL, UNKNOWN} & set(options(other)))
    return any(_counts_booleans(patch, target) for target in tree.assigned_targets(item))


def _shape(usage: Usage, rectangular: bool) -> Shape:
    innermost = usage.levels - 1
    reordered = [use for use in usage.doing(Does.REORDER) if not _sorts_plainly(use.holder)]
    changed = {use.depth for use in [*usage.doing(Does.RESIZE), *reordered]}
    changed |= {use.depth for use in usage.doing(Does.STORE) if use.depth < innermost}
    if innermost in changed or (usage.levels == 1 and usage.doing(Does.TYPE_TEST)):
        return Shape.TYPED
    if usage.levels == 1 or (rectangular and not changed and not usage.doing(Does.TYPE_TEST)):
        return Shape.ARRAY
    return Shape.ARRAY_ROWS if usage.levels == 2 else Shape.TYPED


def _dtype(item: Type, usage: Usage, name: str) -> str | None:
    dtype = number_dtype(item)
    index = usage.index_use()
    if len({kind_of(o.dtype) for o in options(item) if isinstance(o, Scalar)}) > 1:
        if index and has_fractions(item):
            raise Decline(
                f"`{name}` mixes integers with floats, and an item is needed as an integer", index
            )
        return dtype
    return dtype if index and dtype == "int64" and usage.levels == 1 and not usage.writes else None


def _for_unknown_items(
    patch: Patch, levels: int, known: Type, usage: Usage, name: str, rectangular: bool
) -> ListForm:
    if usage.writes and not has_fractions(known):
        raise Decline(
            f"the type of what `{name}` is given to hold is not known; --run would show it",
            usage.writes[0].node,
        )
    looked_into = any(map(_is_looked_into, usage.items))
    if levels == 1 and not looked_into and not number_dtype(known):
        patch.assume(f"`{name}` is never empty, and its items have one type")
        return ListForm(Shape.TYPED, 1, UNKNOWN)
    if looked_into or (options(known) and not number_dtype(known)):
        raise Decline(f"what `{name}` holds is not known; --run would show it")
    patch.assume(f"`{name}` holds only numbers that fit in 64 bits")
    return ListForm(_shape(usage, rectangular), levels, known, "float64" if usage.writes else None)


def _for_other_items(patch: Patch, levels: int, item: Type, name: str) -> ListForm:
    cls = patch.project.types.class_of(item)
    if levels == 1 and cls and is_typed_by_numba(patch.project, cls):
        return ListForm(Shape.TYPED, levels, item)
    arrays = all(isinstance(option, Array) for option in options(item))
    if arrays and len(options(item)) > 1 and all(map(storable, options(item))):
        raise Decline(f"the arrays in `{name}` differ in dtype or rank: {item}")
    if not arrays and storable(item) is None:
        raise Decline(f"`{name}` holds {item}, which has no one compiled type")
    if isinstance(item, TupleOf) and storable(item) != item:
        raise Decline(f"the tuples in `{name}` differ in their types: {item}")
    return ListForm(Shape.TYPED, levels, item)


def _is_looked_into(item: ast.AST) -> bool:
    if isinstance(item, ast.Tuple | ast.List):
        return True
    if isinstance(item, ast.Name) and isinstance(item.ctx, ast.Store):
        return any(map(_is_looked_into, reads_of(item)))
    holder = tree.parent(item)
    if isinstance(holder, ast.Call):
        return ast.unparse(holder.func) in ("len", "sum", "enumerate", "zip")
    unpacked = any(isinstance(target, ast.Tuple) for target in tree.assigned_targets(item))
    return (
        unpacked
        or (isinstance(holder, ast.Subscript) and item is holder.value)
        or item is getattr(holder, "iter", None)
    )


def _overwrites_all(usage: Usage) -> bool:
    """Whether one assignment, in loops that count from 0, gives every item a new value."""

    def counts_from_zero(index: ast.expr) -> bool:
        loops = map(tree.parent, reaching(index) if isinstance(index, ast.Name) else ())
        ranges = [loop.iter for loop in loops if isinstance(loop, ast.For)]
        return len(ranges) == 1 and isinstance(ranges[0], ast.Call) and len(ranges[0].args) == 1

    return any(
        not tree.is_conditional(store.holder)
        and all(counts_from_zero(part.slice) for part in tree.find(store.holder, ast.Subscript))
        for store in usage.doing(Does.STORE)
        if store.depth == usage.levels - 1
    )


def _is_never_empty(patch: Patch, at: ast.AST) -> bool:
    made = sources(patch.project, at) if isinstance(at, ast.expr) else None
    if not made or not all(isinstance(source, ast.List) and source.elts for source in made):
        return False
    return not usage_of(patch.project, made, 1).doing(Does.RESIZE, Does.ESCAPE)


def _sorts_plainly(method: ast.AST) -> bool:
    call = tree.call_of(method)
    return getattr(method, "attr", "") == "sort" and call is not None and not call.keywords
