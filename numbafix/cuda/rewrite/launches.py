"""Makes each launch of a kernel allocate the outputs and workspaces that it now takes."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Sequence
from itertools import chain

from numbafix import dtypes
from numbafix.analysis import tree
from numbafix.analysis.calls import CallSite
from numbafix.analysis.flow import reads_of
from numbafix.analysis.liveness import names_bound, names_read
from numbafix.analysis.modules import Scope, scope_of, variable_of
from numbafix.analysis.numpy_calls import is_array
from numbafix.analysis.project import Project
from numbafix.cuda.analysis import sizes
from numbafix.cuda.analysis.host import argument_for
from numbafix.cuda.analysis.sizes import Frozen, Given, Size
from numbafix.cuda.rewrite.grids import configuration, thread_count
from numbafix.cuda.rewrite.imports import Globals
from numbafix.cuda.rewrite.interface import Interface, Need
from numbafix.cuda.rewrite.signatures import required_count
from numbafix.rewrite.checks import check_before
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.hoisting import hoist, hoisting_obstacle
from numbafix.rewrite.patch import Patch
from numbafix.source import LINE_LENGTH, bracketed

_PURE = ("builtins.len", "builtins.int", "builtins.min", "builtins.max", "math.")


def can_assert(project: Project, site: CallSite, length: Size) -> bool:
    """Whether a statement just before the launch can compute a length of the kernel's."""
    if length.cause or not _is_written_out(site) or hoisting_obstacle(project, site.call):
        return False
    return all(argument_for(site, a.parameter) for a in length.atoms() if isinstance(a, Given))


def _is_written_out(site: CallSite) -> bool:
    call = site.call
    return not (site.opaque or call.keywords) and len(call.args) >= required_count(site.function)


