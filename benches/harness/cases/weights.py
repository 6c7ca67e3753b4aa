"""The tf-idf of every word in a folder of files."""

import csv
import sys
from pathlib import Path

from harness.inputs import text
from harness.measure import Bench, Command
from harness.places import PROGRAMS
from harness.results import Failure, Row, beside_peer


def _weights(path: Path) -> dict[tuple[str, str], float]:
    with path.open(newline="", encoding="utf-8") as table:
        return {(row["file"], row["word"]): float(row["tfidf"]) for row in csv.DictReader(table)}


def _same_weights(answers: dict[str, Path]) -> None:
    ours, theirs = map(_weights, answers.values())
    if not ours or ours.keys() != theirs.keys():
        raise Failure(f"the words differ: {list(ours.keys() ^ theirs.keys())[:3]}")
    if wrong := [key for key, weight in ours.items() if abs(weight - theirs[key]) > 1e-12]:
        raise Failure(f"the weights differ: {wrong[:3]}")


def tfidf(bench: Bench) -> list[Row]:
    """The tf-idf of every word of 3,200 small files"""
    folder = text.many_files().name
    line = f"count --words whitespace --with tfidf --no-formula-guard {folder}"
    ours = bench.tuplekit("`count --with tfidf`", line)
    peer = Command("scikit-learn", [[sys.executable, PROGRAMS / "sklearn_tfidf.py", folder]])
    took = bench.race((_same_weights, [ours, peer]))
    return [beside_peer(took[ours], took[peer], 5)]
