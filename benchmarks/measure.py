"""Times a whole process and reads its peak memory, under a cap and a timeout. Linux only."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import asdict, dataclass
from pathlib import Path

MEMORY_CAP = 14 * 10**9


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str
    failure: str | None
    """"time" or "memory" if the process was stopped for it."""


def measure(command: list[str], timeout: float) -> Measured:
    """A process starts with its parent's peak as its own, so a small process in between starts the command."""
    report = subprocess.run([sys.executable, __file__, str(timeout), *command], stdout=subprocess.PIPE, check=True)
    return Measured(**json.loads(report.stdout))


def _watch(command: list[str], timeout: float) -> Measured:
    stopped: list[str] = []
    done = threading.Event()
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)

        def watch() -> None:
            while not done.wait(0.05) and not stopped:
                if time.perf_counter() - began > timeout:
                    stopped.append("time")
                elif _resident(process.pid) > MEMORY_CAP:
                    stopped.append("memory")
            if stopped:
                process.kill()

        threading.Thread(target=watch, daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        done.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    cpu_seconds = usage.ru_utime + usage.ru_stime
    if "MemoryError" in text:
        stopped.append("memory")
    if process.returncode and not stopped:
        raise RuntimeError(f"{' '.join(command)} failed:\n{text}")
    return Measured(seconds, cpu_seconds, usage.ru_maxrss * 1024 / 1e6, text, stopped[0] if stopped else None)


def _resident(pid: int) -> int:
    try:
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return 0


if __name__ == "__main__":
    print(json.dumps(asdict(_watch(sys.argv[2:], float(sys.argv[1])))))
