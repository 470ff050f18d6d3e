"""The arguments that several questions take, as types."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias, TypedDict, runtime_checkable

import pandas as pd

if TYPE_CHECKING:
    from etio._graph import Discovery


@runtime_checkable
class PolarsFrame(Protocol):
    def write_parquet(self, file: str) -> None: ...


@runtime_checkable
class NetworkxGraph(Protocol):
    def is_directed(self) -> bool: ...


@runtime_checkable
class Saved(Protocol):
    """What can put itself in a file: a model or a discovery."""

    def save(self, path: FilePath) -> None: ...


FilePath: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = pd.DataFrame | PolarsFrame | FilePath
Cell: TypeAlias = str | float | bool
Names: TypeAlias = str | Sequence[str]
Links: TypeAlias = str | Sequence[str | tuple[str, str]]
Settings: TypeAlias = str | Sequence[str] | Mapping[str, Cell]
"""Either {"x": 1}, or text as the command line takes it: "x*=1.1", "age>=40"."""
Graph: TypeAlias = "Discovery | NetworkxGraph | pd.DataFrame | Sequence[tuple[str, str]] | FilePath"
"""A discovery, a networkx graph, edges as pairs or as a frame with from and to, a file, or text such as "a -> b"."""


class TableOptions(TypedDict, total=False):
    """What the columns and the rows are, and how to read a file."""

    columns: Names
    exclude: Names
    keep: Names
    log: Names
    type: Mapping[str, Literal["continuous", "count", "binary", "ordinal", "categorical"]]
    levels: Mapping[str, Sequence[Cell]]
    intervened: str
    condition: str
    cluster: str
    row_weights: str
    frequency: str
    time: str
    unit: str
    missing: Cell | Sequence[Cell]
    not_missing: Names
    sheet: str | int
    separator: str
    decimal: str
    header: bool | str
    skip: int
    skip_footer: int
    encoding: str


class CheckOptions(TableOptions, total=False):
    """Also what is known of the graph. Knowledge is a file, or a mapping with its keys: tiers, forbidden, required."""

    forbid: Links
    require: Links
    knowledge: FilePath | Mapping[str, Sequence[object]]
    seed: int


class DiscoverOptions(CheckOptions, total=False):
    """Also how a graph is discovered."""

    method: Literal["pairnet", "csiva", "lingam", "cam", "nogam", "grandag"]
    effort: Literal["normal", "high"]
    weights: FilePath
    threshold: float
    use_names: bool
    name_weights: FilePath
    lags: int


class CompareOptions(DiscoverOptions, total=False):
    """Also a graph to use in place of a discovered one."""

    graph: Graph


class ModelOptions(CompareOptions, total=False):
    """Also how the mechanisms are fitted."""

    mechanisms: Literal["auto", "condfip", "condfip-plain", "kernel"]


class EffectOptions(ModelOptions, total=False):
    """Also which effect is wanted, and what identifies it."""

    from_: Cell
    to: Cell
    where: Settings
    outcome_last: bool
    adjust: Names
    adjust_all: bool
    randomized: bool
    instrument: Names
    on: Literal["all", "treated", "untreated", "overlap"]
    estimator: Literal["auto", "robust", "linear", "model"]
    by: str
    horizon: int
