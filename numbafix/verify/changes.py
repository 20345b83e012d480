"""Which functions a rewrite changed, and which of their statements an example has to reach."""

import ast
import contextlib
import difflib
import itertools
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from numbafix.model import FunctionKey, NumbafixError
from numbafix.running.runner import Limits
from numbafix.running.scratch import Files, is_foreign
from numbafix.verify.outline import Definition, Function, Outline, Statement

_MOST_CONTEXT_BYTES = 1 << 20  # of an unchanged file, whose kernels may be passed other types
_RENAMED = 0.6  # the share of statements that a renamed function has kept


@dataclass(eq=False)
class Change:
    """One function on both sides. It need not have changed."""

    old: Function | None
    new: Function | None
    edited: bool = False  # its text, decorators or place
    affected: bool = False  # it reads data that the top level of its file now makes otherwise
    required: set[Statement] = field(default_factory=set)

    @property
    def key(self) -> FunctionKey:
        function = self.new or self.old
        assert function is not None
        return function.key

    def require_users_of(self, names: Iterable[str]) -> None:
        """A statement that is written as before means something else once its data is converted."""
        tainted = set(names)
        for statement in self.new.statements if self.new else ():
            attributes = {n.attr for n in statement.head if isinstance(n, ast.Attribute)}
            if tainted & (statement.names | attributes):
                self.required.add(statement)
                if isinstance(statement.node, ast.For) or _takes_part(statement.node):
                    tainted |= statement.bound
        self.required = {s for s in self.required if _is_executed(s)}


