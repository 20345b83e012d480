import ast
from collections.abc import Callable, Iterator
from functools import partial

from numbafix.analysis import tree
from numbafix.analysis.certainty import is_typed
from numbafix.analysis.containers.dicts import is_mixed_result
from numbafix.analysis.containers.order import ordered_use
from numbafix.analysis.containers.usage import usage_of
from numbafix.analysis.cpu import cpu_nodes
from numbafix.analysis.effects import has_effects
from numbafix.analysis.extensions import extended
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.types.algebra import is_known, item_of, number_dtype, parts
from numbafix.model import Basis, Severity
from numbafix.rewrite import layout
from numbafix.rewrite.containers.casts import require_fitting_keys
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.hoisting import hoist
from numbafix.rewrite.patch import Patch
from numbafix.rule import Example, Problem, Stage, rule
from numbafix.values import BOOL, FLOAT, INT, DictOf, Scalar, options

BEFORE = """
    from numba import njit

    @njit
    def cells():
        grid = {(0, 1): 5, (2, 3): 7}
        before = dict(grid)
        grid[0, 1] = 0
        return sum(before.values())

    print(cells())
    """
AFTER = BEFORE.replace("dict(grid)", "grid.copy()")
EXAMPLE = Example(BEFORE, AFTER.replace("before.values()", "list(before.values())"))

MERGED = """
@<numba.njit>
def __NAME__(first, second):
    merged = first.copy()
    merged.update(second)
    return merged
"""

Respelling = tuple[ast.expr, str, str, Callable[[Patch], str]]


@rule("dict-spelling", "dicts", Severity.ERROR, [EXAMPLE], stage=Stage.STRUCTURE, whole_only=False)
def check(project: Project, module: Module) -> Iterator[Problem]:
    """A dict is made or read in a way that Numba has only under another spelling.

    These are `dict(other)`, `dict(a=1)`, `dict.fromkeys`, `a | b`, `a.keys() & b`,
    `sum(d.values())`, `d.get(key, [])` and `key=d.get`. The first compiles where the keys are
    pairs, and then gives another dict.
    """
    nodes = [*cpu_nodes(project, module, ast.Call), *cpu_nodes(project, module, ast.BinOp)]
    for found in filter(None, (respelling(project, node) for node in nodes)):
        node, what, instead, code = found
        if instead == "`.copy()`" or is_typed(project, node):
            message = f"In compiled code, {what} does not work."
            yield Problem(node, message, f"Use {instead}.", partial(replace, node, code))


def replace(node: ast.expr, code: Callable[[Patch], str], patch: Patch) -> None:
    if text := code(patch):  # Otherwise it has rewritten what stands around the node too.
        patch.replace(node, text)


def respelling(project: Project, node: ast.expr) -> Respelling | None:
    def is_builtin(name: str) -> bool:
        return project.called(node) == name and name not in extended(project)

    match node:
        case ast.BinOp(left, ast.BitOr(), right) if is_dict(project, left):
            return node, "`|` of dicts", "`.update()` on a copy", partial(merged, left, right)
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr() | ast.BitXor() | ast.Sub(), right):
            if views := [side for side in (left, right) if is_keys(project, side)]:
                return node, "set algebra on `.keys()`", "sets", partial(of_sets, node, views)
        case ast.Call(ast.Name("dict"), [other], []) if is_dict(project, other):
            if is_builtin("builtins.dict"):
                return node, "`dict` of a dict", "`.copy()`", lambda p: f"{p.operand(other)}.copy()"
        case ast.Call(ast.Name("dict"), [], [_, *_] as given) if is_builtin("builtins.dict"):
            if all(keyword.arg for keyword in given) and not is_mixed_result(project, node):
                return node, "`dict` with keywords", "braces", partial(in_braces, given)
        case ast.Call(ast.Attribute(ast.Name("dict"), "fromkeys"), [keys, value], []):
            return node, "`dict.fromkeys`", "a comprehension", partial(from_keys, node, keys, value)
        case ast.Call(ast.Attribute(ast.Name("dict"), "fromkeys"), [keys], []):
            return node, "`dict.fromkeys`", "a comprehension", partial(of_nones, keys)
        case ast.Call(ast.Attribute(owner, "get"), [key, ast.List([]) | ast.Tuple([])]):
            if is_dict(project, owner):
                return node, "an empty default", "a test with `in`", partial(if_present, node, key)
        case ast.Call(ast.Name("sum"), [ast.Call(ast.Attribute(owner, "values" | "keys")) as view]):
            if is_dict(project, owner) and is_builtin("builtins.sum"):
                return view, "`sum` of a dict's view", "a list", partial(as_list, view)
        case ast.Call(ast.Name("max" | "min" | "sorted")):
            match tree.argument(node, None, "key"):
                case ast.Attribute(ast.Name() as owner, "get" | "__getitem__") as key:
                    if key.attr != "get" or is_dict(project, owner):
                        return key, "a method as `key`", "a lambda", partial(look_up, owner)
    return None


