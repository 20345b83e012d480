"""Time from a keystroke to its diagnostics, beside an `ast` parse and walk of the same file.

    python benchmarks/editor_latency.py

The file is open inside its whole package. Keystrokes go to its end, and to functions all over it.
A second table, which `--quick` leaves out, shows the server's memory over many edits.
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
    "stumpy==1.14.1": "stumpy/core.py",
    "umap-learn==0.5.12": "umap/umap_.py",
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


def typed_in_functions(text):
    """The text with one more line in a function, for functions spread evenly over it."""
    lines = text.split("\n")
    functions = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)]
    functions.sort(key=lambda function: function.lineno)
    for number in range(KEYSTROKES):
        last = functions[number * len(functions) // KEYSTROKES].body[-1]
        typed = f"{' ' * last.col_offset}typed = {number}"
        yield "\n".join([*lines[: last.end_lineno], typed, *lines[last.end_lineno :]])


def latency(requirement, name):
    root = download(requirement)
    file, text = root / name, (root / name).read_text()
    at_end, inside, walks = [], [], []
    with Editor(folders=[root]) as editor:
        editor.open(file, text)
        first = milliseconds(editor.diagnostics, file)
        for number, edited in enumerate(typed_in_functions(text)):
            # In turns, so that all meet the same load on the machine.
            at_end.append(milliseconds(keystroke, editor, file, f"{text}typed = {number}\n"))
            keystroke(editor, file, text)
            inside.append(milliseconds(keystroke, editor, file, edited))
            keystroke(editor, file, text)
            walks.append(milliseconds(walk, text))
    bare = statistics.median(walks)
    times = (
        statistics.median(at_end),
        statistics.median(inside),
        statistics.quantiles(inside, n=10)[-1],
    )
    ratios = (f"{time / bare:.1f}" for time in times)
    return name, f"{text.count(chr(10)):,}", f"{first:.0f}", f"{bare:.0f}", *ratios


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
    headings = ["file", "lines", "first answer, ms", "walk, ms"]
    headings += ["at the end", "in a function", "ninth decile"]
    print_table(headings, (latency(*item) for item in FILES.items()))
    if "--quick" not in sys.argv:
        print_table(["edits", "resident MB"], memory())
