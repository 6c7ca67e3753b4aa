"""The other tools, each with the fastest query that we have found for each job.

Peers order by count alone, while tuplekit also orders ties by key.
"""

import sys
from pathlib import Path

from harness.inputs.generated import SENSOR_COLUMNS
from harness.measure import Bench, Command
from harness.places import PROGRAMS


def query(bench: Bench, engine: str, text: str) -> Command:
    answer = bench.scratch / f"{engine}.csv"
    return Command(
        engine,
        [[sys.executable, PROGRAMS / "query.py", engine, text, answer]],
        answer=answer,
        clock=lambda printed: float(printed.read_text()),
    )


def duckdb_lines(pattern: str) -> str:
    return (
        f"read_csv('{pattern}', columns = {{'line': 'VARCHAR'}}, header = false,"
        " delim = e'\\x01', quote = '', escape = '', auto_detect = false)"
    )


def _duckdb_words(line: str, tabs: bool) -> str:
    spaced = f"replace({line}, chr(9), ' ')" if tabs else line
    return f"unnest(string_split({spaced}, ' '))"


def word_counts(
    bench: Bench,
    text: Path,
    *,
    lower: str | None = None,
    top: int | None = None,
    tabs: bool = False,
) -> list[Command]:
    """Count what lies between white space. `tabs` says that the text has some besides spaces.

    `lower` is the function by which ClickHouse lowers the case.
    """
    line = "lower(line)" if lower else "line"
    counted = "GROUP BY word ORDER BY n DESC" + (f" LIMIT {top}" if top else "")
    peers = [
        query(
            bench,
            "ClickHouse",
            f"SELECT arrayJoin(splitByWhitespace({lower or ''}(line))) word, count() n"
            f" FROM file('{text.name}', LineAsString) {counted}",
        ),
        query(
            bench,
            "DuckDB",
            f"SELECT word, count(*) n FROM (SELECT {_duckdb_words(line, tabs)} word"
            f" FROM {duckdb_lines(text.name)}) WHERE word <> '' {counted}",
        ),
    ]
    if bench.all_peers:
        lowered = ".str.to_lowercase()" if lower else ""
        spaced = ".str.replace_all('\\t', ' ', literal=True)" if tabs else ""
        frame = (
            f"pl.scan_lines('{text.name}').select(word=pl.col('line'){lowered}{spaced}"
            ".str.split(' ')).explode('word').filter(pl.col('word') != '')"
            ".group_by('word').len().sort('len', descending=True)"
        )
        peers.append(query(bench, "polars", frame + (f".head({top})" if top else "")))
    return peers


def word_counts_by_file(bench: Bench, folder: Path, *, mawk: bool) -> list[Command]:
    pattern = f"{folder.name}/*"
    counted = "GROUP BY file, word ORDER BY file, n DESC"
    peers = [
        query(
            bench,
            "ClickHouse",
            "SELECT _file file, arrayJoin(splitByWhitespace(line)) word, count() n"
            f" FROM file('{pattern}', LineAsString) {counted}",
        ),
        query(
            bench,
            "DuckDB",
            "SELECT file, word, count(*) n FROM"
            f" (SELECT filename file, {_duckdb_words('line', tabs=True)} word"
            f" FROM {duckdb_lines(pattern)}) WHERE word <> '' {counted}",
        ),
    ]
    if mawk:
        files = [f"{folder.name}/{file.name}" for file in sorted(folder.iterdir())]
        peers.append(Command("mawk", [["mawk", "-f", PROGRAMS / "words_by_file.awk", *files]]))
    return peers


def line_counts(bench: Bench, text: Path) -> list[Command]:
    counted = "GROUP BY line ORDER BY n DESC"
    clickhouse = f"SELECT line, count() n FROM file('{text.name}', LineAsString) {counted}"
    duckdb = f"SELECT line, count(*) n FROM {duckdb_lines(text.name)} {counted}"
    peers = [query(bench, "ClickHouse", clickhouse), query(bench, "DuckDB", duckdb)]
    if bench.all_peers:
        polars = f"pl.scan_lines('{text.name}').group_by('line').len().sort('len', descending=True)"
        peers.append(query(bench, "polars", polars))
    return peers


def column_counts(bench: Bench, table: Path, column: str) -> list[Command]:
    def sql(source: str) -> str:
        return f"SELECT {column}, count(*) n FROM {source} GROUP BY {column} ORDER BY n DESC"

    polars = f"pl.scan_csv('{table.name}').group_by('{column}').len().sort('len', descending=True)"
    return [
        query(bench, "ClickHouse", sql(f"file('{table.name}', CSVWithNames)")),
        query(bench, "DuckDB", sql(f"read_csv('{table.name}')")),
        query(bench, "polars", polars),
    ]


def sensor_statistics(bench: Bench, log: Path) -> dict[str, Command]:
    """By `uwb_id`: the count, then the mean, minimum and maximum of `x` and `heart_rate`."""
    figures = [(name, field) for name in ("mean", "min", "max") for field in ("x", "heart_rate")]
    types = {name: "DOUBLE" if name in ("x", "y", "z") else "BIGINT" for name in SENSOR_COLUMNS}
    duckdb = (
        f"SELECT uwb_id, count(*), {', '.join(f'{name}({field})' for name, field in figures)}"
        f" FROM read_csv('{log.name}', columns = {types}, header = false, delim = ' ',"
        " auto_detect = false) GROUP BY uwb_id ORDER BY uwb_id"
    )
    columns = ", ".join(f"{field}_{name}=pl.col('{field}').{name}()" for name, field in figures)
    polars = (
        f"pl.scan_csv('{log.name}', separator=' ', has_header=False, new_columns={SENSOR_COLUMNS})"
        f".group_by('uwb_id').agg(pl.len(), {columns}).sort('uwb_id')"
    )
    return {"DuckDB": query(bench, "DuckDB", duckdb), "polars": query(bench, "polars", polars)}
