"""Writes case folders from simulators that are not Etio's, for `etio eval`.

    python bench/other_simulators.py cases && etio eval cases/pairs cases/graphs
    etio eval cases/flipped --method csiva     # the same pairs, with signs flipped at random

Each family follows a published description and shares no code with package sim. These are imitations, not the
published data sets, and a score on them is not a score on those.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Pair = Callable[[Generator], tuple[Array, Array]]
Equation = Callable[[Generator, Array], Array]

ROWS, PAIRS, GRAPHS = 1000, 60, 4


def standard(x: Array) -> Array:
    return (x - x.mean(axis=0)) / x.std(axis=0)


def process(rng: Generator, inputs: Array, lengths: Array | float = 1.0) -> Array:
    """A draw from a Gaussian process with a squared-exponential kernel, by 300 random features."""
    inputs = inputs.reshape(ROWS, -1) / lengths
    phases = inputs @ rng.normal(size=(inputs.shape[1], 300)) + rng.uniform(0, 2 * np.pi, 300)
    return np.cos(phases) @ rng.normal(size=300) * np.sqrt(2 / 300)


def sigmoid_curve(rng: Generator, x: Array) -> Array:
    z = rng.choice([-1, 1]) * rng.uniform(0.5, 2) * (x + rng.uniform(-2, 2))
    return (rng.exponential(0.25) + 1) * z / (1 + np.abs(z))


def random_law(rng: Generator, length: float) -> Array:
    """Gaussian draws bent by the integral of an exponentiated process."""
    z = np.sort(rng.normal(size=ROWS))
    return standard(rng.permutation(np.cumsum(np.exp(process(rng, z, length)) * np.gradient(z))))


def clusters(rng: Generator) -> Array:
    count = rng.integers(1, 6)
    member = rng.choice(count, ROWS, p=rng.dirichlet(np.full(count, 3.0)))
    return standard(rng.normal(0, 2, count)[member] + rng.uniform(0.4, 1.5, count)[member] * rng.normal(size=ROWS))


def location_scale(curve: Equation, scaled: bool) -> Pair:
    """AN, AN-s, LS and LS-s of Tagasovska et al. 2020."""

    def draw(rng: Generator) -> tuple[Array, Array]:
        x = rng.normal(0, np.sqrt(2), ROWS)
        mean, noise = curve(rng, x), 0.2 * rng.uniform(1, np.sqrt(2)) * rng.normal(size=ROWS)
        return x, mean + noise * (mean - mean.min() if scaled else 1)

    return draw


def multiplicative(rng: Generator) -> tuple[Array, Array]:
    """MN-U of Tagasovska et al. 2020."""
    x = rng.normal(0, np.sqrt(2), ROWS)
    return x, sigmoid_curve(rng, x) * rng.uniform(size=ROWS)


def nonadditive(law: float, noise_length: float, error: float, confounded: bool = False) -> Pair:
    """SIM and its variants, of Mooij et al. 2016: one process of the cause and the noise together."""

    def draw(rng: Generator) -> tuple[Array, Array]:
        first, second, hidden = (random_law(rng, rng.gamma(5, law)) for _ in range(3))
        shared = [hidden] if confounded else []
        far = [rng.gamma(2, 15)] if confounded else []
        x = standard(process(rng, np.column_stack([first, *shared]), np.array([rng.gamma(2, 1.5) if law < 1 else 1e3, *far])))
        lengths = np.array([rng.gamma(2, 1.5), rng.gamma(2, noise_length), *far])
        y = standard(process(rng, np.column_stack([x, second, *shared]), lengths))
        return x + rng.gamma(2, error) * rng.normal(size=ROWS), y + rng.gamma(2, error) * rng.normal(size=ROWS)

    return draw


def network_pair(rng: Generator) -> tuple[Array, Array]:
    """CE-Net of Goudet et al. 2018: a random network of the cause and the noise."""
    x = clusters(rng)
    inputs = np.column_stack([x, rng.uniform(0.2, 1) * rng.normal(size=ROWS), np.ones(ROWS)])
    return x, np.tanh(inputs @ rng.normal(size=(3, 20))) @ rng.normal(size=20)


def polynomial_pair(rng: Generator) -> tuple[Array, Array]:
    """CE-Multi of Goudet et al. 2018: noise added or multiplied, before or after a line or a polynomial."""
    x, noise, weights = clusters(rng), 0.4 * rng.uniform(-1, 1, ROWS), rng.normal(size=rng.choice([2, 4]))
    match rng.integers(4):
        case 0:
            return x, standard(np.polyval(weights, x)) + noise
        case 1:
            return x, np.polyval(weights, x) * (1 + noise)
        case 2:
            return x, np.polyval(weights, x + noise)
        case _:
            return x, np.polyval(weights, x * (1 + noise))


def gaussian_noise(rng: Generator, parents: Array) -> Array:
    return np.sqrt(rng.uniform(0.4, 0.8) if parents.size else rng.uniform(1, 2)) * rng.normal(size=ROWS)


def joint_process(rng: Generator, parents: Array) -> Array:
    """Gauss-ANM of Lachapelle et al. 2020."""
    return (process(rng, parents) if parents.size else 0) + gaussian_noise(rng, parents)


def additive_processes(rng: Generator, parents: Array) -> Array:
    """CAM's model, of Bühlmann et al. 2014."""
    return sum(process(rng, parent) for parent in parents.T) + 0.5 * gaussian_noise(rng, parents)


