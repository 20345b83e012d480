"""A conversion copies. These checks decline where a write would then miss its other name."""

import ast
from collections.abc import Sequence

from numbafix.analysis import tree
from numbafix.analysis.containers.arguments import PlainArgument
from numbafix.analysis.containers.disturbance import may_run
from numbafix.analysis.containers.sharing import may_be_same, shared_rows, sources
from numbafix.analysis.containers.usage import Does, Usage, usage_of
from numbafix.analysis.effects import has_effects
from numbafix.analysis.flow import may_follow, reaching
from numbafix.analysis.project import Project
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.patch import Patch, written_arguments
from numbafix.values import UNKNOWN, DictOf, ListOf, SetOf, options


def require_unshared(patch: Patch, found: PlainArgument, usage: Usage) -> None:
    project = patch.project
    require_settled(patch, found, usage.levels)
    for other in found.function.parameters:
        if other is not found.parameter and _may_hold_container(project, other):
            if usage.writes or usage_of(project, [other], usage.levels).writes:
                _require_distinct(patch, found, other)
    if usage.levels > 1 and usage.writes:
        _require_separate_rows(patch, found)
        if any(write.depth < usage.levels - 1 for write in usage.writes):
            _require_unnamed_rows(patch, found, usage)


def _may_hold_container(project: Project, parameter: ast.arg) -> bool:
    kinds = options(project.type_of(parameter))
    if UNKNOWN in kinds:
        uses = usage_of(project, [parameter], 1).uses
        return any(isinstance(use.holder, ast.Subscript) for use in uses)
    return any(isinstance(kind, ListOf | DictOf | SetOf) for kind in kinds)


def _require_distinct(patch: Patch, found: PlainArgument, other: ast.arg) -> None:
    seen, both = patch.project.seen(found.function), f"`{found.parameter.arg}` and `{other.arg}`"
    if seen and {found.parameter.arg, other.arg} <= seen.aliased:
        raise Decline(f"the run passed one object as both {both}, and it is changed")
    unsure = found.unseen
    for site in found.sites:
        left, right = site.argument(found.parameter), site.argument(other)
        same = may_be_same(patch.project, left, right) if left and right else False
        if same:
            raise Decline(f"{both} can be one object, and it is changed", right)
        unsure = unsure or same is None
    if unsure:
        patch.assume(f"{both} are never one object", confirmed=bool(seen))


def require_settled(patch: Patch, found: PlainArgument, levels: int) -> None:
    """The container is now read as its argument is evaluated, so it may not change after that."""
    project, is_lazy = patch.project, found.function.is_generator
    if is_lazy and (own := usage_of(project, [found.parameter], levels).writes):
        raise Decline("a generator changes it, and no copy would keep up with that", own[0].node)
    for site, argument in zip(found.sites, found.arguments, strict=True):
        given = written_arguments(site.call)
        later = [a for a in given[given.index(argument) + 1 :] if has_effects(project, a)]
        if later or is_lazy:
            starts: Sequence[ast.AST] = sources(project, argument) or [
                o for o in project.names.origins(argument) if isinstance(o, ast.AST)
            ]
            for write in usage_of(project, starts, levels).writes:
                if any(may_run(project, other, write.node) for other in later):
                    raise Decline("a later argument of the same call changes it", write.node)
                if is_lazy and may_follow(write.node, argument):
                    raise Decline("it may change while the generator reads it", write.node)
    if is_lazy and found.unseen:
        patch.assume(f"`{found.parameter.arg}` does not change while the generator reads it")


def _require_unnamed_rows(patch: Patch, found: PlainArgument, usage: Usage) -> None:
    """Rows that move come back as new lists, which a name for an old one would not see."""
    project = patch.project
    for argument in found.arguments:
        for use in usage_of(project, sources(project, argument) or [argument], usage.levels).uses:
            if use.depth and not project.is_compiled(use.node):
                kept = use.does is Does.ESCAPE or isinstance(use.node, ast.Name)
                if kept and not _is_loop_variable(use.node, argument):
                    raise Decline("its rows are moved, and the caller holds on to one", use.node)


def _is_loop_variable(row: ast.expr, argument: ast.expr) -> bool:
    """Whether the row is named only within a loop that does not make the call."""
    loops = [tree.parent(binding) for binding in reaching(row)] if isinstance(row, ast.Name) else []
    return bool(loops) and all(
        isinstance(loop, ast.For | ast.comprehension | ast.Tuple)
        and not tree.contains(tree.statement_of(loop), argument)
        for loop in loops
    )


def _require_separate_rows(patch: Patch, found: PlainArgument) -> None:
    name, seen = found.parameter.arg, patch.project.seen(found.function)
    sharing = [shared_rows(patch.project, argument) for argument in found.arguments]
    for shared in filter(None, sharing):
        if shared.certain:
            raise Decline(
                f"`{name}` is changed, and a row is held in several places or names",
                shared.at,
            )
    if seen and name in seen.aliased:
        raise Decline(f"`{name}` is changed, and the run showed one row in several places")
    if any(sharing) or found.unseen:
        patch.assume(f"no row occurs twice in `{name}`", confirmed=bool(seen))
