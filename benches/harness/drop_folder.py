"""A drop folder for `watch`, with the `finished` folder that appears beside it."""

import os
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path

from harness.results import Failure


class DropFolder:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.source = root / "source"
        self.finished = root / "finished"
        self.watch = f"watch {shlex.quote(str(self.source))}"
        self.source.mkdir(parents=True)

    def refill(self, fill: Callable[[Path], object]) -> None:
        """Start again, with whatever `fill` puts in the source folder."""
        shutil.rmtree(self._root)
        self.source.mkdir(parents=True)
        fill(self.source)
        # Otherwise tuplekit's first sync would pay for writing the benchmark's own files.
        os.sync()

    def expect_finished(self, files: int) -> None:
        found = len(os.listdir(self.finished)) if self.finished.exists() else 0
        if found != files:
            raise Failure(f"{found} files are in {self.finished}, not {files}")
