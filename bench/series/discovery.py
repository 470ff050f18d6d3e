"""Scores `etio discover --time` beside a Granger test and VARLiNGAM, by the F1 of the pairs that are linked at any lag.

python bench/series/discovery.py ETIO                      the simulated kinds of systems.py
python bench/series/discovery.py ETIO --public FOLDER      the sets in FOLDER/SET/CASE
"""

import argparse
import time
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from command import ask, children_cpu
from peers import Pairs, granger, varlingam
from systems import KINDS, Array

Method = Callable[[Array], Pairs]
Problem = tuple[Array, Pairs]


def etio_pairs(etio: str, values: Array) -> Pairs:
    """An edge within a step counts in its likelier direction, decided or not."""
    answer = ask(etio, "discover", values)
    return {(int(edge["from"][1:]), int(edge["to"][1:])) for edge in answer["edges"] + answer["lagged"]}


def simulated(kind: str, options: argparse.Namespace) -> Iterator[Problem]:
    for number in range(options.cases):
        random = np.random.default_rng([options.seed, zlib.crc32(kind.encode()), number])
        case = KINDS[kind](random, options.columns, options.steps)
        yield case.values, {(link.cause, link.effect) for link in case.links}


def stored(folder: Path) -> Iterator[Problem]:
    for case in sorted(folder.iterdir()):
        frame = pd.read_csv(case / "data.csv", index_col="t")
        frame = frame.reindex(range(frame.index.min(), frame.index.max() + 1))
        truth, names = pd.read_csv(case / "truth.csv", dtype=str), list(frame.columns)
        yield frame.to_numpy(float), {(names.index(a), names.index(b)) for a, b in zip(truth["from"], truth["to"], strict=True)}


def score(method: Method, values: Array, truth: Pairs) -> float:
    """Returns the F1 or, where nothing is linked, the share of the unordered pairs that are reported."""
    columns = values.shape[1]
    order = np.random.default_rng(0).permutation(columns)  # the order of the columns often tells the answer
    found = {(int(order[cause]), int(order[effect])) for cause, effect in method(values[:, order])}
    if not truth:
        return len({frozenset(pair) for pair in found}) / (columns * (columns - 1) / 2)
    return 2 * len(found & truth) / (len(found) + len(truth))


def report(name: str, problems: list[Problem], methods: dict[str, Method]) -> None:
    line = f"{name:20}{len(problems):4}"
    for label, method in methods.items():
        started = time.process_time() + children_cpu()
        mean = np.mean([score(method, values, truth) for values, truth in problems])
        seconds = (time.process_time() + children_cpu() - started) / len(problems)
        line += f"   {label} {mean:.3f} ({seconds:.2f} CPU s)"
    print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("etio")
    parser.add_argument("--public", type=Path)
    parser.add_argument("--only", nargs="+", help="these kinds or sets")
    parser.add_argument("--alone", action="store_true", help="leave out the peers")
    for name, default in {"cases": 30, "columns": 8, "steps": 500, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    methods: dict[str, Method] = {"etio": partial(etio_pairs, options.etio)}
    if not options.alone:
        methods |= {"granger": granger, "varlingam": varlingam}
    if options.public:
        for name in options.only or sorted(folder.name for folder in options.public.iterdir()):
            report(name, list(stored(options.public / name)), methods)
    else:
        for name in options.only or KINDS:
            report(name, list(simulated(name, options)), methods)


if __name__ == "__main__":
    main()
