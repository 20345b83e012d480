"""Small faults, of the kinds that a rewrite is prone to, applied to a rewritten file."""

import ast
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass

NARROWER = {"float64": "float32", "int64": "int32", "uint64": "int64"}
NEIGHBOURS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


@dataclass(frozen=True)
class Mutant:
    kind: str
    before: str
    after: str
    text: str


def called(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


def edited(node: ast.AST, **fields: object) -> ast.AST:
    made = copy.copy(node)
    vars(made).update(fields)
    return made


def off_by_one(node: ast.AST) -> Iterator[ast.AST]:
    if called(node) == "range" and len(node.args) < 3:
        *start, stop = node.args
        yield edited(node, args=[*start, ast.BinOp(stop, ast.Sub(), ast.Constant(1))])
        first = ast.BinOp(start[0], ast.Add(), ast.Constant(1)) if start else ast.Constant(1)
        yield edited(node, args=[first, stop])
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in NEIGHBOURS:
        yield edited(node, ops=[NEIGHBOURS[type(node.ops[0])](), *node.ops[1:]])


def narrower_dtype(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Attribute) and node.attr in NARROWER:
        yield edited(node, attr=NARROWER[node.attr])
    elif isinstance(node, ast.Constant) and repr(node.value) == "0.0":
        yield ast.Constant(0)
    elif called(node) in ("array", "asarray", "zeros", "empty") and len(node.args) == 1:
        if isinstance(node.func, ast.Attribute) and not node.keywords:
            for dtype in ("float32", "int32"):
                narrow = ast.keyword("dtype", ast.Attribute(node.func.value, dtype))
                yield edited(node, keywords=[narrow])


def dropped_write_back(node: ast.AST) -> Iterator[ast.AST]:
    def is_visible(target: ast.AST) -> bool:
        return isinstance(target, ast.Attribute | ast.Subscript)

    if isinstance(node, ast.Assign) and is_visible(node.targets[0]):
        yield ast.Expr(node.value)
    elif isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store):
        for position, target in enumerate(node.elts):
            if is_visible(target):
                parts = [*node.elts[:position], ast.Name("_lost"), *node.elts[position + 1 :]]
                yield edited(node, elts=parts)


def swapped_arguments(node: ast.AST) -> Iterator[ast.AST]:
    if called(node) not in ("", "print", "range", "min", "max", "zip", "empty", "zeros", "full"):
        for position in range(len(node.args) - 1):
            one, other = node.args[position : position + 2]
            yield edited(node, args=[*node.args[:position], other, one, *node.args[position + 2 :]])


def shared_buffer(node: ast.AST) -> Iterator[ast.AST]:
    if called(node) == "copy" and not node.args:
        yield node.func.value
    elif called(node) in ("zeros_like", "empty_like"):
        yield node.args[0]
    if called(node) in ("zeros", "zeros_like") and isinstance(node.func, ast.Attribute):
        yield edited(node, func=edited(node.func, attr=node.func.attr.replace("zeros", "empty")))


KINDS: dict[str, Callable[[ast.AST], Iterator[ast.AST]]] = {
    "off by one": off_by_one,
    "narrower dtype": narrower_dtype,
    "dropped write-back": dropped_write_back,
    "swapped arguments": swapped_arguments,
    "shared buffer": shared_buffer,
}


def candidates(original: str, tree: ast.Module) -> Iterator[ast.AST]:
    """The nodes of each jitted function, and of each statement that the rewrite wrote."""
    kept = {ast.dump(node) for node in ast.walk(ast.parse(original)) if isinstance(node, ast.stmt)}
    seen = set()
    for node in ast.walk(tree):
        jitted = any("jit" in ast.unparse(d) for d in getattr(node, "decorator_list", ()))
        simple = isinstance(node, ast.stmt) and not hasattr(node, "body")
        if jitted or (simple and ast.dump(node) not in kept):
            for part in ast.walk(node):
                if part not in seen:
                    seen.add(part)
                    yield part


def replaced(tree: ast.AST, old: ast.AST, new: ast.AST) -> str:
    return ast.unparse(ast.fix_missing_locations(copy.deepcopy(tree, {id(old): new})))


def mutants(original: str, rewritten: str) -> Iterator[Mutant]:
    tree = ast.parse(rewritten)
    for node in candidates(original, tree):
        for kind, mutate in KINDS.items():
            for new in mutate(node):
                before, after = ast.unparse(node), ast.unparse(ast.fix_missing_locations(new))
                if before != after:
                    yield Mutant(
                        kind, f"line {node.lineno}: {before}", after, replaced(tree, node, new)
                    )
