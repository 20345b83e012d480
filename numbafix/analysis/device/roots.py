"""Where code for the GPU begins: kernels, device functions, and functions that cuDF launches."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from numbafix.analysis import tree
from numbafix.analysis.caching import remembered
from numbafix.analysis.calls import CallSite
from numbafix.analysis.jit import Runs
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import Function

CALLABLE_ON_DEVICE = ("jit", "njit", "cuda.jit", "register_jitable")
_CUDF_METHODS = ("apply_chunks", "apply_rows")


def roots(project: Project, reaching: Module | None = None) -> list[Function]:
    """All of them, or those that may run a function of one module that is in focus."""
    if not _may_have_roots(project) or (reaching and not project.has_work_in(reaching)):
        return []
    modules = project.graph.dependents(reaching) if reaching else project.modules.values()
    found = dict.fromkeys(root for module in modules for root in _roots_in(project, module))
    return [root for root in found if reaching is None or reaching in _modules_run(project, root)]


@remembered
def applied_by_cudf(project: Project, module: Module) -> dict[Function, ast.Call]:
    """The functions that this module hands to cuDF, each with the call that does."""
    methods = (method for method in _CUDF_METHODS if method in module.source.text)
    mentions = (node for method in methods for node in module.mentions(method))
    calls = (tree.call_of(node) for node in mentions if isinstance(node, ast.Attribute))
    return {
        function: call
        for call in calls
        if call and tree.argument(call, 2, "outcols") and (given := tree.argument(call, 0, "func"))
        for function in project.calls.functions(given)
    }


def device_callee(project: Project, call: ast.Call) -> Function | None:
    """The project's function that this call in device code compiles for the device."""
    match project.calls.targets(call):
        case [CallSite(function=function, bound=False, launch=None)]:
            jit = project.jit(function)
            if jit and jit.decorator in CALLABLE_ON_DEVICE and jit.runs is not Runs.OBJECT_MODE:
                return function
    return None


@remembered
def _may_have_roots(project: Project) -> bool:
    """Not if the project turns on numba-cuda's switch that lets kernels allocate."""
    texts = [module.source.text for module in project.modules.values()]
    mentioned = any("cuda" in text or "cudf" in text for text in texts)
    return mentioned and not any("CUDA_ENABLE_NRT" in text for text in texts)


def _roots_in(project: Project, module: Module) -> Iterator[Function]:
    yield from applied_by_cudf(project, module)
    for function in module.functions if "cuda" in module.source.text else ():
        jit = project.jit(function)
        if jit and jit.runs in (Runs.KERNEL, Runs.DEVICE):
            yield function


@remembered
def _modules_run(project: Project, root: Function) -> set[Module]:
    reached, pending = {root}, [root]
    while pending:
        callees = {device_callee(project, call) for call in pending.pop().own(ast.Call)}
        new = set(filter(None, callees)) - reached
        pending += new
        reached |= new
    return {function.module for function in reached if project.in_focus(function)}
