"""Times `etio discover`, as a whole process, beside causal-learn and pandas on the same tables.

    python bench/discovery_speed.py ./etio columns --variables 50 --tables 3
    python bench/discovery_speed.py ./etio wide --variables 1000 --graph erdos-renyi
    python bench/discovery_speed.py ./etio rows
    python bench/discovery_speed.py ./etio long
    python bench/discovery_speed.py ./etio builds --variables 100 --other ./etio-before

Needs causal-learn, pandas and pyarrow. A peer's time leaves out starting Python and reading the file.
"""

import argparse
import csv
import multiprocessing
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import IO

WIDE_PRIORS = {
    "erdos-renyi": "{format: 1, base: gp-gauss, graphs: {kind: erdos-renyi, edges: 2}}",
    "scale-free": "{format: 1, base: gp-gauss, graphs: {kind: scale-free, links: 2, inward: 0.5}}",
}


@dataclass
class Run:
    seconds: float
    megabytes: float
    f1: float


def simulate(etio: str, prior: str, folder: Path, tables: int, variables: int, rows: int) -> list[Path]:
    sizes = ["--tables", str(tables), "--variables", str(variables), "-n", str(rows)]
    subprocess.run([etio, "simulate", prior, "-o", str(folder), *sizes], check=True, capture_output=True)
    return sorted(path.parent for path in folder.rglob("data.csv"))


def measure(command: list[str], feed: Callable[[IO[bytes]], None] | None = None) -> tuple[float, float]:
    """Returns the seconds and the megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    assert process.stdin
    with process.stdin:
        if feed:
            feed(process.stdin)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def edges_in(path: Path) -> set[tuple[str, str]]:
    with open(path, newline="") as file:
        return {(row["from"], row["to"]) for row in csv.DictReader(file) if row["to"]}


def discover(etio: str, case: Path, feed: Callable[[IO[bytes]], None] | None = None) -> Run:
    answer = case / "answer.csv"
    seconds, megabytes = measure([etio, "discover", "-" if feed else str(case / "data.csv"), "-o", str(answer)], feed)
    found, truth = edges_in(answer), edges_in(case / "truth.csv")
    return Run(seconds, megabytes, 2 * len(found & truth) / (len(found) + len(truth)))


def write_chain(case: Path, rows: int, columns: int, decimals: int) -> None:
    """Writes a chain of curves with uniform noise, which may be longer than `etio simulate` allows."""
    import numpy
    import pyarrow
    import pyarrow.csv

    random = numpy.random.default_rng(0)
    values, chain = numpy.zeros(rows), {}
    for column in range(columns):
        values = 2 * numpy.tanh(values) + random.uniform(-1.5, 1.5, rows)
        chain[f"x{column}"] = values.round(decimals)
    case.mkdir(parents=True, exist_ok=True)
    pyarrow.csv.write_csv(pyarrow.table(chain), case / "data.csv")
    (case / "truth.csv").write_text("from,to\n" + "".join(f"x{c - 1},x{c}\n" for c in range(1, columns)))


def run_peer(name: str, case: Path, pipe: Connection) -> None:
    import pandas
    from causallearn.search.ConstraintBased.PC import pc
    from causallearn.search.PermutationBased.BOSS import boss

    data = None if name == "pandas" else pandas.read_csv(case / "data.csv").to_numpy(float)
    pipe.send(0.0)
    start = time.perf_counter()
    if name == "PC":
        pc(data, 0.01, "fisherz", show_progress=False)
    elif name == "BOSS":
        boss(data, score_func="local_score_BIC", verbose=False)
    else:
        pandas.read_csv(case / "data.csv")
    pipe.send(time.perf_counter() - start)


def time_peer(name: str, case: Path, limit: float) -> float:
    """Returns the limit for a peer that was stopped there."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=run_peer, args=(name, case, theirs))
    process.start()
    theirs.close()
    ours.recv()
    seconds: float = ours.recv() if ours.poll(limit) else limit
    process.kill()
    process.join()
    return seconds


