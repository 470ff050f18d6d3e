"""Passes frames to the binary and back, as numbers rather than text."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from etio._errors import EtioError, issue_warnings


def write_frame(frame: pd.DataFrame, path: Path, named: Collection[object]) -> None:
    """Writes Parquet, which keeps kinds, categories and their order. The index is left out unless an argument names it."""
    wanted = [level for level in frame.index.names if level is not None and level in named and level not in frame.columns]
    if wanted:
        frame = frame.reset_index(level=wanted)
    frame = frame.set_axis([str(name) for name in frame.columns], axis="columns")
    if frame.columns.has_duplicates:
        raise EtioError(f"two columns are named {frame.columns[frame.columns.duplicated()][0]!r}")
    try:
        table = pa.Table.from_pandas(frame, preserve_index=False, nthreads=1)
    except pa.ArrowException as error:
        raise EtioError(f"a column mixes kinds of values, so give it one dtype: {error.args[-1]}") from None
    categories = [name for name, dtype in frame.dtypes.items() if not pd.api.types.is_numeric_dtype(dtype)]
    pq.write_table(table, path, compression="none", use_dictionary=categories, write_statistics=False)


def read_rows(path: Path) -> pd.DataFrame:
    """Reads the binary format of rows, and issues its warnings."""
    content = path.read_bytes()
    start = len(content) - 8 - int(np.frombuffer(content[-8:], "<f8")[0])
    trailer = json.loads(content[start:-8])
    columns = trailer["columns"]
    cells = np.frombuffer(content, "<f8", count=start // 8).reshape(-1, len(columns))
    issue_warnings(trailer)
    return pd.DataFrame({column["name"]: _series(column, cells[:, i]) for i, column in enumerate(columns)})


def _series(column: Mapping[str, Any], values: np.typing.NDArray[np.float64]) -> pd.Series[Any]:
    levels = column.get("levels")
    gaps = np.isnan(values)
    if levels == ["false", "true"] and not gaps.any():
        return pd.Series(values.astype(bool))
    if levels:
        codes = np.where(gaps, -1, values).astype(np.int64)
        return pd.Series(pd.Categorical.from_codes(codes, dtype=pd.CategoricalDtype(levels, column["kind"] == "ordinal")))
    if column["kind"] != "continuous" and np.all(values == np.round(values)):
        return pd.Series(values.astype(np.int64))
    return pd.Series(values.copy())


def frame_of(records: Sequence[Mapping[str, Any]] | None, columns: Sequence[str] = ()) -> pd.DataFrame:
    """A row per record, with nested keys joined by _. Without records it has the given columns."""
    if not records:
        return pd.DataFrame(columns=list(columns))
    return pd.json_normalize([dict(record) for record in records], sep="_")
