"""Per-file word counts of a folder, read in place and as an acknowledged drop folder."""

import shutil
import subprocess
from pathlib import Path

from harness import peers
from harness.answers import Check, same_counts, same_words
from harness.drop_folder import DropFolder
from harness.inputs import text
from harness.measure import Bench, Command, fastest
from harness.results import Row, beside_peer, time_ratio


def _has_words_of(bench: Bench, folder: Path) -> Check:
    listed = bench.scratch / "words.csv"
    with listed.open("wb") as out:
        subprocess.run([bench.binary, "split", "--to", "csv", folder], stdout=out, check=True)
    return same_words(listed)


def many_files(bench: Bench) -> list[Row]:
    """Per-file word counts of 3,200 small files"""
    folder = text.many_files()
    drop = DropFolder(bench.scratch / "drop")

    def refill() -> None:
        drop.refill(lambda source: shutil.copytree(folder, source, dirs_exist_ok=True))

    def check(answers: dict[str, Path]) -> None:
        _has_words_of(bench, folder)(answers)
        drop.expect_finished(len(list(folder.iterdir())))

    plain = bench.tuplekit("`count`", f"count {folder.name}")
    watch = bench.pipeline(f"{drop.watch} --once --settle 0 | count")
    acked = Command("`watch --once | count`", watch, prepare=refill)
    others = peers.word_counts_by_file(bench, folder, mawk=True)
    took = bench.race((same_counts, others), (check, [plain, acked]))
    peer = fastest(took, others)
    return [
        beside_peer(took[plain], peer, 4),
        Row(took[acked], [time_ratio(took[acked], took[plain], 1.4)], took[plain]),
    ]


def huge_and_small(bench: Bench) -> list[Row]:
    """The same files with the bible among them"""
    folder = text.huge_and_small()
    ours = bench.tuplekit("`count`", f"count {folder.name}")
    others = peers.word_counts_by_file(bench, folder, mawk=bench.all_peers)
    took = bench.race((same_counts, others), (_has_words_of(bench, folder), [ours]))
    return [beside_peer(took[ours], fastest(took, others), 1)]
