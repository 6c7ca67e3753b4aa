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

    def next_tuple(self) -> None:
        if self.waiting:
            self.start("default", 1, str(self.waiting.pop()))

    def ack(self, tup_id: str) -> None:
        stream, attempt, path = tup_id.split(" ", 2)
        if stream in NEXT_ROUND:
            self.start(NEXT_ROUND[stream], int(attempt), path)

    def fail(self, tup_id: str) -> None:
        _, attempt, path = tup_id.split(" ", 2)
        if int(attempt) < ATTEMPTS:
            self.start("default", int(attempt) + 1, path)
        else:
            self.log(f"giving up on {path}", level="error")

    def start(self, stream: str, attempt: int, path: str) -> None:
        self.emit([path, attempt], stream=stream, tup_id=f"{stream} {attempt} {path}")


if __name__ == "__main__":
    FilesSpout().run()
