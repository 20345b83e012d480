"""Gives each expression of a device function its Value, and a Form if it does not compile."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from numbafix.analysis import device_forms as forms
from numbafix.analysis import device_sizes as sizes
from numbafix.analysis import device_values as values
from numbafix.analysis import tree
from numbafix.analysis.device_body import Body, Variables
from numbafix.analysis.device_sizes import Size
from numbafix.analysis.device_values import UNKNOWN, Value, combine, derived, integer, scalar
from numbafix.analysis.names import Names
from numbafix.analysis.scopes import Function, scope_of, variable_of

_ARITHMETIC: dict[type[ast.operator], Callable[[Size, Size], Size]] = {
    ast.Add: Size.__add__,
    ast.Sub: Size.__sub__,
    ast.Mult: Size.__mul__,
    ast.FloorDiv: lambda a, b: sizes.apply("//", a, b),
    ast.Mod: lambda a, b: sizes.apply("%", a, b),
    ast.Pow: lambda a, b: sizes.apply("**", a, b),
    ast.LShift: lambda a, b: sizes.apply("<<", a, b),
}
_MAX_TERMS = 12  # sizes are short; this keeps long arithmetic on other numbers cheap
_LITERALS = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}
_REGISTERS = ("threadIdx", "blockIdx", "blockDim", "gridDim")
THREAD = "the thread's position"


def _register(name: str) -> Size:
    return sizes.varying(name, THREAD if "Idx" in name else "the grid's size", natural=True)


_POSITION = _register("blockIdx.x") * _register("blockDim.x") + _register("threadIdx.x")


class Surroundings(Protocol):
    """What lies outside the function."""

    names: Names

    def outer_value(self, node: ast.Name | ast.Attribute) -> Value: ...

    def callee(self, call: ast.Call) -> Function | None: ...

    def enter(self, function: Function, arguments: dict[str, Value]) -> Body | None: ...


class Evaluator:
    def __init__(
        self, body: Body, outside: Surroundings, call: Callable[[Evaluator, ast.Call], Value]
    ) -> None:
        self.body = body
        self.outside = outside
        self.variables: Variables = dict(body.parameters)
        self._call = call

    def value(self, node: ast.expr) -> Value:
        self.body.forms.pop(node, None)  # from an earlier round of a loop
        found = self.body.values[node] = self._evaluate(node)
        return found

    def made(self, node: ast.expr, form: forms.Form, value: Value) -> Value:
        self.body.forms[node] = form
        if not value.is_array:
            return value
        if node in self.body.lists:
            value = replace(value, dtype=self.body.lists[node].dtype, like=None)
        return replace(value, memory=frozenset([node]), allocated=True, weak=False)

    def unsupported(self, node: ast.expr, reason: str, value: Value = UNKNOWN) -> Value:
        return self.made(node, forms.Unsupported(reason), value)

    def size(self, node: ast.expr) -> Size:
        """The size of an expression that has been evaluated."""
        return self.body[node].size or sizes.varying(node, f"`{ast.unparse(node)}`")

    def mapped(self, node: ast.expr, form: forms.Mapped, result: Value) -> Value:
        """Elementwise work compiles for numbers, unless it needs another spelling."""
        return self.made(node, form, result) if result.is_array or form.spelling else result

    def _evaluate(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=constant) if type(constant) in _LITERALS:
                size = sizes.number(int(constant)) if isinstance(constant, int) else None
                return scalar(_LITERALS[type(constant)], size)
            case ast.Name():
                variable = variable_of(node)
                if variable and variable.scope.owner is self.body.function:
                    return self.variables.get(node.id, UNKNOWN)
                return self.outside.outer_value(node)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.Call():
                return self._call(self, node)
            case ast.BinOp():
                return self._binary(node)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() | ast.Invert() as op, operand=operand):
                inner = self.value(operand)
                size = sizes.ZERO - inner.size if inner.size and isinstance(op, ast.USub) else None
                return self.mapped(
                    node, forms.Mapped((operand,)), replace(combine([inner]), size=size)
                )
            case ast.Compare(ops=[op], comparators=[right]) if _is_ordering(op):
                result = combine([self.value(node.left), self.value(right)])
                truth = replace(result, dtype="bool", like=None)
                return self.mapped(node, forms.Mapped((node.left, right)), truth)
            case ast.IfExp():
                self.value(node.test)
                return values.join(self.value(node.body), self.value(node.orelse), node)
            case ast.Tuple(elts=items) if not any(isinstance(i, ast.Starred) for i in items):
                return values.tuple_of(map(self.value, items))
            case ast.List() if not _becomes_tuple(node):
                return replace(self.listed(node, node.elts), is_list=True)
            case ast.ListComp():
                return replace(self._generated(node), is_list=True)
            case ast.Dict() | ast.Set() | ast.DictComp() | ast.SetComp() if not _becomes_tuple(
                node
            ):
                return self.unsupported(node, "no array can stand in for a dict or a set")
            case ast.Lambda() | ast.GeneratorExp():
                return UNKNOWN
        parts = [self.value(c) for c in ast.iter_child_nodes(node) if isinstance(c, ast.expr)]
        is_test = isinstance(node, ast.Compare | ast.UnaryOp)
        return derived(parts, scalar("bool") if is_test else UNKNOWN)

    def _attribute(self, node: ast.Attribute) -> Value:
        *_, register, axis = ["", *(self.outside.names.qualified(node) or "").split(".")]
        if register in _REGISTERS and axis in ("x", "y", "z"):
            self.body.dimensions = max(self.body.dimensions, "xyz".index(axis) + 1)
            position = register.endswith("Idx")
            size = _register(f"{register}.{axis}")
            return replace(integer(size), per_thread=position)
        base = self.value(node.value)
        match node.attr, base.shape:
            case "shape", (_, *_) as shape:
                return values.tuple_of(map(integer, shape))
            case "size", (_, *_) as shape:
                return derived([base], integer(sizes.multiply(shape)))
            case "ndim", (_, *_) as shape if not base.guesses:
                return integer(sizes.number(len(shape)))
            case "size" | "ndim", _:
                return scalar("int64")
            case "T", (_, *_) as shape:
                return replace(base, shape=shape[::-1])
            case "real" | "imag", (*_,):
                return replace(base, dtype="float64", like=None, size=None)
            case "dtype", _:
                return UNKNOWN
        if base == UNKNOWN:
            return self.outside.outer_value(node)
        return derived([base], Value(memory=base.memory))

    def _binary(self, node: ast.BinOp) -> Value:
        left, right = self.value(node.left), self.value(node.right)
        if left.is_list or right.is_list:
            return self._repeated(node)
        if isinstance(node.op, ast.MatMult):
            return self.product(node, node.left, node.right)
        if left.items or right.items or (isinstance(node.op, ast.Add) and _tuples(left, right)):
            return UNKNOWN
        result = arithmetic(node.op, left, right)
        return self.mapped(node, forms.Mapped((node.left, node.right)), result)

    def _repeated(self, node: ast.BinOp) -> Value:
        items, count = node.left, node.right
        if isinstance(count, ast.List):
            items, count = count, items
        match items:
            case ast.List(elts=[item]) if (
                isinstance(node.op, ast.Mult) and not self.body[item].is_array
            ):
                del self.body.forms[items]
                value = Value((self.size(count),), self.body[item].dtype, is_list=True)
                return self.made(node, forms.Filled((count,), None, item), value)
        reason = "`+` and `*` mean something else for a list than for an array"
        return self.unsupported(node, reason, Value(allocated=True, is_list=True))

    def listed(self, node: ast.expr, items: list[ast.expr]) -> Value:
        parts = [self.value(item) for item in items]
        if not items and isinstance(node, ast.List):
            facts = self.body.lists.get(node)
            length = sizes.varying(node, "how often the list grows", facts and facts.capacity, True)
            return self.made(node, forms.Growing(), Value((length,)))
        if not items or any(isinstance(item, ast.Starred) for item in items):
            reason = "its items are not written out"
            return self.unsupported(node, reason, Value(allocated=True))
        known = [part for part in parts if part.shape is not None or part.allocated or part.items]
        item = combine(known)
        shape = None if item.shape is None else (sizes.number(len(items)), *item.shape)
        dtype = values.promote(parts)
        like = item.like if all(part.like == item.like for part in parts) else None
        result = derived(parts, Value(shape, dtype, like, allocated=True))
        return self.made(node, forms.Listed(tuple(items)), result)

    def _generated(self, node: ast.ListComp) -> Value:
        loop, outer = node.generators[0], dict(self.variables)
        length, item = self.iterate(loop.iter)
        self.bind(loop.target, item)
        element = self.value(node.elt)
        self.variables = outer
        if len(node.generators) > 1 or loop.ifs or length is None:
            reason = "the comprehension's length is not plain from its `for`"
            return self.unsupported(node, reason, Value(allocated=True))
        shape = (
            None if element.allocated and not element.shape else (length, *(element.shape or ()))
        )
        result = derived([element], Value(shape, element.dtype, element.like, allocated=True))
        return self.made(node, forms.Generated(node), result)

    def iterate(self, node: ast.expr) -> tuple[Size | None, Value]:
        """How many rounds a loop over `node` makes, if it counts from 0, and what it yields."""
        whole = self.value(node)
        if whole.shape:
            self.body.rounds[node] = whole.shape[0].upper()
            return whole.shape[0], element_of(whole, whole.shape[1:], node)
        if not isinstance(node, ast.Call) or not node.args:
            return None, derived([whole])
        name, arguments = self.outside.names.qualified(node.func), node.args
        if name in ("builtins.range", "numba.prange"):
            stop = self.size(arguments[min(len(arguments), 2) - 1])
            start = self.size(arguments[0]) if len(arguments) > 1 else sizes.ZERO
            step = self.size(arguments[2]) if len(arguments) > 2 else sizes.number(1)
            atom = step.lone_atom
            rises = (step.value or 0) > 0 or (isinstance(atom, sizes.Varying) and atom.natural)
            falls = (step.value or 0) < 0
            last = stop - sizes.number(1) if rises else start if falls else None
            span = stop - start if rises else start - stop if falls else None
            self.body.rounds[node] = span and span.upper()
            natural = rises and start.is_natural
            index = sizes.varying(node, stop.cause or "a loop's counter", last, natural)
            counter = derived([self.body[arguments[0]]], integer(index))
            return stop if len(arguments) == 1 else None, counter
        if name in ("builtins.enumerate", "builtins.zip"):
            items = [self.iterate(argument)[1] for argument in arguments]
            self.body.rounds[node] = self.body.rounds.get(arguments[0])
            paired = [scalar("int64"), items[0]] if name.endswith("enumerate") else items
            return None, values.tuple_of(paired)
        return None, derived([whole], Value(memory=whole.memory))

    def bind(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            if value.size == _POSITION:
                position = sizes.varying(target, THREAD, natural=True)
                value = replace(value, size=position, is_position=True)
            if value.rank == 0 and value.size is None and value.kind not in ("float", "complex"):
                value = replace(value, size=sizes.varying(target, f"`{target.id}`"))
            self.body.values[target] = self.variables[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            rest = element_of(value, value.shape[1:], target) if value.shape else derived([value])
            parts = value.items if value.items and len(value.items) == len(target.elts) else None
            for position, inner in enumerate(target.elts):
                self.bind(inner, parts[position] if parts else replace(rest, size=None))
        elif isinstance(target, ast.Subscript | ast.Attribute):
            self.value(target)
            self.body.writes[target] = self.body[target.value].memory

    def product(self, node: ast.expr, left: ast.expr, right: ast.expr) -> Value:
        a, b = self.body[left], self.body[right]
        if not a.shape or not b.shape or max(len(a.shape), len(b.shape)) > 2:
            return self.unsupported(node, unknown_rank(node))
        shape = (*a.shape[:-1], *b.shape[1:])
        result = replace(combine([a, b]), shape=shape, allocated=bool(shape))
        form = forms.Product("dot", left, right) if shape else forms.Reduced("dot", (left, right))
        return self.made(node, form, result)

    def _subscript(self, node: ast.Subscript) -> Value:
        base, indices = self.value(node.value), indices_of(node)
        parts = [self.value(index) for index in indices]
        position = tree.literal(node.slice)
        if (
            base.items
            and isinstance(position, int)
            and -len(base.items) <= position < len(base.items)
        ):
            return base.items[position]
        if base.items and all(item.rank == 0 for item in base.items):
            return UNKNOWN if isinstance(node.slice, ast.Slice) else combine(base.items)
        if not base.shape or any(_may_be_tuple(i, p) for i, p in zip(indices, parts, strict=True)):
            return derived([base, *parts], Value(memory=base.memory))
        if any(part.is_array for part in parts):
            return self._gathered(node, base, parts)
        shape, axes = [], list(base.shape)
        for index in indices:
            if isinstance(index, ast.Constant) and index.value is None:
                shape.append(sizes.number(1))
            elif not axes or (isinstance(index, ast.Constant) and not isinstance(index.value, int)):
                return Value(memory=base.memory)
            elif isinstance(index, ast.Slice):
                shape.append(self._slice_length(index, axes.pop(0), _is_whole_input(node, base)))
            else:
                del axes[0]
        found = element_of(base, (*shape, *axes), node)
        return replace(found, per_thread=found.per_thread or any(p.per_thread for p in parts))

    def _gathered(self, node: ast.Subscript, base: Value, parts: list[Value]) -> Value:
        index = parts[0]
        if isinstance(node.ctx, ast.Store):
            return Value(memory=base.memory, allocated=True)
        if len(parts) > 1 or index.rank != 1 or index.kind not in ("int", "uint"):
            reason = "indexing by a mask, or by several arrays, gives a size that the data decide"
            return self.unsupported(node, reason, Value(allocated=True))
        shape = (*(index.shape or ()), *(base.shape or ())[1:])
        result = derived([base, index], Value(shape, base.dtype, base.like))
        return self.made(node, forms.Gathered(node.value, node.slice), result)

    def _slice_length(self, part: ast.Slice, length: Size, whole_input: bool) -> Size:
        low = self.size(part.lower) if part.lower else sizes.ZERO
        high = self.size(part.upper) if part.upper else length
        if part.step is not None and (part.lower or part.upper or tree.literal(part.step) != -1):
            return sizes.varying(part, "a slice's step", length, natural=True)
        if low.value is not None and low.value >= 0 and (not part.upper or high.value is not None):
            from_end = part.upper is not None and (high.value or 0) < 0
            if part.upper is not None:
                high = length + high if from_end else sizes.apply("min", length, high)
            exact = low == sizes.ZERO and not from_end
            return high if exact else sizes.apply("max", high - low, sizes.ZERO)
        # `a[start : start + n]` is at most n long, wherever it starts.
        slides = part.lower and part.upper and set(low.atoms()) & set(high.atoms())
        bound, cause = (high - low).upper() if slides else None, (high - low).cause or ""
        if bound is None and whole_input and cause.startswith(sizes.DATA):
            return sizes.varying(part, cause, natural=True)  # too much to give to every thread
        return sizes.varying(part, "where a slice ends", bound or length, natural=True)


def arithmetic(operator: ast.operator, left: Value, right: Value) -> Value:
    result = combine([left, right], floating=isinstance(operator, ast.Div))
    if left.size and right.size and (operation := _ARITHMETIC.get(type(operator))):
        size = operation(left.size, right.size)
        return replace(result, size=size if len(size.terms) <= _MAX_TERMS else None)
    return result


def element_of(array: Value, shape: tuple[Size, ...], place: ast.AST) -> Value:
    """A view of `array`, or for the shape (), one of its numbers."""
    if shape:
        return replace(array, shape=shape)
    owners = sorted(origin.arg for origin in array.memory if isinstance(origin, ast.arg))
    cause = f"{sizes.DATA} `{owners[0]}`" if owners else "values that the thread computes"
    size = None if array.kind in ("float", "complex") else sizes.varying(place, cause)
    return derived([array], Value((), array.dtype, array.like, size=size))


def indices_of(node: ast.Subscript) -> list[ast.expr]:
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def unknown_rank(node: ast.AST) -> str:
    return (
        f"the source does not show how many dimensions `{scope_of(node).module.source.segment(node)}` "
        "works on; --run would"
    )


def _may_be_tuple(index: ast.expr, value: Value) -> bool:
    """An index that is not known to be a number may stand for several."""
    plain = isinstance(index, ast.Slice | ast.Constant | ast.BinOp | ast.UnaryOp)
    return not plain and value.shape is None and not value.allocated


def _tuples(*operands: Value) -> bool:
    return all(operand.maybe_tuple or not operand.is_array for operand in operands) and any(
        operand.maybe_tuple for operand in operands
    )


def _is_whole_input(node: ast.Subscript, base: Value) -> bool:
    """Whether the subscript cuts a stretch out of an argument that all threads share."""
    shared = any(isinstance(origin, ast.arg) for origin in base.memory) and not base.per_thread
    return shared and isinstance(indices_of(node)[0], ast.Slice)


def _is_ordering(operator: ast.cmpop) -> bool:
    return not isinstance(operator, ast.In | ast.NotIn | ast.Is | ast.IsNot)


def _becomes_tuple(node: ast.expr) -> bool:
    """Python itself compiles `for x in [a, b]` and `x in [a, b]` without a list."""
    holder = tree.parent(node)
    return isinstance(holder, ast.For | ast.comprehension | ast.Compare)
