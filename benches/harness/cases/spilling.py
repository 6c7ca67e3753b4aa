"""Counting and sorting more than fits in the memory that is allowed."""

import os
from pathlib import Path

from harness import peers
from harness.answers import each_once, same_bytes, same_tables
from harness.inputs import groups
from harness.measure import Bench, Command
from harness.results import LEVEL, Row, beside_peer, memory_ratio, memory_under

COUNT = "count --total --by line"


def spill(bench: Bench) -> list[Row]:
    """30 million distinct lines, under `--memory 256M` and under a 500 MB cap"""
    path = groups.distinct_lines()
    limited = bench.tuplekit("`--memory 256M`", f"{COUNT} {path.name} --memory 256M")
    [argv] = bench.pipeline(f"{COUNT} {path.name}")
    capped = Command("a 500 MB cap", [["prlimit", "--data=500000000", *argv]])
    query = f"SELECT line, count(*) n FROM {peers.duckdb_lines(path.name)} GROUP BY line"
    settings = f"SET memory_limit = '256MB'; SET temp_directory = '{bench.scratch}/duckdb';"
    duckdb = peers.query(bench, "DuckDB", f"{settings} {query} ORDER BY n DESC, line")
    took = bench.race((same_tables, [duckdb, limited, capped]))
    return [
        beside_peer(took[limited], took[duckdb], 1.5, memory_under(took[limited], 320)),
        beside_peer(took[capped], took[duckdb], 1.5),
    ]


def spill_tenfold(bench: Bench) -> list[Row]:
    """Memory for 300 million distinct lines against 30 million, under `--memory 256M`"""

    def count(label: str, path: Path) -> Command:
        return bench.tuplekit(label, f"{COUNT} {path.name} --memory 256M")

    few = count("30 million keys", groups.distinct_lines())
    many = count("300 million keys", groups.tenfold_distinct_lines())
    took = bench.race((each_once(30_000_000), [few]), (each_once(300_000_000), [many]))
    return [Row(took[many], [memory_ratio(took[many], took[few], LEVEL)], took[few])]


def sort(bench: Bench) -> list[Row]:
    """The 10 million rows of `groupby` by `v3`, beside GNU sort, with and without a limit"""
    path = groups.groupby()

    def race(label: str, ours_limit: str, theirs_limit: str) -> Row:
        line = f"sort --by v3 --no-header {ours_limit} < {path.name}"
        ours = Command(label, [["sh", "-c", f'exec "$0" {line}', bench.binary]])
        threads = len(os.sched_getaffinity(0))
        theirs = f"LC_ALL=C sort -t, -k9,9n -s --parallel={threads} -S {theirs_limit} -T /var/tmp"
        gnu = Command("GNU sort", [["tail", "-n", "+2", path], ["env", *theirs.split()]])
        took = bench.race((same_bytes, [gnu, ours]))
        return beside_peer(took[ours], took[gnu], 1)

    return [race("`sort`", "", "50%"), race("`--memory 256M`", "--memory 256M", "256M")]
