"""As much of Storm's multilang protocol as a small component needs."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def send(**message: object) -> None:
    print(json.dumps(message), "end", sep="\n", flush=True)


def messages() -> Iterator[Any]:
    """Answers the handshake, then yields each message until the input ends."""
    text = ""
    for line in sys.stdin:
        if line != "end\n":
            text += line
            continue
        message, text = json.loads(text), ""
        if "pidDir" in message:
            Path(message["pidDir"], str(os.getpid())).touch()
            send(pid=os.getpid())
        else:
            yield message
