"""A conversion copies. These checks decline where a write would then miss its other name."""

import ast

from numbafix.analysis import tree
from numbafix.analysis.arguments import PlainArgument
from numbafix.analysis.sharing import may_be_same, shared_rows
from numbafix.analysis.usage import Usage, usage_of
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch
from numbafix.values import UNKNOWN, DictOf, ListOf, SetOf, options


def require_unshared(patch: Patch, found: PlainArgument, usage: Usage) -> None:
    project, name = patch.project, found.parameter.arg
    seen = project.seen(found.function)
    for other in found.function.parameters:
        kinds = options(project.type_of(other))
        if other is found.parameter or not any(
            isinstance(k, ListOf | DictOf | SetOf) or k == UNKNOWN for k in kinds
        ):
            continue
        if UNKNOWN in kinds and not any(
            isinstance(tree.parent(u.node), ast.Subscript)
            for u in usage_of(project, [other], 1).uses
        ):
            continue
        if not usage.writes and not usage_of(project, [other], usage.levels).writes:
            continue
        if seen and {name, other.arg} <= seen.aliased:
            raise Decline(
                f"the run passed one object as both `{name}` and `{other.arg}`, and it is changed"
            )
        unsure = found.unseen
        for site in found.sites:
            left, right = site.argument(found.parameter), site.argument(other)
            same = may_be_same(project, left, right) if left and right else False
            if same and right:
                raise Decline(
                    f"`{name}` and `{other.arg}` can be one object, and it is changed", right
                )
            unsure = unsure or same is None
        if unsure:
            patch.assume(f"`{name}` and `{other.arg}` are never one object", confirmed=bool(seen))
    if usage.levels > 1 and any(write.depth > 0 for write in usage.writes):
        _require_separate_rows(patch, found)


def _require_separate_rows(patch: Patch, found: PlainArgument) -> None:
    name, seen = found.parameter.arg, patch.project.seen(found.function)
    sharing = [shared_rows(patch.project, argument) for argument in found.arguments]
    for shared in filter(None, sharing):
        if shared.certain:
            raise Decline(
                f"a row of `{name}` is changed, and one row is held in several places", shared.at
            )
    if seen and name in seen.aliased:
        raise Decline(f"a row of `{name}` is changed, and the run showed one row in several places")
    if any(sharing) or found.unseen:
        patch.assume(f"no row occurs twice in `{name}`", confirmed=bool(seen))
