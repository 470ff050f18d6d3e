"""Runs the etio binary on an array of series."""

import json
import resource
import subprocess
from typing import Any

import pandas as pd
from systems import Array


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ask(etio: str, verb: str, values: Array, *flags: str) -> dict[str, Any]:
    """Returns the JSON answer. The columns are called x0, x1 and so on, and a step without any value gets no row."""
    frame = pd.DataFrame(values).add_prefix("x").dropna(how="all")
    command = [etio, verb, "-", "--time", "t", "--format", "json", *flags]
    done = subprocess.run(command, input=frame.to_csv(index_label="t"), capture_output=True, text=True, check=False)
    if not done.stdout:
        raise RuntimeError(done.stderr)
    answer: dict[str, Any] = json.loads(done.stdout)
    return answer
