"""A fitted causal model."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from etio import _questions
from etio._answers import Answer
from etio._call import calling
from etio._frames import frame_of

if TYPE_CHECKING:
    from typing import Unpack

    from etio._options import FilePath, ModelOptions, Table


class Model(Answer):
    """Each column as a function of its parents and a noise of its own. It holds the table's rows, so share it as you would them.

    Its methods are the functions of the same names.
    """

    def __init__(self, answer: dict[str, Any], content: bytes) -> None:
        super().__init__(answer)
        self.discovered: bool = answer["discovered"]
        self.nodes = frame_of(answer["nodes"])
        self._content = content

    def save(self, path: FilePath) -> None:
        """Writes a .etio file, which `load` and the command line read."""
        target = Path(path)
        partial = target.with_name(f".{target.name}.partial")
        try:
            partial.write_bytes(self._content)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    sample = _questions.sample
    counterfactual = _questions.counterfactual
    noise = _questions.noise
    embed = _questions.embed
    effect = _questions.effect
    explain = _questions.explain
    report = _questions.report

    def __repr__(self) -> str:
        shown = self.nodes[["name", "kind", "mechanism", "score", "parents"]].to_string(index=False, max_rows=30)
        return (
            f"A model of {self.json['row_count']} rows, with a {'discovered' if self.discovered else 'supplied'} graph\n{shown}"
        )


def fit(data: Table, **options: Unpack[ModelOptions]) -> Model:
    """Fits a causal model. Without `graph` the graph is discovered.

    >>> etio.fit(frame, graph=found).sample(1000, do={"quit": 1})
    """
    with calling("fit", {"data": data}, options) as call:
        path = call.folder / "fitted.etio"
        answer = call.answer(f"--output={path}")
        return Model(answer, path.read_bytes())


def load(path: FilePath) -> Model:
    """Reads what `Model.save` or `etio fit` wrote."""
    with calling("fit", {"path": Path(path)}, {}) as call:
        answer = call.answer(f"--output={call.folder / 'copy.etio'}")
    return Model(answer, Path(path).read_bytes())
