"""Store causal-learn's DirectLiNGAM answers for the tests of internal/discover/baseline.

    python bench/lingam_reference.py > internal/discover/baseline/testdata/lingam.json
"""

import json
import sys
from importlib.metadata import version
from typing import TypedDict

import numpy as np
from causallearn.search.FCMBased.lingam import DirectLiNGAM
from numpy.typing import NDArray

ROWS = 200


class Answer(TypedDict):
    columns: list[list[float]]
    order: list[int]
    parents: list[list[int]]


def simulate(rng: np.random.Generator, size: int, curved: bool) -> NDArray[np.float64]:
    """Curved tables break the method's assumptions, so that its mistakes are compared too."""
    x = np.zeros((ROWS, size))
    for j in range(size):
        weights = rng.uniform(0.2, 1.5, j) * rng.choice([-1, 0, 1], j)
        signal = x[:, :j] @ weights
        noise = [rng.uniform(-1, 1, ROWS), rng.laplace(size=ROWS), rng.exponential(size=ROWS)][j % 3]
        x[:, j] = (2 * np.tanh(signal) if curved else signal) + noise
        x[:, j] = (x[:, j] - x[:, j].mean()) / x[:, j].std()
    return x[:, rng.permutation(size)].round(3)


def answer(x: NDArray[np.float64]) -> Answer:
    model = DirectLiNGAM()
    model.fit(x)
    return {
        "columns": x.T.tolist(),
        "order": [int(i) for i in model.causal_order_],
        "parents": [np.flatnonzero(row).tolist() for row in model.adjacency_matrix_],
    }


def main() -> None:
    rng = np.random.default_rng(1)
    cases = [answer(simulate(rng, size, curved)) for size in (2, 4, 6, 8) for curved in (False, True)]
    json.dump({"causal-learn": version("causal-learn"), "cases": cases}, sys.stdout, separators=(",", ":"))
    print()


if __name__ == "__main__":
    main()
