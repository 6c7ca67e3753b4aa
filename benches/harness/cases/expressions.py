"""`map` and `filter --if`, each before a group-by, on the table of the group-by benchmark."""

from harness import peers
from harness.answers import same_tables
from harness.inputs import groups
from harness.measure import Bench, fastest
from harness.results import Row, beside_peer


def _race(bench: Bench, label: str, stage: str, sql: str, polars: str, times: float = 1.5) -> Row:
    """Sums `r` by `id1`. In `stage` and `sql`, `{}` is the table."""
    name = groups.groupby().name
    ours = bench.tuplekit(label, f"{stage.format(name)} then summarize --total --by id1 --sum r")

    def summed(source: str) -> str:
        return f"SELECT id1, sum(r) s FROM (SELECT {sql.format(source)}) GROUP BY id1 ORDER BY id1"

    frame = f"pl.scan_csv('{name}').{polars}.group_by('id1').agg(pl.col('r').sum()).sort('id1')"
    others = [
        peers.query(bench, "ClickHouse", summed(f"file('{name}', CSVWithNames)")),
        peers.query(bench, "DuckDB", summed(f"read_csv('{name}')")),
        peers.query(bench, "polars", frame),
    ]
    took = bench.race((same_tables, [*others, ours]))
    return beside_peer(took[ours], fastest(took, others), times)


def computed(bench: Bench) -> list[Row]:
    """A sum of `v2 * v3` by key, over 10 million rows"""
    polars = "with_columns(r=pl.col('v2') * pl.col('v3'))"
    return [_race(bench, "`map`", "map --set 'r = v2 * v3' {}", "id1, v2 * v3 r FROM {}", polars)]


def other_expressions(bench: Bench) -> list[Row]:
    """The same with a quotient, with text, and with a condition"""
    return [
        _race(
            bench,
            "a quotient",
            "map --set 'r = v3 / v2' {}",
            "id1, v3 / v2 r FROM {}",
            "with_columns(r=pl.col('v3') / pl.col('v2'))",
        ),
        _race(
            bench,
            "text",
            "map --set \"r = length(replace(id3, '0', ''))\" {}",
            "id1, length(replace(id3, '0', '')) r FROM {}",
            "with_columns(r=pl.col('id3').str.replace_all('0', '', literal=True).str.len_chars())",
            times=1,
        ),
        _race(
            bench,
            "`filter --if`",
            "filter --if \"v3 > 50 AND id2 != 'id001'\" {} then map --set 'r = v1'",
            "id1, v1 r FROM {} WHERE v3 > 50 AND id2 != 'id001'",
            "filter(pl.col('v3') > 50, pl.col('id2') != 'id001').with_columns(r='v1')",
            times=1,
        ),
    ]
