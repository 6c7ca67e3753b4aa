"""Statistics and counts over records with fields."""

import shlex

from harness import peers
from harness.answers import same_counts, same_statistics
from harness.inputs import generated
from harness.measure import Bench, fastest
from harness.places import SENSOR_DEFINITION
from harness.results import Row, beside_peer, memory_under

SCHEME = f"scheme --def {shlex.quote(str(SENSOR_DEFINITION))}"
SUMMARIZE = (
    "summarize --total --by uwb_id"
    " --count --mean x,heart_rate --min x,heart_rate --max x,heart_rate"
)


def sensors(bench: Bench) -> list[Row]:
    """Seven statistics by player, from 2 million sensor lines"""
    log = generated.sensors()
    chained = bench.tuplekit("`scheme then summarize`", f"{SCHEME} {log.name} then {SUMMARIZE}")
    piped = bench.tuplekit("`scheme | summarize`", f"{SCHEME} {log.name} | {SUMMARIZE}")
    others = peers.sensor_statistics(bench, log)
    took = bench.race((same_statistics, [*others.values(), chained, piped]))
    duckdb, polars = took[others["DuckDB"]], took[others["polars"]]
    return [
        beside_peer(took[chained], duckdb, 2, memory_under(took[chained], 100)),
        beside_peer(took[chained], polars, 1.5),
        beside_peer(took[piped], duckdb, 1),
    ]


def quoted_csv(bench: Bench) -> list[Row]:
    """Counts by one column of 2 million quoted rows, some with line breaks"""
    table = generated.quoted_csv()
    ours = bench.tuplekit("`count --by city`", f"count --total --by city {table.name}")
    others = peers.column_counts(bench, table, "city")
    took = bench.race((same_counts, [*others, ours]))
    return [beside_peer(took[ours], fastest(took, others), 1.5)]