class LaunchWriter:
    def __init__(self, patch: Patch, outer: Globals) -> None:
        self._patch = patch
        self._outer = outer
        self._names: dict[tuple[Scope, str], str] = {}

    def rewrite(
        self, site: CallSite, interface: Interface, equal: Sequence[Sequence[Size]]
    ) -> None:
        """Pass what the kernel now needs, and assert that each group of lengths is `equal`."""
        call, patch = site.call, self._patch
        if not _is_written_out(site):
            raise Decline("a launch does not write its arguments out", call)
        statement, parts = tree.statement_of(call), configuration(site)
        allocated_from = self._parts_used(site, interface, parts)
        compared = self._arguments_in(site, chain.from_iterable(equal))
        whole = self._taken_as_integers(site, interface)
        impure = [part for part in (*allocated_from, *compared, *whole) if not self._is_pure(part)]
        if obstacle := hoisting_obstacle(patch.project, call):
            if impure or whole or interface.outputs:
                raise Decline(f"nothing can be allocated just before a launch, as {obstacle}", call)
            arguments = [self._workspace(site, need, parts, "") for need in interface.scratch]
        else:
            if impure:
                self._name_parts(site, parts, max(impure, key=tree.start))
            for given in whole:
                asarray, text = patch.names.of("numpy.asarray", call), patch.item(given)
                held = (
                    patch.operand(given)
                    if is_array(patch.project.type_of(given))
                    else f"{asarray}({text})"
                )
                check_before(
                    patch, statement, f'{held}.dtype.kind in "iub"', f"`{text}` holds integers"
                )
            for lengths in equal:
                patch.before(statement, self._assertion(site, lengths))
            arguments = [self._output(site, need, interface) for need in interface.outputs.values()]
            home = statement if impure else self._outside_loops(statement, allocated_from)
            for need in interface.scratch:
                name = self._variable(need.name, call, own=home is not statement)
                patch.before(home, self._workspace(site, need, parts, f"{name} = "))
                arguments.append(name)
        if not arguments:
            return
        at, head = required_count(site.function), patch.text(call.func)
        old = [patch.item(argument) for argument in call.args]
        if call.lineno == call.end_lineno and not obstacle:
            new = [*old[:at], *arguments, *old[at:]]
            patch.replace(call, bracketed(head, new, used=call.col_offset))
        else:
            patch.edit_arguments(call, lambda old: [*old[:at], *arguments, *old[at:]])
        if interface.outputs:
            self._use_output(call, arguments[0], parts.get("stream"))

    def take_argument_for_result(self, site: CallSite, parameter: str) -> None:
        call, patch, argument = site.call, self._patch, self._argument(site, parameter)
        if isinstance(tree.parent(call), ast.Expr):
            return
        if obstacle := hoisting_obstacle(patch.project, call):
            raise Decline(f"a launch cannot become a statement of its own, as {obstacle}", call)
        name = (
            patch.text(argument) if tree.is_simple(argument) else hoist(patch, argument, parameter)
        )
        patch.before(
            tree.statement_of(call), self._awaited(call, configuration(site).get("stream"))
        )
        patch.replace(call, name)

    def _taken_as_integers(self, site: CallSite, interface: Interface) -> list[ast.expr]:
        """The operands for whose sake a buffer is of integers, where only a run showed those."""
        project = self._patch.project
        if not any(need.dtype == "int64" and not need.like for need in interface.needs):
            return []
        found = []
        for parameter in site.function.positional:
            given = site.argument(parameter)
            if given and getattr(project.type_of(parameter), "dtype", None) == "int64":
                if not project.is_proven(given) and any(map(_is_operand, reads_of(parameter))):
                    found.append(given)
        return found

    def _awaited(self, call: ast.Call, stream: ast.expr | None) -> str:
        wait = f"\n{self._patch.operand(stream)}.synchronize()" if stream else ""
        return self._patch.text(call) + wait

    def _assertion(self, site: CallSite, lengths: Sequence[Size]) -> str:
        test = " == ".join(self._length(site, length) for length in lengths)
        message = f'"{site.function.name} needs equal lengths"'
        line = f"assert {test}, {message}"
        fits = tree.statement_of(site.call).col_offset + len(line) <= LINE_LENGTH
        return line if fits else f"assert {test}, (\n    {message}\n)"

    def _parts_used(
        self, site: CallSite, interface: Interface, parts: dict[str, ast.expr]
    ) -> list[ast.expr]:
        """What the launch writes that the allocations evaluate too."""
        needs = interface.needs
        counted = any(need.rows is None for need in interface.scratch)
        return [
            *(part for role, part in parts.items() if counted or (needs and role == "stream")),
            *(self._argument(site, need.like) for need in needs if need.like),
            *self._arguments_in(site, (n for need in needs for n in (*need.shape, need.rows) if n)),
        ]

    def _arguments_in(self, site: CallSite, lengths: Iterable[Size]) -> list[ast.expr]:
        atoms = (atom for length in lengths for atom in length.atoms())
        return [self._argument(site, atom.parameter) for atom in atoms if isinstance(atom, Given)]

    def _argument(self, site: CallSite, name: str) -> ast.expr:
        if (found := argument_for(site, name)) is None:
            raise Decline(f"a launch does not pass `{name}`", site.call)
        return found

    def _is_pure(self, node: ast.expr) -> bool:
        called = (self._patch.project.called(call) or "" for call in tree.find(node, ast.Call))
        return all(name.startswith(_PURE) for name in called) and not any(
            tree.find(node, ast.NamedExpr)
        )

    def _name_parts(self, site: CallSite, parts: dict[str, ast.expr], last: ast.expr) -> None:
        """Evaluate once, in their old order, the parts of the launch up to `last`."""
        passed = zip((p.arg for p in site.function.positional), site.call.args, strict=False)
        for wanted, node in sorted([*parts.items(), *passed], key=lambda pair: tree.start(pair[1])):
            varies = not tree.is_simple(node) and any(tree.find(node, ast.Name))
            if varies and tree.start(node) <= tree.start(last):
                name = self._patch.names.fresh_variable(
                    "configuration" if wanted == "whole" else wanted, node
                )
                self._patch.before(tree.statement_of(node), f"{name} = {self._patch.item(node)}")
                self._patch.replace(node, name)

    def _outside_loops(self, statement: ast.stmt, used: Sequence[ast.expr]) -> ast.stmt:
        """One workspace serves a loop's launches if they are all alike."""
        read = frozenset().union(*map(names_read, used))
        plain = all(
            isinstance(a.value, ast.Name) and a.attr in ("shape", "size")
            for u in used
            for a in tree.find(u, ast.Attribute)
        )
        indexed = any(
            isinstance(s.value, ast.Name) for u in used for s in tree.find(u, ast.Subscript)
        )
        measured = (call.args[0] for u in used for call in tree.find(u, ast.Call) if call.args)
        may_grow = any(
            tree.last_name(getattr(tree.parent(given), "func", given)) == "len"
            and not is_array(self._patch.project.type_of(given))
            for given in measured
        )
        variables = (variable_of(name) for part in used for name in tree.find(part, ast.Name))
        set_elsewhere = any(
            scope_of(b).owner is not v.scope.owner for v in variables if v for b in v.bindings
        )
        while (
            plain
            and not (indexed or may_grow)
            and not set_elsewhere
            and isinstance(loop := tree.parent(statement), ast.For | ast.While)
        ):
            if statement not in loop.body or names_bound(loop) & read:
                break
            statement = loop
        return statement

    def _variable(self, wanted: str, at: ast.AST, own: bool = False) -> str:
        """Launches that follow each other share a name."""
        if own:
            return self._patch.names.fresh_variable(wanted, at)
        key = scope_of(at).owner, wanted
        if key not in self._names:
            self._names[key] = self._patch.names.fresh_variable(wanted, at)
        return self._names[key]

    def _workspace(
        self, site: CallSite, need: Need, parts: dict[str, ast.expr], prefix: str
    ) -> str:
        rows = self._length(site, need.rows) if need.rows else thread_count(self._patch, parts)
        shape = ", ".join([rows, *(self._length(site, length) for length in need.shape)])
        stream = [f"stream={self._patch.item(parts['stream'])}"] if "stream" in parts else []
        function = prefix + self._patch.names.of("numba.cuda.device_array", site.call)
        arguments = [f"({shape})", *self._dtype(site, need), *stream]
        used = tree.statement_of(site.call).col_offset if prefix else -sys.maxsize
        return bracketed(function, arguments, used=used)

    def _dtype(self, site: CallSite, need: Need) -> list[str]:
        if need.like:
            return [f"dtype={self._patch.operand(self._argument(site, need.like))}.dtype"]
        if need.dtype == "float64":
            return []
        return [f"dtype={self._patch.names.of(dtypes.qualified(need.dtype), site.call)}"]

    def _length(self, site: CallSite, length: Size) -> str:
        def known(atom: Given) -> Size:
            value = (
                tree.literal(self._argument(site, atom.parameter)) if atom.axis is None else None
            )
            return sizes.number(value) if type(value) is int else sizes.of(atom)

        def spell(atom: Given | Frozen) -> str:
            if isinstance(atom, Frozen):
                return self._outer.spell_atom(atom, site.call)
            argument = self._argument(site, atom.parameter)
            if atom.axis is not None:
                return f"{self._patch.operand(argument)}.shape[{atom.axis}]"
            return (
                self._patch.item(argument)
                if length.lone_atom == atom
                else self._patch.operand(argument)
            )

        length = length.substitute(known, None)
        if any(coefficient < 0 for _, coefficient in length.terms):  # no thread may get that far
            length = sizes.apply("max", length, sizes.ZERO)
        return length.spell(spell)

    def _output(self, site: CallSite, need: Need, interface: Interface) -> str:
        call, patch, fill = site.call, self._patch, interface.fill
        target = _sole_target(call)
        name = target.id if target else patch.names.fresh_variable(need.name, call)
        lengths = [self._length(site, length) for length in need.shape]
        arguments = [lengths[0] if len(lengths) == 1 else f"({', '.join(lengths)})"]
        dtype = self._dtype(site, need)
        if isinstance(fill, ast.expr):
            constant = patch.project.qualified(fill)
            arguments.append(patch.names.of(constant, call) if constant else ast.unparse(fill))
            dtype = dtype or [f"dtype={patch.names.of('numpy.float64', call)}"]
        maker = (
            "full" if isinstance(fill, ast.expr) else {0: "zeros", 1: "ones", None: "empty"}[fill]
        )
        text = f"{patch.names.of(f'numpy.{maker}', call)}({', '.join(arguments + dtype)})"
        uses = [call, *(read for t in tree.assigned_targets(call) for read in reads_of(t))]
        if any(getattr(tree.parent(use), "attr", None) == "copy_to_host" for use in uses):
            text = f"{patch.names.of('numba.cuda.to_device', call)}({text})"
        patch.before(tree.statement_of(call), f"{name} = {text}")
        return name

    def _use_output(self, call: ast.Call, name: str, stream: ast.expr | None) -> None:
        patch, statement = self._patch, tree.statement_of(call)
        launch = self._awaited(call, stream)
        if _sole_target(call) or (
            tree.parent(call) is statement and isinstance(statement, ast.Expr)
        ):
            patch.replace(statement, launch)
        else:
            patch.before(statement, launch)
            patch.replace(call, name)


def _sole_target(call: ast.Call) -> ast.Name | None:
    """The variable that gets the launch's result, if it can be set before the launch instead."""
    match tree.parent(call):
        case ast.Assign(targets=[ast.Name() as target]) if target.id not in names_read(call):
            return target
    return None


def _is_operand(node: ast.AST) -> bool:
    """Whether it, or a part of it, goes into arithmetic other than that of an index or a size."""
    holder = tree.parent(node)
    if isinstance(holder, ast.Subscript) and holder.value is node:
        return _is_operand(holder)
    while isinstance(outer := tree.parent(holder), ast.BinOp):
        holder = outer
    is_value = isinstance(tree.parent(holder), ast.stmt)
    return isinstance(holder, ast.BinOp) and is_value
