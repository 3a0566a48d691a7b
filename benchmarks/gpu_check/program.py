"""Runs assay on a host that has none of its libraries installed."""

import json
import os
import signal
import site
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 90


class ProgramError(Exception):
    pass


def library_path(program: Path) -> str:
    """The archive's libraries, the host's own, and last those that came with PyTorch, which may hold the only NCCL."""
    wheels = [folder for packages in site.getsitepackages() for folder in sorted(Path(packages).glob("nvidia/*/lib"))]
    folders = [program.parent.parent / "lib", os.environ.get("LD_LIBRARY_PATH"), "/usr/local/cuda/lib64", *wheels]
    return ":".join(str(folder) for folder in folders if folder)


class Program:
    def __init__(self, path: Path, folder: Path) -> None:
        self.path = path
        self.folder = folder
        self._environment = os.environ | {"LD_LIBRARY_PATH": library_path(path)}
        self._environment.setdefault("CUDA_VISIBLE_DEVICES", "0")

    def attempt(
        self, arguments: str, lines: Sequence[Any] = (), under: Sequence[str] = (), patience: int = PATIENCE_SECONDS
    ) -> tuple[int, str, str]:
        """Returns its exit code, its output and its messages. Paths in `arguments` are relative to the folder."""
        with subprocess.Popen(
            [*under, self.path, *arguments.split()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self.folder,
            env=self._environment,
            text=True,
            process_group=0,
        ) as process:
            try:
                out, err = process.communicate("".join(json.dumps(line) + "\n" for line in lines), patience)
            except subprocess.TimeoutExpired:
                raise ProgramError(f"`assay {arguments}` took over {patience} s") from None
            finally:
                # With its ranks, or what a sanitizer started: they would hold on to the GPU.
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
        return process.returncode, out, err

    def run(self, arguments: str, lines: Sequence[Any] = (), patience: int = PATIENCE_SECONDS) -> str:
        code, out, err = self.attempt(arguments, lines, patience=patience)
        if code != 0:
            raise ProgramError(f"{out}{err}`assay {arguments}` exited with {code}: {' '.join(err.split())[-200:]}")
        return out
