# mypy: allow-subclassing-any, disable-error-code=import-untyped
"""Emits a file's words, then how many there were. pystorm anchors each to the path."""

from pystorm import Bolt, Tuple


class SplitBolt(Bolt):
    def process(self, tup: Tuple) -> None:
        path, attempt = tup.values
        words = 0
        with open(path, encoding="utf-8-sig") as lines:
            for line in lines:
                for word in line.split():
                    self.emit([path, attempt, word])
                    words += 1
        self.emit([path, attempt, words], stream="totals")


if __name__ == "__main__":
    SplitBolt().run()
