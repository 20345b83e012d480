"""A real editor, set up with the very file that the documentation hands out."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from command_line import BROKEN, FIXED, RULE, write

SETUP = Path(__file__).parents[2] / "editors/neovim/numbafix.lua"
SCRIPT = """
vim.lsp.config("numbafix", dofile(arg[1]))
vim.lsp.enable("numbafix")
vim.cmd("filetype on")
vim.cmd.edit("a.py")
local function until_count(wanted)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == wanted end), "timed out")
end
until_count(1)
local found = vim.diagnostic.get(0)[1]
io.stdout:write(found.code, " ", found.lnum + 1)
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
until_count(0)
vim.cmd.write()
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not installed")
def test_neovim_shows_the_diagnostic_and_applies_the_fix(tmp_path):
    write({"a.py": BROKEN.replace("\n", "\r\n"), "pyproject.toml": "", "drive.lua": SCRIPT})
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    private = {f"XDG_{kind}_HOME": str(tmp_path / ".nvim") for kind in ("STATE", "CACHE", "DATA")}
    done = subprocess.run(
        ["nvim", "--headless", "--clean", "-n", "-l", "drive.lua", SETUP],
        env=os.environ | private | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert (done.returncode, done.stdout) == (0, f"{RULE} 5"), done.stderr
    assert Path("a.py").read_bytes() == FIXED.replace("\n", "\r\n").encode()
