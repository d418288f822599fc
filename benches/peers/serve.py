"""Runs the peers for `cargo bench --bench compare`: one line of JSON in, one line out."""

import importlib
import json
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from harness import Inputs, Work

PACKAGES = {
    "numpy": "NumPy",
    "scipy": "SciPy",
    "sklearn": "scikit-learn",
    "torch": "PyTorch",
    "h5py": "h5py",
}


def peak_memory() -> int:
    """The peak resident memory in bytes, as Linux records it."""
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.split("VmHWM:")[1].split()[0])


class Server:
    """The methods that `benches/compare/peer.rs` calls."""

    work: Work
    clock: Callable[[], float]

    def prepare(self, row: str, folder: str, values: dict[str, Any], cpu: bool) -> None:
        self.work = importlib.import_module(row).prepare(Inputs(Path(folder), values))
        self.clock = time.process_time if cpu else time.perf_counter

    def first_run(self, memory: bool, path: str) -> tuple[float, int | None]:
        if memory:
            Path("/proc/self/clear_refs").write_text("5")
        before = peak_memory() if memory else 0
        start = self.clock()
        result = self.work.run()
        seconds = self.clock() - start
        grown = peak_memory() - before if memory else None
        np.save(path, np.asarray(self.work.output(result), np.float32).ravel())
        return seconds, grown

    def repeat(self, runs: int) -> float:
        run, start = self.work.run, self.clock()
        for _ in range(runs):
            run()
        return self.clock() - start

    def versions(self) -> str:
        used = [(sys.modules.get(module), name) for module, name in PACKAGES.items()]
        return ", ".join(f"{name} {module.__version__}" for module, name in used if module)


def main() -> None:
    # Whatever a peer prints must not get between the answers.
    answers, sys.stdout = sys.stdout, sys.stderr
    server = Server()
    for line in sys.stdin:
        method, arguments = json.loads(line)
        try:
            answer = {"result": getattr(server, method)(**arguments)}
        except Exception:  # noqa: BLE001 - reported with its case; the others still run
            answer = {"error": traceback.format_exc()}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