def is_dict(project: Project, node: ast.expr) -> bool:
    kinds = options(project.type_of(node))
    return bool(kinds) and all(isinstance(k, DictOf) and not k.has_default for k in kinds)


def is_keys(project: Project, node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Attribute(owner, "keys"), []):
            return is_dict(project, owner)
    return False


def of_sets(node: ast.expr, views: list[ast.expr], patch: Patch) -> str:
    if use := ordered_use(patch.project, node):
        raise Decline("compiled code would go through the set in another order", use)
    for view in views:
        patch.wrap(view, f"{patch.names.of('builtins.set', view)}(")
    return patch.text(node)


def merged(left: ast.expr, right: ast.expr, patch: Patch) -> str:
    """Compiled code casts the entries on the right to the types of those on the left."""
    first, second = (parts(patch.project.type_of(side)) for side in (left, right))
    if not first or first != second or not all(map(is_known, first)):
        raise Decline("the two are not known to hold keys and values of the same types")
    helper = patch.names.helper("_merged", MERGED, left)
    return f"{helper}({patch.item(left)}, {patch.item(right)})"


def in_braces(keywords: list[ast.keyword], patch: Patch) -> str:
    first, *others = (patch.project.type_of(keyword.value) for keyword in keywords)
    if first == FLOAT and any(kind in (INT, BOOL) for kind in others):
        patch.rely_on("all of its values may be floats, as the first is", Basis.TESTABLE)
    return "{" + ", ".join(f'"{k.arg}": {patch.item(k.value)}' for k in keywords) + "}"


def from_keys(call: ast.expr, keys: ast.expr, value: ast.expr, patch: Patch) -> str:
    project, kind = patch.project, patch.project.type_of(value)
    if not isinstance(kind, Scalar) and not number_dtype(kind):
        raise Decline("its value is not known to be a number or text")
    require_fitting_keys(patch, usage_of(project, [call], 1), item_of(project.type_of(keys)))
    if not tree.is_simple(value) and tree.literal(value) is ...:
        hoist(patch, value, "value")
    key = patch.names.fresh("key", keys)
    return f"{{{key}: {patch.item(value)} for {key} in {patch.operand(keys)}}}"


def of_nones(keys: ast.expr, patch: Patch) -> str:
    key = patch.names.fresh("key", keys)
    return f"{{{key}: None for {key} in {patch.operand(keys)}}}"


def if_present(call: ast.expr, key: ast.expr, patch: Patch) -> str:
    """Numba has no one type for the rows and for `[]`."""
    project, owner, holder = patch.project, tree.owner_of(call), tree.parent(call)
    if has_effects(project, key) or has_effects(project, owner):
        raise Decline("its key would be computed twice")
    row = f"{patch.operand(owner)}[{patch.item(key)}]"
    test = f"{patch.operand(key)} in {patch.operand(owner)}"
    patch.replace(call, row)
    match holder:
        case ast.For(orelse=[]):
            loop = layout.indented(patch.lines(holder).rstrip("\n"))
            patch.replace_statements(holder, f"if {test}:\n{loop}")
        case ast.Call(_, [_], []) if project.called(holder) in ("builtins.len", "builtins.sum"):
            patch.replace(holder, f"{patch.text(holder)} if {test} else 0")
        case ast.Compare(left, [ast.In() | ast.NotIn() as search]) if (
            left is not call and not has_effects(project, left)
        ):
            absent = isinstance(search, ast.NotIn)
            patch.replace(holder, f"{patch.text(holder)} if {test} else {absent}")
        case _:
            raise Decline("what it gives is not simply looped over, measured or searched")
    return ""


def as_list(view: ast.expr, patch: Patch) -> str:
    return f"{patch.names.of('builtins.list', view)}({patch.text(view)})"


def look_up(owner: ast.Name, patch: Patch) -> str:
    """For a key that is missing, `get` gives None, which cannot be compared either."""
    item = patch.names.fresh("item", owner)
    return f"lambda {item}: {owner.id}[{item}]"
