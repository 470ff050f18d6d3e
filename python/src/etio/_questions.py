"""The questions. Each takes a frame or a file; those that need a model take a fitted one too."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from etio._answers import Check, Comparison, Effect, Explanation
from etio._call import calling
from etio._errors import issue_warnings
from etio._graph import Discovery

if TYPE_CHECKING:
    from typing import Unpack

    from etio._model import Model
    from etio._options import (
        CheckOptions,
        CompareOptions,
        DiscoverOptions,
        EffectOptions,
        FilePath,
        Graph,
        ModelOptions,
        Settings,
        Table,
    )


def discover(data: Table, **options: Unpack[DiscoverOptions]) -> Discovery:
    """Finds which column causes which, and how sure that is.

    >>> found = etio.discover(frame, forbid=["*->age"])
    """
    with calling("discover", {"data": data}, options) as call:
        return Discovery(call.answer())


def check(data: Table, graph: Graph, **options: Unpack[CheckOptions]) -> Check:
    """Tests whether the data contradicts a graph."""
    with calling("check", {"data": data}, {"graph": graph, **options}) as call:
        return Check(call.answer())


def effect(
    data: Table | Model, cause: str, outcome: str, *, row_effects: bool = False, **options: Unpack[EffectOptions]
) -> Effect:
    """Estimates how far setting the cause moves the outcome's mean, with a 95% interval.

    Say what makes it causal: randomized, adjust or adjust_all, instrument, unit and time, or graph. With none of
    these the graph is discovered. The outcome may be "NAME=LEVEL", for the probability of a level.

    >>> etio.effect(frame, cause="quit", outcome="gain", adjust=["age", "sex"]).estimate
    """
    with calling("effect", {"data": data}, {"cause": cause, "outcome": outcome, **options}) as call:
        if not row_effects:
            return Effect(call.answer())
        path = call.folder / "rows.csv"
        answer = call.answer(f"--row-effects={path}")
        rows = pd.read_csv(path, float_precision="round_trip").drop(columns="row")
    if isinstance(data, pd.DataFrame) and len(data) == len(rows):
        rows.index = data.index
    return Effect(answer, rows)


def explain(
    data: Table | Model,
    outcome: str,
    *,
    rows: Table | None = None,
    row: int | Sequence[int] | None = None,
    **options: Unpack[ModelOptions],
) -> Explanation:
    """Tells what made rows unusual: the given rows, those numbered in row (from 1), or else the five oddest."""
    with calling("explain", {"data": data}, {"outcome": outcome, "rows": rows, "row": row, **options}) as call:
        return Explanation(call.answer())


def compare(before: Table, after: Table, *, outcome: str | None = None, **options: Unpack[CompareOptions]) -> Comparison:
    """Tells what changed between two windows of rows, and where it started."""
    with calling("compare", {"before": before, "after": after}, {"outcome": outcome, **options}) as call:
        return Comparison(call.answer())


def sample(
    data: Table | Model,
    count: int | None = None,
    *,
    do: Settings | None = None,
    noise: Table | None = None,
    **options: Unpack[ModelOptions],
) -> pd.DataFrame:
    """Draws new rows, as observed or under interventions such as do={"dose": 0} or do="price*=1.1"."""
    with calling("sample", {"data": data}, {"count": count, "do": do, "noise": noise, **options}) as call:
        return call.rows()


def counterfactual(
    data: Table | Model, do: Settings, *, rows: Table | None = None, **options: Unpack[ModelOptions]
) -> pd.DataFrame:
    """Tells what the table's rows, or the given ones, would have been under the interventions."""
    with calling("counterfactual", {"data": data}, {"do": do, "rows": rows, **options}) as call:
        return call.rows()


def noise(data: Table | Model, *, rows: Table | None = None, **options: Unpack[ModelOptions]) -> pd.DataFrame:
    """Recovers the part of each cell that its parents do not explain. `sample` turns it back into the rows."""
    with calling("noise", {"data": data}, {"rows": rows, **options}) as call:
        return call.rows()


def embed(data: Table | Model, **options: Unpack[ModelOptions]) -> pd.DataFrame:
    """Gives Cond-FiP's embedding of each column's mechanism."""
    with calling("embed", {"data": data}, options) as call:
        return call.rows()


def report(
    data: Table | Model,
    output: FilePath,
    *,
    title: str = "Table",
    points: int | None = None,
    cause: str | None = None,
    outcome: str | None = None,
    **options: Unpack[ModelOptions],
) -> None:
    """Writes the graph, the mechanisms and what-if curves to one web page. It holds `points` of the rows."""
    own = {"output": output, "format": "html", "title": title, "points": points, "cause": cause, "outcome": outcome}
    with calling("report", {"data": data}, {**own, **options}) as call:
        issue_warnings(json.loads(call.output()))
