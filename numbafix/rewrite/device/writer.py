"""Collects the lines that take the place of one statement of a device function."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from numbafix.analysis import tree
from numbafix.analysis.scopes import Function, module_of
from numbafix.model import Edit, apply_edits
from numbafix.rewrite import layout
from numbafix.rewrite.patch import Patch

_COUNTERS = ("k", "j", "m", "p", "q", "r", "s", "t")
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.Attribute, ast.IfExp)
_PRECEDENCE: dict[type, int] = {ast.Add: 1, ast.Sub: 1, ast.Mult: 2, ast.Div: 2, ast.Pow: 3}


class Writer:
    def __init__(self, patch: Patch, function: Function) -> None:
        self.patch = patch
        self.function = function
        self.lines: list[str] = []
        self.bound_here: dict[str, str] = {}  # what the innermost loop has already computed
        self._depth = 0
        self._counters: list[str] = []
        self._counters_in_use = 0

    def emit(self, line: str) -> None:
        self.lines.append(layout.indented(line, "    " * self._depth))

    def take(self) -> list[str]:
        lines, self.lines = self.lines, []
        return lines

    def fresh(self, wanted: str) -> str:
        return self.patch.names.fresh(wanted, self.function.node.body[0])

    def spell(self, dotted: str) -> str:
        return self.patch.names.of(dotted, self.function.node.body[0])

    def builtin(self, name: str, *arguments: str) -> str:
        return f"{self.spell(f'builtins.{name}')}({', '.join(arguments)})"

    @contextlib.contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.emit(f"{header}:")
        outer, self.bound_here = self.bound_here, {}
        self._depth += 1
        yield
        self._depth -= 1
        self.bound_here = outer

    @contextlib.contextmanager
    def loops(self, lengths: Sequence[str]) -> Iterator[list[str]]:
        """Nested loops, one for each length; yields their counters."""
        first = self._counters_in_use
        self._counters_in_use += len(lengths)
        while len(self._counters) < self._counters_in_use:
            self._counters.append(self._new_counter())
        counters = self._counters[first : self._counters_in_use]
        with contextlib.ExitStack() as stack:
            for counter, length in zip(counters, lengths, strict=True):
                stack.enter_context(self.block(f"for {counter} in {self.builtin('range', length)}"))
            yield counters
        self._counters_in_use = first

    def _new_counter(self) -> str:
        taken = {name.id for name in self.function.all(ast.Name)} | set(self._counters)
        free = (c for c in _COUNTERS if c not in taken and self.function.lookup(c) is None)
        return self.fresh(next(free, "index"))


def spliced(node: ast.AST, parts: Mapping[ast.expr, str]) -> str:
    """The source of an expression as its author wrote it, but for these parts."""
    source = module_of(node).source
    start, end = source.span(node)
    indent = source.indent(tree.statement_of(node).lineno)
    edits = []
    for part, text in parts.items():
        low, high = source.span(part)
        if isinstance(node, _OPERATIONS):
            new = _parsed(text)
            bracketed = start < low and source.text[low - 1] + source.text[high : high + 1] == "()"
            if bracketed and layout.as_operand(text) == text:
                low, high = low - 1, high + 1
            elif not bracketed and type(new) is not type(part) and not _binds_tighter(new, node):
                text = layout.as_operand(text)
        edits.append(Edit("", low - start, high - start, layout.shifted(text, "", indent)))
    text = layout.shifted(apply_edits(source.text[start:end], edits), indent, "")
    return layout.as_item(text) if "\n" in text else text


def _binds_tighter(inner: ast.expr, outer: ast.AST) -> bool:
    if not isinstance(inner, ast.BinOp):
        return False
    level = _PRECEDENCE.get(type(outer.op), 9) if isinstance(outer, ast.BinOp) else 9
    return isinstance(outer, ast.Compare | ast.IfExp) or _PRECEDENCE.get(type(inner.op), 0) > level


def _parsed(text: str) -> ast.expr:
    return ast.parse(f"({text}\n)", mode="eval").body


def slice_text(low: str, high: str) -> str:
    return f"{low} : {high}".strip() if " " in low + high else f"{low}:{high}"


def plus(left: str, right: str) -> str:
    if left.isdigit() and right.isdigit():
        return str(int(left) + int(right))
    return right if left == "0" else left if right == "0" else f"{left} + {right}"


def times(left: str, right: str) -> str:
    if "1" in (left, right):
        return right if left == "1" else left
    is_product = isinstance(head := _parsed(left), ast.BinOp) and isinstance(head.op, ast.Mult)
    return f"{left if is_product else layout.as_operand(left)} * {layout.as_operand(right)}"


@dataclass(frozen=True)
class Axis:
    length: str
    start: str = "0"
    written: str = ":"  # the slice that selects it


@dataclass(frozen=True)
class View:
    """Memory that exists: a name, and for each of its axes a fixed index or a free Axis."""

    base: str
    slots: tuple[str | Axis, ...]

    @property
    def lengths(self) -> list[str]:
        return [slot.length for slot in self.slots if isinstance(slot, Axis)]

    @property
    def text(self) -> str:
        parts = [slot.written if isinstance(slot, Axis) else slot for slot in self.slots]
        return self.base if set(parts) <= {":"} else f"{self.base}[{', '.join(parts)}]"

    @property
    def target(self) -> str:
        """The left side of an assignment to all of it."""
        return f"{self.base}[:]" if self.text == self.base else self.text

    def at(self, index: Sequence[str]) -> str:
        return self.fixed(index).text

    def fixed(self, index: Sequence[str]) -> View:
        """With its first free axes at these indices."""
        pending = list(index)
        slots = (
            plus(slot.start, pending.pop(0)) if isinstance(slot, Axis) and pending else slot
            for slot in self.slots
        )
        return replace(self, slots=tuple(slots))

    def part(self, start: str, length: str) -> View:
        """A stretch of its one free axis."""

        def narrowed(axis: Axis) -> Axis:
            low = plus(axis.start, start)
            return Axis(length, low, slice_text(low if low != "0" else "", plus(low, length)))

        return replace(
            self, slots=tuple(narrowed(s) if isinstance(s, Axis) else s for s in self.slots)
        )


@dataclass(frozen=True)
class Elements:
    """An array that need not exist: how to compute its element at any index."""

    lengths: Sequence[str]
    at: Callable[[Sequence[str]], str]
    # The arrays that it reads, each with its View if an element is read only at its own index.
    reads: Sequence[tuple[ast.expr, View | None]] = field(default_factory=tuple)
