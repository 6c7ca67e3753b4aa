"""Group-by from a file: two public benchmarks, and shapes that those leave out."""

from dataclasses import dataclass, replace
from pathlib import Path

from harness import peers
from harness.answers import same_tables
from harness.inputs import groups
from harness.measure import Bench, Command, fastest
from harness.results import Figure, Row, beside_peer, memory_ratio, time_ratio

# For each statistic, its name in ClickHouse, in DuckDB and in polars.
FUNCTIONS = {
    "sum": ("sum", "sum", "sum"),
    "mean": ("avg", "avg", "mean"),
    "min": ("min", "min", "min"),
    "max": ("max", "max", "max"),
    "stddev": ("stddevSamp", "stddev_samp", "std"),
    "median": ("quantileExactInclusive(0.5)", "median", "median"),
    "distinct": ("uniqExact", "count(DISTINCT", "n_unique"),
}


@dataclass(frozen=True)
class Table:
    """How each tool is told to read a file."""

    ours: str
    clickhouse: str
    duckdb: str
    polars: str

    @staticmethod
    def with_header(path: Path) -> "Table":
        name = path.name
        return Table(
            name, f"file('{name}', CSVWithNames)", f"read_csv('{name}')", f"pl.scan_csv('{name}')"
        )


@dataclass(frozen=True)
class Query:
    label: str
    by: str
    # Such as `sum:v1 count`.
    figures: str

    def _pairs(self) -> list[tuple[str, str]]:
        return [figure.partition(":")[::2] for figure in self.figures.split()]

    def ours(self, bench: Bench, table: Table) -> Command:
        options = " ".join(f"--{name} {field}" for name, field in self._pairs())
        line = f"summarize --total --by {self.by} {options} {table.ours}"
        return bench.tuplekit(self.label, line)

    def sql(self, dialect: int, source: str) -> str:
        def call(name: str, field: str) -> str:
            if name == "count":
                return "count(*)"
            function = FUNCTIONS[name][dialect]
            return (
                f"{function} {field})" if function.endswith("DISTINCT") else f"{function}({field})"
            )

        columns = ", ".join(f"{call(*pair)} f{n}" for n, pair in enumerate(self._pairs()))
        return f"SELECT {self.by}, {columns} FROM {source} GROUP BY {self.by} ORDER BY {self.by}"

    def polars(self, source: str) -> str:
        columns = ", ".join(
            f"f{n}=pl.len()"
            if name == "count"
            else f"f{n}=pl.col('{field}').{FUNCTIONS[name][2]}()"
            for n, (name, field) in enumerate(self._pairs())
        )
        keys = self.by.split(",")
        return f"{source}.group_by({keys}).agg({columns}).sort({keys})"


H2O_QUERIES = [
    Query("q1", "id1", "sum:v1"),
    Query("q2", "id1,id2", "sum:v1"),
    Query("q3", "id3", "sum:v1 mean:v3"),
    Query("q4", "id4", "mean:v1 mean:v2 mean:v3"),
    Query("q5", "id6", "sum:v1 sum:v2 sum:v3"),
    Query("q6", "id4,id5", "median:v3 stddev:v3"),
]


def _race(
    bench: Bench, table: Table, query: Query, times: float = 1.5, delimiter: str = ","
) -> Row:
    ours = query.ours(bench, table)
    clickhouse = query.sql(0, table.clickhouse)
    if delimiter != ",":
        # ClickHouse has one setting for both input and output.
        setting = "SETTINGS format_csv_delimiter ="
        clickhouse = f"SELECT * FROM ({clickhouse} {setting} '{delimiter}') {setting} ','"
    duckdb = peers.query(bench, "DuckDB", query.sql(1, table.duckdb))
    others = [
        peers.query(bench, "ClickHouse", clickhouse),
        duckdb,
        peers.query(bench, "polars", query.polars(table.polars)),
    ]
    took = bench.race((same_tables, [*others, ours]))
    memory = memory_ratio(took[ours], took[duckdb], 1, "memory against DuckDB")
    return beside_peer(took[ours], fastest(took, others), times, memory)


