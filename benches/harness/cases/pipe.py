"""What it costs to pass units through another program."""

from harness.answers import same_counts
from harness.cases.words import COUNT
from harness.inputs import text
from harness.measure import Bench
from harness.results import Figure, Row, time_ratio


def pipe_files(bench: Bench) -> list[Row]:
    """3,200 small files through `pipe -- cat`, one child at a time"""
    folder = text.many_files()
    plain = bench.tuplekit("`count -j 1`", f"{COUNT} -j 1 {folder.name}")
    piped = bench.tuplekit("`pipe -- cat`", f"pipe -j 1 {folder.name} -- cat then {COUNT} -j 1")
    took = bench.race((same_counts, [plain, piped]))
    rate = len(list(folder.iterdir())) / took[piped].seconds
    return [Row(took[piped], [Figure("rate", rate, " files/s", at_least=500)], took[plain])]


def pipe_bible(bench: Bench) -> list[Row]:
    """One file of 215 MB through `pipe -- cat`"""
    path = text.bible()
    plain = bench.tuplekit("`count`", f"{COUNT} {path.name}")
    piped = bench.tuplekit("`pipe -- cat`", f"pipe {path.name} -- cat then {COUNT}")
    took = bench.race((same_counts, [plain, piped]))
    return [Row(took[piped], [time_ratio(took[piped], took[plain], 3)], took[plain])]
