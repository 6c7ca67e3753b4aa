"""Reading a topic from a real broker: once for speed, and for minutes to watch memory."""

import csv
import time
from collections import Counter
from pathlib import Path
from random import Random

from harness.answers import counts_are
from harness.broker import TOPIC, Broker, running_broker
from harness.cases.records import SCHEME
from harness.inputs import text
from harness.inputs.generated import sensor_line
from harness.measure import Bench, Command
from harness.places import CACHE, install
from harness.processes import resident_mib, started, stop
from harness.results import LEVEL, Failure, Row, Timing, memory_ratio, time_ratio

_TOPIC_COPIES = 2
# A large fetch can keep the broker's debug build from answering heartbeats. Once it has dropped a
# group's leader for that, it never completes another rebalance.
_PATIENT = "-X session.timeout.ms=240000"
_SOAK_RATE = 1000
_DRAIN_SECONDS = 10


def kafka_once(bench: Bench) -> list[Row]:
    """Counting a topic's words, against kcat's reading it and keeping nothing"""
    install("kcat")
    bible = text.one_copy(text.bible(), text.BIBLE_COPIES).decode()
    lines = [line for line in bible.splitlines() if line] * _TOPIC_COPIES
    with running_broker(bench.scratch) as broker:
        broker.produce(lines)

        # A group that has read the topic would read nothing, so each run names its own.
        source = f"kafka {TOPIC} -b {broker.address} --group run-$$ --once {_PATIENT}"
        script = f'exec "$0" {source} then count --words whitespace'
        ours = Command("`kafka --once then count`", [["sh", "-c", script, bench.binary]])

        # One byte a message shows that kcat read them all.
        consume = ["-C", "-b", broker.address, "-t", TOPIC, "-o", "beginning", "-e", "-q", "-f."]
        kcat = Command("kcat", [[CACHE / "kafkacat" / "bin" / "kcat", *consume]])

        def read_all(answers: dict[str, Path]) -> None:
            if (read := answers[kcat.label].stat().st_size) != len(lines):
                raise Failure(f"kcat read {read} messages of {len(lines)}")

        words = counts_are(Counter(bible.split()), _TOPIC_COPIES)
        took = bench.race((words, [ours]), (read_all, [kcat]))
    return [Row(took[ours], [time_ratio(took[ours], took[kcat], 1.5)], took[kcat], is_peer=True)]


def _feed(broker: Broker, seconds: int, pid: int) -> list[float]:
    """Produce a second's readings each second, and note the reader's memory each time."""
    random = Random(3)
    start = time.monotonic()
    resident = []
    for second in range(seconds):
        moments = (second + number / _SOAK_RATE for number in range(_SOAK_RATE))
        broker.produce(sensor_line(random, moment).rstrip() for moment in moments)
        resident.append(resident_mib(pid))
        time.sleep(max(0, start + second + 1 - time.monotonic()))
    return resident


def kafka_soak(bench: Bench) -> list[Row]:
    """Memory over minutes of windowed statistics from a topic"""
    seconds = round(bench.soak_minutes * 60)
    report = bench.scratch / "windows.csv"
    with running_broker(bench.scratch) as broker, report.open("wb") as stdout:
        pipeline = bench.pipeline(
            f"kafka {TOPIC} -b {broker.address} then {SCHEME} then summarize --by uwb_id"
            " --mean heart_rate --count --window 5s --lag 10s --time server_accept_time_s"
        )
        with started(pipeline, stdout=stdout) as [reader]:
            resident = _feed(broker, seconds, reader.pid)
            # The last windows print only at the stop, so nothing shows that all has been read.
            time.sleep(_DRAIN_SECONDS)
            stop([reader])
    with report.open(newline="") as rows:
        counted = sum(int(row["count"]) for row in csv.DictReader(rows))
    if counted != seconds * _SOAK_RATE:
        raise Failure(f"the windows hold {counted} readings of {seconds * _SOAK_RATE}")
    fifth = seconds // 5
    early = Timing("second fifth", 2 * fifth, max(resident[fifth : 2 * fifth]))
    late = Timing("last fifth", seconds, max(resident[-fifth:]))
    return [Row(late, [memory_ratio(late, early, LEVEL)], early)]
