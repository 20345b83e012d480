import ast
from collections.abc import Iterable, Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import is_typed, was_rejected
from numbafix.analysis.cpu import cpu_functions, cpu_nodes
from numbafix.analysis.device.code import device_calls
from numbafix.analysis.extensions import extended
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import Function, function_made_by, function_of, variable_of
from numbafix.analysis.support import interpreter_needed
from numbafix.analysis.views import may_change
from numbafix.model import Severity
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, rule

EXAMPLE = Example(
    """
    from numba import njit

    def square(x):
        return x * x

    @njit
    def energy(mass, speed):
        return mass * square(speed) / 2

    print(energy(2.0, 3.0), square(10**20))
    """,
    """
    from numba import njit
    from numba.extending import register_jitable

    @register_jitable
    def square(x):
        return x * x

    @njit
    def energy(mass, speed):
        return mass * square(speed) / 2

    print(energy(2.0, 3.0), square(10**20))
    """,
)


@rule("plain-helper", "python", Severity.ERROR, [EXAMPLE])
def check(project: Project, module: Module) -> Iterator[Problem]:
    """Compiled code calls, or is handed, a function that is not compiled.

    A helper that only compiled code uses gets `@njit`. One that Python may call too gets
    `@register_jitable`, which leaves those calls exactly as they are. Compiling freezes globals, so
    a helper that reads one that changes is declined.
    """
    for use, helper in uses(project, module):
        if is_plain(project, helper, use) and not interpreter_needed(project, helper):
            yield Problem(
                use,
                f"`{helper.name}` is a plain Python function, which compiled code cannot call.",
                f"Compile `{helper.name}` too.",
                partial(rewrite, helper),
            )


def uses(project: Project, module: Module) -> Iterator[tuple[ast.expr, Function]]:
    for call in cpu_nodes(project, module, ast.Call):
        for node in [call.func, *call.args]:
            helper = function_named(project, node)
            if helper and not project.enclosing_jit(helper) and is_typed(project, call):
                yield node, helper
    for call in device_calls(project, module):
        if helper := function_named(project, call.func):
            yield call.func, helper
    for kernel in cpu_functions(project, module):
        called = {variable_of(call.func) for call in kernel.own(ast.Call)}
        for parameter in (p for p in kernel.parameters if variable_of(p) in called):
            for site in project.calls.to(kernel):
                passed = site.argument(parameter)
                helper = function_named(project, passed) if passed else None
                if passed and helper and not project.is_compiled(passed):
                    jit = project.jit(kernel)
                    if jit and jit.dispatches:
                        yield passed, helper


def function_named(project: Project, node: ast.expr) -> Function | None:
    origins = project.names.origins(node)
    only = origins[0] if len(origins) == 1 else None
    return function_made_by(only) if isinstance(only, ast.FunctionDef) else None


def is_plain(project: Project, helper: Function, use: ast.expr) -> bool:
    """Whether nothing in sight could make the function compile."""
    if project.enclosing_jit(helper) or helper.node in extended(project):
        return False
    if was_rejected(project, use, f"'{helper.name}'"):
        return True
    decorated = any(ast.unparse(d) != "staticmethod" for d in helper.node.decorator_list)
    handed_on = any(not reaches_compiled(project, e) for e in project.calls.escapes(helper))
    unsure = decorated or handed_on or helper.in_class
    return not (unsure or project.may_be_compiled_whole(helper.module))


def reaches_compiled(project: Project, use: ast.expr) -> bool:
    holder = tree.parent(use)
    call = tree.parent(holder) if isinstance(holder, ast.keyword) else holder
    sites = project.calls.targets(call) if isinstance(call, ast.Call) else []
    return project.is_compiled(use) or any(project.jit(site.function) for site in sites)


def rewrite(helper: Function, patch: Patch) -> None:
    project, node = patch.project, helper.node
    if node.decorator_list or helper.in_class:
        raise Decline(f"`{helper.name}` is a method, or has a decorator of its own", node)
    if node.args.kwarg or any(helper.all(ast.Global, ast.Nonlocal, ast.Import, ast.ImportFrom)):
        raise Decline(f"`{helper.name}` uses `**kwargs`, `global` or `import`", node)
    for read in helper.all(ast.Name):
        if may_change(project, read):
            raise Decline(f"compiling would freeze `{read.id}`, which changes", read)
    if draws_unseeded(project, helper):
        patch.assume(
            f"`{helper.name}` may draw from Numba's own generator, which Python cannot seed"
        )
    decorator = decorator_for(patch, helper)
    patch.title = f"Put `@{decorator.rpartition('.')[2]}` above `{helper.name}`."
    source = helper.module.source
    start = source.line_start(node.lineno)
    line = f"{source.indent(node.lineno)}@{patch.names.of(decorator, node)}\n"
    patch.splice(helper.module, start, start, line)


def decorator_for(patch: Patch, helper: Function) -> str:
    project = patch.project
    calls = [site.call for site in project.calls.to(helper)]
    outer = [call for call in calls if function_of(call) is not helper]
    passed_in = not all(map(project.is_compiled, project.calls.escapes(helper)))
    if not passed_in and outer == calls:
        by_python = project.hidden_callers(helper) or not all(is_native(project, c) for c in calls)
        return "numba.extending.register_jitable" if by_python else "numba.njit"
    # Only a dispatcher can call itself, or be passed from Python into compiled code.
    if project.is_public(helper.module, helper.name) or not all(map(project.is_compiled, outer)):
        patch.assume(f"Python calls `{helper.name}` only with values that Numba treats alike")
    return "numba.njit"


def draws_unseeded(project: Project, helper: Function) -> bool:
    def drawing(calls: Iterable[ast.Call]) -> list[str]:
        names = (project.called(call) or "" for call in calls)
        return [name for name in names if name.startswith(("random.", "numpy.random."))]

    own = drawing(helper.all(ast.Call))
    compiled = (call for m in project.modules.values() for call in cpu_nodes(project, m, ast.Call))
    return bool(own) and not any(name.endswith(".seed") for name in own + drawing(compiled))


def is_native(project: Project, call: ast.Call) -> bool:
    """Not in a function that Python may run: a `register_jitable` one, or a bare `@jit`."""
    jit = project.enclosing_jit(function_of(call))
    sure = jit is not None and jit.decorator != "register_jitable" and not jit.bare
    return sure and project.is_compiled(call)
