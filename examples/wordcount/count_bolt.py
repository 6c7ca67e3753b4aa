# mypy: allow-subclassing-any, disable-error-code=import-untyped
"""Tallies this task's share of each file's words, and hands it on when told to."""

from collections import Counter, defaultdict
from typing import Any

from pystorm import Bolt, Tuple


class CountBolt(Bolt):
    def initialize(self, conf: dict[str, Any], context: dict[str, Any]) -> None:
        self.counts: defaultdict[tuple[str, int], Counter[str]] = defaultdict(Counter)

    def process(self, tup: Tuple) -> None:
        key = (tup.values.path, tup.values.attempt)
        if tup.stream == "flush":
            self.emit([*key, self.counts.pop(key, {})])
        else:
            self.counts[key][tup.values.word] += 1


if __name__ == "__main__":
    CountBolt().run()
