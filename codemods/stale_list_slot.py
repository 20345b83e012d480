import ast
from collections.abc import Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.cpu import cpu_nodes
from numbafix.analysis.effects import has_effects
from numbafix.analysis.flow import may_follow, reaching
from numbafix.analysis.modules import Module, function_of
from numbafix.analysis.project import Project
from numbafix.analysis.types.stores import stores_after
from numbafix.model import Severity
from numbafix.rewrite.containers.popping import holds_references, pop_at
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, Stage, rule
from numbafix.values import ListOf

BEFORE = """
    import numpy as np
    from numba import njit


    @njit
    def delayed(steps):
        line = [np.full(3, float(i)) for i in range(5)]
        total = 0.0
        for i in range(steps):
            line.pop(0)
            line.append(np.full(3, float(i)))
            noise = [np.full(3, -1.0) for _ in range(20)]
            total += line[-2][0] + len(noise)
        return total

    print(delayed(3))
    """
HELPER = '''def _pop_at(items, position):
        """`items.pop(position)`, after which Numba would free the last item too early."""
        item = items.pop(position)
        items.insert(len(items), item)  # overwrites the stale reference behind the last item
        return items.pop()


    @njit
    def delayed'''
AFTER = BEFORE.replace("line.pop(0)", "_pop_at(line, 0)").replace("def delayed", HELPER)


@rule("stale-list-slot", "python", Severity.ERROR, [Example(BEFORE, AFTER)], stage=Stage.RESULTS)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """An array, a list or a string is taken from the front or the middle of a list that then grows.

    After `pop(0)`, `remove` or `del`, Numba keeps a stale reference to the last item, and the next
    `append` frees that item while it is still in use. The program crashes, or reads other data. A
    small helper takes the item out and clears the reference.
    """
    for node in [*cpu_nodes(project, module, ast.Call), *cpu_nodes(project, module, ast.Delete)]:
        for removal in filter(shifts, getattr(node, "targets", [node])):
            items = tree.owner_of(removal)
            kind = project.type_of(items)
            if isinstance(kind, ListOf) and not kind.typed and holds_references(kind.item):
                if may_grow(project, items):
                    yield Problem(
                        removal,
                        f"After this, Numba frees an item of `{ast.unparse(items)}` too early.",
                        "Take the item out with a helper, or use a `numba.typed.List`.",
                        partial(rewrite, removal),
                    )


def shifts(node: ast.expr) -> bool:
    """Whether it would move the later items of a list forward."""
    match node:
        case ast.Call(ast.Attribute(attr="pop"), [position]):
            return tree.literal(position) != -1
        case ast.Subscript(slice=ast.Slice(upper=end)):
            return end is not None
        case ast.Subscript(slice=position):
            return tree.literal(position) != -1
    return isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "remove"


def may_grow(project: Project, items: ast.expr) -> bool:
    function = function_of(items)
    if function and function.name.startswith("_pop_at"):
        return False
    if not isinstance(items, ast.Name) or any(isinstance(b, ast.arg) for b in reaching(items)):
        return True  # Others hold it too.
    stores = (store for b in reaching(items) for store in stores_after(project.calls, b))
    additions = (s.node for s in stores if not s.depth and not isinstance(s.node, ast.Subscript))
    return any(may_follow(addition, items) for addition in additions)


def rewrite(removal: ast.expr, patch: Patch) -> None:
    items, statement = patch.item(tree.owner_of(removal)), tree.statement_of(removal)
    is_alone = getattr(statement, "targets", None) == [removal]
    is_pure = not has_effects(patch.project, tree.owner_of(removal))
    match removal:
        case ast.Call(ast.Attribute(attr="pop"), [position]):
            patch.replace(removal, pop_at(patch, items, patch.item(position), removal))
        case ast.Call(args=[item]) if is_pure and isinstance(tree.parent(removal), ast.Expr):
            patch.replace(
                removal, pop_at(patch, items, f"{items}.index({patch.item(item)})", removal)
            )
        case ast.Subscript(slice=ast.Slice(None, ast.expr() as end, None)) if is_alone and is_pure:
            patch.replace(statement, f"{items}[:] = {items}[{patch.item(end)}:]")
        case ast.Subscript(slice=position) if is_alone and not isinstance(position, ast.Slice):
            patch.replace(statement, pop_at(patch, items, patch.item(position), removal))
        case _:
            raise Decline("it does not take one item out, in a statement of its own")
