"""Saved totals: what a ledger costs behind a drop folder, and what a mirror saves."""

import itertools
import os
import shlex
import shutil
import time
from collections import Counter
from pathlib import Path

from harness.answers import Check, same_bytes, same_counts
from harness.drop_folder import DropFolder
from harness.inputs import documents, groups, text
from harness.measure import Bench, Command
from harness.places import install
from harness.results import Failure, Figure, Row, memory_ratio, time_ratio

_FEW, _MANY = 10_000, 100_000
# A file that was written in the instant of a run is read again by the next.
_SETTLE_SECONDS = 0.05


def _quoted(path: Path) -> str:
    return shlex.quote(str(path))


def _bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


def ledger_files(bench: Bench) -> list[Row]:
    """A saved total of 3,200 small files behind a drop folder, and the size of its ledger"""
    folder = text.many_files()
    drop, state = DropFolder(bench.scratch / "drop"), bench.scratch / "drop" / "state"
    # Some pages have the same bytes, and a recount has each of them.
    count = f"count --state {_quoted(state)} --same-bytes add"
    saved = Command(
        "`watch --once then count --state`",
        bench.pipeline(f"{drop.watch} --once --settle 0 then {count}"),
        prepare=lambda: drop.refill(lambda to: shutil.copytree(folder, to, dirs_exist_ok=True)),
    )
    plain = bench.tuplekit("`count`", f"count {folder.name}")
    total = bench.tuplekit("`count --total`", f"count --total {folder.name}")
    took = bench.race((None, [plain]), (same_counts, [total, saved]))
    size = Figure("size against the input", _bytes_in(state) / _bytes_in(folder), "×", at_most=0.5)
    return [Row(took[saved], [time_ratio(took[saved], took[plain], 3), size], took[plain])]


def _correction(bench: Bench, files: int) -> tuple[Check, list[Command]]:
    """Fills a ledger, and gives the run that corrects one of its files."""
    drop, state = DropFolder(bench.scratch / str(files)), bench.scratch / f"state-{files}"
    amounts = dict(enumerate(range(files)))
    corrections = itertools.count(files)

    def send(number: int) -> None:
        table = f"city,amount\ncity {number % 100},{amounts[number]}\n"
        (drop.source / f"{number:06}.csv").write_text(table)

    def correct() -> None:
        amounts[files // 2] = next(corrections)
        send(files // 2)
        os.sync()

    def check(answers: dict[str, Path]) -> None:
        sums: Counter[str] = Counter()
        for number, amount in amounts.items():
            sums[f"city {number % 100}"] += amount
        expected = {f"{city},{files // 100},{amount}" for city, amount in sums.items()}
        for label, path in answers.items():
            if set(path.read_text().splitlines()[1:]) != expected:
                raise Failure(f"the totals of {label} are not those of a recount")

    total = f"summarize --by city --count --sum amount --state {_quoted(state)} --same-name replace"
    pipeline = bench.pipeline(f"{drop.watch} --once --settle 0 then {total}")
    for number in amounts:
        send(number)
    bench.run(Command("filling", pipeline), bench.scratch / "filled")
    return check, [Command(f"{files:,} files", pipeline, prepare=correct)]


def correction(bench: Bench) -> list[Row]:
    """A correction in a ledger of 100,000 files, against one of 10,000"""
    few, many = bench.race(_correction(bench, _FEW), _correction(bench, _MANY)).values()
    return [Row(many, [time_ratio(many, few, 2), memory_ratio(many, few, 2)], few)]


def _copy(bench: Bench, folder: Path) -> Path:
    copy = Path(shutil.copytree(folder, bench.scratch / folder.name))
    os.sync()
    return copy


def _one_changed(bench: Bench, folder: Path, label: str, stage: str, times: float) -> Row:
    """A mirror's run after one file has changed, which is to be `times` as fast as a recount."""
    state = bench.scratch / "state"
    shutil.rmtree(state, ignore_errors=True)
    first, second, changing = sorted(folder.iterdir())[:3]
    versions = itertools.cycle([first, second])

    def change() -> None:
        shutil.copyfile(next(versions), changing)
        os.sync()
        time.sleep(_SETTLE_SECONDS)

    pipeline = bench.pipeline(f"{stage} --state {_quoted(state)} {_quoted(folder)}")
    bench.run(Command("filling", pipeline), bench.scratch / "filled")
    ours = Command(f"{label}, one changed", pipeline, prepare=change)
    recount = bench.tuplekit("a recount", f"{stage} --total {_quoted(folder)}")
    took = bench.race((same_bytes, [ours, recount]))
    speed = Figure("speed", took[recount].seconds / took[ours].seconds, "×", at_least=times)
    return Row(took[ours], [speed], took[recount])


def mirror(bench: Bench) -> list[Row]:
    """A mirror of q2's 1,000 files: its first run, and a run after one file has changed"""
    folder, state = _copy(bench, groups.groupby_files()), bench.scratch / "state"
    q2 = "summarize --by id1,id2 --sum v1"
    first = Command(
        "q2, the first run",
        bench.pipeline(f"{q2} --state {_quoted(state)} {_quoted(folder)}"),
        prepare=lambda: shutil.rmtree(state, ignore_errors=True),
    )
    recount = bench.tuplekit("a recount", f"{q2} --total {_quoted(folder)}")
    took = bench.race((same_bytes, [first, recount]))
    return [
        Row(took[first], [time_ratio(took[first], took[recount], 3)], took[recount]),
        _one_changed(bench, folder, "q2", q2, 10),
    ]


def mirror_statistics(bench: Bench) -> list[Row]:
    """The same after one change, for the statistics that cannot just be subtracted"""
    folder = _copy(bench, groups.groupby_files())
    return [
        _one_changed(bench, folder, f"`{figure}`", f"summarize --by id1,id2 {figure}", 1)
        for figure in ["--stddev v3", "--max v3", "--median v3", "--distinct id4"]
    ]


def mirror_pdfs(bench: Bench) -> list[Row]:
    """A mirror of 300 PDFs, after one has changed"""
    install("apt", "poppler-utils")
    return [_one_changed(bench, _copy(bench, documents.pdf_files()), "`count`", "count", 50)]
