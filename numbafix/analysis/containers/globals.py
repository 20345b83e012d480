"""Plain containers that compiled code reads from a module or from an enclosing function."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from numbafix.analysis import tree
from numbafix.analysis.certainty import is_typed
from numbafix.analysis.containers.arguments import plain_part
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import function_of, scope_of, variable_of
from numbafix.values import Type, options


@dataclass(frozen=True)
class PlainGlobal:
    name: str
    bindings: list[ast.AST]
    value: Type
    reads: list[ast.expr]  # in this module's compiled code, in reading order


def plain_globals(project: Project, module: Module, *kinds: type[Type]) -> Iterator[PlainGlobal]:
    reads: dict[tuple[ast.AST, ...], list[ast.expr]] = {}
    for node in _outer_reads(project, module):
        origins = project.names.origins(node)
        bindings = tuple(o for o in origins if isinstance(o, ast.Name | ast.arg))
        if (
            bindings
            and len(bindings) == len(origins)
            and not any(map(project.is_compiled, bindings))
        ):
            if not isinstance(scope_of(bindings[0]).node, ast.ClassDef):
                reads.setdefault(bindings, []).append(node)
    for sources, nodes in reads.items():
        if all(tree.literal(tree.assigned_value(source)) is not ... for source in sources):
            continue
        value = project.type_of(nodes[0])
        if len(options(value)) == 1 and any(plain_part(value, kind) == value for kind in kinds):
            if any(is_typed(project, node) for node in nodes):
                yield PlainGlobal(
                    ast.unparse(nodes[0]), list(sources), value, sorted(nodes, key=tree.start)
                )


def _outer_reads(project: Project, module: Module) -> Iterator[ast.expr]:
    for name in project.cpu_nodes(module, ast.Name):
        variable = variable_of(name)
        if isinstance(name.ctx, ast.Load) and (
            variable is None or variable.scope.owner is not function_of(name)
        ):
            node: ast.expr = name
            yield node
            while isinstance(holder := tree.parent(node), ast.Attribute):
                node = holder
                yield node
