"""Time Etio's reader against pandas.read_csv on three CSV files of 200 MB.

    go build -o readtable ./bench/readtable && python bench/read_csv.py ./readtable

Etio is timed as a whole process; pandas only inside read_csv, with its default parser.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

FILE_BYTES = 200_000_000
COLUMNS = 20
REPEATS = 3
PANDAS = """
import sys, time, pandas
wall, cpu = time.perf_counter(), time.process_time()
frame = pandas.read_csv(sys.argv[1])
print(frame.size, time.perf_counter() - wall, time.process_time() - cpu)
"""


class Run(NamedTuple):
    cells: int
    wall: float
    cpu: float
    peak_mb: float


def mixed(column: int) -> str:
    if random.random() < 0.03:
        return random.choice(["", "NA"])
    if column % 4 == 0:
        return random.choice(["north", "south", "east", '"west, far"'])
    return str(random.randrange(1000)) if column % 4 == 1 else f"{random.gauss(0, 10):.3f}"


def write(path: Path, cell: Callable[[int], str]) -> None:
    block = "".join(",".join(map(cell, range(COLUMNS))) + "\n" for _ in range(10_000))
    with path.open("w") as file:
        file.write(",".join(f"x{j}" for j in range(COLUMNS)) + "\n")
        for _ in range(round(FILE_BYTES / len(block))):
            file.write(block)


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        cells, *own_times = process.stdout.read().split()
        _, _, usage = os.wait4(process.pid, 0)
    wall, cpu = map(float, own_times or (time.perf_counter() - start, usage.ru_utime + usage.ru_stime))
    return Run(int(cells), wall, cpu, usage.ru_maxrss * 1024 / 1e6)


def main() -> None:
    random.seed(1)
    files: dict[str, Callable[[int], str]] = {
        "17 digits": lambda _: repr(random.gauss(0, 1)),
        "6 decimals": lambda _: f"{random.gauss(0, 1):.6f}",
        "labels, integers, gaps": mixed,
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, cell in files.items():
            write(path, cell)
            commands = {"etio": [sys.argv[1], str(path)], "pandas": [sys.executable, "-c", PANDAS, str(path)]}
            rounds = [[run(command) for command in commands.values()] for _ in range(REPEATS)]
            assert len({result.cells for results in rounds for result in results}) == 1
            for reader, runs in zip(commands, zip(*rounds, strict=False), strict=False):
                cells, wall, cpu, peak = (statistics.median(figures) for figures in zip(*runs, strict=False))
                print(f"{name:24}{reader:8}{wall:6.2f} s{cpu:6.2f} s CPU{peak:6.0f} MB for {8 * cells / 1e6:.0f} MB of numbers", flush=True)


if __name__ == "__main__":
    main()
