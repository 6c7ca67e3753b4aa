"""The children of the random graphs: graph_child.py spout|echo|sink NODE [CONDUCT].

Thousands are started, and importing json would be most of their cost. So messages are cut
as text, which their plain values allow.
"""

import posix
import sys
import time

role, node, *conduct = sys.argv[1:]


def messages():
    for line in sys.stdin:
        if line != "end\n":
            yield line


def member(message, name):
    return message.partition(f'"{name}":"')[2].partition('"')[0]


def send(command, more=""):
    sys.stdout.write(f'{{"command":"{command}"{more}}}\nend\n')


def is_first_time():
    try:
        posix.mkdir(f"trouble{node}")
    except FileExistsError:
        return False
    return True


def bolt(conduct):
    for seen, message in enumerate(incoming):
        if member(message, "stream") == "__heartbeat":
            send("sync")
        else:
            name = member(message, "id")
            values = message[message.index("[") : message.rindex("]") + 1]
            if role == "echo":
                send("emit", f',"tuple":{values},"anchors":["{name}"],"need_task_ids":false')
            if conduct == "Slow" and seen < 8:
                time.sleep(0.03)
            if conduct == "DiesOnce" and seen == 0 and is_first_time():
                sys.exit("a planned death")
            fails = conduct == "FailsOnce" and seen == 0 and is_first_time()
            fails |= conduct == "RefusesPoison" and "poison" in values
            send("fail" if fails else "ack", f',"id":"{name}"')
        sys.stdout.flush()


def spout():
    """Emits the row of each file in its folder, and logs the last answer for each."""
    waiting = sorted(posix.listdir(f"in{node}"))
    attempts = dict.fromkeys(waiting, 0)

    def emit(name):
        attempts[name] += 1
        with open(f"in{node}/{name}") as file:
            row = file.read().split()[1].replace(",", '","')
        send("emit", f',"tuple":["{row}"],"id":"{name}","need_task_ids":false')

    for message in incoming:
        command, name = member(message, "command"), member(message, "id")
        if command == "next" and waiting:
            emit(waiting.pop(0))
        elif command == "fail" and attempts[name] < 8:
            emit(name)
        elif command in ("ack", "fail"):
            with open(f"answers{node}", "a") as log:
                log.write(f"{'finished' if command == 'ack' else 'failed'} {name}\n")
        send("sync")
        sys.stdout.flush()


incoming = messages()
next(incoming)
print(f'{{"pid":{posix.getpid()}}}\nend', flush=True)
if role == "spout":
    spout()
else:
    bolt(*conduct)
