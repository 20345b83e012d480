"""The fixes of one pass: those that do not get in each other's way."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from numbafix.model import Edit, Finding, Fix, apply_edits
from numbafix.observations import Observations
from numbafix.values import UNKNOWN


class Batch:
    """An edit that several fixes share is made once."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.edits: dict[str, list[Edit]] = defaultdict(list)
        self._fixes: list[Fix] = []
        self._claims: set[str] = set()

    def has_room_for(self, fix: Fix) -> bool:
        new = self._new_edits(fix)
        taken = ((edit, other) for edit in new for other in self.edits.get(edit.path, ()))
        touching = any(a.start <= b.end and b.start <= a.end for a, b in taken)
        return not touching and not fix.claims & self._claims

    def add(self, finding: Finding, fix: Fix) -> None:
        self.findings.append(finding)
        self._fixes.append(fix)
        self._claims |= fix.claims
        for edit in self._new_edits(fix):
            self.edits[edit.path].append(edit)

    def applied_to(self, texts: Mapping[str, str]) -> dict[str, str]:
        changed = {path: apply_edits(texts[path], edits) for path, edits in self.edits.items()}
        return {**texts, **changed}

    def carried_over(self, observations: Observations) -> Observations:
        """What still holds of a run once these fixes are applied."""
        functions = dict(observations.functions)
        for key, name, value in (change for fix in self._fixes for change in fix.retyped):
            if seen := functions.get(key):
                kept = {k: v for k, v in {**seen.parameters, name: value}.items() if v != UNKNOWN}
                given = {**seen.from_python, name: value} if value != UNKNOWN else seen.from_python
                functions[key] = replace(
                    seen,
                    parameters=kept,
                    from_python=given,
                    variables={},
                    globals={},
                    result=UNKNOWN,
                )
        makers = observations.dict_makers.union(*(fix.dict_makers for fix in self._fixes))
        return replace(observations, functions=functions, rejections=(), dict_makers=makers)

    def _new_edits(self, fix: Fix) -> list[Edit]:
        return [edit for edit in fix.edits if edit not in self.edits.get(edit.path, ())]
