import json
import subprocess

import numpy as np
import pandas as pd
import pytest

from etio._binary import binary


@pytest.fixture(scope="session")
def frame():
    """The old are treated more often, and treatment adds 2 to the gain."""
    rng = np.random.default_rng(1)
    age = rng.gamma(4, 10, 400)
    treated = rng.random(400) < 1 / (1 + np.exp(-(age - 40) / 30))
    gain = 2 * treated + age / 10 + rng.uniform(-1, 1, 400)
    return pd.DataFrame({"age": age, "treated": treated.astype(int), "gain": gain, "cost": gain**2 + rng.uniform(0, 9, 400)})


@pytest.fixture(scope="session")
def edges():
    return [("age", "treated"), ("age", "gain"), ("treated", "gain"), ("gain", "cost")]


@pytest.fixture(scope="session")
def command(frame, edges, tmp_path_factory):
    """Runs the command line on the frame's CSV, and returns its JSON."""
    folder = tmp_path_factory.mktemp("files")
    frame.to_csv(folder / "data.csv", index=False)
    frame.assign(cost=frame.cost + 30).to_csv(folder / "after.csv", index=False)
    (folder / "graph.txt").write_text("".join(f"{cause} -> {effect}\n" for cause, effect in edges))

    def run(line):
        done = subprocess.run([binary(), *line.split(), "--format=json"], cwd=folder, capture_output=True, check=True)
        return json.loads(done.stdout)

    return run