def groupby(bench: Bench) -> list[Row]:
    """Queries of H2O's db-benchmark on 10 million rows, with up to 100,000 groups"""
    table = Table.with_header(groups.groupby())
    return [_race(bench, table, query, 2) for query in H2O_QUERIES]


def groupby_files(bench: Bench) -> list[Row]:
    """The same table's q2 from 1,000 files, against one"""
    query = H2O_QUERIES[1]
    many = query.ours(bench, Table.with_header(groups.groupby_files()))
    one = replace(query, label="one file").ours(bench, Table.with_header(groups.groupby()))
    took = bench.race((same_tables, [one, many]))
    return [Row(took[many], [time_ratio(took[many], took[one], 1.3)], took[one])]


def groupby_parquet(bench: Bench) -> list[Row]:
    """The same table's q1, q3 and q5 from Parquet, beside polars and beside our time from CSV"""
    name, csv = groups.groupby_parquet().name, Table.with_header(groups.groupby())
    table = Table(name, f"file('{name}')", f"read_parquet('{name}')", f"pl.scan_parquet('{name}')")
    rows = []
    for query in H2O_QUERIES[::2]:
        ours = query.ours(bench, table)
        from_csv = replace(query, label=f"{query.label} from CSV").ours(bench, csv)
        polars = peers.query(bench, "polars", query.polars(table.polars))
        took = bench.race((same_tables, [polars, from_csv, ours]))
        figures = [
            Figure("speed", took[polars].seconds / took[ours].seconds, "×"),
            Figure("time against CSV", took[ours].seconds / took[from_csv].seconds, "×", at_most=1),
        ]
        rows.append(Row(took[ours], figures, took[polars], is_peer=True))
    return rows


def groupby_all(bench: Bench) -> list[Row]:
    """The same table's q10, with 10 million groups"""
    query = Query("q10", "id1,id2,id3,id4,id5,id6", "sum:v3 count")
    return [_race(bench, Table.with_header(groups.groupby()), query)]


def stations(bench: Bench) -> list[Row]:
    """The One Billion Row Challenge's job, on 30 million lines"""
    name = groups.stations().name
    table = Table(
        f"--delimiter ';' --fields name,t {name}",
        f"file('{name}', CSV, 'name String, t Float64')",
        f"read_csv('{name}', delim = ';', header = false, auto_detect = false,"
        " columns = {'name': 'VARCHAR', 't': 'DOUBLE'})",
        f"pl.scan_csv('{name}', separator=';', has_header=False, new_columns=['name', 't'])",
    )
    query = Query("min, mean, max", "name", "min:t mean:t max:t")
    return [_race(bench, table, query, 2, delimiter=";")]


def decimal_commas(bench: Bench) -> list[Row]:
    """Sums of amounts such as 19,90 and 1.234,50, against the same table with plain numbers"""
    rows = []
    for label, field in [("decimal commas", "price"), ("and grouped digits", "revenue")]:
        query = Query(label, "shop", f"sum:{field}")
        commas = query.ours(bench, Table.with_header(groups.sales_with_commas()))
        plain = replace(query, label=f"{field}, plain").ours(
            bench, Table.with_header(groups.sales())
        )
        took = bench.race((same_tables, [plain, commas]))
        rows.append(Row(took[commas], [time_ratio(took[commas], took[plain], 1.5)], took[plain]))
    return rows


def awkward_groups(bench: Bench) -> list[Row]:
    """Long keys, skew, empty cells, full doubles, distinct values and wide quoted rows"""
    table = Table.with_header(groups.awkward())
    queries = [
        Query("long keys", "page", "count sum:region"),
        Query("skew", "visitor", "count max:region"),
        Query("empty cells", "region", "sum:bytes mean:bytes min:bytes"),
        Query("17 digits", "region", "sum:score mean:score stddev:score max:score"),
        Query("distinct", "region", "distinct:visitor"),
    ]
    wide = Table.with_header(groups.wide_quoted())
    return [
        *(_race(bench, table, query) for query in queries),
        _race(bench, wide, Query("wide and quoted", "shop", "sum:units")),
    ]
