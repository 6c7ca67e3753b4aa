"""A spout that emits sentences without end, as the field `line`.

    tuplekit spout -- python3 examples/sentences.py then split then count --every 1s --top 10

It speaks Storm's multilang protocol with no library: JSON messages, each followed by a line `end`.
"""

import json
import os
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

SENTENCES = [
    "the ferry leaves the harbour at dawn",
    "a gull follows the ferry",
    "the baker opens at dawn",
    "bread cools on the sill",
    "a cat watches the gull",
]


def messages() -> Iterator[Any]:
    text = ""
    for line in sys.stdin:
        if line == "end\n":
            yield json.loads(text)
            text = ""
        else:
            text += line


def send(**message: object) -> None:
    print(json.dumps(message), "end", sep="\n", flush=True)


def emit(number: int) -> None:
    """The id says which sentence it was, so a replay needs no memory."""
    sentence = SENTENCES[number % len(SENTENCES)]
    send(command="emit", id=number, tuple=[sentence], need_task_ids=False)


def main() -> None:
    numbers = count()
    for message in messages():
        if "pidDir" in message:
            Path(message["pidDir"], str(os.getpid())).touch()
            send(pid=os.getpid())
            continue
        if message["command"] == "next":
            emit(next(numbers))
        elif message["command"] == "fail":
            emit(int(message["id"]))
        send(command="sync")


if __name__ == "__main__":
    main()