def describe(label: str, runs: list[Run]) -> float:
    seconds = statistics.median(run.seconds for run in runs)
    print(f"{label}: {seconds:.3f} s, {max(run.megabytes for run in runs):.0f} MB,",
          f"directed F1 {statistics.mean(run.f1 for run in runs):.3f}", flush=True)
    return seconds


def beside_pandas(label: str, etio: str, cases: list[Path], limit: float) -> None:
    ours = describe(label, [discover(etio, case) for case in cases])
    seconds = statistics.median(time_peer("pandas", case, limit) for case in cases)
    print(f"pandas.read_csv: {seconds:.2f} s; etio takes {ours / seconds:.2f} times that", flush=True)


def columns(etio: str, folder: Path, options: argparse.Namespace) -> None:
    cases = simulate(etio, "synthetic", folder, options.tables, options.variables, 1000)
    ours = describe("etio", [discover(etio, case) for case in cases])
    for name in options.peers.split(","):
        seconds = statistics.median(time_peer(name, case, options.limit) for case in cases)
        bound = "over " if seconds >= options.limit else ""
        print(f"{name}: {bound}{seconds:.1f} s, {bound}{seconds / ours:.0f} times as long", flush=True)


def builds(etio: str, folder: Path, options: argparse.Namespace) -> None:
    cases = simulate(etio, "synthetic", folder, options.tables, options.variables, 1000)
    turns = [(discover(etio, case), discover(options.other, case)) for case in cases * 5]
    ours = describe("etio", [own for own, _ in turns])
    theirs = describe(options.other, [other for _, other in turns])
    print(f"etio is {theirs / ours:.2f} times as fast")


def wide(etio: str, folder: Path, options: argparse.Namespace) -> None:
    prior = folder.with_name("prior.yaml")
    prior.write_text(WIDE_PRIORS[options.graph])
    cases = simulate(etio, str(prior), folder, options.tables, options.variables, 1000)
    describe("etio", [discover(etio, case) for case in cases])


def rows(etio: str, folder: Path, options: argparse.Namespace) -> None:
    cases = simulate(etio, "synthetic", folder, options.tables, 20, 1_000_000)
    beside_pandas("etio, 1,000,000 rows", etio, cases, options.limit)
    for case in cases:
        with open(case / "data.csv") as file:
            head = [file.readline() for _ in range(10_001)]
        (case / "data.csv").write_text("".join(head))
    describe("etio, their first 10,000 rows", [discover(etio, case) for case in cases])


def long(etio: str, folder: Path, options: argparse.Namespace) -> None:
    def ten_times_over(pipe: IO[bytes]) -> None:
        for copy in range(10):
            with open(folder / "data.csv", "rb") as file:
                if copy > 0:
                    file.readline()
                shutil.copyfileobj(file, pipe, 1 << 20)

    for count, width, decimals in [(1_000_000, 20, 4), (10_000_000, 10, 6)]:
        # In a process of its own, or its memory would count as that of the children.
        writer = multiprocessing.Process(target=write_chain, args=(folder, count, width, decimals))
        writer.start()
        writer.join()
        beside_pandas(f"etio, {count:,} rows of {width} columns", etio, [folder] * options.tables, options.limit)
    describe("etio, those rows ten times over through a pipe", [discover(etio, folder, ten_times_over)])


def main() -> None:
    benchmarks = {run.__name__: run for run in (columns, builds, wide, rows, long)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("etio")
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--variables", type=int, default=50)
    parser.add_argument("--tables", type=int, default=3)
    parser.add_argument("--graph", choices=sorted(WIDE_PRIORS), default="erdos-renyi")
    parser.add_argument("--peers", default="PC,BOSS")
    parser.add_argument("--other", help="another build of etio")
    parser.add_argument("--limit", type=float, default=600, help="seconds after which a peer is stopped")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[options.benchmark](str(Path(options.etio).resolve()), Path(scratch) / "cases", options)


if __name__ == "__main__":
    main()
