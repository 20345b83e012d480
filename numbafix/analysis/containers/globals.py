"""Plain containers that compiled code reads from a module or from an enclosing function."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from numbafix.analysis import tree
from numbafix.analysis.caching import remembered
from numbafix.analysis.certainty import is_typed
from numbafix.analysis.containers.arguments import plain_part
from numbafix.analysis.containers.usage import Does, Usage, usage_of
from numbafix.analysis.cpu import cpu_nodes
from numbafix.analysis.effects import reachable
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import Function, function_of, module_of, scope_of, variable_of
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


def later_change(project: Project, found: PlainGlobal, levels: int) -> ast.AST | None:
    """A place where the global may change once compiled code may have read it."""
    if len(found.bindings) > 1:
        return found.bindings[1]
    home = scope_of(found.bindings[0])
    first_use = _first_run(project, found)
    usage = usage_of(project, found.bindings, levels)
    for use in usage.writes:
        is_late = first_use and tree.end(home_statement(use.node)) > tree.start(first_use)
        if is_late or scope_of(use.node).owner is not home:
            return use.node
    readers = filter(None, map(function_of, found.reads))
    if not any(obstacle_to_argument(project, reader) for reader in readers):
        return next(iter(handed_on(project, usage)), None)  # it may change there
    return None


def handed_on(project: Project, usage: Usage) -> list[ast.expr]:
    return [use.node for use in usage.uses if use.is_lost and not project.is_compiled(use.node)]


def obstacle_to_argument(project: Project, function: Function) -> str | None:
    jit = project.jit(function)
    if not jit or not jit.dispatches or jit.signatures or function.node.args.vararg:
        return "of how it is declared"
    unused = None if project.calls.to(function) else "no call of it is in sight"
    return project.hidden_callers(function) or unused


def home_statement(node: ast.AST) -> ast.stmt:
    """The statement, directly in the body of its function or module, that holds `node`."""
    statements = [child for child, _ in tree.lineage(node) if isinstance(child, ast.stmt)]
    return statements[-1]


def _first_run(project: Project, found: PlainGlobal) -> ast.stmt | None:
    """The first statement of the global's own scope that may compile a reader."""
    readers = set(map(function_of, found.reads))
    home = scope_of(found.bindings[0])
    eager = [
        f.node
        for f in readers
        if f and (jit := project.jit(f)) and jit.signatures and f.parent is home
    ]
    calls = [
        call
        for call in home.own(ast.Call)
        if any(
            readers & set(reachable(project, site.function)) for site in project.calls.targets(call)
        )
    ]
    return min(map(home_statement, [*eager, *calls]), key=tree.start, default=None)


def is_only_read_here(project: Project, found: PlainGlobal, levels: int) -> bool:
    """Whether nothing but this module's compiled code can tell that it is no longer a list."""
    binding = found.bindings[0]
    if found.is_imported or project.is_public(module_of(binding), found.name):
        return False
    if not isinstance(tree.parent(binding), ast.Assign):
        return False
    own = usage_of(project, found.reads, levels).uses
    others = (use for use in usage_of(project, [binding], levels).uses if use not in own)
    return all(use.does is Does.MEASURE for use in others)
