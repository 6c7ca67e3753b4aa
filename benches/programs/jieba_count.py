"""Counts words with jieba, without its HMM: jieba_count.py TEXT OUTPUT.

Prints the seconds taken. The clock starts once jieba has loaded its dictionary.
"""

import sys
import time
from collections import Counter

import jieba


def main() -> None:
    jieba.initialize()
    start = time.perf_counter()
    counts: Counter[str] = Counter()
    with open(sys.argv[1], encoding="utf-8") as text:
        for line in text:
            counts.update(jieba.cut(line, HMM=False))
    with open(sys.argv[2], "w", encoding="utf-8") as output:
        output.writelines(f"{word},{n}\n" for word, n in counts.most_common() if word.isalnum())
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
