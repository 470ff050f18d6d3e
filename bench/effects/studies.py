"""Asks `etio effect` the textbook questions, and about faint trials with no graph.

    python bench/effects/studies.py ./etio ../shared/data
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

QUESTIONS = {
    "studies/nhefs.csv": "--cause qsmk --outcome wt82_71 --adjust-all --exclude death",
    "studies/k401.csv": "--cause e401k --outcome nettfa --adjust inc,age,marr,male,fsize",
    "studies/indomethacin.csv": "--cause rx --outcome outcome --randomized",
    "studies/seatbelts.csv": "--cause law --outcome drivers --time month",
}


def contrast(etio: str, table: Path, flags: str) -> tuple[float, float, float]:
    done = subprocess.run([etio, "effect", table, *flags.split(), "--format", "json"], check=True, capture_output=True)
    first = json.loads(done.stdout)["contrasts"][0]
    return first["estimate"], first["low"], first["high"]


def faint_trial(etio: str, table: Path, seed: int) -> tuple[float, bool]:
    """Returns the interval's width over that of least squares, and whether it covers an effect of three standard errors."""
    random, rows = np.random.default_rng(seed), 500
    effect = 3 * 2 / np.sqrt(rows)
    cause, others = random.integers(2, size=rows), random.normal(size=(rows, 3))
    outcome = effect * cause + others @ [0.8, 0.5, 0] + random.normal(size=rows)
    np.savetxt(table, np.column_stack([cause, others, outcome]), fmt="%.5g", delimiter=",", header="x,a,b,c,y", comments="")
    _, low, high = contrast(etio, table, "--cause x --outcome y --forbid *->x --outcome-last")
    _, least, most = contrast(etio, table, "--cause x --outcome y --adjust-all --estimator linear")
    return (high - low) / (most - least), low <= effect <= high


def main(etio: str, data: Path) -> None:
    for name, flags in QUESTIONS.items():
        print(name, "{:.4g} ({:.4g} to {:.4g})".format(*contrast(etio, data / name, flags)))
    discovered = [contrast(etio, data / "studies/nhefs.csv", f"--cause qsmk --outcome wt82_71 --seed {seed}") for seed in range(10)]
    widths = [high - low for _, low, high in discovered]
    print(f"nhefs with a discovered graph, by seed: widths from {min(widths):.2f} to {max(widths):.2f}")
    with tempfile.TemporaryDirectory() as scratch:
        width, covered = np.mean([faint_trial(etio, Path(scratch, "trial.csv"), seed) for seed in range(100)], axis=0)
    print(f"faint trials: {width:.2f} times the width of least squares, {covered:.2f} covered")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
