"""Tables for grouping. DuckDB writes them, from hashes of the row's number, so they never vary."""

import subprocess
import sys
from pathlib import Path

from harness.inputs.cached import cached
from harness.places import PROGRAMS


def _draw(salt: int, count: int) -> str:
    """SQL for a whole number from 1 to `count`."""
    return f"(1 + hash(i * 64 + {salt}) % {count})::BIGINT"


def _write(path: Path, rows: int, columns: str, options: str = "HEADER") -> None:
    query = f"SELECT {columns} FROM range({rows}) t(i)"
    script: list[str | Path] = [sys.executable, PROGRAMS / "write_table.py", query, path, options]
    subprocess.run(script, check=True)


def _groupby(path: Path, options: str) -> None:
    """The shape of G1_1e7_1e2 in H2O's db-benchmark."""
    _write(
        path,
        10_000_000,
        f"printf('id%03d', {_draw(1, 100)}) id1, printf('id%03d', {_draw(2, 100)}) id2,"
        f" printf('id%010d', {_draw(3, 100_000)}) id3, {_draw(4, 100)} id4, {_draw(5, 100)} id5,"
        f" {_draw(6, 100_000)} id6, {_draw(7, 5)} v1, {_draw(8, 15)} v2,"
        f" ({_draw(9, 99_999_999)} * 0.000001)::DECIMAL(8, 6) v3",
        options,
    )


@cached("groupby.csv")
def groupby(path: Path) -> None:
    _groupby(path, "HEADER")


@cached("groupby.parquet")
def groupby_parquet(path: Path) -> None:
    _groupby(path, "COMPRESSION snappy")


@cached("stations.txt")
def stations(path: Path) -> None:
    """The shape of the One Billion Row Challenge: 413 names of 3 to 26 bytes, mostly short."""
    station = _draw(1, 413)
    length = f"(3 + hash({station}) % 8 + (hash(-{station}) % 16 = 0)::INT * 14)::INT"
    letters = f"translate(md5({station}::VARCHAR), '0123456789', 'ghiklmnort')"
    _write(
        path,
        30_000_000,
        f"chr(65 + ({station} % 26)::INT) || chr(97 + ({station} // 26)::INT)"
        f" || left({letters}, {length} - 2),"
        f" (({_draw(2, 400)} + {_draw(3, 400)} - 250) * 0.1)::DECIMAL(3, 1)",
        "HEADER false, DELIMITER ';'",
    )


def _sales(path: Path, grouping: str, mark: str, delimiter: str) -> None:
    """Prices are below 1,000, and most revenues above it."""

    def amount(salt: int, most: int) -> str:
        whole = f"replace(format('{{:,}}', {_draw(salt, most)}), ',', '{grouping}')"
        return f"{whole} || '{mark}' || printf('%02d', {_draw(salt + 1, 99)})"

    _write(
        path,
        10_000_000,
        f"printf('shop%03d', {_draw(1, 100)}) shop, {_draw(2, 15)} units,"
        f" {amount(3, 999)} price, {amount(5, 9999)} revenue",
        f"HEADER, DELIMITER '{delimiter}'",
    )


@cached("sales.csv")
def sales(path: Path) -> None:
    _sales(path, "", ".", ",")


@cached("sales-with-commas.csv")
def sales_with_commas(path: Path) -> None:
    _sales(path, ".", ",", ";")


@cached("awkward.csv")
def awkward(path: Path) -> None:
    """Long keys, skewed keys, empty cells and doubles written in full."""
    uniform = f"({_draw(1, 2**53)} / {2**53})"
    _write(
        path,
        4_000_000,
        f"'https://shop.example/catalogue/' || md5({_draw(2, 50_000)}::VARCHAR) page,"
        f" 'user' || floor(pow(500000, {uniform}))::BIGINT visitor, {_draw(3, 50)} region,"
        f" CASE WHEN {_draw(4, 2)} = 1 THEN {_draw(5, 9999)} END bytes,"
        f" pow({_draw(6, 2**53)} / {2**53}, 3) * 1000 score",
    )


@cached("wide-quoted.csv")
def wide_quoted(path: Path) -> None:
    cells = [f"'note ' || {_draw(n, 10_000)} || ', \"ok\"' c{n}" for n in range(3, 10)]
    cells += [f"{_draw(n, 1_000_000)} c{n}" for n in range(10, 41)]
    columns = f"'shop ' || {_draw(1, 500)} shop, {', '.join(cells)}, {_draw(2, 999)} units"
    _write(path, 500_000, columns, "HEADER, FORCE_QUOTE *")


def _distinct_lines(path: Path, count: int) -> None:
    _write(path, count, f"'k' || (i * 2654435761 % {count})", "HEADER false")


@cached("distinct-30m.txt")
def distinct_lines(path: Path) -> None:
    _distinct_lines(path, 30_000_000)


@cached("distinct-300m.txt")
def tenfold_distinct_lines(path: Path) -> None:
    _distinct_lines(path, 300_000_000)


@cached("groupby-files")
def groupby_files(folder: Path) -> None:
    folder.mkdir()
    with groupby().open("rb") as table:
        header = table.readline()
        for number in range(1000):
            rows = b"".join(table.readline() for _ in range(10_000))
            (folder / f"{number:04}.csv").write_bytes(header + rows)
