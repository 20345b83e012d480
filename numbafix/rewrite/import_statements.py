"""Changes to import statements that are already there."""

import ast

from numbafix.analysis import tree
from numbafix.analysis.scopes import module_of, variable_of
from numbafix.rewrite import layout
from numbafix.rewrite.patch import Patch


def drop_import(patch: Patch, alias: ast.alias) -> None:
    """Remove one name from its `from ... import`, and the statement with its last name."""
    statement = tree.parent(alias)
    assert isinstance(statement, ast.ImportFrom)
    if len(statement.names) == 1:
        patch.remove(statement)
    else:
        edit_imported(patch, statement, [a for a in statement.names if a is not alias], [])


def drop_if_unused(patch: Patch, last_use: ast.expr) -> None:
    """Remove the `from ... import` of a name, if this use of it, soon gone, is the only one."""
    variable = variable_of(last_use)
    if variable and variable.reads == [last_use] and len(variable.bindings) == 1:
        alias = variable.bindings[0]
        if isinstance(alias, ast.alias) and isinstance(tree.parent(alias), ast.ImportFrom):
            drop_import(patch, alias)


def edit_imported(
    patch: Patch, statement: ast.ImportFrom, kept: list[ast.alias], added: list[str]
) -> None:
    from numbafix.rewrite import fragments

    def edit(old: list[str]) -> list[str]:
        names = [text for text, alias in zip(old, statement.names, strict=True) if alias in kept]
        return layout.merged(names, [name for name in added if name not in names])

    module = module_of(statement)
    code = fragments.with_imported(module.source.segment(statement), edit)
    patch.splice(module, *module.source.span(statement), code)
