"""Times whole processes, as a user would start them."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(tempfile.gettempdir()) / "radbench-benchmarks"
RADBENCH = [sys.executable, "-m", "radbench"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak


def environment():
    """One thread, and compiled bytecode for every program, as after an installation."""
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return kept | threads | {"PYTHONPYCACHEPREFIX": str(CACHE / "bytecode"), "RADBENCH_HOME": str(CACHE / "home")}


def cost(*command):
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), cwd=ROOT, env=environment(), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return Cost(round(seconds, 2), round(cpu, 2), round(usage.ru_maxrss / 1024))


def best_of(rounds, commands):
    """The least cost of each named command. They take turns, so that a busy moment falls on all alike."""
    costs = [{name: cost(*command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: Cost(*map(min, zip(*(each[name] for each in costs), strict=True))) for name in commands}


def read_lines(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_lines(path, rows):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path
