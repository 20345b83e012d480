"""What a project adds to Numba through `numba.extending`."""

import ast

from numbafix.analysis import tree
from numbafix.analysis.caching import remembered
from numbafix.analysis.project import Project

_EXTENSIONS = frozenset(
    {"overload", "overload_method", "register_jitable", "lower_builtin", "type_callable"}
)


@remembered
def extended(project: Project) -> frozenset[object]:
    """What the project teaches Numba to compile: origins of functions, and names of methods."""
    found: set[object] = set()
    for module in project.modules.values():
        if "extending" not in module.source.text or not _EXTENSIONS & module.words:
            continue
        for call in module.scope.all(ast.Call):
            name = project.called(call) or ""
            if name.startswith("numba.") and name.rpartition(".")[2] in _EXTENSIONS:
                found.update(project.names.origins(call.args[0]) if call.args else ())
                found.update(map(tree.literal, call.args[1:2]))
    return frozenset(found)
