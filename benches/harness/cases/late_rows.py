"""Windows that late rows keep amending: memory stays level, and `--forget` bounds the disk."""

import csv
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

from harness.measure import Bench
from harness.processes import resident_mib, started, stop, wait_until
from harness.results import LEVEL, Failure, Figure, Row, Timing, memory_ratio

_RATE = 5000
_KEYS = 500
# The rows' time runs this much faster than the clock, so that many windows of 1 s come and go.
_WINDOWS_A_SECOND = 20
_LATE_SHARE = 0.25
_MOST_SECONDS_LATE = 3
_FORGET_SECONDS = 6
# A database's file grows in steps, and the stretches compared are 2.5 times apart in their input.
_LEVEL_DISK = 1.5

Cell = tuple[int, str]


def _disk_mib(pid: int, state: Path) -> float:
    """The blocks of the state's files, and of the temporary ones, which have no name."""
    files = list(state.glob("*"))
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            if link.is_file() and link.stat().st_nlink == 0:
                files.append(link)
    return sum(file.stat().st_blocks for file in files) * 512 / 2**20


def _rows(random: Random, second: int) -> list[Cell]:
    def row(number: int) -> Cell:
        delay = random.uniform(0, _MOST_SECONDS_LATE) if random.random() < _LATE_SHARE else 0
        moment = max(0, second + number / _RATE - delay)
        return int(moment * _WINDOWS_A_SECOND), f"key{random.randrange(_KEYS)}"

    return [row(number) for number in range(_RATE)]


def _check(report: Path, written: Counter[Cell]) -> None:
    with report.open(newline="") as rows:
        last = {(row["window"], row["k"]): int(row["count"]) for row in csv.DictReader(rows)}
    expected = {
        (time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(window)), key): count
        for (window, key), count in written.items()
    }
    if last != expected:
        raise Failure(f"the last results hold {sum(last.values())} rows of {written.total()}")


def _soak(bench: Bench, name: str, saves: bool) -> Row:
    seconds = round(bench.soak_minutes * 60)
    log, offsets, state, report = (
        bench.scratch / f"{name}.{part}" for part in ("log", "offsets", "state", "csv")
    )
    log.write_text("t,k\n")
    pipeline = bench.pipeline(
        f"tail {log} --offsets {offsets} then count --by k --window 1s --time t"
        f" --forget {_FORGET_SECONDS}s" + (f" --state {state}" if saves else "")
    )
    random, written, held = Random(3), Counter[Cell](), []
    with report.open("wb") as stdout, started(pipeline, stdout=stdout) as [reader]:
        wait_until("the reader to start", (offsets / "offsets.json").exists)
        start = time.monotonic()
        for second in range(seconds):
            rows = _rows(random, second)
            written.update(rows)
            with log.open("a") as lines:
                lines.writelines(f"{window},{key}\n" for window, key in rows)
            time.sleep(max(0, start + second + 1 - time.monotonic()))
            held.append((resident_mib(reader.pid), _disk_mib(reader.pid, state)))
        stop([reader])
    _check(report, written)
    fifth = seconds // 5
    first, last = held[fifth : 2 * fifth], held[-fifth:]
    early = Timing("second fifth", 2 * fifth, max(mib for mib, _ in first))
    late = Timing(f"last fifth, {name}", seconds, max(mib for mib, _ in last))
    growth = max(disk for _, disk in last) / max(disk for _, disk in first)
    disk = Figure("disk", growth, "×", at_most=_LEVEL_DISK)
    return Row(late, [memory_ratio(late, early, LEVEL), disk], early)


def late_soak(bench: Bench) -> list[Row]:
    """Memory and disk over minutes of windows, with one row in four late"""
    return [_soak(bench, "unsaved", saves=False), _soak(bench, "saved", saves=True)]
