"""Applies an editor's changes to the documents that it has open."""

import io

from lsprotocol import types
from pygls.workspace import PositionCodec, Workspace


class EditedWorkspace(Workspace):
    """VS Code sends ranged changes for a notebook's cells, whatever the server asked for.

    pygls would take one for the whole text, or else count a form feed as the end of a line.
    """

    def update_text_document(
        self,
        text_doc: types.VersionedTextDocumentIdentifier,
        change: types.TextDocumentContentChangeEvent,
    ) -> None:
        if isinstance(change, types.TextDocumentContentChangePartial):
            source, ends = self.get_text_document(text_doc.uri).source, change.range
            start, end = (_offset(source, at, self.position_codec) for at in (ends.start, ends.end))
            whole = source[:start] + change.text + source[end:]
            change = types.TextDocumentContentChangeWholeDocument(whole)
        super().update_text_document(text_doc, change)


def _offset(source: str, position: types.Position, codec: PositionCodec) -> int:
    lines = io.StringIO(source, newline="").readlines()
    offset, units = sum(map(len, lines[: position.line])), position.character
    for character in "".join(lines[position.line : position.line + 1]).rstrip("\r\n"):
        if units <= 0:
            break
        offset, units = offset + 1, units - codec.client_num_units(character)
    return offset
