"""Compares words with those of the libraries that define them.

word_oracles.py stems [CODE NAME]...    a sample of words in each language, or in these
word_oracles.py chinese FILE            the counts of Chinese words in FILE
"""

import gzip
import logging
import os
import random
import re
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path

VOCABULARIES = Path(os.environ.get("SNOWBALL_DATA", "/usr/share/snowball/data"))
SAMPLE = int(os.environ.get("TUPLEKIT_FUZZ", "1000"))
# Snowball has changed its Finnish stemmer since 3.0, so that is compared only when named.
LANGUAGES = """
    ar arabic ca catalan da danish de german el greek en english eo esperanto es spanish
    et estonian eu basque fr french ga irish hi hindi hu hungarian hy armenian id indonesian
    it italian lt lithuanian ne nepali nl dutch no norwegian pl polish pt portuguese ro romanian
    ru russian sr serbian sv swedish ta tamil tr turkish yi yiddish
""".split()


def split(text, *options):
    command = ["tuplekit", "split", "--to", "lines", *options]
    return subprocess.check_output(command, input=text.encode()).decode().split("\n")[:-1]


def vocabulary(name, stemmer):
    """Snowball's own test words. Where Debian has none, they are made of the stemmer's affixes."""
    for path in (VOCABULARIES / name).glob("voc.txt*"):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            words = file.read(4 << 20).decode(errors="ignore").split()
        return words[:: max(1, len(words) // SAMPLE)]
    tables = [table for key, table in vars(type(stemmer)).items() if key.startswith("a_")]
    affixes = [among.s for table in tables for among in table if among.s.isalpha()]
    draw = random.Random(16)
    return ["".join(draw.choices(affixes, k=draw.randint(1, 4))) for _ in range(SAMPLE)]


def stems(*named):
    import snowballstemmer

    languages = named or LANGUAGES
    for code, name in zip(languages[::2], languages[1::2], strict=True):
        stemmer = snowballstemmer.stemmer(name)
        words = vocabulary(name, stemmer)
        ours = split("\n".join(words), "--words", "whitespace", "--language", code, "--stem")
        theirs = stemmer.stemWords(words)
        wrong = [(w, a, b) for w, a, b in zip(words, ours, theirs, strict=True) if a != (b or w)]
        if wrong:
            print(f"{name}: {len(wrong)} stems differ, as in {wrong[:3]}", file=sys.stderr)
        else:
            print(f"{name}: {len(words)} stems agree")


def chinese(path):
    with warnings.catch_warnings(action="ignore"):
        import jieba

    def counts(words):
        return Counter(word for word in words if re.fullmatch("[\u4e00-\u9fff]+", word))

    jieba.setLogLevel(logging.ERROR)
    # Colour codes within a word would cut it for jieba.
    text = re.sub(r"\x1b\[[0-9;]*m", "", Path(path).read_text(encoding="utf-8"))[: 300 * SAMPLE]
    ours, theirs = counts(split(text, "--language", "zh")), counts(jieba.cut(text, HMM=False))
    share = (ours & theirs).total() / max(ours.total(), theirs.total())
    if share < 0.99:
        sys.exit(f"only {share:.2%} agree; jieba also has {(theirs - ours).most_common(5)}")
    print(f"{share:.3%} of {theirs.total()} words agree")


if __name__ == "__main__":
    {"stems": stems, "chinese": chinese}[sys.argv[1]](*sys.argv[2:])
