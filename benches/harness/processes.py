"""Starts pipelines, makes sure that they end, and reads what the kernel knows of a process."""

import os
import shlex
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from harness.places import INPUTS
from harness.results import Failure

Argv = Sequence[str | Path]
Process = subprocess.Popen[bytes]


@contextmanager
def started(
    pipeline: Sequence[Argv],
    *,
    stdout: IO[bytes] | int,
    stderr: IO[bytes] | None = None,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    cwd: Path = INPUTS,
) -> Iterator[list[Process]]:
    """Run the commands joined by pipes. Whatever is left at the end is killed, children too."""
    processes: list[Process] = []
    try:
        for place, argv in enumerate(pipeline, 1):
            upstream = processes[-1].stdout if processes else None
            processes.append(
                subprocess.Popen(
                    argv,
                    stdin=upstream or stdin,
                    stdout=stdout if place == len(pipeline) else subprocess.PIPE,
                    stderr=stderr,
                    cwd=cwd,
                    process_group=0,
                )
            )
            if upstream:
                upstream.close()
        yield processes
    finally:
        for process in processes:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()


def succeed(processes: Sequence[Process], log: Path | None = None) -> None:
    """Wait for every process, and fail with the end of `log` unless each exits 0."""
    for process in processes:
        if status := process.wait():
            said = log.read_text(errors="replace")[-2000:] if log else ""
            raise Failure(f"exit {status} from {_shown(process)}\n{said}")


def _shown(process: Process) -> str:
    argv = process.args
    return shlex.join(map(str, argv))[:400] if isinstance(argv, list) else str(argv)


def stop(processes: Sequence[Process]) -> None:
    """Ask a live pipeline's source to stop, and wait for the pipeline to drain."""
    processes[0].terminate()
    wait_until("the pipeline to stop", lambda: all(p.poll() is not None for p in processes))
    succeed(processes)


def wait_until(what: str, done: Callable[[], bool], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not done():
        if time.monotonic() > deadline:
            raise Failure(f"waited {seconds:g} s for {what}")
        time.sleep(0.01)


def resident_mib(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def descriptors(pid: int) -> int:
    return len(os.listdir(f"/proc/{pid}/fd"))


def children(pid: int) -> list[int]:
    threads = Path(f"/proc/{pid}/task").iterdir()
    return [int(child) for thread in threads for child in (thread / "children").read_text().split()]


def cpu_seconds_at_exit(pid: int) -> tuple[float, float]:
    """Wait for a child to exit, unreaped, and give its own CPU time and that of its children."""
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user, system, child_user, child_system = map(int, fields[11:15])
    tick = os.sysconf("SC_CLK_TCK")
    return (user + system) / tick, (child_user + child_system) / tick
