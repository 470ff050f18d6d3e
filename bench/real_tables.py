"""Takes every table of a folder through `etio fit`, which discovers its graph, and `etio sample`.

    python bench/real_tables.py ./etio ../shared/data/real
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def outcomes(etio: str, table: Path, model: Path) -> set[str]:
    """Returns the codes of the warnings, or the command that failed."""
    codes: set[str] = set()
    for arguments in (["fit", str(table), "-o", str(model)], ["sample", str(model), "-n", "200"]):
        done = subprocess.run([etio, *arguments, "--format", "json"], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            print(done.stderr, end="", flush=True)
            return {f"{arguments[0]} failed"}
        codes |= {warning["code"] for warning in json.loads(done.stdout)["warnings"]}
    return codes


def main(etio: str, folder: Path) -> None:
    tables = sorted(folder.rglob("data.csv"))
    with tempfile.TemporaryDirectory() as scratch:
        counts = Counter(code for table in tables for code in outcomes(etio, table, Path(scratch, "model.etio")))
    for code, count in counts.most_common():
        print(f"{code}: {count} of {len(tables)}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
