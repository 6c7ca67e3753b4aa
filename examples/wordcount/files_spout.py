# mypy: allow-subclassing-any, disable-error-code=import-untyped
"""Emits each file's path, and starts its next round when the last is acked."""

from pathlib import Path
from typing import Any

from pystorm import Spout

NEXT_ROUND = {"default": "flush", "flush": "report"}
ATTEMPTS = 4


class FilesSpout(Spout):
    def initialize(self, conf: dict[str, Any], context: dict[str, Any]) -> None:
        self.waiting = sorted(Path(conf["folder"]).glob("*.txt"), reverse=True)
        # A file has one message pending at a time, so its path is the message id.
        self.pending: dict[str, tuple[str, int]] = {}

    def next_tuple(self) -> None:
        if self.waiting:
            self.start(str(self.waiting.pop()), "default", 1)

    def ack(self, path: str) -> None:
        stream, attempt = self.pending.pop(path)
        if stream in NEXT_ROUND:
            self.start(path, NEXT_ROUND[stream], attempt)

    def fail(self, path: str) -> None:
        _, attempt = self.pending.pop(path)
        if attempt < ATTEMPTS:
            self.start(path, "default", attempt + 1)
        else:
            self.log(f"giving up on {path}", level="error")

    def start(self, path: str, stream: str, attempt: int) -> None:
        self.pending[path] = (stream, attempt)
        self.emit([path, attempt], stream=stream, tup_id=path)


if __name__ == "__main__":
    FilesSpout().run()
