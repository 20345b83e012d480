"""All of a project's code that runs on a GPU, found by following calls from its kernels."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cached_property, lru_cache

from numbafix.analysis import device_parameters as parameters
from numbafix.analysis import device_sizes as sizes
from numbafix.analysis import tree
from numbafix.analysis.calls import CallSite
from numbafix.analysis.device_body import Body, bind_arguments
from numbafix.analysis.device_flow import analyse
from numbafix.analysis.device_values import UNKNOWN, Value
from numbafix.analysis.flow import reaching
from numbafix.analysis.jit import Runs
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project, place
from numbafix.analysis.scopes import Function, function_of

CUDF_METHODS = ("apply_chunks", "apply_rows")
_CALLABLE_ON_DEVICE = ("jit", "njit", "cuda.jit", "register_jitable")
_MAX_ROUNDS = 6


@lru_cache(maxsize=1)
def device_code(project: Project) -> DeviceCode:
    return DeviceCode(project)


class DeviceCode:
    """A function is analysed once, for arguments that suit all of its callers."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.names = project.names
        self.bodies: dict[Function, Body] = {}
        self.applied_by_cudf: dict[Function, ast.Call] = {}
        self._outlines: dict[Function, dict[str, Value]] = {}
        self._active: set[Function] = set()
        roots = [root for module in project.modules.values() for root in self._roots(module)]
        roots.sort(key=lambda f: (not self.is_entry(f), bool(project.calls.to(f))))
        for _ in range(_MAX_ROUNDS):
            before, self.bodies = dict(self._outlines), {}
            for root in roots:
                if self.is_entry(root) or root not in self.bodies:
                    self.enter(root, self._from_host(root))
            if all(self._outlines[f] == before.get(f) for f in self.bodies if self.callers(f)):
                break

    def bodies_in(self, module: Module) -> list[Body]:
        return [body for function, body in self.bodies.items() if function.module is module]

    def is_kernel(self, function: Function) -> bool:
        """`cuda.jit` without `device=True` also serves for a function that kernels only call."""
        jit = self.project.jit(function)
        if jit is None or jit.runs is not Runs.KERNEL:
            return False
        sites = self.project.calls.to(function)
        return any(site.launch for site in sites) or not (sites or jit.indirect)

    def is_entry(self, function: Function) -> bool:
        return function in self.applied_by_cudf or self.is_kernel(function)

    def callers(self, function: Function) -> list[tuple[Body, ast.Call]]:
        return [
            (b, call) for b in self.bodies.values() for call, f in b.calls.items() if f is function
        ]

    def launches(self, kernel: Function) -> list[CallSite]:
        return [site for site in self.project.calls.to(kernel) if site.launch]

    def other_use(self, function: Function) -> str | None:
        """A use of the function, besides the launches and device calls in sight."""
        jit = self.project.jit(function)
        if call := self.applied_by_cudf.get(function):
            return f"cuDF launches it ({place(call)})"
        if jit is None or jit.decorator not in _CALLABLE_ON_DEVICE:
            return "Numba itself launches it"
        hidden = self.project.hidden_callers(function)
        on_cpu = jit.runs is Runs.CPU
        if hidden and (on_cpu or "package" not in hidden or self._is_exported(function)):
            return hidden
        sites = self.project.calls.to(function)
        followed = {call for _, call in self.callers(function)}
        for site in sites:
            if site.call not in followed and not site.launch:
                return f"it is also called at {place(site.call)}"
        if not sites and (
            self.is_kernel(function) or self.project.graph.in_package(function.module)
        ):
            return "nothing in the project launches it"
        return None

    def is_shared(self, function: Function) -> bool:
        """Whether the CPU may run it too."""
        jit = self.project.jit(function)
        if jit is None or jit.runs is not Runs.CPU:
            return False
        callers = (body.function for body, _ in self.callers(function))
        return self.other_use(function) is not None or any(map(self.is_shared, callers))

    def may_overlap(self, first: frozenset[ast.AST], second: frozenset[ast.AST]) -> bool:
        """Whether these may be the same memory. Parameters are, if a caller passes one array twice."""
        pairs = ((a, b) for a in first for b in second)
        return any(a is b or self._passed_together(a, b) for a, b in pairs)

    def _passed_together(self, first: ast.AST, second: ast.AST) -> bool:
        if not (isinstance(first, ast.arg) and isinstance(second, ast.arg)):
            return False
        function = function_of(first)
        if function is None:
            return True
        for body, call in self.callers(function):
            given = bind_arguments(call, function) or {}
            a, b = (body[given.get(parameter.arg, call)].memory for parameter in (first, second))
            if self.may_overlap(a, b):
                return True
        for site in self.launches(function):
            left, right = site.argument(first), site.argument(second)
            if left is None or right is None or _host_arrays(left) & _host_arrays(right):
                return True
        return False

    def outer_value(self, node: ast.Name | ast.Attribute) -> Value:
        return parameters.outer_value(self.project, node)

    def callee(self, call: ast.Call) -> Function | None:
        match self.project.calls.targets(call):
            case [CallSite(function=function, bound=False, launch=None)]:
                jit = self.project.jit(function)
                if (
                    jit
                    and jit.decorator in _CALLABLE_ON_DEVICE
                    and jit.runs is not Runs.OBJECT_MODE
                ):
                    return function
        return None

    def enter(self, function: Function, arguments: dict[str, Value]) -> Body | None:
        """The function's body, analysed so that it holds for these arguments as well."""
        if function in self._active:
            return None
        known, outlines = self._outlines.get(function, {}), {}
        for parameter in function.parameters:
            name, default = parameter.arg, function.default(parameter)
            absent = parameters.from_type(self.project.type_of(default)) if default else UNKNOWN
            outline = parameters.outline(arguments.get(name, absent))
            outlines[name] = parameters.merge(known.get(name, outline), outline)
        if outlines != known or function not in self.bodies:
            self._outlines[function] = outlines
            given = {
                p.arg: parameters.as_parameter(p, outlines[p.arg]) for p in function.parameters
            }
            self._active.add(function)
            self.bodies[function] = analyse(function, given, self)
            self._active.remove(function)
        return self.bodies[function]

    def _from_host(self, function: Function) -> dict[str, Value]:
        columns = self._columns(function)
        given = {}
        for parameter in function.parameters:
            kind = self.project.type_of(parameter)
            value = parameters.from_type(kind)
            if value.shape is None and parameter.arg in columns:
                value = Value((sizes.ZERO,), allocated=True)
            elif value.shape is None and value.items is None and " or " not in str(kind):
                value = parameters.guess(self.project, parameter, value)
            given[parameter.arg] = value
        return given

    def _columns(self, function: Function) -> set[object]:
        """The parameters that cuDF fills with columns."""
        call = self.applied_by_cudf.get(function)
        lists = (
            [tree.argument(call, 1, "incols"), tree.argument(call, 2, "outcols")] if call else []
        )
        nodes = [node for names in lists if names for node in ast.walk(names)]
        return {node.arg if isinstance(node, ast.keyword) else tree.literal(node) for node in nodes}

    def _roots(self, module: Module) -> Iterator[Function]:
        text = module.source.text
        for method in (method for method in CUDF_METHODS if method in text and self._uses_cudf):
            for call in filter(None, map(tree.call_of, module.mentions(method))):
                subject = tree.argument(call, 0, "func")
                if (
                    subject
                    and isinstance(call.func, ast.Attribute)
                    and (len(call.args) > 2 or tree.argument(call, None, "outcols"))
                ):
                    for function in self.project.calls.functions(subject):
                        self.applied_by_cudf[function] = call
                        yield function
        if "cuda" in text and not self._allocates_on_device:
            for function in self.project.compiled_functions(module):
                jit = self.project.jit(function)
                if jit and jit.runs in (Runs.KERNEL, Runs.DEVICE):
                    yield function

    @cached_property
    def _uses_cudf(self) -> bool:
        return any("cudf" in module.source.text for module in self.project.modules.values())

    @cached_property
    def _allocates_on_device(self) -> bool:
        """numba-cuda has a switch that lets kernels allocate."""
        return any("CUDA_ENABLE_NRT" in m.source.text for m in self.project.modules.values())

    def _is_exported(self, function: Function) -> bool:
        modules = self.project.graph.dependents(function.module)
        fronts = (m for m in modules if m.path.endswith("__init__.py"))
        listed = function.module.scope.variables.get("__all__")
        exports = (tree.statement_of(binding) for binding in (listed.bindings if listed else ()))
        names = {node.value for export in exports for node in tree.find(export, ast.Constant)}
        return function.name in names or any(function.name in front.words for front in fronts)


def _host_arrays(node: ast.expr, depth: int = 0) -> set[object]:
    """The variables and calls on the host whose memory an argument may be."""
    match node:
        case ast.Subscript(value=base) | ast.Attribute(value=base, attr="T"):
            return _host_arrays(base, depth)
        case ast.Call(func=ast.Attribute(value=base, attr="reshape" | "ravel" | "view")):
            return _host_arrays(base, depth)
        case ast.Name() if depth < 4:
            sources = filter(None, map(tree.assigned_value, reaching(node)))
            plain = (source for source in sources if not isinstance(source, ast.Name) or depth == 0)
            return {node.id}.union(*(_host_arrays(source, depth + 1) for source in plain))
        case ast.Attribute():
            return {ast.unparse(node)}
    return {node}