def squashed_process(rng: Generator, parents: Array) -> Array:
    """PNL-GP of Lachapelle et al. 2020."""
    if not parents.size:
        return rng.uniform(-1, 1, ROWS)
    return 1 / (1 + np.exp(-process(rng, parents) - rng.laplace(0, rng.uniform(), ROWS)))


def scaled_sum(rng: Generator, parents: Array) -> Array:
    """PNL-MULT of Lachapelle et al. 2020."""
    if not parents.size:
        return rng.uniform(0, 2, ROWS)
    return parents.sum(axis=1) * np.exp(np.abs(rng.normal(0, np.sqrt(rng.uniform()), ROWS)))


def signed(rng: Generator, *shape: int) -> Array:
    return rng.uniform(0.5, 2, shape) * rng.choice([-1, 1], shape)


def perceptron(rng: Generator, parents: Array) -> Array:
    """The MLP of Zheng et al. 2020."""
    hidden = (1 + np.tanh(parents @ signed(rng, parents.shape[1], 100) / 2)) / 2
    return hidden @ signed(rng, 100) + rng.normal(size=ROWS)


def three_indices(rng: Generator, parents: Array) -> Array:
    """The index model of Zheng et al. 2020."""
    a, b, c = (parents @ signed(rng, parents.shape[1], 3)).T
    return np.tanh(a) + np.cos(b) + np.sin(c) + rng.normal(size=ROWS)


def kinetics(rng: Generator, parents: Array) -> Array:
    """Steady gene expression under Hill kinetics, after SynTReN of Van den Bulcke et al. 2006."""
    level = np.ones(ROWS) if parents.size else rng.uniform(size=ROWS)
    for parent in parents.T:
        bound = 1 / (1 + (np.quantile(parent, rng.uniform(0.2, 0.8)) / parent) ** rng.uniform(1, 5))
        level *= 0.05 + 0.95 * (bound if rng.uniform() < 0.65 else 1 - bound)
    return level * rng.lognormal(0, rng.uniform(0.05, 0.3), ROWS)


PAIR_FAMILIES: dict[str, Pair] = {
    "an": location_scale(process, scaled=False),
    "an-s": location_scale(sigmoid_curve, scaled=False),
    "ls": location_scale(process, scaled=True),
    "ls-s": location_scale(sigmoid_curve, scaled=True),
    "mn-u": multiplicative,
    "sim": nonadditive(law=0.1, noise_length=15, error=0.1),
    "sim-c": nonadditive(law=0.1, noise_length=15, error=0.1, confounded=True),
    "sim-ln": nonadditive(law=0.1, noise_length=300, error=0.01),
    "sim-g": nonadditive(law=200, noise_length=15, error=0.1),
    "net": network_pair,
    "multi": polynomial_pair,
}

# Each equation with its edges per node.
GRAPH_FAMILIES: dict[str, tuple[Equation, int]] = {
    "gp-sparse": (joint_process, 1),
    "gp-dense": (joint_process, 4),
    "additive-sparse": (additive_processes, 1),
    "additive-dense": (additive_processes, 4),
    "pnl-gp": (squashed_process, 1),
    "pnl-mult": (scaled_sum, 1),
    "mlp": (perceptron, 2),
    "index": (three_indices, 2),
    "kinetics": (kinetics, 1),
}


def write_case(folder: Path, values: Array, edges: list[tuple[int, int]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    header = ",".join(f"x{i}" for i in range(values.shape[1]))
    np.savetxt(folder / "data.csv", values, fmt="%.8g", delimiter=",", header=header, comments="")
    (folder / "truth.csv").write_text("from,to\n" + "".join(f"x{a},x{b}\n" for a, b in edges))


def write_graph(folder: Path, rng: Generator, equation: Equation, per_node: int, columns: int = 20) -> None:
    linked = np.triu(rng.uniform(size=(columns, columns)) < 2 * per_node / (columns - 1), 1)
    values = np.zeros((ROWS, columns))
    for node in range(columns):
        values[:, node] = equation(rng, values[:, linked[:, node]])
    write_case(folder, values, [(int(a), int(b)) for a, b in np.argwhere(linked)])


def main(output: Path) -> None:
    rng, signs = np.random.default_rng(0), np.random.default_rng(1)
    for name, pair in PAIR_FAMILIES.items():
        for case in range(PAIRS):
            values = np.column_stack(pair(rng))
            write_case(output / "pairs" / name / f"{case:02}", values, [(0, 1)])
            write_case(output / "flipped" / name / f"{case:02}", values * signs.choice([-1, 1], 2), [(0, 1)])
    for name, (equation, per_node) in GRAPH_FAMILIES.items():
        for case in range(GRAPHS):
            write_graph(output / "graphs" / name / str(case), rng, equation, per_node)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
