"""Which attributes go into an extracted method and which come out, or why none can."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from numbafix.analysis import tree
from numbafix.analysis.containers.sharing import sources
from numbafix.analysis.effects import effects
from numbafix.analysis.flow import may_follow
from numbafix.analysis.methods import Access, MethodUse, Path, foreign_object, method_use
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import Function, Scope, function_made_by, function_of, variable_of
from numbafix.rewrite.decline import Decline
from numbafix.values import NONE, options

_TRANSPARENT = ("staticmethod", "classmethod")


@dataclass(frozen=True)
class State:
    method: Function
    use: MethodUse
    inputs: list[Path]
    outputs: list[Path]
    accesses: list[tuple[Access, bool]]  # callees' included; true if made on every call
    late_raises: list[ast.Raise]  # that may follow a rebinding, and so are left to the wrapper


class States(dict[Function, State]):
    """Callees come before their callers."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._open: list[Function] = []

    def __missing__(self, method: Function) -> State:
        if method in self._open:
            raise Decline(f"`{method.name}` calls itself", method.node)
        self._open.append(method)
        try:
            self[method] = self._work_out(method)
        finally:
            self._open.pop()
        return self[method]

    def _work_out(self, method: Function) -> State:
        use = method_use(self._project, method)
        self._require_movable(method, use)
        events: list[tuple[ast.AST, list[Path], list[Path]]] = [
            (a.node, [a.path] if a.reads else [], [a.path] if a.rebinds else [])
            for a in use.accesses
        ]
        accesses = [(access, _always_runs(access.node, method)) for access in use.accesses]
        for call in use.calls:
            self._require_fixed_callee(method, call.callee, call.node, call.on_self)
            inner = self[call.callee]
            events.append((call.node, inner.inputs, inner.outputs))
            accesses += [
                (a, sure and _always_runs(call.node, method)) for a, sure in inner.accesses
            ]
        events.sort(key=lambda event: tree.start(event[0]))
        paths = list(dict.fromkeys(path for _, reads, writes in events for path in reads + writes))
        outputs = [path for path in paths if any(path in writes for _, _, writes in events)]
        inputs = [path for path in paths if not _is_set_first(path, events, method)]
        writes = [node for node, _, rebound in events if rebound]
        late = _late_raises(method, writes, list(self._raises(method, use)))
        state = State(method, use, inputs, outputs, accesses, late)
        for path in paths:
            self._require_plain_attribute(state, path)
        return state

    def _raises(self, method: Function, use: MethodUse) -> Iterator[ast.AST]:
        yield from method.own(ast.Raise, ast.Assert)
        for call in use.calls:
            if any(self._raises(call.callee, self[call.callee].use)):
                yield call.node

    def _require_movable(self, method: Function, use: MethodUse) -> None:
        jit = self._project.jit(method)
        hidden = (
            n
            for n in method.all(ast.Name)
            if n.id == "super" or (n.id.startswith("__") and n.id != "__name__")
        )
        if use.escapes:
            raise Decline(
                f"`{method.name}` needs the object itself, not only its attributes", use.escapes[0]
            )
        if name := next(hidden, None):
            raise Decline(f"`{name.id}` has a meaning only inside the class", name)
        if method.is_generator or method.node.args.kwarg:
            raise Decline(f"`{method.name}` is a generator, or takes `**` arguments", method.node)
        if jit and jit.signatures and method.receiver:
            raise Decline("its signature would have to name the type of each attribute", jit.node)
        if jit and jit.node is not method.node.decorator_list[-1]:
            raise Decline("another decorator stands between Numba's and the method", jit.node)
        for name in tree.find(jit.node, ast.Name) if jit else ():
            if (variable := variable_of(name)) and variable.scope is method.parent:
                raise Decline(f"the decorator reads `{name.id}` from the class", name)

    def _require_fixed_callee(
        self, method: Function, callee: Function, call: ast.Call, on_self: bool
    ) -> None:
        classes, jit = self._project.classes, self._project.jit(callee)
        if on_self and (overrides := classes.overrides(method.parent, callee.name)):
            raise Decline(f"it calls `{callee.name}`, which a subclass overrides", overrides[0])
        users = self._project.graph.dependents(callee.module)
        for node in (node for module in users for node in module.mentions(callee.name)):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                raise Decline(f"it calls `{callee.name}`, which an instance replaces", node)
        if self[callee].use.objects:
            raise Decline(f"it calls `{callee.name}`, which takes another object", call)
        if self[callee].late_raises:
            raise Decline(f"it calls `{callee.name}`, which raises after rebinding", call)
        if callee.module is not method.module:
            raise Decline(f"it calls `{callee.name}`, which is inherited from another file", call)
        if not on_self and callee.receiver:
            raise Decline(f"it calls `{callee.name}` through the class", call)
        for decorator in callee.node.decorator_list:
            if ast.unparse(decorator) not in _TRANSPARENT and not (
                jit and decorator is jit.node and jit.dispatches
            ):
                raise Decline(
                    f"it calls `{callee.name}`, whose decorator would be bypassed", decorator
                )

    def _require_plain_attribute(self, state: State, path: Path) -> None:
        project = self._project
        own = [(access, sure) for access, sure in state.accesses if access.path == path]
        node, shown = own[0][0].node, ast.unparse(own[0][0].node)
        first_write = min((tree.start(a.node) for a, _ in own if not a.reads), default=None)
        always_read = any(
            sure and a.reads and (first_write is None or tree.start(a.node) < first_write)
            for a, sure in own
        )
        if tree.call_of(node) and not self._is_compiled_function(node):
            raise Decline(f"`{shown}` is called, and may be a plain Python function", node)
        if (
            path in state.outputs
            and state.method.has_decorator("classmethod")
            and project.classes.subclasses(state.method.parent)
        ):
            if not any(sure and a.rebinds and not tree.loops_around(a.node) for a, sure in own):
                raise Decline(
                    f"a subclass would get its own `{shown}` even from a call that does not set it",
                    node,
                )
        if foreign := foreign_object(project, node):
            raise Decline(f"`{shown}` is a {foreign}, which Numba has no type for", node)
        for other in state.outputs:
            if other != path and (other == path[: len(other)] or other[-1] == path[-1]):
                raise Decline(
                    f"`{shown}` may be affected when `{'.'.join(other)}` is rebound", node
                )
        for attribute in tree.find(node, ast.Attribute):
            cls = project.calls.instance_of(attribute.value)
            if cls:
                self._require_no_hidden_code(state, cls, attribute, always_read)
            if cls and path in state.inputs and not always_read:
                self._require_present(state, cls, attribute, [access for access, _ in own])

    def _is_compiled_function(self, node: ast.Attribute) -> bool:
        project = self._project
        if getattr(project.type_of(node), "name", None) == "numba.Dispatcher":
            return True
        made = sources(project, node, lambda value: bool(project.calls.functions(value))) or []
        return bool(made) and all(
            project.jit(f) for value in made for f in project.calls.functions(value)
        )

    def _require_no_hidden_code(
        self, state: State, cls: Scope, node: ast.Attribute, always_read: bool
    ) -> None:
        classes = self._project.classes
        for hook in ("__getattribute__", *(["__setattr__"] if state.outputs else [])):
            if found := classes.member(cls, hook):
                raise Decline(f"the class defines `{hook}`", found[0])
        for member in classes.member(cls, node.attr) + classes.overrides(cls, node.attr):
            if not isinstance(member, ast.FunctionDef):
                continue
            getter = function_made_by(member)
            if not any(
                "property" in ast.unparse(d) or "setter" in ast.unparse(d)
                for d in member.decorator_list
            ):
                raise Decline(f"the method `{node.attr}` is used as a value", node)
            if any(a.rebinds and a.node.attr == node.attr for a, _ in state.accesses):
                raise Decline(
                    f"`{node.attr}` is a property, and each assignment runs its setter", member
                )
            if any("setter" in ast.unparse(d) for d in member.decorator_list):
                continue
            changes = (e for s in member.body for e in effects(self._project, s, (getter,)))
            if effect := next(changes, None):
                raise Decline(
                    f"`{node.attr}` is a property with an effect, so every read counts", effect
                )
            stores = (s for s in state.method.own(ast.Subscript) if isinstance(s.ctx, ast.Store))
            if state.outputs or not all(map(_is_local_array, stores)):
                raise Decline(
                    f"`{node.attr}` is a property, and the method changes what it may depend on",
                    member,
                )
            if not always_read:
                raise Decline(f"`{node.attr}` is a property that only some calls evaluate", node)

    def _require_present(
        self, state: State, cls: Scope, node: ast.Attribute, own: list[Access]
    ) -> None:
        if not self._project.classes.always_has(cls, node.attr):
            raise Decline(
                f"`{ast.unparse(node)}` may not exist yet in the calls that do not read it", node
            )
        tested = any(
            isinstance(tree.parent(access.node), ast.Compare)
            and None in map(tree.literal, vars(tree.parent(access.node))["comparators"])
            for access in own
        )
        if (
            NONE in options(self._project.type_of(node))
            and not tested
            and any(a.reads for a in own)
        ):
            raise Decline(
                f"`{ast.unparse(node)}` may be None, and Numba compiles every branch",
                node,
            )


