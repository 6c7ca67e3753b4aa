"""Runs one query in a peer that is a Python library: query.py ENGINE QUERY OUTPUT.

Writes the result to OUTPUT as CSV, and prints the seconds taken. The clock starts once the
library is loaded and connected, so that the peer is not charged for being run through Python.
"""

import sys
import time
from collections.abc import Callable

Run = Callable[[str, str], object]


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _clickhouse() -> Run:
    from chdb.session import Session

    session = Session()
    # Otherwise a column with `1e-5` or `"12"` in it is taken for text.
    session.query("SET input_format_try_infer_exponent_floats = 1")
    session.query("SET input_format_csv_try_infer_numbers_from_strings = 1")
    session.query("SELECT 1")
    return lambda query, output: session.query(
        f"INSERT INTO FUNCTION file({_quoted(output)}, CSVWithNames) {query}"
    )


def _duckdb() -> Run:
    import duckdb

    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")

    def run(text: str, output: str) -> None:
        *settings, query = text.split("; ")
        for setting in settings:
            connection.execute(setting)
        connection.execute(f"COPY ({query}) TO {_quoted(output)} (HEADER)")

    return run


def _polars() -> Run:
    import polars

    # A query for polars is a Python expression that gives a lazy frame.
    return lambda query, output: eval(query, {"pl": polars}).sink_csv(output)


def main() -> None:
    engine, query, output = sys.argv[1:]
    run = {"ClickHouse": _clickhouse, "DuckDB": _duckdb, "polars": _polars}[engine]()
    start = time.perf_counter()
    run(query, output)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
