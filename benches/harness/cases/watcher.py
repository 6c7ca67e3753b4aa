"""The drop folder over time: how soon a result comes, and what very many files cost."""

import os
import select
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from harness.answers import Check, counts_are
from harness.drop_folder import DropFolder
from harness.measure import Bench, Command
from harness.processes import descriptors, resident_mib, started, stop, wait_until
from harness.results import LEVEL, Failure, Figure, Row, Timing, memory_ratio, time_ratio

_SETTLE_MS = 200
_FEW, _MANY = 10_000, 100_000
_SENTENCE = "one more small file\n"


def _await_output(pipe: int, wanted: bytes) -> None:
    seen = b""
    while wanted not in seen:
        ready, _, _ = select.select([pipe], [], [], 10)
        if not ready or not (more := os.read(pipe, 65536)):
            raise Failure(f"the watcher never printed {wanted!r}")
        seen += more


def latency(bench: Bench) -> list[Row]:
    """From a dropped file's having settled to its rows"""
    drop = DropFolder(bench.scratch / "drop")
    pipeline = bench.pipeline(f"{drop.watch} --settle {_SETTLE_MS}ms | count")
    delays = []
    with started(pipeline, stdout=subprocess.PIPE) as processes:
        assert processes[-1].stdout
        for number in range(1 + 7 * bench.rounds):
            dropped = time.perf_counter()
            (drop.source / f"{number}.txt").write_text("word\n")
            _await_output(processes[-1].stdout.fileno(), f"{number}.txt,word,1\n".encode())
            delays.append(time.perf_counter() - dropped - _SETTLE_MS / 1e3)
        stop(processes)
    del delays[0]  # The first file also waits for the pipeline to start.
    slowest = Figure("slowest", max(delays) * 1e3, " ms", at_most=100)
    return [Row(Timing("`watch | count`", statistics.median(delays)), [slowest])]


def _write_files(folder: Path, numbers: Iterable[int]) -> None:
    for number in numbers:
        (folder / f"{number:06}.txt").write_text(_SENTENCE)


def _one_total(bench: Bench, files: int) -> tuple[Check, list[Command]]:
    drop = DropFolder(bench.scratch / str(files))
    [watch] = bench.pipeline(f"{drop.watch} --once --settle 0 then count --total")

    def check(answers: dict[str, Path]) -> None:
        counts_are(Counter(_SENTENCE.split()), files)(answers)
        drop.expect_finished(files)

    command = Command(
        f"{files:,} files",
        [["prlimit", "--nofile=256", *watch]],
        prepare=lambda: drop.refill(lambda source: _write_files(source, range(files))),
    )
    return check, [command]


def file_count(bench: Bench) -> list[Row]:
    """100,000 files against 10,000 through one total, with 256 descriptors"""
    few, many = bench.race(_one_total(bench, _FEW), _one_total(bench, _MANY)).values()
    return [Row(many, [time_ratio(many, few, 11)], few)]


def long_watch(bench: Bench) -> list[Row]:
    """A live watcher's memory and descriptors after 100,000 files against 10,000"""
    drop = DropFolder(bench.scratch / "drop")
    report = bench.scratch / "report.csv"
    # A file is written in place, so it must not be taken between its creation and its write.
    pipeline = bench.pipeline(f"{drop.watch} --settle 100ms then count")
    step = 1000
    held: dict[int, tuple[Timing, int]] = {}
    with report.open("wb") as stdout, started(pipeline, stdout=stdout) as [watcher]:
        start = time.perf_counter()
        for handled in range(step, _MANY + 1, step):
            _write_files(drop.source, range(handled - step, handled))
            for number in range(handled - step, handled):
                wait_until("a file to finish", (drop.finished / f"{number:06}.txt").exists)
            if handled in (_FEW, _MANY):
                seconds = time.perf_counter() - start
                timing = Timing(f"after {handled:,} files", seconds, resident_mib(watcher.pid))
                held[handled] = timing, _idle_descriptors(watcher.pid)
        stop([watcher])
    if (lines := report.read_bytes().count(b"\n")) != 1 + _MANY * len(_SENTENCE.split()):
        raise Failure(f"the report of {_MANY} files has {lines} lines")
    (few, few_open), (many, many_open) = held[_FEW], held[_MANY]
    more_open = Figure("further descriptors", many_open - few_open, "", at_most=0)
    return [Row(many, [memory_ratio(many, few, LEVEL), more_open], few)]


def _idle_descriptors(pid: int) -> int:
    """The fewest of several looks, since a scan or a sync holds some for a moment."""
    looks = []
    for _ in range(20):
        looks.append(descriptors(pid))
        time.sleep(0.02)
    return min(looks)
