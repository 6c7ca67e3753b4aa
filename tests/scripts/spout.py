"""A spout that emits each VALUE as a message, and again if it fails."""

import argparse
import itertools
import json
import sys
import time

from component import Component, first_time, read, send

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("values", nargs="*", metavar="VALUE")
parser.add_argument("--endless", action="store_true", help="emit 0, 1, 2 and so on")
parser.add_argument("--ids", type=json.loads, help="the message ids, as a JSON list")
parser.add_argument("--no-ids", action="store_true", help="emit unreliably")
parser.add_argument("--no-replay", action="store_true")
parser.add_argument("--ask-task-ids", action="store_true")
parser.add_argument("--strict", action="store_true", help="task ids must come next")
parser.add_argument("--streams", action="store_true", help="a value names its stream")
parser.add_argument("--trouble", choices=["exit", "hang"], help="once, on `next`")
options = parser.parse_args()

values = map(str, itertools.count()) if options.endless else options.values
fresh = zip(options.ids or itertools.count(), values, strict=False)
pending = {}


def emit(message_id, value):
    pending[message_id] = value
    more = {} if options.no_ids else {"id": message_id}
    if options.streams:
        more["stream"] = value
    if not options.ask_task_ids:
        more["need_task_ids"] = False
    spout.note({"emitted": message_id})
    send("emit", tuple=value.split(","), **more)
    if options.strict and not isinstance(answer := read(), list):
        sys.exit(f"expected task ids, and got {answer}")


spout = Component()
for message in spout.messages():
    command = message["command"]
    if command == "next" and options.trouble and first_time("trouble"):
        if options.trouble == "hang":
            time.sleep(600)
        sys.exit("last words")
    elif command == "next":
        for message_id, value in itertools.islice(fresh, 1):
            emit(message_id, value)
    elif command == "ack":
        del pending[message["id"]]
    elif command == "fail" and not options.no_replay:
        emit(message["id"], pending[message["id"]])
    send("sync")
