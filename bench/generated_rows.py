"""Measures how well the rows of `etio sample` pass for unseen rows of real tables.

    python bench/generated_rows.py ./etio ../shared/data/real [--tables 30] [--skip 0] [--graphs FOLDER]

Needs pandas and scikit-learn. Tables are taken in the order of their families' hashes, one of each family. Each is
shuffled and cut into two halves of at most 500 complete rows. Etio sees one half, with the graph that it discovers
there, and boosted trees then try to tell its rows from the other half, in five folds. An AUC of 0.5 is best.

"Copies" is the share of rows that equal a row of the seen half, and "outside" is how far the farthest of 10,000
sampled values lies outside the seen half, in ranges of its column.
"""

import argparse
import hashlib
import io
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy
import pandas
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

LEAST_ROWS, MOST_ROWS, MOST_COLUMNS = 300, 1000, 15


def tables(folder: Path) -> Iterator[tuple[str, pandas.DataFrame]]:
    families = [path for path in folder.iterdir() if path.is_dir()]
    for family in sorted(families, key=lambda path: hashlib.sha256(path.name.encode()).digest()):
        data = pandas.read_csv(min(family.glob("*/data.csv"))).dropna()
        if len(data) >= LEAST_ROWS and 3 <= data.shape[1] <= MOST_COLUMNS:
            yield family.name, data.sample(min(len(data), MOST_ROWS), random_state=0)


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def sample(etio: str, seen: pandas.DataFrame, graph: Path) -> tuple[pandas.DataFrame, float]:
    """Returns 10,000 sampled rows, and the CPU seconds of fitting with the graph given."""
    with tempfile.TemporaryDirectory() as folder:
        table, model = Path(folder, "seen.csv"), Path(folder, "model.etio")
        seen.to_csv(table, index=False)
        if not graph.exists():
            subprocess.run([etio, "discover", table, "-o", graph], check=True, capture_output=True)
        start = child_seconds()
        subprocess.run([etio, "fit", table, "--graph", graph, "-o", model], check=True, capture_output=True)
        seconds = child_seconds() - start
        rows = subprocess.run([etio, "sample", model, "-n", "10000"], check=True, capture_output=True, text=True)
    return pandas.read_csv(io.StringIO(rows.stdout)), seconds


def as_numbers(frames: list[pandas.DataFrame]) -> list[pandas.DataFrame]:
    """Codes the labels alike in all the frames."""
    joined = pandas.concat(frames, keys=range(len(frames)))
    for name in joined:
        if not pandas.api.types.is_numeric_dtype(joined[name]):
            joined[name] = pandas.factorize(joined[name].astype(str).str.strip().str.lower(), sort=True)[0]
    return [joined.loc[[i]].droplevel(0).astype(float) for i in range(len(frames))]


def auc(real: pandas.DataFrame, sampled: pandas.DataFrame) -> float:
    is_sampled = numpy.repeat([0, 1], [len(real), len(sampled)])
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    trees = HistGradientBoostingClassifier(random_state=0)
    return float(cross_val_score(trees, numpy.vstack([real, sampled]), is_sampled, cv=folds, scoring="roc_auc").mean())


def copies(rows: pandas.DataFrame, seen: pandas.DataFrame) -> float:
    known = set(seen.itertuples(index=False, name=None))
    return float(numpy.mean([row in known for row in rows.itertuples(index=False, name=None)]))


def outside(rows: pandas.DataFrame, seen: pandas.DataFrame) -> float:
    beyond = numpy.maximum(rows.max() - seen.max(), seen.min() - rows.min())
    return float((beyond / (seen.max() - seen.min())).max())


def measure(etio: str, data: pandas.DataFrame, graph: Path) -> dict[str, float]:
    half = len(data) // 2
    sampled, seconds = sample(etio, data[:half], graph)
    data = data[sampled.columns]
    seen, unseen, sampled = as_numbers([data[:half], data[half:], sampled])
    return {
        "AUC": auc(unseen, sampled[: len(unseen)]),
        "copies": copies(sampled, seen),
        "unseen copies": copies(unseen, seen),
        "outside": outside(sampled, seen),
        "fit seconds": seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("etio")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tables", type=int, default=30)
    parser.add_argument("--skip", type=int, default=0, help="pass over this many tables first")
    parser.add_argument("--graphs", type=Path, help="keep the discovered graphs here, so that two builds can share them")
    arguments = parser.parse_args()
    results: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        graphs = arguments.graphs or Path(scratch)
        graphs.mkdir(exist_ok=True)
        for index, (name, data) in enumerate(tables(arguments.folder)):
            if index >= arguments.skip + arguments.tables:
                break
            if index < arguments.skip:
                continue
            try:
                results[name] = measure(arguments.etio, data, graphs / f"{name}.json")
            except subprocess.CalledProcessError as error:
                print(f"{name} is left out: {error.stderr!r}")
    summary = pandas.DataFrame(results).T
    print(pandas.concat([summary, summary.agg(["mean", "sem", "max"])]).round(3).to_string())


if __name__ == "__main__":
    main()
