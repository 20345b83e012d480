"""Converting a container on its way into compiled code: once, and as early as is safe."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from numbafix.analysis import tree
from numbafix.analysis.arguments import PlainArgument
from numbafix.analysis.disturbance import is_disturbed, is_read_later
from numbafix.analysis.effects import reachable
from numbafix.analysis.flow import may_follow
from numbafix.analysis.scopes import function_of, variable_of
from numbafix.analysis.sharing import is_new, shared_rows, sources
from numbafix.analysis.usage import Does, Usage, usage_of
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.hoisting import hoist, hoisting_obstacle
from numbafix.rewrite.patch import Patch
from numbafix.rewrite.wrappers import wrap_function
from numbafix.values import options


@dataclass(frozen=True)
class Conversion:
    plain_type: str  # list, dict or set
    suffix: str  # for the name of the converted value
    usage: Usage  # by the compiled function
    convert: Callable[[str, ast.AST], str]
    write_back: Callable[[str, str, ast.AST], str]  # plain, converted, place
    suits: Callable[[Usage], bool]  # whether other compiled code can take the result as it is


def convert_arguments(patch: Patch, found: PlainArgument, conversion: Conversion) -> None:
    """Have every call that passed a plain container pass the converted form."""
    placer = _Placer(patch, conversion, found.arguments)
    if conversion.usage.writes:
        _require_no_raise_after_write(patch, found, conversion.usage)
    if found.unseen:
        name = found.parameter.arg
        at = found.function.node.body[-1]
        typed = patch.names.fresh(f"{name}_{conversion.suffix}", at)
        before, after = placer.statements(name, typed, at, guarded=True)
        wrap_function(patch, found.function, {name: [typed]}, before, after)
        patch.note(f"`{name}` is converted on every call; pass the converted form to skip that.")
        return
    for argument in found.arguments:
        placer.place(argument)


class _Placer:
    def __init__(self, patch: Patch, conversion: Conversion, arguments: list[ast.expr]) -> None:
        self._patch = patch
        self._project = patch.project
        self._conversion = conversion
        self._usage = conversion.usage
        self._arguments = list(arguments)
        self._done: set[ast.AST] = set()

    def place(self, argument: ast.expr) -> None:
        if argument in self._done:
            return
        made = sources(self._project, argument)
        guarded = made is None or len(options(self._project.type_of(argument))) > 1
        if made and not guarded and all(map(self._can_convert_at_birth, made)):
            for source in made:
                self._inline(source)
        elif not guarded and (outer := self._callers_arguments(argument)):
            self._arguments += outer
            for other in outer:
                self.place(other)
        else:
            self._convert_at_call(argument, guarded)

    def statements(
        self, plain: str, typed: str, at: ast.AST, *, guarded: bool, back: bool = True
    ) -> tuple[str, str]:
        """What goes before the call, and what after."""
        before = f"{typed} = {self._converted(plain, at, guarded)}"
        if not (back and self._usage.writes):
            return before, ""
        after = self._conversion.write_back(plain, typed, at)
        return before, f"if {typed} is not {plain}:\n    " + after.replace(
            "\n", "\n    "
        ) if guarded else after

    def _converted(self, plain: str, at: ast.AST, guarded: bool) -> str:
        converted = self._conversion.convert(plain, at)
        if not guarded:
            return converted
        kind = self._patch.names.of(f"builtins.{self._conversion.plain_type}", at)
        return f"{converted} if isinstance({plain}, {kind}) else {plain}"

    def _inline(self, node: ast.expr, *, guarded: bool = False) -> None:
        if node not in self._done:
            self._done.add(node)
            self._patch.replace(node, self._converted(self._patch.item(node), node, guarded))

    def _can_convert_at_birth(self, source: ast.expr) -> bool:
        holder = tree.parent(source)
        if self._project.is_compiled(source) or isinstance(holder, ast.AnnAssign):
            return False
        if self._usage.levels > 1 and shared_rows(self._project, source):
            return False
        variables = [variable_of(target) for target in tree.assigned_targets(source)]
        if any(
            v and not v.scope.parent and self._project.is_public(v.scope.module, v.name)
            for v in variables
        ):
            return False
        return self._only_passed_on(source)

    def _only_passed_on(self, start: ast.AST) -> bool:
        """Whether Python code cannot tell the converted form from the plain one."""
        usage = usage_of(self._project, [start], self._usage.levels)
        usage.uses = [use for use in usage.uses if use not in self._usage.uses]
        interpreted = [use for use in usage.uses if not self._project.is_compiled(use.node)]
        if any(use.does not in (Does.MEASURE, Does.PASS) for use in interpreted):
            return False
        annotated = any(p.annotation and not self._project.is_compiled(p) for p in usage.parameters)
        return not annotated and not usage.writes and self._conversion.suits(usage)

    def _callers_arguments(self, argument: ast.expr) -> list[ast.expr]:
        """Where the value comes from, if it is a parameter that a caller's loop passes."""
        variable, function = variable_of(argument), function_of(argument)
        if not variable or not function or self._usage.writes or tree.loops_around(argument):
            return []
        parameter = variable.bindings[0]
        if len(variable.bindings) > 1 or not isinstance(parameter, ast.arg) or parameter.annotation:
            return []
        outer = [site.argument(parameter) for site in self._project.calls.to(function)]
        found = [value for value in outer if value and value not in self._arguments]
        repeated = any(tree.loops_around(value) for value in found)
        return (
            found
            if repeated and len(found) == len(outer) and self._only_passed_on(parameter)
            else []
        )

    def _convert_at_call(self, argument: ast.expr, guarded: bool) -> None:
        patch = self._patch
        back = bool(self._usage.writes) and is_read_later(self._project, argument, self._usage)
        if not _can_repeat(argument):
            if back:
                raise Decline(
                    "the function changes it, and it has no name to write back to", argument
                )
            if guarded:
                name = hoist(patch, argument, "items")
                patch.replace(argument, self._converted(name, argument, guarded))
            else:
                self._inline(argument)
            return
        region = self._region(argument)
        repeated = [
            loop
            for loop in tree.loops_around(argument)
            if not region or not tree.contains(region, loop)
        ]
        if repeated and not self._is_rebuilt(argument, repeated[0]):
            patch.note(
                f"`{ast.unparse(argument)}` is converted on every round of a loop, "
                f"which may cost more than the call saves."
            )
        if region:
            self._around(region, argument, guarded, back)
        elif back:
            self._around_call(argument, guarded)
        else:
            self._inline(argument, guarded=guarded)

    def _is_rebuilt(self, argument: ast.expr, loop: ast.AST) -> bool:
        return any(tree.contains(loop, source) for source in sources(self._project, argument) or ())

    def _region(self, argument: ast.expr) -> ast.stmt | None:
        """The outermost loop that the conversion can be taken out of."""
        region = None
        for loop in tree.loops_around(argument) if tree.is_simple(argument) else ():
            statement = tree.statement_of(loop)
            own = self._twins(statement, argument)
            leaves = any(tree.find(statement, ast.Return)) or any(
                isinstance(n, ast.Yield | ast.Await) for n in ast.walk(statement)
            )
            compound = statement is not loop and not isinstance(
                statement, ast.Assign | ast.Expr | ast.Return
            )
            if (
                compound
                or (leaves and self._usage.writes)
                or is_disturbed(self._project, statement, argument, own, self._usage)
            ):
                break
            region = statement
        return region

    def _twins(self, region: ast.stmt, argument: ast.expr) -> list[ast.expr]:
        """The mentions of the same container in the region that can take the converted form."""
        mentions = (n for n in tree.find(region, type(argument)) if tree.same(n, argument))
        return [
            node
            for node in mentions
            if variable_of(node) is variable_of(argument)
            and (
                node in self._arguments
                or (
                    _is_argument(node)
                    and self._only_passed_on(node)
                    and self._project.called(tree.parent(node)) is None
                )
            )
        ]

    def _around(self, region: ast.stmt, argument: ast.expr, guarded: bool, back: bool) -> None:
        typed = self._name_for(argument)
        before, after = self.statements(
            self._patch.text(argument), typed, region, guarded=guarded, back=back
        )
        self._patch.before(region, before)
        if after:
            self._patch.after(region, after)
        for twin in self._twins(region, argument):
            self._done.add(twin)
            self._patch.replace(twin, typed)

    def _around_call(self, argument: ast.expr, guarded: bool) -> None:
        patch, statement = self._patch, tree.statement_of(argument)
        call = next(node for node in tree.ancestors(argument) if isinstance(node, ast.Call))
        if obstacle := hoisting_obstacle(self._project, call):
            raise Decline(
                f"its changes have to be copied back after the call, but {obstacle}", call
            )
        if any(isinstance(holder, ast.Try) for _, holder in tree.lineage(statement)):
            raise Decline(
                "the call is in a `try`, and an exception would lose the changes made so far", call
            )
        typed = self._name_for(argument)
        before, after = self.statements(patch.text(argument), typed, statement, guarded=guarded)
        patch.before(statement, before)
        patch.replace(argument, typed)
        targets = tree.assigned_targets(call)
        plain_targets = bool(targets) and all(
            isinstance(t, ast.Name) and t.id not in ast.unparse(argument) for t in targets
        )
        if tree.parent(call) is statement and (isinstance(statement, ast.Expr) or plain_targets):
            patch.after(statement, after)
        else:
            hoist(patch, call, "result")
            patch.before(statement, after)

    def _name_for(self, argument: ast.expr) -> str:
        named = argument.value if isinstance(argument, ast.Subscript) else argument
        name = getattr(named, "attr", None) or getattr(named, "id", "items")
        return self._patch.names.fresh(
            f"{name.strip('_').lower()}_{self._conversion.suffix}", argument
        )


def _is_argument(node: ast.expr) -> bool:
    return isinstance(tree.parent(node), ast.Call | ast.keyword)


def _can_repeat(node: ast.expr) -> bool:
    if isinstance(node, ast.Subscript):
        return _can_repeat(node.value) and tree.is_simple(node.slice)
    return tree.is_simple(node)


def _require_no_raise_after_write(patch: Patch, found: PlainArgument, usage: Usage) -> None:
    if not found.unseen and all(is_new(patch.project, argument) for argument in found.arguments):
        return
    for function in reachable(patch.project, found.function):
        for stop in function.own(ast.Raise):
            if any(may_follow(stop, write.node) for write in usage.writes):
                raise Decline(
                    "it raises after changing its argument, and the changes would be lost",
                    stop,
                )
