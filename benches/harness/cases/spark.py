"""`submit` against Spark's own word count, and the driver's memory as keys grow."""

import json
import os
import shutil
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from harness.answers import counts_are, same_counts
from harness.inputs import parts
from harness.measure import Bench, Command
from harness.places import PROGRAMS
from harness.processes import Argv, children, resident_mib, started, succeed
from harness.results import LEVEL, Row, Timing, beside_peer, memory_ratio


def _spark(launcher: Argv, master: str, **settings: str) -> Argv:
    """The start of a command that runs Spark on 127.0.0.1 alone, with no web pages."""
    settings |= {"ui.enabled": "false", "master.rest.enabled": "false"}
    environment = ["SPARK_LOCAL_IP=127.0.0.1", f"SPARK_HOME={files('pyspark')}"]
    options = [word for key in settings for word in ("--conf", f"spark.{key}={settings[key]}")]
    return ["env", *environment, *launcher, "--master", master, *options]


def _since_first_job(events: Path) -> Callable[[Path], float]:
    """A clock that leaves out start-up: from the first job in Spark's event log until now."""

    def clock(_: Path) -> float:
        now = time.time()
        [log] = events.glob("[!.]*")
        records = (json.loads(line) for line in log.read_text().splitlines())
        first = next(record for record in records if record["Event"] == "SparkListenerJobStart")
        return now - float(first["Submission Time"]) / 1e3

    return clock


def spark_count(bench: Bench) -> list[Row]:
    """The dictionary in twenty files on Spark, from the first job to exit"""
    folder = parts.dictionary()
    events = bench.scratch / "events"
    master = f"local[{len(os.sched_getaffinity(0))}]"
    logged = {
        "eventLog.enabled": "true",
        "eventLog.dir": events.as_uri(),
        "eventLog.compress": "false",
        "eventLog.rolling.enabled": "false",
    }

    def command(label: str, launcher: Argv, job: Argv, answer: Path | None = None) -> Command:
        def empty_events() -> None:
            shutil.rmtree(events, ignore_errors=True)
            events.mkdir()

        argv = [*_spark(launcher, master, **logged), *job]
        return Command(label, [argv], answer, empty_events, _since_first_job(events))

    count: Argv = ["--", "count", "--total", "--words", "whitespace", folder]
    ours = command("`submit`", [bench.binary, "submit"], count)
    answer = bench.scratch / "pyspark.csv"
    program = [PROGRAMS / "spark_word_count.py", folder, answer]
    peer = command("PySpark", ["spark-submit"], program, answer)
    took = bench.race((same_counts, [peer, ours]))
    # Peak memory would be that of one process among Spark's many, so it is left out.
    submit, pyspark = (Timing(c.label, took[c].seconds) for c in (ours, peer))
    return [beside_peer(submit, pyspark, 2)]


def _driver_mib(pid: int) -> float:
    """The memory of a process and all below it, short of the executors."""
    with suppress(FileNotFoundError, ProcessLookupError):
        if b"ExecutorBackend" not in Path(f"/proc/{pid}/cmdline").read_bytes():
            below = set(children(pid))
            # Between its fork and its exec, a JVM's child shows all of the JVM's memory.
            own = Path(f"/proc/{pid}/cmdline").read_bytes()
            below -= {c for c in below if Path(f"/proc/{c}/cmdline").read_bytes() == own}
            return resident_mib(pid) + sum(map(_driver_mib, below))
    return 0


def _count_lines(bench: Bench, label: str, folder: Path) -> Timing:
    submit = _spark([bench.binary, "submit"], "local-cluster[2,1,1024]")
    argv = [*submit, "--", "count", "--total", "--by", "line", folder]
    answer, log = bench.scratch / "counts.csv", bench.scratch / "stderr"
    peak = 0.0
    with answer.open("wb") as stdout, log.open("wb") as stderr:
        start = time.perf_counter()
        with started([argv], stdout=stdout, stderr=stderr) as [process]:
            while process.poll() is None:
                peak = max(peak, _driver_mib(process.pid))
                time.sleep(0.1)
            seconds = time.perf_counter() - start
            succeed([process], log)
    keys = Counter(key for part in folder.iterdir() for key in part.read_text().split())
    counts_are(keys)({label: answer})
    return Timing(label, seconds, peak)


def spark_driver(bench: Bench) -> list[Row]:
    """The driver's memory at ten times the keys, with executors in their own processes"""
    few = _count_lines(bench, "500,000 keys", parts.tenth_of_many_keys())
    many = _count_lines(bench, "5 million keys", parts.many_keys())
    return [Row(many, [memory_ratio(many, few, LEVEL)], few)]
