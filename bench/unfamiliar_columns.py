"""Spoils columns in ways that no prior holds, and sets the confidence in their edges beside how often those are right.

    python bench/unfamiliar_columns.py ./etio

Needs numpy and pandas.
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[np.float64]

TABLES, SPOILT_COLUMNS = 40, 2
FAULTS: dict[str, Callable[[Generator, Array], Array]] = {
    "none": lambda rng, x: x,
    "a code for gaps": lambda rng, x: np.where(rng.uniform(size=x.size) < rng.uniform(0.03, 0.2), -9999, x),
    "two units": lambda rng, x: (x + 8) * np.where(rng.uniform(size=x.size) < 0.3, 1000, 1),
    "far clusters": lambda rng, x: x + 40 * rng.integers(3, size=x.size),
}


def main() -> None:
    etio, rng = sys.argv[1], np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        sizes = ["--tables", str(TABLES), "--variables", "8", "-n", "500"]
        subprocess.run([etio, "simulate", "synthetic", "-o", folder, *sizes], check=True, capture_output=True)
        for fault, spoil in FAULTS.items():
            warned, edges = 0, defaultdict(list)
            for case in sorted(Path(folder).iterdir()):
                table, truth = pandas.read_csv(case / "data.csv"), pandas.read_csv(case / "truth.csv")
                spoilt, true_edges = set(table.columns[:SPOILT_COLUMNS]), set(zip(truth["from"], truth["to"], strict=False))
                for name in sorted(spoilt):
                    table[name] = spoil(rng, table[name].to_numpy())
                done = subprocess.run([etio, "discover", "-", "--format", "json"], input=table.to_csv(index=False),
                                      check=True, capture_output=True, text=True)
                answer = json.loads(done.stdout)
                named = {name for w in answer["warnings"] if w["code"] == "unfamiliar-columns" for name in w["columns"]}
                warned += len(named & spoilt)
                for edge in answer["edges"]:
                    if ends := {edge["from"], edge["to"]} & spoilt:
                        edges[bool(ends & named)].append((edge["probability"], (edge["from"], edge["to"]) in true_edges))
            print(f"{fault}: warned of {warned} of {TABLES * SPOILT_COLUMNS} columns")
            for named_edge, scores in sorted(edges.items()):
                stated, right = np.mean(scores, axis=0)
                print(f"  {len(scores)} edges {'with' if named_edge else 'without'} a warning: stated {stated:.2f}, right {right:.2f}")


if __name__ == "__main__":
    main()
