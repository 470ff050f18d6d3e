"""Simulated series with known graphs. They share no code with Etio's own simulator."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Curve = Callable[[float], float]
Random = np.random.Generator

BURN_IN = 100
CURVES: list[Curve] = [
    lambda x: 2 * np.tanh(x),
    lambda x: 2 * np.sin(1.5 * x),
    lambda x: 2 * np.cos(1.5 * x),
    lambda x: 1.5 * min(abs(x), 4),
    lambda x: 0.7 * min(x * x, 9),
    lambda x: x + 5 * x * x * np.exp(-x * x / 2) / 2,
]


@dataclass
class Link:
    cause: int
    effect: int
    lag: int
    weight: float
    curve: Curve = float


@dataclass
class Case:
    """Values by step and column, with the links between different columns."""

    values: Array
    links: list[Link]


def draw_links(random: Random, columns: int, instant_share: float = 0.0) -> list[Link]:
    """Draws 1.25 links a column, at lags 1 to 3 or within a step. Loops across time are allowed."""
    pairs = [(a, b) for a in range(columns) for b in range(columns) if a != b]
    links = []
    for index in random.choice(len(pairs), columns * 5 // 4, replace=False):
        cause, effect = pairs[index]
        instant = cause < effect and random.random() < 2 * instant_share
        lag = 0 if instant else int(random.integers(1, 4))
        links.append(Link(cause, effect, lag, random.choice([-1, 1]) * random.uniform(0.25, 0.6)))
    return sorted(links, key=lambda link: link.effect)


def is_stable(links: list[Link], memory: Array) -> bool:
    columns = len(memory)
    weights = np.zeros((4, columns, columns))
    weights[1] = np.diag(memory)
    for link in links:
        weights[link.lag, link.effect, link.cause] = link.weight
    companion = np.eye(3 * columns, k=-columns)
    companion[:columns] = np.linalg.solve(np.eye(columns) - weights[0], np.hstack(list(weights[1:])))
    return bool(np.abs(np.linalg.eigvals(companion)).max() < 0.95)


def run(links: list[Link], memory: Array, noise: Array) -> Array:
    values = noise.copy()
    for step in range(3, len(values)):
        values[step] += memory * values[step - 1]
        for link in links:
            values[step, link.effect] += link.weight * link.curve(values[step - link.lag, link.cause])
    return values[BURN_IN:]


def stable_system(random: Random, columns: int, instant_share: float = 0.0) -> tuple[list[Link], Array]:
    while True:
        links, memory = draw_links(random, columns, instant_share), random.uniform(0.2, 0.7, columns)
        if is_stable(links, memory):
            return links, memory


def shocks(random: Random, columns: int, steps: int) -> Array:
    return random.normal(size=(BURN_IN + steps, columns))


def linear(random: Random, columns: int, steps: int, instant_share: float = 0.0) -> Case:
    links, memory = stable_system(random, columns, instant_share)
    return Case(run(links, memory, shocks(random, columns, steps)), links)


def instant(random: Random, columns: int, steps: int) -> Case:
    """Linear and Gaussian, with about a quarter of the links within a step."""
    return linear(random, columns, steps, 0.25)


def nonlinear(random: Random, columns: int, steps: int) -> Case:
    links, memory = stable_system(random, columns, 0.1)
    for link in links:
        link.curve = CURVES[random.integers(len(CURVES))]
    return Case(run(links, memory, shocks(random, columns, steps)), links)


def calendar(random: Random, columns: int, steps: int) -> Array:
    """Gives each column a trend and a season. The columns share the period, and the time of a jump."""
    time = np.arange(steps) / steps
    period = random.choice([7, 12, 24, 30.44, 52, 100])
    jump = random.uniform(0.2, 0.8)
    profile = random.normal(size=int(period) + 1)
    parts = []
    for _ in range(columns):
        phase = (np.arange(steps) / period + random.choice([0, random.random()])) % 1
        trends = [time, (time - 0.4) ** 2, np.exp(3 * time), np.tanh(10 * (time - jump)), time > jump, np.abs(time - jump), np.sin(9 * time)]
        seasons = [np.sin(2 * np.pi * phase), phase, phase < 0.5, phase < 0.15, profile[(phase * period + 1e-6).astype(int)]]
        trend, season = trends[random.integers(len(trends))], seasons[random.integers(len(seasons))]
        parts.append(random.choice([-1, 1]) * random.uniform(1, 4) * trend / trend.std() + random.uniform(0.5, 3) * season / season.std())
    return np.array(parts).T


def seasonal(random: Random, columns: int, steps: int) -> Case:
    case = linear(random, columns, steps)
    return Case(case.values + calendar(random, columns, steps), case.links)


def walks(random: Random, columns: int, steps: int) -> Case:
    """Random walks, some with a drift, whose steps are linked."""
    case = linear(random, columns, steps)
    return Case(np.cumsum(case.values + random.choice([0, 0.2], columns), axis=0), case.links)


def cointegrated(random: Random, columns: int, steps: int) -> Case:
    """Columns that nothing causes are random walks, and the others follow their levels."""
    links, memory = stable_system(random, columns)
    memory[[column for column in range(columns) if all(link.effect != column for link in links)]] = 1
    return Case(run(links, memory, shocks(random, columns, steps)), links)


def noisy(random: Random, columns: int, steps: int) -> Case:
    """Each column is measured with an error of 0.5 to 1 times its own deviation."""
    case = linear(random, columns, steps)
    error = random.normal(size=(steps, columns)) * case.values.std(axis=0) * random.uniform(0.5, 1, columns)
    return Case(case.values + error, case.links)


def driven(random: Random, columns: int, steps: int) -> Case:
    """A hidden series with a memory of its own moves every column."""
    links, memory = stable_system(random, columns)
    driver = run([], np.array([0.5]), shocks(random, 1, steps + BURN_IN))
    return Case(run(links, memory, shocks(random, columns, steps) + driver * random.uniform(0.5, 1.2, columns)), links)


def gapped(random: Random, columns: int, steps: int) -> Case:
    """A tenth of the steps and a twentieth of the other cells are missing."""
    case = linear(random, columns, steps)
    case.values[random.random(steps) < 0.1] = np.nan
    case.values[random.random((steps, columns)) < 0.05] = np.nan
    return case


def unrelated_walks(random: Random, columns: int, steps: int) -> Case:
    return Case(np.cumsum(random.normal(size=(steps, columns)) + random.choice([0, 0.2], columns), axis=0), [])


def unrelated_seasons(random: Random, columns: int, steps: int) -> Case:
    values = run([], random.uniform(0, 0.8, columns), shocks(random, columns, steps))
    return Case(values + calendar(random, columns, steps), [])


KINDS: dict[str, Callable[[Random, int, int], Case]] = {
    kind.__name__: kind
    for kind in (linear, instant, nonlinear, seasonal, walks, cointegrated, noisy, driven, gapped, unrelated_walks, unrelated_seasons)
}
