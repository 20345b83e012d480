"""The explicit command that verifies a file. It is the only one that runs the user's code."""

import asyncio
import contextlib
import json
import sys
import uuid
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from numbafix.lsp.buffers import Buffer
from numbafix.model import NumbafixError
from numbafix.workspace.project import read

_MESSAGE_TYPES = {
    "verified": types.MessageType.Info,
    "unverified": types.MessageType.Warning,
    "refuted": types.MessageType.Error,
}


async def verify_file(
    server: LanguageServer, file: Path, root: Path, buffers: Sequence[Buffer], options: list[str]
) -> Any:
    """Compare the saved file with the last commit, tell the user, and return the JSON report."""
    for buffer in buffers:
        if buffer.file and (not buffer.file.is_file() or read(buffer.file).text != buffer.text):
            raise NumbafixError(
                f"Save {buffer.file.name} first: verification runs the saved files."
            )
    async with _progress(server, f"Verifying {file.name}"):
        report = (await _run_verifier(file, root, options))["verification"]
    lines = [f"{file.name} is {report['verdict']}. {report['reason'] or ''}".strip()]
    for function in report["functions"]:
        details = (function["reason"], function["counterexample"])
        size = f"{function['function']}: {function['verdict']} ({function['examples']} examples)."
        lines.append(" ".join(filter(None, [size, *details])))
    message = types.ShowMessageParams(_MESSAGE_TYPES[report["verdict"]], "\n".join(lines))
    server.window_show_message(message)
    return report


async def _run_verifier(file: Path, root: Path, options: list[str]) -> Any:
    # -P: the user's folder must not come before our libraries on the import path.
    command = ["-P", "-m", "numbafix", "verify", str(file), "--output-format", "json", *options]
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        *command,
        cwd=root,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        output, errors = await process.communicate()
    finally:
        if process.returncode is None:
            process.terminate()  # It stops its own children as it unwinds.
    try:
        return json.loads(output)
    except ValueError:
        cause = errors.decode(errors="replace").strip().removeprefix("numbafix: ")
        raise NumbafixError(cause) from None


@contextlib.asynccontextmanager
async def _progress(server: LanguageServer, title: str) -> AsyncIterator[None]:
    """Show that work is under way. The editor's cancel button cancels the current task."""
    task = asyncio.current_task()
    window = server.client_capabilities.window
    if not (task and window and window.work_done_progress):
        yield
        return
    token, progress = str(uuid.uuid4()), server.work_done_progress
    await progress.create_async(token)
    progress.begin(token, types.WorkDoneProgressBegin(title=title, cancellable=True))
    progress.tokens[token].add_done_callback(lambda _: task.cancel())
    try:
        yield
    finally:
        progress.end(token, types.WorkDoneProgressEnd())
