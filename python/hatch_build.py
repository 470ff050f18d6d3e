"""Puts the etio binary in the wheel.

It is compiled from the repository around this folder, unless ETIO_WHEEL_BINARY names one that is built already and
ETIO_WHEEL_PLATFORM its platform tag. ETIO_WHEEL_NOTICES names the licences of what it holds.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags


def compile_binary(repository: Path, folder: Path) -> Path:
    go = shutil.which("go")
    if go is None or not (repository / "go.mod").exists():
        raise RuntimeError("building etio from source needs Go and the whole repository; a built wheel needs neither")
    binary = folder / ("etio.exe" if os.name == "nt" else "etio")
    command = [go, "build", "-trimpath", "-ldflags", "-s -w", "-o", str(binary), "./cmd/etio"]
    subprocess.run(command, cwd=repository, env={**os.environ, "CGO_ENABLED": "0"}, check=True)
    return binary


class BinaryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        repository = Path(self.root).parent
        built = os.environ.get("ETIO_WHEEL_BINARY")
        # An editable install imports from the source folder, so its binary must lie there.
        folder = Path(self.root, "src", "etio", "bin") if version == "editable" else Path(self.folder.name)
        binary = Path(built) if built else compile_binary(repository, folder)
        platform = os.environ.get("ETIO_WHEEL_PLATFORM") or next(iter(platform_tags()))
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform}"
        if version == "editable":
            return
        build_data["force_include"][str(binary)] = f"etio/bin/{binary.name}"
        build_data["extra_metadata"][str(repository / "LICENSE")] = "LICENSE"
        if "ETIO_WHEEL_NOTICES" in os.environ:
            build_data["extra_metadata"][os.environ["ETIO_WHEEL_NOTICES"]] = "NOTICES"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
