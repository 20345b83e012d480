"""The strategies of `--strategies`, which replace the generated inputs."""

import runpy
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from hypothesis import strategies as st

from numbafix.model import FunctionKey, NumbafixError
from numbafix.runtime.frozen import Ref, freeze


class Supplied:
    """The user's own strategies: `STRATEGIES = {"name": strategy of a dict of arguments}`."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._strategies: dict[str, Any] = {}
        self._used: set[str] = set()
        if path is None:
            return
        try:
            self._strategies = dict(runpy.run_path(str(path))["STRATEGIES"])
        except KeyError:
            raise NumbafixError(f"{path} does not define STRATEGIES") from None
        except Exception as error:
            raise NumbafixError(
                f"{path} cannot be loaded: {type(error).__name__}: {error}"
            ) from None
        for name, strategy in self._strategies.items():
            if not isinstance(strategy, st.SearchStrategy):
                raise NumbafixError(f"{path}: STRATEGIES[{name!r}] is not a Hypothesis strategy")

    def strategy(self, key: FunctionKey) -> st.SearchStrategy[dict[str, Any]] | None:
        for name in (f"{key.path}::{key.qualname}", key.qualname):
            if name in self._strategies:
                self._used.add(name)
                return self._strategies[name].map(lambda drawn: self._frozen(key, drawn))  # type: ignore[no-any-return]
        return None

    def _frozen(self, key: FunctionKey, drawn: Any) -> dict[str, Any]:
        if not isinstance(drawn, dict):
            raise NumbafixError(f"{self.path}: the strategy of {key.qualname} must give dicts")
        arguments: dict[str, Any] = freeze(drawn)
        if isinstance(drawn.get("self"), SimpleNamespace):
            arguments["self"].of = Ref(key.path, "", key.qualname.rpartition(".")[0])
        return arguments

    def unused(self) -> Iterator[str]:
        for name in sorted(self._strategies.keys() - self._used):
            yield f"{self.path} has a strategy for `{name}`, which is not a changed function"
