"""One parsed file. All that is known here holds whatever the other files say."""

import ast
import re
import warnings
from functools import cached_property

from numbafix.analysis.scopes import Function, Scope, build_scopes, variable_of
from numbafix.source import Source

Import = ast.Import | ast.ImportFrom

_WORD = re.compile(r"\w+")


class UnparsableError(Exception):
    def __init__(self, cause: str, line: int = 1, column: int = 1) -> None:
        super().__init__(cause)
        self.line = line
        self.column = column


def parse(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # such as invalid escapes: not this tool's subject
            return ast.parse(text)
    except SyntaxError as error:
        raise UnparsableError(error.msg, error.lineno or 1, max(error.offset or 1, 1)) from error
    except ValueError as error:
        raise UnparsableError(str(error)) from error
    except (RecursionError, MemoryError) as error:
        raise UnparsableError("an expression is nested too deeply for Python") from error


class Module:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.source = Source(path, text)
        self.tree = parse(text)

    def __repr__(self) -> str:
        return f"Module({self.path!r})"

    @cached_property
    def scope(self) -> Scope:
        """Nodes have parents and variables only once this has been read."""
        return build_scopes(self.tree, self)

    @cached_property
    def functions(self) -> list[Function]:
        return [scope for scope in self.scope.tree() if isinstance(scope, Function)]

    @cached_property
    def classes(self) -> list[Scope]:
        return [scope for scope in self.scope.tree() if isinstance(scope.node, ast.ClassDef)]

    @cached_property
    def calls_on_functions(self) -> list[ast.Call]:
        """Calls whose first argument may be a function or a class, as in `njit(g)`."""

        def is_defined(node: ast.expr) -> bool:
            while isinstance(node, ast.Attribute):
                node = node.value
            variable = variable_of(node)
            kinds = (ast.FunctionDef, ast.ClassDef, ast.alias)
            return variable is not None and isinstance(variable.bindings[0], kinds)

        return [call for call in self.scope.all(ast.Call) if call.args and is_defined(call.args[0])]

    @cached_property
    def words(self) -> frozenset[str]:
        """Every identifier and more: a quick way to rule this file out, or a new name in."""
        return frozenset(_WORD.findall(self.source.text))

    @cached_property
    def imports(self) -> list[Import]:
        """Every import statement at any depth, found without visiting expressions."""
        found: list[Import] = []
        pending: list[ast.AST] = list(reversed(self.tree.body))
        while pending:
            node = pending.pop()
            if isinstance(node, Import):
                found.append(node)
            for field in ("finalbody", "orelse", "handlers", "cases", "body"):
                pending += reversed(getattr(node, field, ()))
        return found

    @cached_property
    def star_imports(self) -> list[ast.ImportFrom]:
        return [i for i in self.imports if isinstance(i, ast.ImportFrom) and i.names[0].name == "*"]

    @cached_property
    def _mentions(self) -> dict[str, list[ast.Name | ast.Attribute]]:
        found: dict[str, list[ast.Name | ast.Attribute]] = {}
        for name in self.scope.all(ast.Name):
            found.setdefault(name.id, []).append(name)
        for attribute in self.scope.all(ast.Attribute):
            found.setdefault(attribute.attr, []).append(attribute)
        return found

    def mentions(self, word: str) -> list[ast.Name | ast.Attribute]:
        """Every `word` and `something.word`, read or written."""
        return self._mentions.get(word, []) if word in self.words else []
