"""Prints a workbook or a Parquet file as other programs read it: read_typed.py FILE."""

import sys

path = sys.argv[1]
if path.endswith(".xlsx"):
    import openpyxl

    sheet = openpyxl.load_workbook(path).active
    print(sheet.freeze_panes, sheet.auto_filter.ref, all(cell.font.bold for cell in sheet[1]))
    for heading, *cells in sheet.columns:
        print(heading.value, *(f"{cell.data_type}:{cell.value}" for cell in cells), sep="|")
else:
    import duckdb
    import polars
    import pyarrow.parquet

    table = pyarrow.parquet.read_table(path)
    assert polars.read_parquet(path).to_dicts() == table.to_pylist()
    assert duckdb.read_parquet(path).to_arrow_table().to_pylist() == table.to_pylist()
    for field, column in zip(table.schema, table.columns, strict=True):
        print(field.name, field.type, *column.to_pylist(), sep="|")
