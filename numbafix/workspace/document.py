"""A file as the engine's text, and the way back to its bytes."""

import codecs
import difflib
import io
import re
import tokenize
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from numbafix.model import UNREADABLE, Finding, NumbafixError, Severity

MEGABYTE = 1 << 20
MAX_SOURCE_BYTES = 4 * MEGABYTE  # Python's parser needs up to 200 times a file's size in memory
_LINE_END = re.compile(r"\r\n?")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


class UnreadableError(NumbafixError):
    """A file cannot be taken as Python source."""

    def __init__(self, cause: str, remedy: str, line: int = 1) -> None:
        super().__init__(cause)
        self.remedy = remedy
        self.line = line

    def finding(self, path: str) -> Finding:
        place = (self.line, 1, self.line, 1)
        return Finding(UNREADABLE, Severity.ERROR, path, *place, str(self), self.remedy)


class UnwritableError(NumbafixError):
    """A text cannot be stored in the format of the file that it came from."""


class Document(Protocol):
    @property
    def data(self) -> bytes: ...

    @property
    def text(self) -> str: ...

    def encode(self, text: str) -> bytes:
        """The file's bytes once it holds `text`. What did not change keeps its very bytes."""


def normalized(text: str) -> str:
    """The text with a line feed at the end of every line."""
    if "\r" in text:
        text = _LINE_END.sub("\n", text)
    return text + "\n" if text and not text.endswith("\n") else text


def split_lines(text: str) -> list[str]:
    """Lines with their ends. `str.splitlines` would also break at form feeds and U+2028."""
    return io.StringIO(text, newline="\n").readlines()


def text_if_readable(file: Path) -> str:
    """For another tool's settings, which only give hints: empty if there is no such file."""
    try:
        return file.read_text("utf-8-sig", errors="replace") if file.is_file() else ""
    except OSError:
        return ""


def check_size(size: int, limit: int, what: str = "file") -> None:
    if size > limit:
        raise UnreadableError(
            f"The {what} has {size / MEGABYTE:.1f} MB, over the limit of {limit // MEGABYTE} MB.",
            "Move the data into a file of its own, or skip this one with --exclude.",
        )


@dataclass(frozen=True)
class PythonFile:
    data: bytes
    text: str
    encoding: str

    @classmethod
    def decode(cls, data: bytes) -> "PythonFile":
        check_size(len(data), MAX_SOURCE_BYTES)
        if data.startswith(_WIDE_MARKS) or b"\0" in data:
            raise UnreadableError(
                "The file holds null bytes, as UTF-16 text does, so Python cannot read it.",
                "Save it as UTF-8.",
            )
        encoding = _declared_encoding(data)
        try:
            text = data.removeprefix(codecs.BOM_UTF8).decode(encoding)
        except UnicodeDecodeError as error:
            raise UnreadableError(
                f"Byte 0x{error.object[error.start]:02x} is not valid in {encoding}.",
                "Save the file as UTF-8, or name its encoding on the first line, "
                "as in `# coding: latin-1`.",
                line=len(error.object[: error.start + 1].splitlines()),
            ) from None
        except (LookupError, UnicodeError):
            raise UnreadableError(
                f"The file declares {encoding}, which is no encoding for source code.",
                "Correct the `# coding:` line.",
            ) from None
        return cls(data, normalized(text), encoding)

    @classmethod
    def of_text(cls, text: str) -> "PythonFile":
        """For text that is decoded already, so that its `# coding:` line no longer counts."""
        data = text.encode(errors="replace")
        check_size(len(data), MAX_SOURCE_BYTES)
        return cls(data, normalized(data.decode("utf-8-sig")), "utf-8")

    def encode(self, text: str) -> bytes:
        if text == self.text:
            return self.data
        body = self.data.removeprefix(codecs.BOM_UTF8)
        mark = self.data[: len(self.data) - len(body)]
        try:
            data = self._spliced(body, text)
            if normalized(data.decode(self.encoding)) == normalized(text) and (
                self.encoding in ("utf-8", _declared_encoding(data))
            ):
                return mark + data
        except (UnicodeError, UnreadableError):
            pass
        raise UnwritableError(f"the new text cannot be saved in its encoding, {self.encoding}")

    def _spliced(self, body: bytes, text: str) -> bytes:
        if b"\r" not in body and self.encoding == "utf-8":
            return (text if body.endswith(b"\n") else text.removesuffix("\n")).encode()
        stored = body.splitlines(keepends=True)
        ends = Counter(line[len(line.rstrip(b"\r\n")) :] for line in stored)
        unterminated = ends.pop(b"", 0)
        line_end = ends.most_common(1)[0][0] if ends else b"\n"
        if unterminated:
            stored[-1] += line_end
        old, new = split_lines(self.text), split_lines(text)
        lines: list[bytes] = []
        for tag, i1, i2, j1, j2 in difflib.SequenceMatcher(None, old, new).get_opcodes():
            if tag == "equal":
                lines += stored[i1:i2]
            else:
                lines += (line.rstrip("\n").encode(self.encoding) + line_end for line in new[j1:j2])
        if unterminated and lines:
            lines[-1] = lines[-1].rstrip(b"\r\n")
        return b"".join(lines)


def _declared_encoding(data: bytes) -> str:
    # Undecodable bytes are masked here, so that the error for them can name their line.
    head = (re.sub(rb"[\x80-\xff]", b"?", line) for line in _first_lines(data))
    try:
        encoding = tokenize.detect_encoding(lambda: next(head, b""))[0]
    except SyntaxError as error:
        raise UnreadableError(
            f"The file declares an {error.msg}.", "Correct the `# coding:` line."
        ) from None
    if data.startswith(codecs.BOM_UTF8) and encoding != "utf-8":
        raise UnreadableError(
            f"The file has a UTF-8 byte order mark but declares {encoding}.",
            "Remove the `# coding:` line.",
        )
    return encoding


def _first_lines(data: bytes) -> list[bytes]:
    return data[:4096].removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)[:2]
