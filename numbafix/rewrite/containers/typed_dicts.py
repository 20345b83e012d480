"""Typed dicts and sets in the place of plain ones."""

import ast
from collections.abc import Callable

from numbafix.analysis import tree
from numbafix.analysis.containers.usage import Does, Usage, Use
from numbafix.analysis.types.algebra import has_fractions, kind_of
from numbafix.rewrite.containers.converter import Converter
from numbafix.rewrite.containers.type_names import kernel_type, numba_type, numpy_dtype, storable
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.values import INT, Array, DictOf, ListOf, Scalar, Type, options

_TYPED_DICT = '''
def __NAME__(plain, key_type, value_type):
    """A dict that Numba accepts."""
    typed = <numba.typed.Dict>.empty(key_type, value_type)
    for key, value in plain.items():
        typed[key] = value
    return typed
'''
_SAFE = (Does.MEASURE, Does.READ, Does.SEARCH, Does.PASS, Does.TEST, Does.STORE, Does.RESIZE)


def entry_types(mapping: DictOf, name: str, usage: Usage) -> tuple[Type, Type]:
    """The key and value types of a typed dict that can hold all that this one does."""
    lookups = (use for use in usage.uses if isinstance(use.holder, ast.Subscript))
    if mapping.has_default and (lookup := next(lookups, None)):
        raise Decline(
            f"`{name}` has a default for missing keys, and a typed dict has none", lookup.node
        )
    key, value = storable(mapping.key), storable(mapping.value)
    if key is None or value is None:
        raise Decline(f"`{name}` is a {mapping}, and a typed dict needs one known type for each")
    _require_fitting_keys(key, name, usage)
    kinds = {kind_of(o.dtype) for o in options(mapping.value) if isinstance(o, Scalar)}
    if len(kinds) > 1 and has_fractions(mapping.value) and (index := usage.index_use()):
        raise Decline(
            f"`{name}` mixes integers with floats, and a value is needed as an integer", index
        )
    return key, value


def _require_fitting_keys(key: Type, name: str, usage: Usage) -> None:
    for use in usage.doing(Does.READ, Does.SEARCH) if key == INT else ():
        if (asked := _key_asked_for(use)) and has_fractions(usage.project.type_of(asked)):
            raise Decline(f"`{name}` has integer keys, and is searched for a float", asked)


def _key_asked_for(use: Use) -> ast.expr | None:
    if call := tree.call_of(use.holder):
        return tree.argument(call, 0)
    match use.holder:
        case ast.Subscript(slice=key) | ast.Compare(left=key):
            return key
    return None


def dict_converter(patch: Patch, mapping: DictOf, name: str, usage: Usage) -> Converter:
    key, value = entry_types(mapping, name, usage)
    if isinstance(value, ListOf):
        value = _as_array(value, name, usage)
    _require(usage, (*_SAFE, Does.CONSUME), name)

    def convert(plain: str, at: ast.AST) -> str:
        if isinstance(mapping.value, ListOf) and isinstance(value, Array):
            array, dtype = (
                patch.names.of("numpy.array", at),
                numpy_dtype(patch, value.dtype or "", at),
            )
            plain = f"{{key: {array}(row, dtype={dtype}) for key, row in {plain}.items()}}"
        return _typed_dict(patch, plain, key, value, at)

    def write_back(plain: str, typed: str, at: ast.AST) -> str:
        if INT in options(mapping.value) and has_fractions(mapping.value):
            patch.assume(f"the integers in `{plain}` may come back as equal floats")
        removes = any(use.removes for use in usage.uses)
        return f"{plain}.clear()\n" * removes + f"{plain}.update({typed})"

    return Converter(patch, usage, "dict", "typed", convert, write_back, _reads_only(mapping))


def set_converter(patch: Patch, item: Type, name: str, usage: Usage) -> Converter:
    """The keys of a typed dict serve as a set that is only read, on every release of Numba."""
    key = storable(item)
    if key is None:
        raise Decline(f"what `{name}` holds has no one known type")
    _require(usage, (Does.MEASURE, Does.READ, Does.SEARCH, Does.PASS, Does.CONSUME), name)
    _require_fitting_keys(key, name, usage)

    def convert(plain: str, at: ast.AST) -> str:
        return _typed_dict(patch, f"dict.fromkeys({plain}, True)", key, Scalar("bool"), at)

    return Converter(patch, usage, "set", "typed", convert, lambda *_: "", _reads_only(None))


def empty_dict(patch: Patch, key: Type, value: Type, name: str, at: ast.AST) -> str:
    """`Dict.empty(...)` for compiled code."""
    types = (
        kernel_type(patch, key, f"{name}_key", at),
        kernel_type(patch, value, f"{name}_value", at),
    )
    return f"{patch.names.of('numba.typed.Dict', at)}.empty({', '.join(types)})"


def _as_array(value: ListOf, name: str, usage: Usage) -> Array:
    rows = Usage(usage.project, 2)
    for start in {use.node for use in usage.uses}:
        rows.follow(start)
    plain = (Does.MEASURE, Does.READ, Does.SEARCH, Does.CONSUME)
    handing_out = ("items", "values", "get")  # what they give is not followed
    unfit = usage.writes + [u for u in usage.uses if getattr(u.holder, "attr", "") in handing_out]
    unfit += (use for use in rows.uses if use.depth and use.does not in plain)
    if unfit or not isinstance(value.item, Scalar):
        raise Decline(
            f"the values of `{name}` are lists that are used as more than rows of numbers",
            unfit[0].node if unfit else None,
        )
    return Array(value.item.dtype, 1, True)


def _typed_dict(patch: Patch, plain: str, key: Type, value: Type, at: ast.AST) -> str:
    helper = patch.names.helper("_typed_dict", _TYPED_DICT, at)
    return f"{helper}({plain}, {numba_type(patch, key, at)}, {numba_type(patch, value, at)})"


def _require(usage: Usage, allowed: tuple[Does, ...], name: str) -> None:
    for use in usage.uses:
        spread = use.does is Does.CONSUME and not isinstance(tree.parent(use.node), ast.Call)
        if use.does not in allowed or spread:
            raise Decline(
                f"`{name}` is used in a way that a typed dict does not stand in for", use.node
            )


def _reads_only(mapping: DictOf | None) -> Callable[[Usage], bool]:
    allowed = [Does.MEASURE, Does.PASS]
    retypes_values = mapping and (isinstance(mapping.value, ListOf) or options(mapping.value)[1:])
    allowed += [] if retypes_values else [Does.READ, Does.SEARCH]
    return lambda usage: all(use.does in allowed for use in usage.uses)
