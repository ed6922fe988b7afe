"""Whole processes, timed from outside."""

import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

STOCKYARD = Path(sys.executable).with_name("stockyard")


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak_gb: float
    output: str

    def of_assets(self, pattern: str) -> float:
        """The time that a run reported for the assets and seasons whose lines start with `pattern`."""
        return sum(map(float, re.findall(rf"^(?:{pattern}).* built in ([\d.]+) s$", self.output, re.MULTILINE)))


def timed(*command: object, repeats: int = 1) -> Timed:
    """The median of the repeats."""
    return sorted((_once(command) for _ in range(repeats)), key=lambda run: run.seconds)[repeats // 2]


def _once(command: tuple[object, ...]) -> Timed:
    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{output}")
    return Timed(
        time.perf_counter() - started, usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20), output
    )
