"""What the benchmarks on real packages share: downloads, and measurements of a child process."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

NUMBAFIX = [sys.executable, "-P", "-m", "numbafix"]
DOWNLOADS = Path(tempfile.gettempdir(), "numbafix-releases")
# Installed tools have their bytecode; without it, each start would compile them again.
_WITH_BYTECODE = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
WORKING = [
    "datashader==0.19.1",
    "librosa==0.11.0",
    "numbagg==0.9.6",
    "pynndescent==0.7.0",
    "tigramite==5.2.10.1",
    "tslearn==0.10.0",
]


@dataclass
class Cost:
    seconds: float  # of CPU time, which a busy machine disturbs less than the clock's
    megabytes: float
    status: int
    output: str
    errors: str


def download(requirement, *, build=False):
    """A release's wheel, unpacked without its dependencies into a folder that is used again.

    With `build`, a release that has no wheel is built from its source.
    """
    folder = DOWNLOADS / re.sub(r"=+", "-", requirement)
    if not folder.exists():
        DOWNLOADS.mkdir(exist_ok=True)
        unpacking = tempfile.mkdtemp(dir=DOWNLOADS)
        options = ["--quiet", "--no-deps", "--target", unpacking]
        if shutil.which("uv"):
            installer = ["uv", "pip", "install", "--python", sys.executable]
        else:
            installer = [sys.executable, "-m", "pip", "install", "--no-compile"]
        options += [] if build else ["--only-binary", ":all:"]
        subprocess.run([*installer, *options, requirement], check=True)
        os.rename(unpacking, folder)
    return folder


def copy_sources(folders, target):
    """Copy the Python files, since the tools under test rewrite them."""
    for folder in folders:
        for file in folder.rglob("*.py"):
            copy = target / file.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    return sorted(target.rglob("*.py"))


def count_lines(files):
    return sum(file.read_bytes().count(b"\n") for file in files)


def measure(command, folder):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        streams = {"stdout": output, "stderr": errors}
        process = subprocess.Popen(command, cwd=folder, env=_WITH_BYTECODE, **streams)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
        seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit
        return Cost(seconds, megabytes, process.returncode, output.read(), errors.read())


def print_table(headings, rows):
    for row in [headings, ["---"] + ["--:"] * (len(headings) - 1)]:
        print("|", " | ".join(row), "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
