"""The published hooks under real pre-commit, using the numbafix of this environment."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from command_line import BROKEN, FIXED, commit_all, contents, notebook, write

clientlib = pytest.importorskip("pre_commit.clientlib")
MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"


def test_the_hooks_report_and_then_fix(tmp_path):
    hooks = [
        {key: hook[key] for key in ("id", "name", "entry", "types_or", "require_serial")}
        | {"language": "system"}
        for hook in clientlib.load_manifest(str(MANIFEST))
    ]
    configuration = json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})
    write({".pre-commit-config.yaml": configuration, "a.py": BROKEN, "n.ipynb": notebook(BROKEN)})
    commit_all()
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PRE_COMMIT_HOME": str(tmp_path / ".cache")}

    def run():
        command = [sys.executable, "-m", "pre_commit", "run", "--all-files"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    first = run()
    assert first.returncode == 1
    assert "a.py:5:6: error" in first.stdout
    assert "files were modified by this hook" in first.stdout
    assert (contents()["a.py"].decode(), contents()["n.ipynb"].decode()) == (FIXED, notebook(FIXED))
    assert run().returncode == 0
