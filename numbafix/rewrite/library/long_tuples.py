"""Lists in the place of the tuples of `itertools`, where their length is not in the source."""

import ast

from numbafix.analysis import tree
from numbafix.analysis.containers.usage import Does, Use, usage_of
from numbafix.analysis.modules import Function, function_of
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.rewrite.wrappers import wrap_for_python

_ALIKE = (Does.MEASURE, Does.READ, Does.CONSUME, Does.NUMPY, Does.TEST, Does.PASS, Does.MERGE)


def yields_lists(name: str, call: ast.Call) -> bool:
    """Whether the call is beyond the replacements that write each tuple out."""
    if name == "itertools.product":
        repeat = tree.argument(call, None, "repeat")
        return repeat is not None and tree.literal(repeat) not in (1, 2, 3)
    longest = 3 if name == "itertools.permutations" else 4
    return tree.literal(tree.argument(call, 1, "r")) not in range(2, longest + 1)


def stand_in_for_tuples(patch: Patch, call: ast.Call) -> None:
    usage, returned = usage_of(patch.project, [call], 2), []
    for use in usage.uses:  # The list grows as slices and sums are followed.
        holder = use.holder
        if use.depth and use.does is Does.RETURN:
            returned.append(use)
        elif use.depth and use.does is Does.SLICE:
            usage.follow(holder, 1)
        elif use.depth and isinstance(holder, ast.BinOp) and isinstance(holder.op, ast.Add):
            for side in (holder.left, holder.right):
                if isinstance(side, ast.Tuple):
                    patch.replace(side, f"[{', '.join(map(patch.item, side.elts))}]")
            usage.follow(holder, 1)
        elif use.does not in _ALIKE and not (use.depth and use.does is Does.SEARCH):
            raise Decline("its tuples would be lists, which mean something else here", use.node)
    if function := function_of(call):
        patch.rely_on_compiling(function.key)
        if returned:
            _return_tuples(patch, function, returned)


def _return_tuples(patch: Patch, function: Function, returned: list[Use]) -> None:
    [result, *others] = function.own(ast.Return)
    if others or any(tree.statement_of(use.node) is not result for use in returned):
        raise Decline("one of its tuples is returned, and not at one place", returned[0].node)
    assert result.value
    parts, tuples = getattr(result.value, "elts", [result.value]), {use.node for use in returned}
    name, to_tuple = patch.names.fresh("result", result), patch.names.of("builtins.tuple", result)
    texts = [f"{name}[{n}]" for n in range(len(parts))] if parts != [result.value] else [name]
    restored = ", ".join(
        f"None if {text} is None else {to_tuple}({text})" if part in tuples else text
        for part, text in zip(parts, texts, strict=True)
    )
    wrap_for_python(patch, function, lambda inner: f"{name} = {inner}\nreturn {restored}")