def _is_local_array(store: ast.Subscript) -> bool:
    base = store.value
    while isinstance(base, ast.Subscript):
        base = base.value
    variable = variable_of(base)
    return variable is not None and all(
        isinstance(tree.assigned_value(b), ast.Call) for b in variable.bindings
    )


def _always_runs(node: ast.AST, method: Function) -> bool:
    """Loops are taken to run: an attribute that a loop reads is meant to exist."""
    exits = method.own(ast.Return, ast.Continue, ast.Break)
    return not tree.is_conditional(node) and all(tree.end(e) > tree.start(node) for e in exits)


def _is_set_first(
    path: Path, events: list[tuple[ast.AST, list[Path], list[Path]]], method: Function
) -> bool:
    """Whether every call assigns the attribute before it reads it or returns."""
    own = [(node, path in reads) for node, reads, writes in events if path in reads + writes]
    first = own[0][0]
    statement = tree.statement_of(first)
    simple = tree.parent(statement) is method.node and isinstance(
        statement, ast.Assign | ast.AnnAssign | ast.Expr
    )
    read = any(reads for node, reads in own if tree.contains(statement, node))
    raised = any(tree.start(stop) < tree.start(first) for stop in method.own(ast.Raise))
    rebound = any(writes and tree.start(node) < tree.start(first) for node, _, writes in events)
    return simple and not read and _always_runs(first, method) and not (raised and rebound)


def _late_raises(method: Function, writes: list[ast.AST], stops: list[ast.AST]) -> list[ast.Raise]:
    for write in writes:
        if function_of(write) is not method or isinstance(vars(write).get("ctx"), ast.Del):
            raise Decline("an attribute is deleted, or rebound in an inner function", write)
    found = []
    for stop in stops:
        if any(may_follow(stop, w) and (stop is not w or tree.loops_around(w)) for w in writes):
            if not isinstance(stop, ast.Raise) or not _can_move(stop, method):
                reason = (
                    "it can raise after rebinding an attribute, and the new value would be lost"
                )
                raise Decline(reason, stop)
            found.append(stop)
    return found


def _can_move(statement: ast.Raise, method: Function) -> bool:
    """Whether the wrapper can make the same exception, and no handler in the method awaits it."""
    variables = map(variable_of, tree.find(statement, ast.Name))
    needs_locals = any(variable and variable.scope is method for variable in variables)
    return statement.exc is not None and not needs_locals and not method.own(ast.Try)
