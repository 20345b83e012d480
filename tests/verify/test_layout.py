"""The folders of the verifier import one way, in the order that the architecture lists them."""

import re
from pathlib import Path

from numbafix import verify

ORDER = ["inputs", "comparing", "reading", "conversions", "examining", "concluding", "emitting"]


def test_each_folder_imports_only_from_those_before_it():
    for position, folder in enumerate(ORDER, 1):
        files = Path(verify.__file__).with_name(folder).glob("*.py")
        text = "".join(path.read_text() for path in files)
        imported = set(re.findall(r"from numbafix\.verify\.(\w+)", text))
        assert folder in imported
        assert imported <= {"verdicts", *ORDER[:position]}, folder
