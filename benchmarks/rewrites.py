"""The corpus's programs, each with the rewrite that `fix --run` gives it."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
COMMAND = "python main.py"


@dataclass(frozen=True)
class Rewrite:
    name: str
    original: Path
    rewritten: Path


def sources(folder: Path) -> dict[str, bytes]:
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*.py")))
    return {p.as_posix(): (folder / p).read_bytes() for p in paths if not str(p).startswith(".")}


def corpus_rewrites(scratch: Path, pattern: str) -> Iterator[Rewrite]:
    """Programs that `fix` leaves broken or unchanged, and CUDA's, are passed over."""
    for program in sorted(REPOSITORY.glob("corpus/*/main.py")):
        original, name = program.parent, program.parent.name
        if not re.search(pattern, name) or any(b"cuda" in s for s in sources(original).values()):
            continue
        if not (rewritten := scratch / name).exists():
            shutil.copytree(original, rewritten)
            fix = [sys.executable, "-m", "numbafix", "fix", ".", "--run", COMMAND]
            if subprocess.run(fix, cwd=rewritten, capture_output=True).returncode:
                shutil.copytree(original, rewritten, dirs_exist_ok=True)
        if sources(rewritten) != sources(original):
            yield Rewrite(name, original, rewritten)
