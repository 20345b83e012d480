"""pandas Series and DataFrames as their columns of numbers, which can be varied like any array."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

LABELS = "labels"  # the attribute that holds the table as it was, for all but its numbers


def is_table(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return type(value) in (getattr(pandas, "Series", None), getattr(pandas, "DataFrame", None))


def columns(table: Any) -> dict[str, Any]:
    """Each under the attribute that reads it."""
    if table.ndim == 1:
        parts = {"values": table}
    else:
        parts = {f"iloc[:, {n}]": table.iloc[:, n] for n in range(table.shape[1])}
    return {
        name: np.array(part)
        for name, part in parts.items()
        if isinstance(part.dtype, np.dtype) and part.dtype.kind in "biufc"
    }


def refilled(table: Any, numbers: dict[str, Any]) -> Any:
    """The table with these columns. Its labels and other columns are cut or repeated to fit."""
    pandas = sys.modules["pandas"]
    length = len(next(iter(numbers.values()), table))
    made = table.iloc[np.arange(length) % max(len(table), 1)].copy()
    if isinstance(index := table.index, pandas.RangeIndex):
        stop = index.start + length * index.step
        made.index = pandas.RangeIndex(index.start, stop, index.step, name=index.name)
    elif isinstance(index, pandas.DatetimeIndex) and index.freq and len(index):
        made.index = pandas.date_range(index[0], periods=length, freq=index.freq, name=index.name)
    if table.ndim == 1:
        values = numbers.get("values", made)
        return pandas.Series(values, made.index, name=table.name, copy=True) if numbers else made
    for position in range(table.shape[1]):
        if (column := numbers.get(f"iloc[:, {position}]")) is not None:
            made.isetitem(position, np.array(column))
    return made


def source(view: Any, numbers: dict[str, str]) -> str:
    """Python that makes a table of just these columns, given the source of each."""
    if "values" in numbers:
        return f"pd.Series({numbers['values']})"
    titles = view[1][-1] if view else []
    named = ((title, numbers.get(f"iloc[:, {n}]")) for n, title in enumerate(titles))
    return f"pd.DataFrame({{{', '.join(f'{title!r}: {text}' for title, text in named if text)}}})"
