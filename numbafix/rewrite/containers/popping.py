"""Taking an item out of the middle of a plain list without corrupting memory.

Numba shifts the later items, and leaves a second reference to the last one in the freed slot. The
next `append` releases that, and so frees an item that is still in the list.
"""

import ast

from numbafix.analysis.types.algebra import parts
from numbafix.rewrite.patch import Patch
from numbafix.values import STR, Array, DictOf, Instance, ListOf, SetOf, Type, options

POP_AT = '''
@<numba.njit>
def __NAME__(items, position):
    """`items.pop(position)`, after which Numba would free the last item too early."""
    item = items.pop(position)
    items.insert(len(items), item)  # overwrites the stale reference behind the last item
    return items.pop()
'''


def holds_references(item: Type) -> bool:
    return any(
        isinstance(kind, Array | ListOf | DictOf | SetOf | Instance)
        or kind == STR
        or any(map(holds_references, parts(kind)))
        for kind in options(item)
    )


def pop_at(patch: Patch, items: str, position: str, at: ast.AST) -> str:
    return f"{patch.names.helper('_pop_at', POP_AT, at)}({items}, {position})"
