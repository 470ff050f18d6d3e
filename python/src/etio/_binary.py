"""Finds the binary and runs it."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from etio._errors import ArgumentError, EtioError, LimitError

_ERRORS = {"argument": ArgumentError, "limit": LimitError}


def binary() -> str:
    """The one that the environment variable ETIO_BINARY names, or else the one that the package carries."""
    path = os.environ.get("ETIO_BINARY") or Path(__file__).parent / "bin" / ("etio.exe" if os.name == "nt" else "etio")
    if not os.path.isfile(path):
        raise FileNotFoundError(f"there is no etio binary at {path}; install the package with pip, or set ETIO_BINARY")
    return str(path)


def run(arguments: Sequence[str], output: IO[bytes]) -> None:
    """Runs a command, with its standard output to a file. An interrupt ends it."""
    command = [binary(), "--client=python", *arguments]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, encoding="utf-8", errors="replace"
    ) as process:
        try:
            said = show_progress(process.stderr or [])
            process.wait()
        except BaseException:
            process.kill()
            process.wait()
            raise
    output.seek(0)
    if process.returncode == 0:
        return
    try:
        error = json.load(output)["error"]
    except (ValueError, KeyError):
        raise EtioError(f"etio ended with status {process.returncode}: {said}") from None
    raise _ERRORS.get(error["kind"], EtioError)(error["message"])


def show_progress(lines: Iterable[str]) -> str:
    """Shows each line in the place of the last, and returns the last."""
    last = ""
    for line in lines:
        print("\r" + line.rstrip().ljust(len(last)), end="", file=sys.stderr, flush=True)
        last = line.rstrip()
    if last:
        print("\r" + " " * len(last) + "\r", end="", file=sys.stderr, flush=True)
    return last


def main() -> None:
    """The etio command."""
    command = [binary(), *sys.argv[1:]]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
