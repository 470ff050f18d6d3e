"""Times `etio discover`, as a whole process, beside causal-learn and pandas on the same tables.

    python bench/discovery_speed.py ./etio columns --variables 50 --tables 3
    python bench/discovery_speed.py ./etio wide --graph erdos-renyi
    python bench/discovery_speed.py ./etio rows

Needs causal-learn, pandas and numpy<2. A peer's time leaves out starting Python and reading the file.
"""

import argparse
import csv
import json
import multiprocessing
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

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


def measure(command: list[str]) -> tuple[float, float]:
    """Returns the seconds and the megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def discover(etio: str, case: Path) -> Run:
    answer = case / "answer.json"
    seconds, megabytes = measure([etio, "discover", str(case / "data.csv"), "-o", str(answer)])
    found = {(edge["from"], edge["to"]) for edge in json.loads(answer.read_text())["edges"]}
    with open(case / "truth.csv", newline="") as file:
        truth = {(row["from"], row["to"]) for row in csv.DictReader(file) if row["to"]}
    return Run(seconds, megabytes, 2 * len(found & truth) / (len(found) + len(truth)))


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("etio")
    parser.add_argument("benchmark", choices=["columns", "wide", "rows"])
    parser.add_argument("--variables", type=int, default=50)
    parser.add_argument("--tables", type=int, default=3)
    parser.add_argument("--graph", choices=sorted(WIDE_PRIORS), default="erdos-renyi")
    parser.add_argument("--limit", type=float, default=600, help="seconds after which a peer is stopped")
    options = parser.parse_args()
    etio = str(Path(options.etio).resolve())

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "cases"
        if options.benchmark == "columns":
            cases = simulate(etio, "synthetic", folder, options.tables, options.variables, 1000)
            ours = describe("etio", [discover(etio, case) for case in cases])
            for name in ("PC", "BOSS"):
                seconds = statistics.median(time_peer(name, case, options.limit) for case in cases)
                bound = "over " if seconds >= options.limit else ""
                print(f"{name}: {bound}{seconds:.1f} s, {bound}{seconds / ours:.0f} times as long", flush=True)
        elif options.benchmark == "wide":
            prior = Path(scratch) / "prior.yaml"
            prior.write_text(WIDE_PRIORS[options.graph])
            describe("etio", [discover(etio, case) for case in simulate(etio, str(prior), folder, options.tables, 1000, 1000)])
        else:
            cases = simulate(etio, "synthetic", folder, options.tables, 20, 1_000_000)
            ours = describe("etio, 1,000,000 rows", [discover(etio, case) for case in cases])
            seconds = statistics.median(time_peer("pandas", case, options.limit) for case in cases)
            print(f"pandas.read_csv: {seconds:.2f} s; etio takes {ours / seconds:.2f} times that")
            for case in cases:
                with open(case / "data.csv") as file:
                    head = [file.readline() for _ in range(10_001)]
                (case / "data.csv").write_text("".join(head))
            describe("etio, their first 10,000 rows", [discover(etio, case) for case in cases])


if __name__ == "__main__":
    main()