def _takes_part(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and isinstance(node.value, ast.Subscript | ast.Name)


def _is_executed(statement: Statement) -> bool:
    future = isinstance(statement.node, ast.ImportFrom) and statement.node.module == "__future__"
    return not future and not isinstance(statement.node, ast.Global | ast.Nonlocal | ast.Pass)


class Changes:
    def __init__(self, root: Path, original: Files, rewritten: Files) -> None:
        self.root = root
        self.given = original, rewritten
        named = sorted(p for p in {*original, *rewritten} if p.endswith((".py", ".ipynb")))
        self.paths = [p for p in named if self.data(0, p) != self.data(1, p)]
        self.notebooks = [p for p in named if p.endswith(".ipynb")]
        self.old: dict[str, Outline] = {}
        self.new: dict[str, Outline] = {}
        for path in self.paths:
            self.old[path], self.new[path] = (Outline(path, self.data(n, path)) for n in (0, 1))
        self._read_context(named)
        self.functions: dict[FunctionKey, Change] = {}
        for path in self.new:
            self._compare(self.old[path], self.new[path])
        self._number_statements()

    def data(self, side: int, path: str) -> bytes | None:
        if path in self.given[side]:
            return self.given[side][path]
        try:
            return (self.root / path).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise NumbafixError(f"{path} cannot be read: {error.strerror}") from error

    def _read_context(self, named: list[str]) -> None:
        for path in sorted({*python_files(self.root), *named} - set(self.paths)):
            try:
                data = self.data(1, path) or b""
                if len(data) < _MOST_CONTEXT_BYTES and (b"jit" in data or b"vectorize" in data):
                    self.old[path] = self.new[path] = Outline(path, data)
            except NumbafixError:
                continue  # it is the same on both sides, and can run as it is

    def _compare(self, old: Outline, new: Outline) -> None:
        if old is new:
            self.functions |= {f.key: Change(f, f) for f in new.functions.values()}
            return
        top = self._add(old.top, new.top)
        redefined: set[ast.stmt] = {s.node for s in top.required if isinstance(s.node, Definition)}
        gone = [f for name, f in old.functions.items() if name not in new.functions]
        for name, function in new.functions.items():
            before = old.functions.get(name) or _renamed_from(function, gone)
            change = self._add(before, function)
            if before is None:
                # A new helper's guard may be one that no valid input can trip.
                change.required = {s for s in change.required if not isinstance(s.node, ast.Raise)}
                if _is_overloaded(function, new):
                    change.required, change.edited = set(), False
            if function.parent and function.parent is not new.top:
                redefined |= {s.node for s in self.functions[function.parent.key].required}
            change.edited |= function.node in redefined and before is not None
        for function in gone:
            self.functions[function.key] = Change(function, None, edited=True)
        self._note_readers(top, new)
        top.required = {s for s in top.required if not isinstance(s.node, Definition)}
        top.edited = bool(top.required) or _data_texts(old.top) != _data_texts(new.top)

    def _add(self, old: Function | None, new: Function) -> Change:
        before = [(s.position, s.text) for s in old.statements] if old else []
        after = [(s.position, s.text) for s in new.statements]
        change = self.functions[new.key] = Change(old, new, edited=before != after)
        matcher = difflib.SequenceMatcher(None, before, after, autojunk=False)
        for action, _, _, start, end in matcher.get_opcodes():
            if action == "delete" and new.node is not None:
                change.required.update(new.statements[max(start - 1, 0) : start + 1])
            elif action != "equal":
                change.required.update(new.statements[start:end])
        change.required = {s for s in change.required if _is_executed(s)}
        return change

    def _note_readers(self, top: Change, new: Outline) -> None:
        data = (s for s in top.required if isinstance(s.node, ast.Assign | ast.AnnAssign))
        names = {name for statement in data for name in statement.bound}
        for function in new.functions.values():
            if function.looks_jitted and (read := names & function.free_names):
                change = self.functions[function.key]
                change.affected = True
                change.require_users_of(read)

    def _number_statements(self) -> None:
        numbers = itertools.count()
        for change in self.functions.values():
            for function in {change.old: 0, change.new: 0}:
                if function and function.node is None:
                    statements: Iterable[Statement] = (
                        s for s in function.statements if s in change.required
                    )
                elif function and (change.edited or function.looks_jitted):
                    statements = filter(_is_executed, function.statements)
                else:
                    continue
                for statement in statements:
                    statement.number = next(numbers)

    def files(self, side: int, instrumented: bool) -> dict[str, bytes | None]:
        """What to lay over the tree for one side."""
        files = dict(self.given[side])
        for path, outline in (self.old, self.new)[side].items() if instrumented else ():
            if self.data(side, path) is not None:
                files[path] = outline.instrumented(set(self._watched(side, path)))
        return files

    def _watched(self, side: int, path: str) -> Iterator[str]:
        """The changed functions that no decorator of Numba's will record."""
        for change in self.functions.values():
            function = (change.old, change.new)[side]
            if change.edited and change.old and function and function.key.path == path:
                special = function.looks_jitted or function.chooses_by_type or function.is_nested
                if function.node and not special and not function.name.startswith("test"):
                    yield function.key.qualname

    def default_actions(self) -> list[str]:
        """Without a command: run each changed script, and import each other changed file."""
        existing = (p for p in self.paths if None not in (self.data(0, p), self.data(1, p)))
        actions = [f"{'run' if self._is_script(p) else 'import'}:{p}" for p in existing]
        return sorted(actions, key=lambda action: action.startswith("import"))

    def _is_script(self, path: str) -> bool:
        if path.endswith(".ipynb"):
            return True
        return not self.in_package(path) and Path(path).name not in ("setup.py", "conftest.py")

    def is_public(self, function: Function) -> bool:
        names = function.key.qualname.split(".")
        return self.in_package(function.key.path) and not any(n[0] in "_<" for n in names)

    def in_package(self, path: str) -> bool:
        return self.data(1, Path(path).with_name("__init__.py").as_posix()) is not None


def _is_overloaded(function: Function, file: Outline) -> bool:
    """Whether it is a private name for `@overload`, whose own body compiled code never runs."""
    overloaded = re.compile(rf"\boverload\({function.name}[,)]")
    decorators = (text for other in file.functions.values() for text in other.decorators)
    return function.name.startswith("_") and any(map(overloaded.search, decorators))


def _data_texts(top: Function) -> list[tuple[str, str]]:
    return [(s.position, s.text) for s in top.statements if not isinstance(s.node, Definition)]


def _renamed_from(function: Function, gone: list[Function]) -> Function | None:
    """Take from `gone` the function that this one is, under a new name."""
    texts = [statement.text for statement in function.statements]
    for old in gone:
        similar = difflib.SequenceMatcher(None, [s.text for s in old.statements], texts).ratio()
        if similar >= _RENAMED and old.looks_jitted and not old.is_nested:
            gone.remove(old)
            return old
    return None


def python_files(root: Path) -> Iterator[str]:
    """Those nearest the top, if the root is a folder as large as a home."""
    pending, left = deque([root]), Limits().copy_entries
    while pending and left > 0:
        with contextlib.suppress(OSError):
            for path in sorted(pending.popleft().iterdir()):
                left -= 1
                if path.name.startswith(".") or path.is_symlink():
                    continue
                if path.is_dir() and not is_foreign(path):
                    pending.append(path)
                elif path.suffix == ".py" and path.is_file():
                    yield path.relative_to(root).as_posix()
