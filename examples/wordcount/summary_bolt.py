# mypy: allow-subclassing-any, disable-error-code=import-untyped
"""Merges the count tasks' maps, and emits a file's rows when told to."""

from collections import Counter, defaultdict
from typing import Any

from pystorm import Bolt, Tuple


class SummaryBolt(Bolt):
    auto_ack = False

    def initialize(self, conf: dict[str, Any], context: dict[str, Any]) -> None:
        self.counts: defaultdict[tuple[str, int], Counter[str]] = defaultdict(Counter)
        self.totals: dict[tuple[str, int], int] = {}

    def process(self, tup: Tuple) -> None:
        key = (tup.values.path, tup.values.attempt)
        if tup.stream == "totals":
            self.totals[key] = tup.values.words
        elif tup.stream == "report":
            counts = self.counts.pop(key, Counter())
            # A task that was restarted has lost words that it had already acked.
            if counts.total() != self.totals.pop(key, None):
                self.fail(tup)
                return
            for word in sorted(counts, key=lambda word: (-counts[word], word)):
                self.emit([tup.values.path, word, counts[word]])
        else:
            self.counts[key].update(tup.values.counts)
        self.ack(tup)


if __name__ == "__main__":
    SummaryBolt().run()
