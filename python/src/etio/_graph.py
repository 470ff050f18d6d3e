"""A discovered graph."""

from __future__ import annotations

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from etio._answers import Answer
from etio._call import calling
from etio._frames import frame_of
from etio._options import FilePath

if TYPE_CHECKING:
    import networkx

_MOST_DRAWN_EDGES = 300


class Discovery(Answer):
    """Which column causes which, and how sure that is. Passed as `graph`, it keeps its doubt."""

    def __init__(self, answer: dict[str, Any]) -> None:
        super().__init__(answer)
        self.variables: list[str] = answer["variables"]

    @cached_property
    def edges(self) -> pd.DataFrame:
        return frame_of(self.json["edges"], ["from", "to", "probability", "reverse", "adjacent", "decided"])

    @cached_property
    def probability(self) -> pd.DataFrame:
        """The probability that the row's variable directly causes the column's."""
        return pd.DataFrame(self.json["probability"], index=self.variables, columns=self.variables)

    @cached_property
    def confounded(self) -> pd.DataFrame:
        """The probability that two variables share a hidden cause, or NaN if the method does not tell."""
        return pd.DataFrame(self.json.get("confounded"), index=self.variables, columns=self.variables, dtype=float)

    @cached_property
    def columns(self) -> pd.DataFrame:
        """How each column was read."""
        return frame_of(self.json["columns"])

    @cached_property
    def suggested(self) -> pd.DataFrame:
        """The directions that the columns' names suggest."""
        return frame_of(self.json.get("suggested"), ["earlier", "later", "probability"])

    @cached_property
    def lagged(self) -> pd.DataFrame:
        """With `time`, the edges across time."""
        return frame_of(self.json.get("lagged"), ["from", "to", "lag", "probability"])

    def save(self, path: FilePath) -> None:
        """Writes the graph as JSON, which `graph` and the command line read."""
        Path(path).write_text(json.dumps(self.json), encoding="utf-8")

    def to_text(self, format: Literal["svg", "json", "csv", "dot", "gml", "dagitty", "tetrad"]) -> str:
        with calling("draw", {"graph": self}, {"format": format}) as call:
            return call.output().decode()

    def to_networkx(self) -> networkx.DiGraph:
        """The DAG, as DoWhy takes it. An edge with decided=False points one of its two possible ways."""
        import networkx

        graph = networkx.DiGraph()
        graph.add_nodes_from(self.variables)
        for edge in self.json["edges"]:
            graph.add_edge(edge["from"], edge["to"], **{key: edge[key] for key in ("probability", "reverse", "decided")})
        return graph

    def _repr_svg_(self) -> str | None:
        return self.to_text("svg") if len(self.edges) <= _MOST_DRAWN_EDGES else None

    def __repr__(self) -> str:
        parts = [f"{len(self.variables)} columns, {self.json['row_count']} rows, {len(self.edges)} edges"]
        parts += [edges.to_string(index=False, max_rows=30) for edges in (self.edges, self.lagged) if len(edges)]
        return "\n".join(parts)
