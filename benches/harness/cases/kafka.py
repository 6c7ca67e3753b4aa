"""Reading and writing a topic on Apache Kafka: once for speed, and for minutes to watch memory."""

import json
import subprocess
import time
from collections import Counter
from pathlib import Path
from random import Random

from harness.answers import Check, counts_are
from harness.broker import Broker, running_broker
from harness.cases.records import SCHEME
from harness.inputs import text
from harness.inputs.generated import sensor_line
from harness.measure import Bench, Command
from harness.places import CACHE, install
from harness.processes import Argv, resident_mib, started, stop
from harness.results import LEVEL, Failure, Row, Timing, beside_peer, memory_ratio

_KCAT = CACHE / "kafkacat" / "bin" / "kcat"
_TOPIC = "lines"
_COPIES = 40
_SOAK_RATE = 1000
_DRAIN_SECONDS = 10


def _write_lines(bench: Bench) -> tuple[Path, list[str]]:
    """A file of copies of the bible's lines, and one copy. kcat would skip an empty line."""
    bible = text.one_copy(text.bible(), text.BIBLE_COPIES).decode()
    lines = [line for line in bible.splitlines() if line]
    path = bench.scratch / "lines.txt"
    path.write_text("".join(f"{line}\n" for line in lines) * _COPIES)
    return path, lines


def _kcat_reading(broker: Broker, topic: str, spelling: str) -> Argv:
    # Left at their defaults, these two would have it sleep for most of the run.
    eager = ["-X", "fetch.queue.backoff.ms=5", "-X", "fetch.wait.max.ms=10"]
    return [_KCAT, "-C", "-b", broker.address, "-t", topic, *eager, "-e", "-q", "-f", spelling]


def kafka_once(bench: Bench) -> list[Row]:
    """Counting a topic's words, against kcat's reading it and keeping nothing"""
    install("kcat")
    path, lines = _write_lines(bench)
    with running_broker(bench.scratch) as broker:
        broker.create(_TOPIC)
        subprocess.run([_KCAT, "-P", "-b", broker.address, "-t", _TOPIC, "-l", path], check=True)

        # A group that has read the topic would read nothing, so each run names its own.
        source = f"kafka {_TOPIC} -b {broker.address} --group run-$$ --once"
        script = f'exec "$0" {source} then count --words whitespace'
        ours = Command("`kafka --once then count`", [["sh", "-c", script, bench.binary]])

        # One byte a message shows that kcat read them all.
        kcat = Command("kcat", [_kcat_reading(broker, _TOPIC, ".")])

        def read_all(answers: dict[str, Path]) -> None:
            if (read := answers[kcat.label].stat().st_size) != len(lines) * _COPIES:
                raise Failure(f"kcat read {read} messages of {len(lines) * _COPIES}")

        words = counts_are(Counter(" ".join(lines).split()), _COPIES)
        took = bench.race((words, [ours]), (read_all, [kcat]))
    return [beside_peer(took[ours], took[kcat], 1)]


def produce(bench: Bench) -> list[Row]:
    """Writing a file's lines to a topic, against kcat with the same guarantees"""
    install("kcat")
    path, lines = _write_lines(bench)
    expected = Counter({line: times * _COPIES for line, times in Counter(lines).items()})
    with running_broker(bench.scratch) as broker:

        def holds_the_lines(topic: str) -> Check:
            def check(_: dict[str, Path]) -> None:
                read = subprocess.check_output(_kcat_reading(broker, topic, "%s\n"), text=True)
                if Counter(read.splitlines()) != expected:
                    raise Failure(f"the topic `{topic}` does not hold the file's lines")

            return check

        broker.create("ours")
        broker.create("theirs")
        ours = bench.tuplekit("`produce`", f"produce ours -b {broker.address} {path}")
        theirs = ["-b", broker.address, "-t", "theirs", "-X", "enable.idempotence=true"]
        kcat = Command("kcat", [[_KCAT, "-P", *theirs, "-l", path]])
        took = bench.race((holds_the_lines("ours"), [ours]), (holds_the_lines("theirs"), [kcat]))
    return [beside_peer(took[ours], took[kcat], 0.8)]


def _feed(broker: Broker, seconds: int, pid: int) -> list[float]:
    """Produce a second's readings each second, and note the reader's memory each time."""
    random = Random(3)
    start = time.monotonic()
    resident = []
    for second in range(seconds):
        moments = (second + number / _SOAK_RATE for number in range(_SOAK_RATE))
        broker.produce(_TOPIC, (sensor_line(random, moment).rstrip() for moment in moments))
        resident.append(resident_mib(pid))
        time.sleep(max(0, start + second + 1 - time.monotonic()))
    return resident


def kafka_soak(bench: Bench) -> list[Row]:
    """Memory over minutes of windowed statistics from topic to topic"""
    install("kcat")
    seconds = round(bench.soak_minutes * 60)
    with running_broker(bench.scratch) as broker:
        broker.create(_TOPIC)
        broker.create("windows")
        pipeline = bench.pipeline(
            f"kafka {_TOPIC} -b {broker.address} --group soak then {SCHEME} then summarize"
            " --by uwb_id --mean heart_rate --count --window 5s --lag 10s"
            " --time server_accept_time_s"
            f" then produce windows -b {broker.address} --key uwb_id"
        )
        with started(pipeline, stdout=subprocess.DEVNULL) as [reader]:
            resident = _feed(broker, seconds, reader.pid)
            # The last windows go only at the stop, so nothing shows that all has been read.
            time.sleep(_DRAIN_SECONDS)
            stop([reader])
        windows = subprocess.check_output(_kcat_reading(broker, "windows", "%s\n"))
    # A key's results are in one partition, so the last of a window is its amendment.
    results = map(json.loads, windows.splitlines())
    counted = sum({(row["window"], row["uwb_id"]): row["count"] for row in results}.values())
    if counted != seconds * _SOAK_RATE:
        raise Failure(f"the windows hold {counted} readings of {seconds * _SOAK_RATE}")
    fifth = seconds // 5
    early = Timing("second fifth", 2 * fifth, max(resident[fifth : 2 * fifth]))
    late = Timing("last fifth", seconds, max(resident[-fifth:]))
    return [Row(late, [memory_ratio(late, early, LEVEL)], early)]
