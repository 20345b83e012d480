"""Time from a keystroke to its diagnostics, beside an `ast` parse and walk of the same file.

    python benchmarks/editor_latency.py

The file is open inside its whole package. A second table, which `--quick` leaves out, shows the
server's memory over many edits.
"""

import ast
import statistics
import subprocess
import sys
import time
from pathlib import Path

from releases import download, print_table

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from editor import Editor

FILES = {
    "librosa==0.11.0": "librosa/core/spectrum.py",
    "datashader==0.19.1": "datashader/reductions.py",
    "pynndescent==0.7.0": "pynndescent/distances.py",
}
KEYSTROKES = 40
EDITS = 3000


def milliseconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return 1000 * (time.perf_counter() - start)


def walk(text):
    for _ in ast.walk(ast.parse(text)):
        pass


def keystroke(editor, file, text):
    editor.type(file, text)
    editor.diagnostics(file)


def latency(requirement, name):
    root = download(requirement)
    file, text = root / name, (root / name).read_text()
    with Editor(folders=[root]) as editor:
        editor.open(file, text)
        first = milliseconds(editor.diagnostics, file)
        # In turns, so that both meet the same load on the machine.
        pairs = [
            (
                milliseconds(keystroke, editor, file, f"{text}typed = {n}\n"),
                milliseconds(walk, text),
            )
            for n in range(KEYSTROKES)
        ]
    served, bare = map(statistics.median, zip(*pairs, strict=True))
    lines = f"{text.count(chr(10)):,}"
    return name, lines, f"{first:.0f}", f"{served:.0f}", f"{bare:.0f}", f"{served / bare:.1f}"


def memory():
    root = download("numbagg==0.9.6")
    file = root / "numbagg/moving_exp.py"
    text = file.read_text()
    with Editor(folders=[root]) as editor:
        editor.open(file, text)
        for number in range(1, EDITS + 1):
            keystroke(editor, file, f"{text}typed_{number} = 1\n")
            if number % (EDITS // 6) == 0:
                listing = subprocess.check_output(["ps", "-o", "rss=", str(editor.process.pid)])
                yield number, int(listing) // 1024


if __name__ == "__main__":
    headings = ["file", "lines", "first answer, ms", "keystroke, ms", "walk, ms", "ratio"]
    print_table(headings, (latency(*item) for item in FILES.items()))
    if "--quick" not in sys.argv:
        print_table(["edits", "resident MB"], memory())
