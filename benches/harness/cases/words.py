"""Word counts of one large file, on English text and on what tuning tends to forget."""

import subprocess
from collections import Counter
from pathlib import Path

from harness import peers
from harness.answers import Check, counts_are, same_counts
from harness.inputs import text
from harness.measure import Bench, Command, fastest
from harness.results import Figure, Row, beside_peer, memory_under, time_ratio

COUNT = "count --total --words whitespace"


def _unicode_check(bench: Bench, path: Path, copies: int) -> Check:
    """No peer finds Unicode words, so `split` lists those of one copy and Python counts them."""
    split = subprocess.check_output(
        [bench.binary, "split", "--to", "lines"], input=text.one_copy(path, copies)
    )
    return counts_are(Counter(split.decode().split("\n")[:-1]), copies)


def _english(bench: Bench, path: Path, copies: int, most_mib: float | None) -> list[Row]:
    plain = bench.tuplekit("`count`", f"{COUNT} {path.name}")
    piped = bench.tuplekit(
        "`split | count`", f"split --words whitespace {path.name} | count --total"
    )
    unicode = bench.tuplekit("Unicode words", f"count --total {path.name}")
    read = Command("`wc -l`", [["wc", "-l", path]])
    others = peers.word_counts(bench, path)
    took = bench.race(
        (same_counts, [*others, plain, piped]),
        (_unicode_check(bench, path, copies), [unicode]),
        (None, [read]),
    )
    peer = fastest(took, others)
    memory = [memory_under(took[plain], most_mib)] if most_mib else []
    share = 100 * took[read].seconds / took[plain].seconds
    return [
        beside_peer(took[plain], peer, 3, *memory),
        beside_peer(took[piped], peer, 2, memory_under(took[piped], 300)),
        Row(took[unicode], [time_ratio(took[unicode], took[plain], 1.5)], took[plain]),
        Row(took[plain], [Figure("share of the limit", share, "%")], took[read]),
    ]


def dictionary(bench: Bench) -> list[Row]:
    """All word counts of 200 MB with 668,000 distinct words"""
    return _english(bench, text.dictionary(), text.DICTIONARY_COPIES, most_mib=200)


def bible(bench: Bench) -> list[Row]:
    """All word counts of 215 MB with 29,000 distinct words"""
    return _english(bench, text.bible(), text.BIBLE_COPIES, most_mib=None)


def _other_script(bench: Bench, path: Path, copies: int) -> list[Row]:
    plain = bench.tuplekit("`count`", f"{COUNT} {path.name}")
    unicode = bench.tuplekit("Unicode words", f"count --total {path.name}")
    others = peers.word_counts(bench, path, tabs=True)
    took = bench.race(
        (same_counts, [*others, plain]), (_unicode_check(bench, path, copies), [unicode])
    )
    rate = path.stat().st_size / 1e6 / took[unicode].seconds
    return [
        beside_peer(took[plain], fastest(took, others), 1),
        Row(took[unicode], [Figure("rate", rate, " MB/s")]),
    ]


def chinese(bench: Bench) -> list[Row]:
    """Word counts of 41 MB of Chinese"""
    return _other_script(bench, text.chinese(), text.CHINESE_COPIES)


def russian(bench: Bench) -> list[Row]:
    """Word counts of 106 MB of Russian"""
    return _other_script(bench, text.russian(), text.RUSSIAN_COPIES)


def _variant(bench: Bench, path: Path, options: str, others: list[Command]) -> list[Row]:
    ours = bench.tuplekit(f"`{f'count {options}'.strip()}`", f"{COUNT} {options} {path.name}")
    took = bench.race((same_counts, [*others, ours]))
    return [beside_peer(took[ours], fastest(took, others), 1)]


def ignore_case(bench: Bench) -> list[Row]:
    """The bible in lower case"""
    path = text.bible()
    return _variant(bench, path, "--ignore-case", peers.word_counts(bench, path, lower=True))


def gzip(bench: Bench) -> list[Row]:
    """The dictionary, compressed"""
    path = text.dictionary_gzip()
    return _variant(bench, path, "", peers.word_counts(bench, path))


def many_threads(bench: Bench) -> list[Row]:
    """The dictionary on 64 threads, far more than there are cores"""
    path = text.dictionary()
    return _variant(bench, path, "-j 64", peers.word_counts(bench, path))


def top(bench: Bench) -> list[Row]:
    """The dictionary's ten commonest words"""
    path = text.dictionary()
    return _variant(bench, path, "--top 10", peers.word_counts(bench, path, top=10))
