"""tuplekit against itself: more threads, more input, and the smallest and longest inputs."""

import statistics
import time

from harness.answers import Check, counts_are, same_statistics
from harness.cases.records import SCHEME, SUMMARIZE
from harness.cases.words import COUNT, has_words_of, words_of
from harness.inputs import generated, text
from harness.measure import Bench
from harness.processes import started, succeed
from harness.results import LEVEL, Figure, Row, Timing, memory_ratio, memory_under, time_ratio


def _bibles(bench: Bench, copies: int) -> Check:
    words = words_of(bench, text.one_copy(text.bible(), text.BIBLE_COPIES))
    return counts_are(words, copies)


def threads(bench: Bench) -> list[Row]:
    """Two threads against one, on the bible and the sensors"""
    bible, log = text.bible().name, generated.sensors().name
    words = [bench.tuplekit(f"bible, `-j {j}`", f"{COUNT} -j {j} {bible}") for j in (1, 2)]
    records = [
        bench.tuplekit(f"sensors, `-j {j}`", f"{SCHEME} -j {j} {log} then {SUMMARIZE} -j {j}")
        for j in (1, 2)
    ]
    took = bench.race((_bibles(bench, text.BIBLE_COPIES), words), (same_statistics, records))
    pairs = [(took[one], took[two]) for one, two in (words, records)]
    return [
        Row(two, [Figure("speed", one.seconds / two.seconds, "×", at_least=1.5)], one)
        for one, two in pairs
    ]


def tenfold(bench: Bench) -> list[Row]:
    """Ten times the input, with the same keys"""
    small = bench.tuplekit("107 MB", f"{COUNT} {text.tenth_of_gigabyte().name}")
    large = bench.tuplekit("1,075 MB", f"{COUNT} {text.gigabyte().name}")
    took = bench.race(
        (_bibles(bench, text.GIGABYTE_COPIES // 10), [small]),
        (_bibles(bench, text.GIGABYTE_COPIES), [large]),
    )
    ours, baseline = took[large], took[small]
    figures = [time_ratio(ours, baseline, 11), memory_ratio(ours, baseline, LEVEL)]
    return [Row(ours, figures, baseline)]


def one_line(bench: Bench) -> list[Row]:
    """Memory for a gigabyte with no line break"""
    ours = bench.tuplekit("1,075 MB", f"{COUNT} {text.gigabyte_on_one_line().name}")
    took = bench.race((_bibles(bench, text.GIGABYTE_COPIES), [ours]))
    return [Row(took[ours], [memory_under(took[ours], 100)])]


def start_up(bench: Bench) -> list[Row]:
    """A 1 KB file, from start to exit"""
    path = text.kilobyte()
    ours = bench.tuplekit("1 KB", f"{COUNT} {path.name}")
    mib = bench.race((has_words_of(bench, path, 1), [ours]))[ours].mib

    # Timed again without the process that measures memory, which would be much of the time.
    def once() -> float:
        with (bench.scratch / "counts.csv").open("wb") as counts:
            start = time.perf_counter()
            with started(ours.pipeline, stdout=counts) as processes:
                succeed(processes)
            return time.perf_counter() - start

    seconds = statistics.median(once() for _ in range(50 * bench.rounds))
    return [
        Row(Timing(ours.label, seconds, mib), [Figure("time", seconds * 1e3, " ms", at_most=3)])
    ]
