"""Times Etio's commands as whole processes, on simulated tables of 20 columns and 1,000 rows.

    python bench/questions.py ./etio
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

TABLES = 5


def run(command: list[str]) -> tuple[float, float]:
    """Returns the seconds and the megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def commands(case: Path) -> dict[str, list[str]]:
    data, truth = str(case / "data.csv"), case / "truth.csv"
    cause, outcome = truth.read_text().splitlines()[1].split(",")
    return {
        "--version": ["--version"],
        "discover": ["discover", data],
        "discover, with knowledge": ["discover", data, "--require", f"{cause}->{outcome}"],
        "effect": ["effect", data, "--cause", cause, "--outcome", outcome],
        "check": ["check", data, "--graph", str(truth)],
        "fit": ["fit", data, "-o", str(case / "model.etio")],
        "report": ["report", data, "-o", str(case / "report.html")],
    }


def main(etio: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        sizes = ["--tables", str(TABLES), "--variables", "20", "-n", "1000"]
        run([etio, "simulate", "synthetic", "-o", scratch, *sizes])
        cases = sorted(Path(scratch).iterdir())
        runs: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for case in cases:
            for name, arguments in commands(case).items():
                runs[name].append(run([etio, *arguments]))
        runs["sample, a million rows"].append(run([etio, "sample", str(cases[0] / "model.etio"), "-n", "1000000"]))
        for name, measured in runs.items():
            seconds, megabytes = zip(*measured)
            print(f"{name}: median {statistics.median(seconds):.3f} s, at most {max(seconds):.3f} s and {max(megabytes):.0f} MB")
        print(f"largest report: {max((case / 'report.html').stat().st_size for case in cases) / 1000:.0f} kB")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()))
