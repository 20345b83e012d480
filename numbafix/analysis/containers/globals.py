"""Plain containers that compiled code reads from a module or from an enclosing function."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from numbafix.analysis import tree
from numbafix.analysis.caching import remembered
from numbafix.analysis.certainty import is_typed
from numbafix.analysis.containers.arguments import plain_part
from numbafix.analysis.cpu import cpu_nodes
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import function_of, module_of, scope_of, variable_of
from numbafix.values import Type, options


@dataclass(frozen=True)
class PlainGlobal:
    name: str
    bindings: list[ast.AST]
    value: Type
    reads: list[ast.expr]  # in this module's compiled code, in reading order

    @property
    def is_imported(self) -> bool:
        return module_of(self.bindings[0]) is not module_of(self.reads[0])


def plain_globals(project: Project, module: Module, *kinds: type[Type]) -> Iterator[PlainGlobal]:
    for bindings, nodes in _reads_of_outer_data(project, module).items():
        value = project.type_of(nodes[0])
        if len(options(value)) == 1 and any(plain_part(value, kind) == value for kind in kinds):
            if any(is_typed(project, node) for node in nodes):
                reads = sorted(nodes, key=tree.start)
                yield PlainGlobal(ast.unparse(nodes[0]), list(bindings), value, reads)


@remembered
def _reads_of_outer_data(
    project: Project, module: Module
) -> dict[tuple[ast.AST, ...], list[ast.expr]]:
    """By the bindings that they may see, leaving out what is plainly no container."""
    reads: dict[tuple[ast.AST, ...], list[ast.expr]] = {}
    for node in _outer_reads(project, module):
        origins = project.names.origins(node)
        bindings = tuple(o for o in origins if isinstance(o, ast.Name | ast.arg))
        if bindings and len(bindings) == len(origins):
            reads.setdefault(bindings, []).append(node)
    return {
        bindings: nodes
        for bindings, nodes in reads.items()
        if any(tree.literal(tree.assigned_value(binding)) is ... for binding in bindings)
        and not any(map(project.is_compiled, bindings))
        and not isinstance(scope_of(bindings[0]).node, ast.ClassDef)
    }


def _outer_reads(project: Project, module: Module) -> Iterator[ast.expr]:
    for name in cpu_nodes(project, module, ast.Name):
        variable = variable_of(name)
        is_outer = variable is None or variable.scope.owner is not function_of(name)
        if is_outer and isinstance(name.ctx, ast.Load) and not tree.call_of(name):
            node: ast.expr = name
            yield node
            while isinstance(holder := tree.parent(node), ast.Attribute):
                node = holder
                yield node
