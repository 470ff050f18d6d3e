"""Measures how often the 95% intervals of `etio effect --time --horizon` cover the true response.

python bench/series/effects.py ETIO
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from command import ask
from systems import BURN_IN, Array, Random, calendar, run, shocks, stable_system

HORIZON = 6


@dataclass
class Question:
    """The response is to raising the cause from 0 to 1, at steps 0 to HORIZON."""

    values: Array
    cause: int
    outcome: int
    response: Array


def impulse(random: Random, kind: str) -> Question:
    """Asks about one link of a linear system of five columns, whose graph Etio must discover."""
    columns, steps = 5, 120 if kind == "short" else 400
    links, memory = stable_system(random, columns, 0.25 if kind == "instant" else 0)
    link = links[random.integers(len(links))]
    noise, push = shocks(random, columns, steps), np.zeros((BURN_IN + HORIZON + 1, columns))
    push[BURN_IN, link.cause] = 1
    if kind == "volatile":
        noise *= np.exp(0.3 * run([], np.array([0.9]), shocks(random, 1, steps + BURN_IN)))
    values, response = run(links, memory, noise), run(links, memory, push)[:, link.effect]
    if kind == "seasonal":
        values += calendar(random, columns, steps)
    if kind == "walks":
        values, response = values.cumsum(axis=0), response.cumsum()
    return Question(values, link.cause, link.effect, response)


def interruption(random: Random, kind: str) -> Question:
    """A switch late in a monthly series of twelve years, with a trend, a season and autocorrelated noise."""
    steps, start, size = 144, random.integers(70, 120), random.choice([0, 2, 4])
    step = np.arange(steps)
    on = (step >= start).astype(float)
    effect = size * on * (1 - 0.6 ** (np.maximum(step - start, 0) + 1) if kind == "gradual" else 1)
    course = random.normal(0, 0.05) * step + random.normal(0, 2, 12)[step % 12]
    course += run([], random.uniform(0, 0.8, 1), shocks(random, 1, steps))[:, 0]
    if kind == "wandering":
        course += random.normal(0, 0.5, steps).cumsum()
    return Question(np.column_stack([on, course + effect]), 0, 1, effect[start : start + HORIZON + 1])


KINDS: dict[str, Callable[[Random], Question]] = {
    **{kind: partial(impulse, kind=kind) for kind in ("lagged", "instant", "short", "volatile", "seasonal", "walks")},
    **{f"switch-{kind}": partial(interruption, kind=kind) for kind in ("abrupt", "gradual", "wandering")},
}


def measure(etio: str, question: Question) -> tuple[float, float, float]:
    """Returns the share of the steps that are covered, the mean absolute error and the mean width."""
    flags = ["--cause", f"x{question.cause}", "--outcome", f"x{question.outcome}", "--from", "0", "--to", "1", "--horizon", str(HORIZON)]
    points = ask(etio, "effect", question.values, *flags)["response"]
    estimate, low, high = (np.array([point[key] for point in points]) for key in ("estimate", "low", "high"))
    truth = question.response
    return float(np.mean((low <= truth) & (truth <= high))), float(np.abs(estimate - truth).mean()), float(np.mean(high - low))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("etio")
    parser.add_argument("--only", nargs="+", choices=list(KINDS))
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for kind in options.only or KINDS:
        randoms = [np.random.default_rng([options.seed, list(KINDS).index(kind), number]) for number in range(options.cases)]
        covered, error, width = np.mean([measure(options.etio, KINDS[kind](random)) for random in randoms], axis=0)
        print(f"{kind:18} covered {covered:.3f}   error {error:.3f}   width {width:.3f}", flush=True)


if __name__ == "__main__":
    main()
