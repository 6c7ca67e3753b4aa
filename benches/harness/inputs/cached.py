"""Builds an input once. It appears in the cache whole or not at all."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness.places import INPUTS, install

Build = Callable[[Path], None]
Input = Callable[[], Path]


def cached(name: str, *, package: str | None = None) -> Callable[[Build], Input]:
    """Turn a function that writes to a path into one that returns the cached result.

    `package` is the Debian package that the function reads.
    """

    def decorate(build: Build) -> Input:
        def get() -> Path:
            path = INPUTS / name
            if not path.exists():
                print(f"building {path}", file=sys.stderr)
                if package:
                    install("apt", package)
                INPUTS.mkdir(exist_ok=True)
                with tempfile.TemporaryDirectory(dir=INPUTS, prefix=".building-") as folder:
                    draft = Path(folder) / name
                    build(draft)
                    draft.rename(path)
            return path

        return get

    return decorate
