"""Word counts of one large file, with the default options, in several scripts.

The peers only cut at white space, which is less work. They are held to each other's answer.
"""

import shutil
import subprocess
from collections import Counter
from pathlib import Path

from harness import peers
from harness.answers import Check, counts_are, same_counts
from harness.drop_folder import DropFolder
from harness.inputs import text
from harness.measure import Bench, Command, fastest
from harness.results import Figure, Row, beside_peer, memory_under, time_ratio

COUNT = "count --total"


def words_of(bench: Bench, one_copy: bytes, *options: str) -> Counter[str]:
    """No peer finds Unicode words, so `split` lists them and Python counts them."""
    split = subprocess.check_output(
        [bench.binary, "split", "--to", "lines", *options], input=one_copy
    )
    return Counter(split.decode().split("\n")[:-1])


def has_words_of(bench: Bench, path: Path, copies: int, *options: str) -> Check:
    return counts_are(words_of(bench, text.one_copy(path, copies), *options), copies)


def _english(bench: Bench, path: Path, copies: int, times: float) -> list[Row]:
    drop = DropFolder(bench.scratch / "drop")
    plain = bench.tuplekit("`count`", f"{COUNT} {path.name}")
    piped = bench.tuplekit("`split | count`", f"split {path.name} | {COUNT}")
    watched = Command(
        "`watch | count`",
        bench.pipeline(f"{drop.watch} --once --settle 0 | {COUNT} --by word"),
        prepare=lambda: drop.refill(lambda source: shutil.copy(path, source)),
    )
    others = peers.word_counts(bench, path)
    took = bench.race(
        (same_counts, others), (has_words_of(bench, path, copies), [plain, piped, watched])
    )
    peer = fastest(took, others)
    return [
        beside_peer(took[plain], peer, times, memory_under(took[plain], 200)),
        beside_peer(took[piped], peer, 2.5, memory_under(took[piped], 300)),
        Row(took[watched], [time_ratio(took[watched], took[plain], 1.2)], took[plain]),
    ]


def dictionary(bench: Bench) -> list[Row]:
    """All word counts of 200 MB of a dictionary, which has a large vocabulary"""
    return _english(bench, text.dictionary(), text.DICTIONARY_COPIES, 3.5)


def bible(bench: Bench) -> list[Row]:
    """All word counts of 215 MB of the bible, which has a small one"""
    return _english(bench, text.bible(), text.BIBLE_COPIES, 4.5)


def _count(
    bench: Bench, path: Path, copies: int, times: float, *, lower: bool = False, label: str = ""
) -> Row:
    options = ["-i"] if lower else []
    label = label or f"`{' '.join(['count', *options])}`"
    ours = bench.tuplekit(label, " ".join([COUNT, *options, path.name]))
    # Only this function of ClickHouse's lowers letters beyond ASCII.
    function = "lower" if path == text.bible() else "lowerUTF8"
    others = peers.word_counts(bench, path, lower=function if lower else None, tabs=True)
    took = bench.race((same_counts, others), (has_words_of(bench, path, copies, *options), [ours]))
    rate = Figure("rate", path.stat().st_size / 1e6 / took[ours].seconds, " MB/s")
    return beside_peer(took[ours], fastest(took, others), times, rate)


def german(bench: Bench) -> list[Row]:
    """Word counts of German"""
    return [_count(bench, text.german(), text.GERMAN_COPIES, 3)]


def russian(bench: Bench) -> list[Row]:
    """Word counts of 106 MB of Russian, as it is and in lower case"""
    path = text.russian()
    return [_count(bench, path, text.RUSSIAN_COPIES, 1.5, lower=it) for it in (False, True)]


def chinese(bench: Bench) -> list[Row]:
    """Word counts of 41 MB of Chinese, which the peers cut only at spaces"""
    return [_count(bench, text.chinese(), text.CHINESE_COPIES, 1)]


def unrepeated(bench: Bench) -> list[Row]:
    """Word counts of texts that do not repeat, so that nothing gains by remembering"""
    return [
        _count(bench, path(), 1, 1, label=language) for language, path in text.UNREPEATED.items()
    ]


def ignore_case(bench: Bench) -> list[Row]:
    """The bible in lower case"""
    return [_count(bench, text.bible(), text.BIBLE_COPIES, 1, lower=True)]


def _dictionary_variant(
    bench: Bench, path: Path, options: str, top: int | None = None
) -> list[Row]:
    ours = bench.tuplekit(f"`{f'count {options}'.strip()}`", f"{COUNT} {options} {path.name}")
    others, copies = peers.word_counts(bench, path, top=top), text.DICTIONARY_COPIES
    words = words_of(bench, text.one_copy(text.dictionary(), copies))
    check = counts_are(Counter(dict(words.most_common(top))), copies)
    took = bench.race((same_counts, others), (check, [ours]))
    return [beside_peer(took[ours], fastest(took, others), 1)]


def gzip(bench: Bench) -> list[Row]:
    """The dictionary, compressed"""
    return _dictionary_variant(bench, text.dictionary_gzip(), "")


def many_threads(bench: Bench) -> list[Row]:
    """The dictionary on 64 threads, far more than there are cores"""
    return _dictionary_variant(bench, text.dictionary(), "-j 64")


def top(bench: Bench) -> list[Row]:
    """The dictionary's ten commonest words"""
    return _dictionary_variant(bench, text.dictionary(), "--top 10", top=10)
