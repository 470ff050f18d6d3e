"""Times DoWhy's distribution_change beside `etio compare`, on cases from `go run ./bench/shifts -write FOLDER`.

    python bench/dowhy_change.py ETIO FOLDER/linear FOLDER/curved
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import networkx as nx
import pandas as pd
from dowhy import gcm

OUTCOME = "y"


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def etio_shares(etio: str, case: Path) -> tuple[dict[str, float], float]:
    """Returns the shares and the CPU seconds of the whole command, reading included."""
    command = [etio, "compare", str(case / "before.csv"), str(case / "after.csv")]
    command += ["--graph", str(case / "graph.csv"), "--outcome", OUTCOME, "--format", "json"]
    started = children_cpu()
    answer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    seconds = children_cpu() - started
    return {cause["variable"]: cause["share"] for cause in answer["causes"]} | {OUTCOME: answer["own_share"]}, seconds


def dowhy_shares(case: Path) -> tuple[dict[str, float], float]:
    """Returns the shares and the CPU seconds of choosing the mechanisms and attributing, with no intervals."""
    before, after = pd.read_csv(case / "before.csv"), pd.read_csv(case / "after.csv")
    edges = pd.read_csv(case / "graph.csv")
    model = gcm.StructuralCausalModel(nx.DiGraph(zip(edges["from"], edges["to"], strict=False)))
    started = time.process_time()
    gcm.auto.assign_causal_mechanisms(model, before)
    parts = gcm.distribution_change(model, before, after, OUTCOME, difference_estimation_func=lambda old, new: new.mean() - old.mean())
    seconds = time.process_time() - started
    return {name: part / sum(parts.values()) for name, part in parts.items()}, seconds


def main() -> None:
    gcm.config.disable_progress_bars()
    gcm.config.set_default_n_jobs(1)
    for case in map(Path, sys.argv[2:]):
        truth = json.loads((case / "shares.json").read_text())
        for tool, (shares, seconds) in {"etio": etio_shares(sys.argv[1], case), "dowhy": dowhy_shares(case)}.items():
            error = sum(abs(shares[name] - share) for name, share in truth.items()) / len(truth)
            print(f"{case.name:8} {tool:6} mean error {error:.3f}  CPU seconds {seconds:.2f}", flush=True)


if __name__ == "__main__":
    main()
