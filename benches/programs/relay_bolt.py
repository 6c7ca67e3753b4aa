"""The least that a pystorm bolt can do: emit each tuple again, anchored, and ack it."""

from pystorm import Bolt, Tuple


class Relay(Bolt):  # type: ignore[misc]  # pystorm has no types
    def process(self, tup: Tuple) -> None:
        self.emit(list(tup.values))


if __name__ == "__main__":
    Relay().run()
