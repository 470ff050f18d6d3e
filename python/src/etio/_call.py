"""One call of the binary, with the temporary files that it needs."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from etio import _binary
from etio._errors import ArgumentError, EtioError, issue_warnings
from etio._flags import flags_of
from etio._frames import read_rows, write_frame
from etio._options import NetworkxGraph, PolarsFrame, Saved

_DESIGN = ("time", "unit", "cluster", "condition")
_GRAPH_MARKS = ("->", "<-", "--", "→", "{")


class Call:
    """Tables holds the command's own arguments, by the names that errors give them."""

    def __init__(self, folder: Path, command: str, tables: Mapping[str, object], options: Mapping[str, object]) -> None:
        self.folder = folder
        self.command = command
        self.stand_ins: dict[str, str] = {}
        self.index_names = [options.get(name) for name in _DESIGN]
        self.paths = [self._table_file(name, table) for name, table in tables.items()]
        self.flags = [flag for name, value in options.items() for flag in flags_of(name, self._passed(name, value))]

    def output(self, *flags: str) -> bytes:
        with tempfile.TemporaryFile() as output:
            try:
                _binary.run([self.command, *self.flags, *flags, "--", *self.paths], output)
            except EtioError as error:
                raise type(error)(self._without_paths(str(error))) from None
            return output.read()

    def answer(self, *flags: str) -> dict[str, Any]:
        answer: dict[str, Any] = json.loads(self.output("--format=json", *flags))
        issue_warnings(answer)
        return answer

    def rows(self) -> pd.DataFrame:
        path = self.folder / "answer"
        self.output("--format=binary", f"--output={path}")
        return read_rows(path)

    def _without_paths(self, message: str) -> str:
        for path, name in self.stand_ins.items():
            message = message.replace(path, f"`{name}`")
        return message

    def _new_file(self, name: str, suffix: str) -> Path:
        path = self.folder / (name + suffix)
        self.stand_ins[str(path)] = name
        return path

    def _text_file(self, name: str, suffix: str, text: str) -> str:
        path = self._new_file(name, suffix)
        path.write_text(text, encoding="utf-8")
        return str(path)

    def _passed(self, name: str, value: object) -> object:
        if value is None:
            return None
        if name in ("rows", "noise"):
            return self._table_file(name, value)
        if name == "graph":
            return self._graph_file(value)
        if name == "knowledge" and isinstance(value, Mapping):
            return self._text_file(name, ".yaml", json.dumps(dict(value), ensure_ascii=False, default=list))
        return value

    def _table_file(self, name: str, table: object) -> str:
        if isinstance(table, str | os.PathLike):
            return os.fspath(table)
        if isinstance(table, pd.DataFrame):
            path = self._new_file(name, ".parquet")
            write_frame(table, path, self.index_names)
        elif isinstance(table, PolarsFrame):
            path = self._new_file(name, ".parquet")
            table.write_parquet(str(path))
        elif isinstance(table, Saved):
            path = self._new_file(name, "")
            table.save(path)
        else:
            raise ArgumentError(f"`{name}` must be a pandas or Polars data frame, or a file's path, not {type(table).__name__}")
        return str(path)

    def _graph_file(self, graph: object) -> str:
        if isinstance(graph, str) and any(mark in graph for mark in _GRAPH_MARKS) and not os.path.exists(graph):
            return self._text_file("graph", "", graph)
        if isinstance(graph, pd.DataFrame):
            return self._text_file("graph", ".csv", graph.to_csv(index=False))
        if isinstance(graph, NetworkxGraph):
            import networkx

            return self._text_file("graph", ".gml", "\n".join(networkx.generate_gml(graph, stringizer=str)))
        if isinstance(graph, str | os.PathLike | Saved):
            return self._table_file("graph", graph)
        if isinstance(graph, Iterable):
            return self._graph_file(pd.DataFrame(list(graph), columns=["from", "to"]))
        raise ArgumentError(f"`graph` must be a discovery, a networkx graph, a list of edges, text or a path, not {graph!r}")


@contextmanager
def calling(command: str, tables: Mapping[str, object], options: Mapping[str, object]) -> Iterator[Call]:
    with tempfile.TemporaryDirectory(prefix="etio-") as folder:
        yield Call(Path(folder), command, tables, options)
