"""Times Etio's commands as whole processes, on simulated tables of 1,000 rows, with 20 columns and with 200.

    python bench/questions.py ./etio
"""

import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from discovery_speed import measure, simulate

TABLES = 5


def commands(case: Path) -> dict[str, list[str]]:
    data, truth = str(case / "data.csv"), case / "truth.csv"
    cause, outcome = truth.read_text().splitlines()[1].split(",")
    return {
        "--version": ["--version"],
        "discover": ["discover", data],
        "discover, with knowledge": ["discover", data, "--require", f"{cause}->{outcome}"],
        "effect": ["effect", data, "--cause", cause, "--outcome", outcome],
        "explain": ["explain", data, "--outcome", outcome],
        "check": ["check", data, "--graph", str(truth)],
        "fit": ["fit", data, "-o", str(case / "model.etio")],
        "report": ["report", data, "-o", str(case / "report.html")],
    }


def time_commands(etio: str, cases: list[Path]) -> dict[str, list[tuple[float, float]]]:
    runs: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for case in cases:
        for name, arguments in commands(case).items():
            runs[name].append(measure([etio, *arguments]))
    return runs


def main(etio: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for columns in (20, 200):
            cases = simulate(etio, "synthetic", Path(scratch, str(columns)), TABLES, columns, 1000)
            runs = time_commands(etio, cases)
            if columns == 20:
                runs["sample, a million rows"].append(measure([etio, "sample", str(cases[0] / "model.etio"), "-n", "1000000"]))
            for name, measured in runs.items():
                seconds, megabytes = zip(*measured, strict=True)
                print(f"{columns} columns, {name}: median {statistics.median(seconds):.3f} s, at most {max(megabytes):.0f} MB")
            print(f"largest report: {max((case / 'report.html').stat().st_size for case in cases) / 1000:.0f} kB")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()))
