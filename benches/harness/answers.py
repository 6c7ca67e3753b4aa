"""Decides whether two tools gave the same answer, whatever their quoting and order of ties."""

import csv
import filecmp
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import polars

from harness.results import Failure

# Given the files that several commands wrote, by label, raises unless they are right.
Check = Callable[[dict[str, Path]], None]

_Count = tuple[str, str, int]  # file, key, count


def _rows(path: Path) -> Iterator[list[str]]:
    with path.open(newline="", encoding="utf-8") as table:
        rows = csv.reader(table)
        next(rows, None)
        yield from rows


def _unguarded(key: str) -> str:
    """The key without the apostrophes that may be tuplekit's guard against formulas."""
    bare = key.lstrip("'")
    return bare if bare.startswith(("=", "+", "-", "@")) else key


def _counts(path: Path) -> Iterator[_Count]:
    for row in _rows(path):
        key = row[-2]
        file = row[0].rpartition("/")[2] if len(row) == 3 else ""
        yield file, _unguarded(key) if key[:1] == "'" else key, int(row[-1])


def _digest(counts: Iterable[_Count]) -> int:
    """A sum, so that millions of rows compare in any order without being held."""
    return sum(map(hash, counts))


def _compare(source: str, expected: Callable[[], Iterable[_Count]], files: dict[str, Path]) -> None:
    digest = _digest(expected())
    if not digest:
        raise Failure(f"{source} has no rows")
    for label, path in files.items():
        if _digest(_counts(path)) != digest:
            want, got = Counter(expected()), Counter(_counts(path))
            raise Failure(
                f"{label} disagrees with {source}: it lacks {list(want - got)[:3]}"
                f" and adds {list(got - want)[:3]}"
            )


def same_words(listed: Path) -> Check:
    """Every file holds the counts of the `file,word` rows in `listed`."""

    def counts() -> Iterator[_Count]:
        rows = Counter((file.rpartition("/")[2], _unguarded(word)) for file, word in _rows(listed))
        return ((file, word, count) for (file, word), count in rows.items())

    return lambda files: _compare("Python's count", counts, files)


def same_counts(files: dict[str, Path]) -> None:
    """Every file holds the same `[file,]key,count` rows."""
    (label, first), *others = files.items()
    _compare(label, lambda: _counts(first), dict(others))


def counts_are(expected: Counter[str], copies: int = 1) -> Check:
    """Every file holds these counts, each multiplied by `copies`."""
    rows = [("", _unguarded(key), count * copies) for key, count in expected.items()]
    return lambda files: _compare("the plain count", lambda: rows, files)


def each_once(keys: int) -> Check:
    """Every file holds this many `line,count` rows, each with a count of 1."""

    def check(files: dict[str, Path]) -> None:
        count = polars.col("count")
        for label, path in files.items():
            figures = polars.scan_csv(path).select(rows=polars.len(), ones=(count == 1).sum())
            if (found := figures.collect(engine="streaming").row(0)) != (keys, keys):
                raise Failure(f"{label} has {found[0]} rows, and {found[1]} count 1")

    return check


def same_statistics(files: dict[str, Path]) -> None:
    """Every file holds the same numbers, to within the rounding of the peers' binary sums."""
    tables = {
        label: sorted([float(cell) for cell in row] for row in _rows(path))
        for label, path in files.items()
    }
    (source, expected), *others = tables.items()
    if not expected:
        raise Failure(f"{source} has no rows")
    for label, table in others:
        if [len(row) for row in table] != [len(row) for row in expected]:
            raise Failure(f"{label} and {source} differ in their rows or columns")
        for got, want in zip(table, expected, strict=True):
            if not all(math.isclose(a, b, rel_tol=1e-9) for a, b in zip(got, want, strict=True)):
                raise Failure(f"{label} gives {got} where {source} gives {want}")


def same_bytes(files: dict[str, Path]) -> None:
    (source, expected), *others = files.items()
    for label, path in others:
        if not expected.stat().st_size or not filecmp.cmp(expected, path, shallow=False):
            raise Failure(f"{label} and {source} did not write the same bytes")


def same_tables(files: dict[str, Path]) -> None:
    """Every file holds the same rows in the same order. Numbers must agree to nine digits."""
    (source, first), *others = files.items()
    expected = polars.read_csv(first, infer_schema_length=10_000)
    for label, path in others:
        table = polars.read_csv(path, infer_schema_length=10_000)
        if table.shape != expected.shape or expected.is_empty():
            raise Failure(f"{label} has {table.shape} cells where {source} has {expected.shape}")
        for got, want in zip(table, expected, strict=True):
            is_same = got.is_close(want, rel_tol=1e-9) if want.dtype.is_float() else got == want
            if not is_same.all() or got.null_count() != want.null_count():
                raise Failure(f"{label} and {source} differ in the column {got.name}")
