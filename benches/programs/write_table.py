"""Writes a DuckDB query's result as CSV or Parquet: write_table.py QUERY OUTPUT OPTIONS."""

import sys

import duckdb

query, output, options = sys.argv[1:]
quoted = output.replace("'", "''")
duckdb.execute("SET enable_progress_bar = false")
form = "parquet" if output.endswith(".parquet") else "csv"
duckdb.execute(f"COPY ({query}) TO '{quoted}' (FORMAT {form}, {options})")
