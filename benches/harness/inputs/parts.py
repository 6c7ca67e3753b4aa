"""Large inputs cut into twenty files each, for Spark to deal out."""

import subprocess
from pathlib import Path

from harness.inputs import generated, text
from harness.inputs.cached import Input, cached


def _in_twenty(name: str, whole: Input) -> Input:
    @cached(name)
    def parts(folder: Path) -> None:
        folder.mkdir()
        split = ["split", "--number=l/20", "--numeric-suffixes", "--additional-suffix=.txt"]
        subprocess.run([*split, whole(), folder / "part-"], check=True)

    return parts


dictionary = _in_twenty("dictionary-20", text.dictionary)
many_keys = _in_twenty("many-keys-20", generated.many_keys)
tenth_of_many_keys = _in_twenty("fewer-keys-20", generated.tenth_of_many_keys)
