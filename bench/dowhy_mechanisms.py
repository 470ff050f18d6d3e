"""Compares `etio fit` with DoWhy's automatic mechanisms on the same tables and true graphs.

    python bench/dowhy_mechanisms.py ./etio --tables 3

Needs dowhy, networkx, pandas and numpy<2. Etio's time is its whole process, the median of three runs; DoWhy's
is that of assigning and fitting mechanisms alone.

Each is fitted on 400 rows and predicts the next 400 from their parents. The score is
the RMSE of those residuals over the columns with parents, in standard deviations; the true noise is a part of it.
"""

import argparse
import io
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import networkx
import numpy
import pandas
from dowhy import gcm

ROWS = 400


def run_etio(etio: str, case: Path, fitted: pandas.DataFrame, held_out: pandas.DataFrame) -> tuple[float, pandas.DataFrame]:
    table, rows, model = case / "fitted.csv", case / "held-out.csv", case / "model.etio"
    fitted.to_csv(table, index=False)
    held_out.to_csv(rows, index=False)
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run([etio, "fit", table, "--graph", case / "truth.csv", "-o", model], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    noise = subprocess.run([etio, "noise", model, "--rows", rows], check=True, capture_output=True, text=True)
    return statistics.median(times), pandas.read_csv(io.StringIO(noise.stdout))


def run_dowhy(graph: networkx.DiGraph, fitted: pandas.DataFrame, held_out: pandas.DataFrame) -> tuple[float, pandas.DataFrame]:
    model = gcm.InvertibleStructuralCausalModel(graph)
    start = time.perf_counter()
    gcm.auto.assign_causal_mechanisms(model, fitted)
    gcm.fit(model, fitted)
    seconds = time.perf_counter() - start
    noise = {
        node: model.causal_mechanism(node).estimate_noise(held_out[node].to_numpy(), held_out[sorted(parents)].to_numpy()).ravel()
        for node in graph
        if (parents := list(graph.predecessors(node)))
    }
    return seconds, pandas.DataFrame(noise)


def score(noise: pandas.DataFrame, deviations: pandas.Series) -> float:
    scaled = noise[deviations.index] / deviations
    return float(numpy.sqrt((scaled**2).mean(axis=1)).mean())


def compare(etio: str, prior: str, folder: Path, tables: int) -> None:
    sizes = ["--tables", str(tables), "--variables", "20", "-n", str(2 * ROWS)]
    subprocess.run([etio, "simulate", prior, "-o", folder, *sizes], check=True, capture_output=True)
    results: dict[str, list[tuple[float, float]]] = {"Etio": [], "DoWhy": []}
    for path in sorted(folder.rglob("data.csv")):
        data = pandas.read_csv(path)
        graph = networkx.DiGraph()
        graph.add_nodes_from(data.columns)
        graph.add_edges_from(pandas.read_csv(path.parent / "truth.csv")[["from", "to"]].dropna().itertuples(index=False))
        deviations = data[[node for node in graph if graph.in_degree(node)]].std()
        fitted, held_out = data[:ROWS], data[ROWS:]
        for name, (seconds, noise) in {
            "Etio": run_etio(etio, path.parent, fitted, held_out),
            "DoWhy": run_dowhy(graph, fitted, held_out),
        }.items():
            results[name].append((seconds, score(noise, deviations)))
    for name, runs in results.items():
        seconds, error = (statistics.mean(column) for column in zip(*runs, strict=False))
        print(f"{prior}  {name:5}  {seconds:7.3f} s  held-out residual {error:.4f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("etio")
    parser.add_argument("--tables", type=int, default=3)
    arguments = parser.parse_args()
    gcm.config.disable_progress_bars()
    gcm.util.general.set_random_seed(0)
    for prior in ("lin-in", "rff-in"):
        with tempfile.TemporaryDirectory() as folder:
            compare(arguments.etio, prior, Path(folder), arguments.tables)


if __name__ == "__main__":
    main()
