"""The child's side of the multilang protocol, for bolt.py and spout.py.

Each child leaves its pid in `pids/`, and adds all that it is sent to
`journal/STAGE.TASK`, one JSON value a line. Both are in the working folder.
"""

import json
import os
import sys
from pathlib import Path


def send(command, **message):
    write({"command": command, **message})


def write(message):
    sys.stdout.write(json.dumps(message) + "\nend\n")
    sys.stdout.flush()


def read():
    text = ""
    while (line := sys.stdin.readline()) != "end\n":
        if not line:
            sys.exit(0)
        text += line
    return json.loads(text)


def first_time(name):
    """True once, however often the child is restarted."""
    try:
        Path(f"{name}.happened").touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


class Component:
    def __init__(self):
        for folder in ["pids", "journal"]:
            Path(folder).mkdir(exist_ok=True)
        Path("pids", str(os.getpid())).touch()
        handshake = read()
        self.context = handshake["context"]
        name = f"{self.context['componentid']}.{self.context['taskid']}"
        self.journal = os.open(Path("journal", name), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self.note(handshake)
        Path(handshake["pidDir"], str(os.getpid())).touch()
        write({"pid": os.getpid()})

    def note(self, message):
        os.write(self.journal, (json.dumps(message) + "\n").encode())

    def messages(self):
        """Every message but the lists of task ids, which are only noted."""
        while True:
            message = read()
            self.note(message)
            if not isinstance(message, list):
                yield message

    def tasks_of(self, stage):
        tasks = self.context["task->component"].items()
        return sorted(int(task) for task, name in tasks if name == stage)
