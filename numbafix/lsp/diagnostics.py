"""Findings as the protocol's diagnostics and hovers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from lsprotocol import types
from pygls.workspace import PositionCodec

from numbafix.lsp.buffers import Buffer
from numbafix.model import UNREADABLE, Finding, Severity
from numbafix.report.markdown import prose
from numbafix.report.wording import advice, caveats
from numbafix.rule import all_rules
from numbafix.source import Source
from numbafix.workspace import cells

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.HINT: types.DiagnosticSeverity.Hint,
}


@dataclass(frozen=True)
class Placed:
    finding: Finding
    uri: str  # of the file, or of the notebook's cell
    range: types.Range

    def touches(self, other: types.Range) -> bool:
        return self.range.start <= other.end and other.start <= self.range.end

    def diagnostic(self) -> types.Diagnostic:
        finding = self.finding
        message, severity = "\n".join([finding.message, finding.remedy]), finding.severity
        if finding.rule == UNREADABLE:  # Half-typed code is normal, and the editor marks it too.
            return self._as(f"Not checked. {finding.message}", types.DiagnosticSeverity.Information)
        return self._as(message, _SEVERITIES[severity])

    def _as(self, message: str, severity: types.DiagnosticSeverity) -> types.Diagnostic:
        return types.Diagnostic(
            self.range, message, severity, code=self.finding.rule, source="numbafix"
        )


def placed(buffer: Buffer, findings: Iterable[Finding], codec: PositionCodec) -> Iterator[Placed]:
    source = Source(buffer.uri, buffer.text)

    def position(line: int, column: int) -> tuple[int | None, types.Position]:
        code, cell = source.line(line), None
        if buffer.is_notebook:
            column += cells.prefix_width(code)
            code, (cell, line) = cells.original_line(code), cells.locate(buffer.text, line)
        return cell, types.Position(line - 1, codec.client_num_units(code[: column - 1]))

    for finding in findings:
        cell, start = position(finding.line, finding.column)
        end_cell, end = position(finding.end_line, finding.end_column)
        if part := buffer.parts.get(cell):
            yield Placed(finding, part.uri, types.Range(start, end if end_cell == cell else start))


def carried_over(earlier: Sequence[Finding], text: str) -> Iterator[Finding]:
    """Findings from before the text stopped parsing, on their lines' new places, without fixes."""
    places: dict[str, list[int]] = {}
    for number, code in enumerate(text.split("\n"), 1):
        places.setdefault(code, []).append(number)
    for finding in earlier:
        if finding.rule != UNREADABLE and finding.source_line in places:
            line = min((abs(n - finding.line), n) for n in places[finding.source_line])[1]
            end_line = line + finding.end_line - finding.line
            yield replace(finding, line=line, end_line=end_line, fix=None)


def hover(items: Sequence[Placed], *, markdown: bool) -> types.Hover | None:
    rules = {rule.name: rule for rule in all_rules()}
    escape = prose if markdown else str
    paragraphs = []
    for name, finding in {item.finding.rule: item.finding for item in items}.items():
        if name in rules and name != UNREADABLE:
            title = f"**numbafix: {name}**" if markdown else f"numbafix: {name}"
            details = [*advice(finding)[1:], *(caveats(finding.fix) if finding.fix else [])]
            paragraphs += [title, rules[name].summary, *map(escape, details)]
            paragraphs.append(rules[name].explanation)
    if not paragraphs:
        return None
    kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
    return types.Hover(types.MarkupContent(kind, "\n\n".join(paragraphs)), items[0].range)
