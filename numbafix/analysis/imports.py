"""Which file an import statement names, and who imports whom."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from posixpath import dirname, join, normpath
from weakref import WeakKeyDictionary

from numbafix.analysis.modules import Module

# A project may hold a file of one of these names, but imports never mean it.
_ALWAYS_EXTERNAL = ("numba", "numpy", "math")


class _Layout:
    """What follows from the files' paths alone. It outlives edits, so it is worked out once."""

    def __init__(self, paths: frozenset[str]) -> None:
        self.packages = {dirname(path) for path in paths if _is_init(path)}
        self.locations = {location_of(path) for path in paths if path.endswith(".py")}
        self.locations |= {folder for path in paths for folder in _folders_above(path)}
        roots = {dirname(package) for package in self.packages} - self.packages
        self._package_roots = sorted(roots | {"", "src"}, key=lambda root: (root.count("/"), root))
        self._located: dict[tuple[str, int, str], str | None] = {}
        self._imported: WeakKeyDictionary[Module, set[str]] = WeakKeyDictionary()

    def locate(self, dotted: str, level: int, importer: Module) -> str | None:
        key = (dotted, level, importer.path.rpartition("/")[0])
        if key not in self._located:
            self._located[key] = self._locate(dotted, level, importer)
        return self._located[key]

    def imported_by(self, module: Module) -> set[str]:
        if module not in self._imported:
            self._imported[module] = {at for at in self._find_imported(module) if at is not None}
        return self._imported[module]

    def _locate(self, dotted: str, level: int, importer: Module) -> str | None:
        relative = dotted.replace(".", "/")
        if level:
            base = normpath(join(dirname(importer.path), *[".."] * (level - 1), relative))
            found = "" if base == "." else base
            return found if found in self.locations else None
        if dotted.partition(".")[0] in _ALWAYS_EXTERNAL:
            return None
        own = [f for f in _folders_above(importer.path) if f not in self.packages]
        candidates = (join(root, relative) for root in [*own, *self._package_roots])
        return next((location for location in candidates if location in self.locations), None)

    def _find_imported(self, module: Module) -> Iterator[str | None]:
        for statement in module.imports:
            if isinstance(statement, ast.Import):
                for alias in statement.names:
                    yield self.locate(alias.name, 0, module)
                    yield self.locate(alias.name.partition(".")[0], 0, module)
            elif (base := self.locate(statement.module or "", statement.level, module)) is not None:
                yield base
                yield from (join(base, alias.name) for alias in statement.names)


_layout_of = lru_cache(maxsize=4)(_Layout)


class ImportGraph:
    """A `location` is a module's path without `.py` or `/__init__.py`, or a folder's path."""

    def __init__(self, modules: Mapping[str, Module]) -> None:
        self._by_location = {
            location_of(path): module for path, module in modules.items() if path.endswith(".py")
        }
        self._modules = modules
        self._layout = _layout_of(frozenset(modules))
        self._dependents: dict[Module, list[Module]] = {}

    def module_at(self, location: str) -> Module | None:
        return self._by_location.get(location)

    def exists(self, location: str) -> bool:
        return location in self._layout.locations

    def in_package(self, module: Module) -> bool:
        """Whether the file is part of an importable library, whose users are out of sight."""
        folders = _folders_above(module.path)
        return any(folder in self._layout.packages or folder == "src" for folder in folders)

    def locate(self, dotted: str, level: int, importer: Module) -> str | None:
        """Where `dotted` lives if it is the project's own; `level` counts leading dots."""
        return self._layout.locate(dotted, level, importer)

    def dependents(self, module: Module) -> list[Module]:
        """The module itself, and all that import it, however indirectly."""
        if module not in self._dependents:
            self._dependents[module] = self.dependents_of_any([module])
        return self._dependents[module]

    def dependents_of_any(self, modules: list[Module]) -> list[Module]:
        found = dict.fromkeys(modules)
        pending = list(modules)
        while pending:
            for importer in self._importers[location_of(pending.pop().path)]:
                if importer not in found:
                    found[importer] = None
                    pending.append(importer)
        return list(found)

    @cached_property
    def _importers(self) -> dict[str, list[Module]]:
        importers: dict[str, list[Module]] = defaultdict(list)
        for module in self._modules.values():
            for location in self._layout.imported_by(module):
                importers[location].append(module)
        return importers


def location_of(path: str) -> str:
    return dirname(path) if _is_init(path) else path.removesuffix(".py")


def _is_init(path: str) -> bool:
    return path.rpartition("/")[2] == "__init__.py"


def _folders_above(path: str) -> list[str]:
    """Innermost first, down to the root, which is the empty string."""
    folders = []
    while path and path != "/":
        path = dirname(path)
        folders.append(path)
    return folders
