"""Following a log: once for speed, and for minutes under rotation to watch memory."""

import csv
import gzip
import time
from pathlib import Path
from random import Random

from harness.answers import same_counts
from harness.cases.records import SCHEME
from harness.inputs import text
from harness.inputs.generated import sensor_line
from harness.measure import Bench
from harness.processes import descriptors, resident_mib, started, stop, wait_until
from harness.results import LEVEL, Failure, Figure, Row, Timing, memory_ratio, time_ratio

_SOAK_RATE = 1000
_ROTATION_SECONDS = 5
_KEPT_ROTATIONS = 5


def tail_once(bench: Bench) -> list[Row]:
    """Counting a log's words through `tail`, against counting the file"""
    log = text.bible().name
    ours = bench.tuplekit("`tail --once then count`", f"tail {log} --once then count")
    plain = bench.tuplekit("`count`", f"count --total {log}")
    took = bench.race((same_counts, [plain, ours]))
    return [Row(took[ours], [time_ratio(took[ours], took[plain], 1.3)], took[plain])]


def _rotate(log: Path, number: int) -> None:
    """Rename, compress and expire, as logrotate does with `dateext`."""
    rotated = log.rename(f"{log}-{number}")
    Path(f"{rotated}.gz").write_bytes(gzip.compress(rotated.read_bytes(), 1))
    rotated.unlink()
    Path(f"{log}-{number - _KEPT_ROTATIONS}.gz").unlink(missing_ok=True)


def _write(log: Path, seconds: int, pid: int) -> list[tuple[float, int]]:
    """Log a second's readings each second, and note the reader's memory and descriptors."""
    random = Random(3)
    start = time.monotonic()
    held = []
    for second in range(seconds):
        if second and second % _ROTATION_SECONDS == 0:
            _rotate(log, second // _ROTATION_SECONDS)
        moments = (second + number / _SOAK_RATE for number in range(_SOAK_RATE))
        with log.open("a") as lines:
            lines.writelines(sensor_line(random, moment) for moment in moments)
        time.sleep(max(0, start + second + 1 - time.monotonic()))
        held.append((resident_mib(pid), descriptors(pid)))
    return held


def tail_soak(bench: Bench) -> list[Row]:
    """Memory over minutes of windowed statistics from a log that is rotated"""
    seconds = round(bench.soak_minutes * 60)
    log, report = bench.scratch / "sensor.log", bench.scratch / "windows.csv"
    offsets = bench.scratch / "offsets"
    log.touch()
    pipeline = bench.pipeline(
        f"tail '{log}*' --offsets {offsets} then {SCHEME} then summarize --by uwb_id"
        " --mean heart_rate --count --window 5s --lag 10s --time server_accept_time_s"
    )
    with report.open("wb") as stdout, started(pipeline, stdout=stdout) as [reader]:
        wait_until("the reader to start", (offsets / "offsets.json").exists)
        held = _write(log, seconds, reader.pid)
        stop([reader])
    with report.open(newline="") as rows:
        last_results = {(row["window"], row["uwb_id"]): row for row in csv.DictReader(rows)}
    counted = sum(int(row["count"]) for row in last_results.values())
    if counted != seconds * _SOAK_RATE:
        raise Failure(f"the windows hold {counted} readings of {seconds * _SOAK_RATE}")
    fifth = seconds // 5
    first, last = held[fifth : 2 * fifth], held[-fifth:]
    early = Timing("second fifth", 2 * fifth, max(mib for mib, _ in first))
    late = Timing("last fifth", seconds, max(mib for mib, _ in last))
    more_open = min(count for _, count in last) - min(count for _, count in first)
    further = Figure("further descriptors", more_open, "", at_most=0)
    return [Row(late, [memory_ratio(late, early, LEVEL), further], early)]
