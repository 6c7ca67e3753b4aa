"""Writes Parquet files with DuckDB, polars and pyarrow: parquet_files.py twins|types|folders."""

import csv
import datetime as dt
import random
import sys
import uuid
from decimal import Decimal
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq


def twins():
    """One table as twin.csv, and in parquet/ as each writer stores it under many settings."""
    draw = random.Random(1)

    def column(value, nulls=0.1):
        return [None if draw.random() < nulls else value() for _ in range(3000)]

    def tags():
        return [draw.randrange(9) for _ in range(draw.randrange(4))]

    towns = ["Köln", "北京", 'say "hi", twice', "two\nlines", "007", "=1+1", "a\tb"]
    columns = {
        "id": list(range(3000)),
        "town": column(lambda: draw.choice(towns)),
        "note": column(lambda: f"note {draw.randrange(10**9)} " * draw.randrange(1, 4) + "."),
        "units": column(lambda: draw.randrange(-500, 500), nulls=0.5),
        "price": column(lambda: Decimal(draw.randrange(-3000, 3000)).scaleb(-3)),
        "score": column(lambda: draw.randrange(1, 10**9) / 997),
        "day": column(lambda: dt.date(2026, 1, 1) + dt.timedelta(draw.randrange(60)), nulls=0),
        "tags": column(tags),
    }
    with open("twin.csv", "w", newline="") as file:
        rows = zip(*columns.values(), strict=True)
        spelt = (
            [*row[:-1], None if row[-1] is None else str(row[-1]).replace(" ", "")] for row in rows
        )
        csv.writer(file, lineterminator="\n").writerows([columns, *spelt])

    table = pa.table(columns)
    Path("parquet").mkdir()
    for codec in ["snappy", "zstd", "gzip", "lz4"]:
        pq.write_table(table, f"parquet/pyarrow-{codec}", compression=codec, row_group_size=700)
        pl.from_arrow(table).write_parquet(f"parquet/polars-{codec}", compression=codec)
        duckdb.sql(
            f"COPY (FROM \"table\") TO 'parquet/duckdb-{codec}' (FORMAT parquet, CODEC {codec})"
        )
    duckdb.sql("COPY (FROM \"table\") TO 'parquet/duckdb-v2' (FORMAT parquet, PARQUET_VERSION v2)")
    small_pages = {"data_page_size": 300, "write_batch_size": 50}
    deltas = {"id": "DELTA_BINARY_PACKED", "note": "DELTA_BYTE_ARRAY", "score": "BYTE_STREAM_SPLIT"}
    for name, settings in {
        "v2": {"data_page_version": "2.0", **small_pages},
        "outgrown-dictionary": {"dictionary_pagesize_limit": 500, **small_pages},
        "deltas": {"use_dictionary": False, "column_encoding": deltas, "compression": "none"},
        "bare": {"write_statistics": False, "store_decimal_as_integer": True},
    }.items():
        pq.write_table(table, f"parquet/pyarrow-{name}", **settings)


def types():
    time = dt.datetime(2026, 3, 1, 12, 30, 0, 250000)
    point = pa.struct([("x", pa.int32()), ("tags", pa.list_(pa.string()))])
    columns = {
        "truth": ([True, None], pa.bool_()),
        "u32": ([2**32 - 1, None], pa.uint32()),
        "u64": ([2**64 - 1, 0], pa.uint64()),
        "f16": ([1.5, -0.25], pa.float16()),
        "f32": ([0.1, float("-inf")], pa.float32()),
        "small": ([Decimal("-0.050"), Decimal("1.200")], pa.decimal128(5, 3)),
        "huge": ([Decimal("-" + "9" * 50 + ".5"), None], pa.decimal256(60, 1)),
        "day": ([dt.date(1969, 12, 31), dt.date(9999, 12, 31)], pa.date32()),
        "clock": ([time.time(), None], pa.time64("us")),
        "utc": ([time, dt.datetime(1969, 12, 31, 23, 59, 59, 999000)], pa.timestamp("ms", "UTC")),
        "local": ([time, None], pa.timestamp("ns")),
        "id": ([uuid.UUID(int=0xAB << 120 | 1).bytes, None], pa.uuid()),
        "bytes": ([b"\xff\x00", b"plain"], pa.binary()),
        "lines": (["a\r\nb", None], pa.string()),
        "at": ([{"x": 1, "tags": ['a"', None]}, None], point),
        "path": ([[{"x": None, "tags": []}, None, {"x": 2, "tags": ["b"]}], []], pa.list_(point)),
        "grid": ([[[1, 2], [], None, [3]], None], pa.list_(pa.list_(pa.int8()))),
        "map": ([[(1, "one"), (2, None)], []], pa.map_(pa.int8(), pa.string())),
    }
    table = pa.table({name: pa.array(*column) for name, column in columns.items()})
    pq.write_table(table, "types.parquet")
    pq.write_table(table.select(["local"]), "spark.parquet", use_deprecated_int96_timestamps=True)
    pq.write_table(table, "brotli.parquet", compression="brotli")


def folders():
    table = pa.table({"year": [2025, 2026, 2026], "shop": ["a/b c", "x", None], "n": [1, 2, 4]})
    footers = []
    pq.write_to_dataset(table, "pyarrow", ["year", "shop"], metadata_collector=footers)
    pq.write_metadata(pa.schema([table.field("n")]), "pyarrow/_metadata", footers)
    pl.from_arrow(table).write_parquet("polars", partition_by=["year", "shop"])
    duckdb.sql("COPY (FROM \"table\") TO 'duckdb' (FORMAT parquet, PARTITION_BY (year, shop))")


{"twins": twins, "types": types, "folders": folders}[sys.argv[1]]()
