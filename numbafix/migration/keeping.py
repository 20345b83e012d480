"""`--emit-tests`: writes the tests, so that `undo` can take them away again."""

from pathlib import Path

from numbafix.model import NumbafixError
from numbafix.verify.verdicts import MARK, Tests
from numbafix.workspace import atomic
from numbafix.workspace.journal import Journal


def keep_tests(tests: Tests, folder: Path, root: Path) -> None:
    files = {
        (folder / name).resolve(): data for name, data in (tests.support | tests.files).items()
    }
    try:
        for file in files:
            if file.suffix == ".py" and file.exists():
                if not file.read_bytes().startswith(MARK.encode()):
                    raise NumbafixError(f"{file} exists, and numbafix did not write it")
        if files and all(file.is_relative_to(root) for file in files):
            Journal(root).expect({f.relative_to(root).as_posix(): d for f, d in files.items()})
        for file, data in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            atomic.replace(file, data)
    except OSError as error:
        raise NumbafixError(f"cannot write tests to {folder}: {error.strerror}") from error
