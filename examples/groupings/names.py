"""A spout that emits one name eight times and another twice."""

from multilang import messages, send

waiting = list(enumerate(["ada"] * 8 + ["grace"] * 2))

for message in messages():
    if message["command"] == "next" and waiting:
        number, name = waiting.pop(0)
        send(command="emit", id=number, tuple=[name], need_task_ids=False)
    send(command="sync")
