"""Stems, word lists and Chinese."""

import sys
from collections import Counter
from pathlib import Path

import snowballstemmer

from harness.answers import counts_are
from harness.cases.words import words_of
from harness.inputs import text
from harness.measure import Bench, Command
from harness.places import PROGRAMS
from harness.results import Failure, Row, beside_peer, time_ratio


def _stems_and_lists(bench: Bench, path: Path, copies: int) -> list[Row]:
    """Python works out each answer from the plain words."""
    words = words_of(bench, text.one_copy(path, copies), "-i")
    stems: Counter[str] = Counter()
    for stem, count in zip(
        snowballstemmer.stemmer("english").stemWords(words), words.values(), strict=True
    ):
        stems[stem] += count
    common = Counter(dict(words.most_common(200)))
    chosen = Counter(dict(sorted(words.items())[::3]))
    for name, listed in {"common": common, "chosen": chosen}.items():
        (bench.scratch / name).write_text("\n".join(listed), encoding="utf-8")
    variants = {
        "": words,
        "--language en --stem": stems,
        f"--stop-words {bench.scratch}/common": words - common,
        f"--only-words {bench.scratch}/chosen": chosen,
    }
    labels = ["`count -i`", "`--stem`", "`--stop-words`", "`--only-words`"]
    plain, *others = commands = [
        bench.tuplekit(f"{label}, {path.stem}", f"count --total -i {options} {path.name}")
        for label, options in zip(labels, variants, strict=True)
    ]
    checks = [counts_are(expected, copies) for expected in variants.values()]
    took = bench.race(*zip(checks, ([command] for command in commands), strict=True))
    return [Row(took[c], [time_ratio(took[c], took[plain], 1.5)], took[plain]) for c in others]


def stems_and_lists(bench: Bench) -> list[Row]:
    """What stemming and word lists add to a count, with few and with many distinct words"""
    return [
        *_stems_and_lists(bench, text.bible(), text.BIBLE_COPIES),
        *_stems_and_lists(bench, text.dictionary(), text.DICTIONARY_COPIES),
    ]


def _same_chinese_words(files: dict[str, Path]) -> None:
    """Each of two files has 99% of the other's Chinese words. They cut the rest differently."""

    def counts(path: Path) -> Counter[str]:
        rows = (line.rpartition(",") for line in path.read_text(encoding="utf-8").split("\n"))
        return Counter({w: int(n) for w, _, n in rows if w and all("一" <= c <= "鿿" for c in w)})

    first, second = map(counts, files.values())
    if (first & second).total() <= 0.99 * max(first.total(), second.total()):
        raise Failure(f"{' and '.join(files)} agree on too few Chinese words")


def jieba(bench: Bench) -> list[Row]:
    """Simplified Chinese, cut by jieba's dictionary"""
    path, answer = text.simplified_chinese(), bench.scratch / "jieba.csv"
    ours = bench.tuplekit("`count --language zh`", f"count --total --language zh {path.name}")
    theirs = Command(
        "Python's jieba",
        [[sys.executable, PROGRAMS / "jieba_count.py", path, answer]],
        answer=answer,
        clock=lambda printed: float(printed.read_text()),
    )
    took = bench.race((_same_chinese_words, [theirs, ours]))
    return [beside_peer(took[ours], took[theirs], 10)]
