"""A bolt that echoes, but kills the process that started it on a tuple that holds `poison`."""

import os
import signal

from component import Component, send

for tup in Component().messages():
    if tup["stream"] == "__heartbeat":
        send("sync")
    elif "poison" in tup["tuple"]:
        os.kill(os.getppid(), signal.SIGKILL)
        break
    else:
        send("emit", tuple=tup["tuple"], anchors=[tup["id"]], need_task_ids=False)
        send("ack", id=tup["id"])
