"""Acked tuples through a bolt written with pystorm, and who spends the CPU time."""

import statistics
import sys
import time
from collections import Counter

from harness.answers import counts_are
from harness.inputs import text
from harness.measure import Bench
from harness.places import PROGRAMS
from harness.processes import cpu_seconds_at_exit, started, succeed
from harness.results import Figure, Row, Timing


def bolt(bench: Bench) -> list[Row]:
    """Words through one pystorm bolt that emits and acks each"""
    path = text.half_megabyte()
    words = Counter(path.read_text().split())
    [stages] = bench.pipeline("split --words whitespace then exec -j 1 --fields word --")
    argv = [*stages, sys.executable, PROGRAMS / "relay_bolt.py", "then", "count"]
    answer = bench.scratch / "counts.csv"
    seconds, shares = [], []
    for _ in range(bench.rounds):
        with path.open("rb") as stdin, answer.open("wb") as stdout:
            start = time.perf_counter()
            with started([argv], stdin=stdin, stdout=stdout) as [process]:
                own, bolts = cpu_seconds_at_exit(process.pid)
                seconds.append(time.perf_counter() - start)
                succeed([process])
        counts_are(words)({"the bolt": answer})
        shares.append(100 * own / (own + bolts))
    ours = Timing("`split then exec then count`", statistics.median(seconds))
    rate = Figure("acked", words.total() / ours.seconds, " tuples/s")
    share = Figure("tuplekit's CPU share", statistics.median(shares), "%", at_most=25)
    return [Row(ours, [rate, share])]
