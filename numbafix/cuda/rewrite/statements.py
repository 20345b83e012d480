"""Rewrites the statements of a device function so that none of them allocates."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from numbafix.analysis import tree
from numbafix.analysis.containers.usage import usage_of
from numbafix.analysis.flow import dominates
from numbafix.analysis.liveness import names_bound, names_read
from numbafix.analysis.modules import Variable, module_of, variable_of
from numbafix.cuda.analysis import forms
from numbafix.cuda.analysis.inlining import can_inline
from numbafix.cuda.analysis.lists import appended
from numbafix.cuda.rewrite.arrays import StoreTarget
from numbafix.cuda.rewrite.buffers import Request, checked_shape, is_bound_once
from numbafix.cuda.rewrite.expressions import ExpressionWriter
from numbafix.cuda.rewrite.reductions import reduced
from numbafix.rewrite import layout
from numbafix.rewrite.decline import Decline


@dataclass
class _Change:
    lines: list[str] = field(default_factory=list)  # before the statement, or in its place
    parts: dict[ast.expr, str] = field(default_factory=dict)
    replaces: bool = False


class StatementWriter(ExpressionWriter):
    def rewrite_body(self) -> bool:
        """Returns whether anything changed."""
        node = self.body.function.node
        changes: defaultdict[ast.stmt, _Change] = defaultdict(_Change)
        self._plan(node.body, changes)
        if opening := self.buffers.opening:
            changes[node.body[bool(tree.docstring_of(node))]].lines[:0] = opening
        for statement, change in changes.items():
            code = "\n".join(change.lines)
            for part, text in change.parts.items():
                self.out.patch.replace(part, text)
            if change.replaces:
                self.out.patch.replace_statements(statement, code)
            elif code:
                self.out.patch.before(statement, code)
        return bool(changes)

    def _plan(self, block: Sequence[ast.stmt], changes: defaultdict[ast.stmt, _Change]) -> None:
        for statement in (s for s in block if s in self.body.before):
            self.begin_statement(statement)
            if self._replace(statement):
                changes[statement].lines += _with_comment(self.out.take(), statement)
                changes[statement].replaces = True
            else:
                self._plan_parts(statement, changes)
            for name in ("body", "orelse"):
                self._plan(getattr(statement, name, ()), changes)

    def _plan_parts(self, statement: ast.stmt, changes: defaultdict[ast.stmt, _Change]) -> None:
        """The statement stays. What it cannot compute itself is computed just before it."""
        children = (c for c in ast.iter_child_nodes(statement) if isinstance(c, ast.expr))
        texts = {child: self.text(child) for child in children if self.is_touched(child)}
        lines = self.out.take()
        if lines and isinstance(statement, ast.While):
            if statement.orelse:
                raise Decline(
                    "the test of a `while` with an `else` needs statements of its own", statement
                )
            leave = f"if not {layout.as_operand(texts[statement.test])}:\n    break"
            changes[statement].parts = {statement.test: "True"}
            changes[statement.body[0]].lines += [*lines, leave]
        elif texts:
            changes[statement].parts = texts
            changes[statement].lines += lines

    def _replace(self, statement: ast.stmt) -> bool:
        """Emit what takes the place of the whole statement, if something has to."""
        match statement:
            case ast.Assign(targets=[ast.Name()], value=ast.Tuple(elts=[first, *_])) if (
                first in self._stacked
            ):
                return True
            case (
                ast.Assign(targets=[target], value=value)
                | ast.AnnAssign(target=target, value=ast.expr() as value)
            ):
                return self._assign(statement, target, value)
            case ast.AugAssign() if statement in self.body.stores:
                self._store(statement.target, statement.value, _symbol(statement.op))
                return True
            case ast.Expr(value=ast.Call(ast.Attribute(value=items))) if (
                item := appended(statement)
            ) and variable_of(items) in self._rooms:
                room, name = self._rooms[variable_of(items)], ast.unparse(items)
                length = self.out.builtin("len", name)
                self.out.emit(f"{room}[{length}] = {self.text(item)}")
                self.out.emit(f"{name} = {room}[: {length} + 1]")
                return True
            case ast.Expr(value=value) if value in self.body.forms:
                self.text(value)
                return True
        if statement in self.body.stores:
            raise Decline("the statement assigns arrays to several places at once", statement)
        return False

    @cached_property
    def _rooms(self) -> dict[Variable | None, str]:
        """A list that grows becomes an ever longer view of a buffer."""
        return {}

    @cached_property
    def _stacked(self) -> set[ast.expr]:
        """A tuple that exists only to be stacked goes away."""
        made = self.body.forms.values()
        joined = (part for form in made if isinstance(form, forms.Joined) for part in form.parts)
        return {
            *joined,
            *(item for form in made if isinstance(form, forms.Listed) for item in form.items),
        }

    def _assign(self, statement: ast.stmt, target: ast.expr, node: ast.expr) -> bool:
        form = self.body.forms.get(node)
        if isinstance(target, ast.Tuple):
            return self._unpack(statement, target, node)
        if (
            isinstance(target, ast.Subscript)
            and target.slice in self.body.forms
            and self.body[target.slice].kind == "bool"
        ):
            self._store_masked(target, node, "=")
        elif isinstance(target, ast.Subscript) and self.body[node].is_array:
            if statement not in self.body.stores and form is None:
                return False
            self._store(target, node, "=")
        elif isinstance(target, ast.Name) and form and self.body[node].is_array:
            self._bind(statement, target, node)
        elif isinstance(target, ast.Name) and isinstance(form, forms.Reduced):
            free = target.id not in names_read(node) and not self.inlined_names & {target.id}
            if (result := reduced(self, node, form, target.id if free else None)) != target.id:
                self.out.emit(f"{target.id} = {result}")
        else:
            return False
        return True

    @property
    def inlined_names(self) -> set[str]:
        bindings = (variable.bindings[0] for variable in self.inlined if variable)
        return {name for binding in bindings for name in names_read(tree.statement_of(binding))}

    def _unpack(self, statement: ast.stmt, target: ast.Tuple, node: ast.expr) -> bool:
        names = [name for name in target.elts if isinstance(name, ast.Name)]
        independent = len(names) == len(target.elts) and not names_bound(target) & names_read(node)
        if isinstance(node, ast.Call) and self.body[node].items and node in self.body.forms:
            if not independent or len(names) != len(self.body[node].items or ()):
                raise Decline("the arrays that the call returns do not go to new variables", node)
            self._unpack_result(statement, names, node)
            return True
        if statement in self.body.stores:
            raise Decline("the statement assigns arrays to several places at once", statement)
        if not (
            isinstance(node, ast.Tuple)
            and independent
            and any(self.body[i].is_array and i in self.body.forms for i in node.elts)
        ):
            return False
        for name, item in zip(names, node.elts, strict=False):
            if not self._assign(statement, name, item):
                self.out.emit(f"{name.id} = {self.text(item)}")
        return True

    def _unpack_result(self, statement: ast.stmt, names: list[ast.Name], call: ast.Call) -> None:
        positions = self.callee_interface(call).outputs
        live = self.body.live_after(statement) - {name.id for name in names} | names_read(call)
        if self.holders(statement, frozenset([call])) & live:
            raise Decline(
                "an array that the call returned in an earlier round is still in use", call
            )
        outputs = []
        for position in positions:
            name, lengths = names[position or 0], partial(self.result_lengths, call, position)
            request = Request(name.id, self.body[name], call, lengths)
            rebinds = not is_bound_once(self.body.function, name)
            outputs.append(self.buffers.allocate(request, rebinds=rebinds))
        others = ", ".join(name.id for n, name in enumerate(names) if n not in positions)
        self.out.emit(f"{others} = " * bool(others) + self.call_text(call, outputs))

    def _bind(self, statement: ast.stmt, name: ast.Name, node: ast.expr) -> None:
        value, variable = self.body[node], variable_of(name)
        if isinstance(form := self.body.forms[node], forms.Unsupported):
            raise Decline(form.reason, node)
        if isinstance(form, forms.Growing):
            room = self._rooms[variable] = self.out.fresh(f"{name.id}_room")
            capacity = replace(value, shape=checked_shape(value, node)[1])
            self.out.emit(f"{room} = {self.buffers.memory(Request(name.id, capacity, node))}")
            self.out.emit(f"{name.id} = {room}[:0]")
            return
        if can_inline(self.code, self.body, name, node) and not self._fits_locally(node):
            self.at_risk = self.memory_read(node)
            self.outlives_statement = True
            self.inlined[variable] = self.elements(node)
            self.outlives_statement = False
            return
        sites = frozenset(
            v
            for b in (variable.bindings if variable else ())
            if (v := tree.assigned_value(b)) in self.body.forms
        )
        for loop in (loop for loop in tree.loops_around(statement) if isinstance(loop, ast.For)):
            looped = (n for n in tree.find(loop.iter, ast.Name) if _is_looped_over(n))
            if any(self.body[each].memory & sites for each in looped):
                raise Decline(f"the loop goes through the array that `{name.id}` held before", name)
        if value.is_list and value.kind == "float":
            if index := usage_of(self.code.project, [name], 1).index_use():
                raise Decline("an array would make a float of an item that is an index", index)
        moved = isinstance(form, forms.Moved)
        reads_old = not moved and (
            name.id in names_read(node) or bool(self.memory_read(node) & sites)
        )
        if (moved or reads_old) and self._can_overwrite(statement, name, node, sites):
            old = self.body.before[statement][name.id]
            self.at_risk, self.overwritten = old.memory, name.id
            self.store(
                StoreTarget(self.buffers.view(name.id, old.shape or ()), old.memory, old.dtype),
                node,
            )
            return
        self.check_unshared(statement, sites, but=name.id)
        rebinds = not is_bound_once(self.body.function, name)
        if not reads_old:
            self.buffer_for(name.id, node, rebinds=rebinds)
            return
        new = self.buffer_for(self.out.fresh(f"new_{name.id}"), node)
        if tree.loops_around(statement):
            request = Request(name.id, value, node, lambda: new.lengths)
            self.copy(self.buffers.allocate(request, rebinds=True), new)
        else:
            self.out.emit(f"{name.id} = {new.text}")

    def _fits_locally(self, node: ast.expr) -> bool:
        shape = self.body[node].shape
        if not shape or any(length.upper() is None for length in shape):
            return False
        return self.buffers.is_local(checked_shape(self.body[node], node)[1], self.body[node])

    def _can_overwrite(
        self, statement: ast.stmt, name: ast.Name, node: ast.expr, sites: frozenset[ast.AST]
    ) -> bool:
        """Whether the variable owns a buffer already that suits its new value."""
        old, new, variable = (
            self.body.before[statement].get(name.id),
            self.body[node],
            variable_of(name),
        )
        if old is None or variable is None or not old.memory or not old.memory <= sites:
            return False
        same_dtype = (old.dtype, old.like) == (
            new.dtype,
            new.like,
        ) or old.dtype == new.dtype == "float64"
        others = self.holders(statement, sites) - {name.id}
        is_set = any(b is not name and dominates(b, statement) for b in variable.bindings)
        exact = old.shape == new.shape and not any(length.cause for length in new.shape or ())
        return exact and same_dtype and is_set and not others & self.body.live_after(statement)

    def _store_masked(self, target: ast.Subscript, node: ast.expr, operator: str) -> None:
        array, mask = self.body[target.value], self.body[target.slice]
        if mask.kind != "bool" or mask.rank != array.rank or self.body[node].rank != 0:
            raise Decline("it assigns through an array of indices; write a loop over them", target)
        self.at_risk = array.memory
        view, value = self.view(target.value), self.number(node)
        chosen = self.safe_elements(StoreTarget(view, array.memory), target.slice)
        with self.out.loops(view.lengths) as index, self.out.block(f"if {chosen.at(index)}"):
            self.out.emit(f"{view.at(index)} {operator} {value}")

    def _store(self, target: ast.expr, node: ast.expr, operator: str) -> None:
        place = self.body[target]
        if operator == "@=":
            raise Decline("there is no loop here for `@=`", target)
        if isinstance(target, ast.Subscript) and self.body[target.value].is_list:
            raise Decline(
                "an array in place of the list would copy the row instead of sharing it", target
            )
        self.at_risk = place.memory
        if isinstance(target, ast.Subscript) and self.body[target.slice].is_array:
            self.interface.stretching.discard(tree.statement_of(node))
            self._store_masked(target, node, operator)
            return
        if place.rank == 0:
            raise Decline(
                "it puts an array in the place of one number; check the dimensions", target
            )
        self.assume(place)
        view = self.view(target)
        into, statement = (
            StoreTarget(view, place.memory, place.dtype, converts=True),
            tree.statement_of(node),
        )
        if statement in self.interface.stretching and self.store_stretching(
            into, place, node, operator
        ):
            return
        self.interface.stretching.discard(statement)
        self.store(into, node, operator)


def _is_looped_over(name: ast.Name) -> bool:
    """For one in the head of a loop. Its length is taken only once."""
    calls = (holder for holder in tree.ancestors(name) if isinstance(holder, ast.Call))
    return not any(tree.last_name(call.func) == "range" for call in calls)


def _symbol(operator: ast.operator) -> str:
    """Such as `+=`."""
    return ast.unparse(ast.AugAssign(ast.Name("x"), operator, ast.Name("y"))).split()[1]


def _with_comment(lines: list[str], statement: ast.stmt) -> list[str]:
    """The comment at the end of a statement goes to the first of the lines that replace it."""
    source = module_of(statement).source
    rest = source.text[source.span(statement)[1] : source.line_start(tree.end(statement)[0] + 1)]
    if lines and rest.strip().startswith("#") and "\n" not in lines[0]:
        return [lines[0] + rest.rstrip(), *lines[1:]]
    return lines
