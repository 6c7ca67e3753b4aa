"""Writes the result of a DuckDB query as CSV: write_table.py QUERY OUTPUT OPTIONS."""

import sys

import duckdb

query, output, options = sys.argv[1:]
quoted = output.replace("'", "''")
duckdb.execute("SET enable_progress_bar = false")
duckdb.execute(f"COPY ({query}) TO '{quoted}' (FORMAT csv, {options})")
