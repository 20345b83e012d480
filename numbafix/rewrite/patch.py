"""The builder of one fix. A rule describes its edits here, inner expressions first."""

import ast
import copy
from collections.abc import Callable
from dataclasses import replace

from numbafix.analysis import tree
from numbafix.analysis.modules import Module
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import Function, module_of
from numbafix.model import Edit, Fix, FunctionKey, apply_edits
from numbafix.rewrite import layout
from numbafix.rewrite.decline import Decline
from numbafix.rewrite.naming import Namer
from numbafix.values import Type

ListEdit = Callable[[list[str]], list[str]]


class Patch:
    """Code is given and returned as if it stood at the margin, with four spaces for a level.

    Reading a node's text includes the edits made inside it so far; replacing the node then takes
    their place. So edit the parts first, and the whole last.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self.names = Namer(project, self.before_top_level)
        self._edits: list[Edit] = []
        self._assumptions: dict[str, bool] = {}
        self._notes: list[str] = []
        self._retyped: list[tuple[FunctionKey, str, Type]] = []

    def draft(self) -> "Patch":
        """For editing a copy of some code: it shares names and notes, but its edits are its own."""
        draft = copy.copy(self)
        draft._edits = []
        return draft

    def text(self, node: ast.AST) -> str:
        """The source of an expression, without brackets that only group it."""
        module = module_of(node)
        current = self._current(module, *module.source.span(node))
        return layout.shifted(current, _indent_at(node), "")

    def operand(self, node: ast.expr) -> str:
        """The same, fit to stand beside any operator or before a dot."""
        return layout.as_operand(self.text(node))

    def item(self, node: ast.expr) -> str:
        """The same, fit to be an argument or the value of an assignment."""
        return layout.as_item(self.text(node))

    def lines(
        self, first: ast.stmt, last: ast.stmt | None = None, *, above: int | None = None
    ) -> str:
        """Whole statements with their comments, from line `above` if given, moved to the margin."""
        from numbafix.rewrite import fragments

        module = module_of(first)
        start, end = self._line_span(first, last or first)
        code = self._current(
            module, module.source.line_start(above) if above else start, end, whole=True
        )
        code = code.removesuffix("\n") + "\n"
        return fragments.dedented(code) if first.col_offset else code

    def replace(self, node: ast.AST, text: str) -> None:
        """Put an expression, or one simple statement, in the place of a node."""
        module = module_of(node)
        self.splice(module, *module.source.span(node), layout.shifted(text, "", _indent_at(node)))

    def wrap(self, node: ast.expr, before: str, after: str = ")") -> None:
        bare = isinstance(node, ast.Tuple | ast.NamedExpr)
        self.replace(node, before + (self.item(node) if bare else self.text(node)) + after)

    def replace_statements(self, first: ast.stmt, code: str, last: ast.stmt | None = None) -> None:
        """Replace whole lines. Comments that the new code lacks are kept above it."""
        module = module_of(first)
        start, end = self._line_span(first, last or first)
        old = self._current(module, start, end, whole=True)
        kept = layout.comments_in(code)
        lost = [comment for comment in layout.comments_in(old) if comment not in kept]
        if (
            not code
            and len(tree.block_of(first))
            == tree.block_of(first).index(last or first) - tree.block_of(first).index(first) + 1
        ):
            code = "pass"
        new = (
            self.render("\n".join([*lost, code]), first)
            if code
            else "".join(f"{_indent_at(first)}{c}\n" for c in lost)
        )
        self.splice(
            module, start, end, new if old.endswith("\n") else new.removesuffix("\n"), whole=True
        )

    def remove(self, statement: ast.stmt) -> None:
        self.replace_statements(statement, "")

    def before(self, statement: ast.stmt, code: str) -> None:
        """New statements that run just before this one."""
        source = module_of(statement).source
        if isinstance(statement, ast.If) and source.segment(statement).startswith("elif"):
            raise Decline("it stands in an `elif`, where no statement can go before it", statement)
        start, _ = self._line_span(statement, statement, ends_line=False)
        self.splice(module_of(statement), start, start, self.render(code, statement))

    def after(self, statement: ast.stmt, code: str) -> None:
        module = module_of(statement)
        _, end = self._line_span(statement, statement)
        new = self.render(code, statement)
        unfinished = not module.source.text[:end].endswith("\n")
        self.splice(module, end, end, "\n" + new.removesuffix("\n") if unfinished else new)

    def before_definition(self, statement: ast.stmt, code: str) -> None:
        """A definition above a statement and its comments, with the usual blank lines."""
        module = module_of(statement)
        self._line_span(statement, statement, ends_line=False)
        line = module.source.first_line(statement)
        while line > 1 and _is_attached_comment(module.source.line(line - 1)):
            line -= 1
        gap = 1 if statement.col_offset else 2
        blank = 0
        while blank < gap and line - blank > 1 and not module.source.line(line - blank - 1).strip():
            blank += 1
        opens_block = tree.block_of(statement)[0] is statement
        start = module.source.line_start(line)
        if not opens_block and blank < gap and not self._inserted_at(module, start):
            self.splice(module, start, start, "\n" * (gap - blank))
        self.splice(module, start, start, self.render(code, statement) + "\n" * gap)

    def before_top_level(self, node: ast.AST, code: str) -> None:
        self.before_definition(tree.top_statement(node), code)

    def edit_arguments(self, call: ast.Call, edit: ListEdit) -> None:
        """`edit` gets the arguments' texts, keywords as `name=value`, and returns the new ones."""
        from numbafix.rewrite import fragments

        module = module_of(call)
        span = module.source.span(call)
        self.splice(module, *span, fragments.with_arguments(self._current(module, *span), edit))

    def edit_parameters(self, function: Function, edit: ListEdit) -> None:
        """The same for the parameters that can be passed by position or by name."""
        from numbafix.rewrite import fragments

        span = parameter_span(function)
        old = self._current(function.module, *span)
        self.splice(function.module, *span, fragments.with_parameters(old, edit))

    def splice(
        self, module: Module, start: int, end: int, text: str, *, whole: bool = False
    ) -> None:
        """The plain edit that the others come down to."""
        inner = self._inside(module, start, end, whole)
        self._edits = [edit for edit in self._edits if not any(edit is other for other in inner)]
        for other in self._edits:
            if other.path == module.path and other.start < end and start < other.end:
                raise Decline("two of its edits would overlap")
        self._edits.append(Edit(module.path, start, end, text))

    def assume(self, assumption: str, *, confirmed: bool = False) -> None:
        """Make the fix unsafe, unless a run has confirmed the assumption."""
        self._assumptions[assumption] = confirmed and self._assumptions.get(assumption, True)

    def note(self, note: str) -> None:
        self._notes.append(note)

    def retype(self, function: Function, parameter: str, value: Type) -> None:
        """Correct what the run showed of a parameter; UNKNOWN forgets it."""
        self._retyped.append((function.key, parameter, value))

    def fix(self, title: str) -> Fix:
        edits = [*self.names.import_edits(), *map(self._trimmed, self._edits)]
        if not edits:
            raise Decline("there is nothing to change")
        for edit in edits:
            self._keep_comments(edit, edits)
        return Fix(
            title,
            tuple(edits),
            " and ".join(self._assumptions) or None,
            confirmed=bool(self._assumptions) and all(self._assumptions.values()),
            note=" ".join(dict.fromkeys(self._notes)) or None,
            claims=frozenset(self.names.claims),
            retyped=tuple(self._retyped),
        )

    def _keep_comments(self, edit: Edit, edits: list[Edit]) -> None:
        module = self.project.modules[edit.path]
        if "#" in module.source.text[edit.start : edit.end]:
            result = apply_edits(module.source.text, (e for e in edits if e.path == edit.path))
            if set(layout.comments_in(module.source.text)) - set(layout.comments_in(result)):
                raise Decline("a comment inside the code to rewrite would be lost")

    def _trimmed(self, edit: Edit) -> Edit:
        """Without the whole lines that stay the same, so that an editor sees a small change."""
        old = self.project.modules[edit.path].source.text[edit.start : edit.end].split("\n")
        new = edit.text.split("\n")
        start = edit.start
        while len(old) > 2 and len(new) > 2 and old[0] == new[0]:
            start += len(old.pop(0)) + 1
            new.pop(0)
        return replace(edit, start=start, text="\n".join(new))

    def _inside(self, module: Module, start: int, end: int, whole: bool) -> list[Edit]:
        """An insertion at either edge is outside, but for one at the start of `whole` lines."""
        return [
            edit
            for edit in self._edits
            if edit.path == module.path
            and start <= edit.start <= edit.end <= end
            and (
                edit.start < edit.end or start < edit.start < end or (whole and edit.start == start)
            )
        ]

    def _inserted_at(self, module: Module, offset: int) -> bool:
        return any(e.path == module.path and e.start == e.end == offset for e in self._edits)

    def _current(self, module: Module, start: int, end: int, *, whole: bool = False) -> str:
        inner = self._inside(module, start, end, whole)
        moved = [replace(e, start=e.start - start, end=e.end - start) for e in inner]
        return apply_edits(module.source.text[start:end], moved)

    def _line_span(
        self, first: ast.stmt, last: ast.stmt, *, ends_line: bool = True
    ) -> tuple[int, int]:
        source = module_of(first).source
        begin = source.span(first)[0]
        stop = source.line_start(tree.end(last)[0] + 1)
        ahead = source.text[source.line_start(first.lineno) : begin].strip()
        behind = source.text[source.span(last)[1] : stop].strip("; \t\n")
        if ahead or (ends_line and behind and not behind.startswith("#")):
            raise Decline("the statement shares its line with another", first)
        return source.line_start(source.first_line(first)), stop

    def render(self, code: str, beside: ast.stmt) -> str:
        """Statements as whole lines, indented like an existing one."""
        from numbafix.rewrite import fragments

        return fragments.statements(code, _indent_at(beside), module_of(beside).source.indent_unit)


def inserting(position: int, new: list[str], *, replacing: int = 0) -> ListEdit:
    return lambda old: [*old[:position], *new, *old[position + replacing :]]


def parameter_span(function: Function) -> tuple[int, int]:
    """The offsets just inside the brackets of a `def`."""
    source = function.module.source
    start = source.text.index("(", source.span(function.node)[0]) + 1
    arguments = function.node.args
    parts = [*ast.iter_child_nodes(arguments)]
    position = max((source.span(part)[1] for part in parts), default=start)
    depth = source.text[start:position].count("(") - source.text[start:position].count(")")
    while source.text[position] != ")" or (
        depth > 0 and source.text[position + 1 :].lstrip()[:1] in ",)"
    ):
        if source.text[position] == "#":
            position = source.text.index("\n", position)
        depth -= source.text[position] == ")"
        position += 1
    return start, position


def _indent_at(node: ast.AST) -> str:
    statement = tree.statement_of(node)
    return module_of(node).source.indent(statement.lineno)


def _is_attached_comment(line: str) -> bool:
    return (
        line.lstrip().startswith("#")
        and not line.startswith(("# %%", "#!"))
        and "coding" not in line
    )
