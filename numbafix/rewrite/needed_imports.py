"""How a file already spells a library's names, and where a missing import goes."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from numbafix.analysis import tree
from numbafix.analysis.modules import Import, Module
from numbafix.analysis.project import Project
from numbafix.analysis.scopes import Variable, module_of, scope_of, variable_of
from numbafix.model import Edit
from numbafix.rewrite import layout


@dataclass(frozen=True)
class NewImport:
    module: Module
    dotted: str  # `numpy`, or `numba.typed.List`
    name: str
    needed_by: ast.stmt  # a statement of the module's own body

    @property
    def source(self) -> str:
        """What follows `from`; empty for a library that is imported whole."""
        return self.dotted.rpartition(".")[0]

    @property
    def entry(self) -> str:
        member = self.dotted.rpartition(".")[2]
        return member if self.name == member else f"{member} as {self.name}"


def existing_spelling(project: Project, dotted: str, at: ast.AST) -> str | None:
    """The shortest way to write `dotted` with the imports that are in force at this place."""
    module, found = module_of(at), []
    earlier = (s for s in module.imports if tree.start(s) <= tree.start(at))
    for alias in (alias for statement in earlier for alias in statement.names):
        variable = variable_of(alias)
        if variable and scope_of(at).lookup(variable.name) is variable:
            for origin in project.names.of_binding(alias) if _is_steady(project, variable) else ():
                if isinstance(origin, str) and _reaches(origin, dotted, module):
                    found.append(variable.name + dotted.removeprefix(origin))
    return min(found, key=lambda spelled: spelled.count("."), default=None)


def import_edits(project: Project, imports: list[NewImport]) -> Iterator[Edit]:
    groups: dict[tuple[Module, str], list[NewImport]] = {}
    for new in sorted(imports, key=lambda new: (new.module.path, new.source, new.dotted)):
        groups.setdefault((new.module, new.source or new.dotted), []).append(new)
    last = {module: group for (module, _), group in groups.items()}
    return (_edit(project, group, group is last[group[0].module]) for group in groups.values())


def _is_steady(project: Project, variable: Variable) -> bool:
    """Whether the name means one import whenever the code runs."""
    bindings = [b for b in variable.bindings if not tree.is_in_handler(b)]
    origins = {origin for binding in bindings for origin in project.names.of_binding(binding)}
    guarded = all(isinstance(tree.parent(tree.statement_of(b)), ast.If) for b in bindings)
    return len(origins) == 1 and not guarded


def _reaches(imported: str, dotted: str, module: Module) -> bool:
    """Whether `dotted` can be written as attributes of an imported name."""
    if dotted != imported and not dotted.startswith(imported + "."):
        return False
    parts = dotted.split(".")
    if imported != "numba" or len(parts) == 2 or parts[1] == "types":
        return True
    return f"import numba.{parts[1]}" in module.source.text  # others are not loaded with it


def _edit(project: Project, group: list[NewImport], is_last: bool) -> Edit:
    """`is_last`: no other new import follows it, so a blank line may."""
    module, source, entries = group[0].module, group[0].source, [new.entry for new in group]
    needed_by = min((new.needed_by for new in group), key=tree.start)
    earlier = module.tree.body[: module.tree.body.index(needed_by)]
    imports = [s for s in earlier if isinstance(s, Import)]
    for statement in imports:
        if isinstance(statement, ast.ImportFrom) and _source_of(statement) == source:
            if statement.names[0].name != "*":
                return _extended(module, statement, entries)
    line = f"from {source} import {', '.join(entries)}\n" if source else f"import {entries[0]}\n"
    related = [s for s in imports if _source_of(s).partition(".")[0] in ("numba", "numpy")]
    ordinary = [s for s in imports if _source_of(s) != "__future__"]
    if related and not source:
        number = related[0].lineno
        line += "\n" if entries == ["math"] and related[0] is imports[0] else ""
    elif not related and (own := _first_own(project, ordinary)):
        before = ordinary[: ordinary.index(own)]
        number = tree.end(before[-1])[0] + 1 if before else layout.line_above_comments(own)
        line += "\n" if is_last and not before else ""
    elif ordinary:
        number = tree.end((related or ordinary)[-1])[0] + 1
    else:
        leading = len(imports) + bool(tree.docstring_of(module.tree))
        number = layout.line_above_comments(module.tree.body[leading])
        line += "\n" if is_last else ""
    offset = module.source.line_start(number)
    return Edit(module.path, offset, offset, line)


def _first_own(project: Project, imports: list[Import]) -> Import | None:
    """Libraries go above the project's own modules, unless those may set up their environment."""
    if any("environ" in module.source.text for module in project.modules.values()):
        return None
    for statement in imports:
        source = _source_of(statement)
        if source.startswith(".") or project.graph.locate(source, 0, module_of(statement)):
            return statement
    return None


def _extended(module: Module, statement: ast.ImportFrom, entries: list[str]) -> Edit:
    from numbafix.rewrite import fragments

    code = fragments.with_imported(
        module.source.segment(statement), lambda old: layout.merged(old, entries)
    )
    return Edit(module.path, *module.source.span(statement), code)


def _source_of(statement: Import) -> str:
    if isinstance(statement, ast.ImportFrom):
        return "." * statement.level + (statement.module or "")
    return statement.names[0].name
