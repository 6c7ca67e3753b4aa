"""Logs, counted by one field."""

import json
from pathlib import Path
from random import Random

from harness import peers
from harness.answers import same_counts
from harness.inputs.cached import cached
from harness.measure import Bench, fastest
from harness.results import Row, beside_peer

RECORDS = 2_000_000
STATUSES = [200, 200, 200, 301, 404, 500]


@cached("events.jsonl")
def _events(path: Path) -> None:
    random = Random(3)
    with path.open("w") as out:
        for number in range(RECORDS):
            event = {
                "time": 1_496_821_304 + number // 50,
                "user": {"id": random.randrange(100_000), "plan": random.choice(["free", "team"])},
                "path": f"/items/{random.randrange(1000)}",
                "status": random.choice(STATUSES),
                "ms": round(random.random() * 900, 2),
            }
            if random.random() < 0.1:
                event["note"] = 'said "retry"'
            out.write(json.dumps(event, separators=(",", ":")) + "\n")


@cached("access.log")
def _visits(path: Path) -> None:
    random = Random(4)
    with path.open("w") as out:
        out.writelines(
            f"192.0.2.{random.randrange(256)} - - [07/Jun/2017:15:41:{number % 60:02} +0000]"
            f' "GET /items/{random.randrange(1000)} HTTP/1.1" {random.choice(STATUSES)}'
            f' {random.randrange(100_000)} "-" "Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0"\n'
            for number in range(RECORDS)
        )


def _race(bench: Bench, reading: str, clickhouse: str, duckdb: str, polars: str) -> list[Row]:
    ours = bench.tuplekit("`count --by status`", f"count --total --by status {reading}")
    sql = "SELECT status, count(*) n FROM {} GROUP BY status ORDER BY n DESC"
    counted = ".group_by('status').len().sort('len', descending=True)"
    others = [
        peers.query(bench, "ClickHouse", sql.format(clickhouse)),
        peers.query(bench, "DuckDB", sql.format(duckdb)),
        peers.query(bench, "polars", polars + counted),
    ]
    took = bench.race((same_counts, [*others, ours]))
    return [beside_peer(took[ours], fastest(took, others), 1)]


def json_lines(bench: Bench) -> list[Row]:
    """Counts by one key of 2 million JSON objects"""
    name = _events().name
    return _race(
        bench,
        name,
        f"file('{name}', JSONEachRow, 'status UInt16')",
        f"read_ndjson('{name}', columns = {{status: 'INT'}})",
        f"pl.scan_ndjson('{name}', schema={{'status': pl.Int32}})",
    )


def access_log(bench: Bench) -> list[Row]:
    """Counts by status of 2 million lines of an access log"""
    name = _visits().name
    return _race(
        bench,
        f"--from access-log {name}",
        f"(SELECT splitByChar(' ', line, 9)[9] status FROM file('{name}', LineAsString))",
        f"(SELECT column6 status FROM read_csv('{name}', delim = ' ', header = false))",
        f"pl.scan_csv('{name}', separator=' ', has_header=False).select(status=pl.nth(6))",
    )
