"""Folders of documents beside a converter for each file, and of compressed files on more cores."""

import os
from pathlib import Path

from harness.answers import same_counts
from harness.cases.words import COUNT
from harness.inputs import documents
from harness.measure import Bench, Command
from harness.places import install
from harness.results import Failure, Figure, Row, Timing, beside_peer, time_ratio

_CORES = sorted(os.sched_getaffinity(0))


def _same_words_in_each_file(answers: dict[str, Path]) -> None:
    """Every file has the same rows that begin `file,words`, in any order."""
    first, *others = (
        sorted(row.split(",")[:2] for row in path.read_text().splitlines() if "/" in row)
        for path in answers.values()
    )
    if not first or any(other != first for other in others):
        raise Failure(f"{' and '.join(answers)} differ in the words of some file")


def _race(bench: Bench, folder: Path, label: str, to_text: str) -> tuple[Timing, Timing]:
    """Ours and the peer's. `to_text` is a shell command that prints the text of the file `$1`."""
    ours = bench.tuplekit("`measure`", f"measure --words whitespace {folder.name}")
    each = f'echo "$1,$({to_text} | wc -w)"'
    xargs = ["xargs", "-P", str(len(_CORES)), "-n", "1", "sh", "-c", each, "sh"]
    peer = Command(label, [["find", folder.name, "-type", "f"], [*xargs]])
    took = bench.race((_same_words_in_each_file, [peer, ours]))
    return took[ours], took[peer]


def docx_files(bench: Bench) -> list[Row]:
    """The words in each of 300 Word documents"""
    install("apt", "pandoc")
    ours, peer = _race(bench, documents.docx_files(), "pandoc", 'pandoc -t plain "$1"')
    return [beside_peer(ours, peer, 10)]


def pdf_files(bench: Bench) -> list[Row]:
    """The words in each of 300 PDFs"""
    install("apt", "poppler-utils")
    ours, peer = _race(bench, documents.pdf_files(), "pdftotext", 'pdftotext "$1" -')
    return [Row(ours, [time_ratio(ours, peer, 1.15)], peer, is_peer=True)]


def gzip_files(bench: Bench) -> list[Row]:
    """Two cores against one, on 200 compressed files"""
    [count] = bench.pipeline(f"{COUNT} {documents.gzip_files().name}")
    one, two = (
        Command(label, [["taskset", "--cpu-list", ",".join(map(str, _CORES[:cores])), *count]])
        for cores, label in [(1, "one core"), (2, "two cores")]
    )
    took = bench.race((same_counts, [one, two]))
    speed = Figure("speed", took[one].seconds / took[two].seconds, "×", at_least=1.7)
    return [Row(took[two], [speed], took[one])]
