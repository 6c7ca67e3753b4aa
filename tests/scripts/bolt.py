"""Usage: bolt.py BEHAVIOUR [ARGUMENT...], where BEHAVIOUR is a method of Bolt."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from component import Component, first_time, send


def emit(values, *anchors, **more):
    ids = [anchor["id"] for anchor in anchors]
    send("emit", tuple=values, anchors=ids, **{"need_task_ids": False, **more})


def ack(tup):
    send("ack", id=tup["id"])


def hang():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    Path("hanging").touch()
    time.sleep(600)


class Bolt(Component):
    def __init__(self):
        super().__init__()
        self.seen = set()
        self.kept = []

    def run(self, behaviour, *arguments):
        for tup in self.messages():
            if tup["stream"] == "__heartbeat":
                send("sync")
                self.release()
            else:
                getattr(self, behaviour)(tup, *arguments)

    def sink(self, tup):
        ack(tup)

    def echo(self, tup):
        emit(tup["tuple"], tup)
        ack(tup)

    def constant(self, tup, values):
        emit(json.loads(values), tup)
        ack(tup)

    def unanchored(self, tup):
        emit(tup["tuple"])
        ack(tup)

    def ask_task_ids(self, tup):
        send("emit", tuple=tup["tuple"], anchors=[tup["id"]])
        ack(tup)

    def by_stream(self, tup):
        """Emits on the stream that the first value names."""
        emit(tup["tuple"], tup, stream=tup["tuple"][0])
        ack(tup)

    def direct(self, tup, stage):
        """Emits to the task of `stage` whose index is the first value."""
        emit(tup["tuple"], tup, task=self.tasks_of(stage)[int(tup["tuple"][0])])
        ack(tup)

    def chatty(self, tup):
        send("log", msg="a remark", level=2)
        send("metrics", name="seen", params=1)
        send("sync")
        self.echo(tup)

    def flood(self, tup):
        sys.stderr.write("noise on standard error\n" * 20_000)
        self.echo(tup)

    def slow(self, tup, seconds):
        time.sleep(float(seconds))
        self.echo(tup)

    def mute(self, tup):
        """Answers heartbeats, and nothing else."""

    def gate(self, tup):
        """Keeps tuples unanswered until there is a file called `open`."""
        self.kept.append(tup)
        self.release()

    def release(self):
        while self.kept and Path("open").exists():
            ack(self.kept.pop(0))

    def pairs(self, tup):
        """Joins every two tuples into one that is anchored to both."""
        self.kept.append(tup)
        if len(self.kept) == 2:
            emit(["+".join(kept["tuple"][0] for kept in self.kept)], *self.kept)
            while self.kept:
                ack(self.kept.pop(0))

    def on_tick(self, tup):
        """Keeps tuples until a tick, as a batching bolt does."""
        if tup["stream"] != "__tick":
            self.kept.append(tup)
            return
        while self.kept:
            self.echo(self.kept.pop(0))
        ack(tup)

    def tally(self, tup):
        """Acks at once, and on a tick emits how many tuples have come since the last."""
        if tup["stream"] != "__tick":
            self.kept.append(tup)
        elif self.kept:
            if ["boom"] in [kept["tuple"] for kept in self.kept]:
                sys.exit("last words")
            emit([len(self.kept)])
            self.kept.clear()
        ack(tup)

    def to_task_zero(self, tup):
        emit(tup["tuple"], tup, task=0)
        ack(tup)

    def lone_anchor(self, tup):
        send("emit", tuple=tup["tuple"], anchors=tup["id"], need_task_ids=False)
        ack(tup)

    def ack_twice(self, tup):
        ack(tup)
        ack(tup)

    def late(self, tup):
        """Echoes a value only when it comes again, and then for both of its tuples."""
        earlier = [kept for kept in self.kept if kept["tuple"] == tup["tuple"]]
        self.kept.append(tup)
        for kept in [*earlier, tup] if earlier else []:
            self.echo(kept)
            self.kept.remove(kept)

    def fail_first(self, tup):
        """Emits every tuple, and then fails it if it has not been seen before."""
        key = json.dumps(tup["tuple"])
        emit(tup["tuple"], tup)
        send("ack" if key in self.seen else "fail", id=tup["id"])
        self.seen.add(key)

    def once(self, tup, trouble):
        """Like `always`, for the first `boom` only."""
        if "boom" in tup["tuple"] and not first_time("boom"):
            self.echo(tup)
        else:
            self.always(tup, trouble)

    def always(self, tup, trouble):
        """Echoes, but makes trouble in place of acking a tuple that holds `boom`."""
        if "boom" not in tup["tuple"]:
            self.echo(tup)
            return
        emit(tup["tuple"], tup)
        if trouble == "fail":
            send("fail", id=tup["id"])
        elif trouble == "complain":
            send("error", msg="boom is no number")
            send("fail", id=tup["id"])
        elif trouble == "ask-and-fail":
            send("emit", tuple=tup["tuple"], anchors=[tup["id"]])
            send("fail", id=tup["id"])
        elif trouble == "raise":
            # What pystorm sends on an exception.
            send("log", msg="Exception in Bolt.run()", level=4)
            send("error", msg="ValueError: cannot digest boom")
            send("sync")
            send("fail", id=tup["id"])
            sys.exit(1)
        elif trouble == "exit":
            sys.exit("last words")
        elif trouble == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        elif trouble == "hang":
            hang()
        elif trouble == "hang-with-helper":
            helper = subprocess.Popen(["sleep", "600"])
            Path("pids", str(helper.pid)).touch()
            hang()
        elif trouble == "rubbish":
            print("this is not JSON\nend", flush=True)
        elif trouble == "print":
            print("a stray line from debugging", flush=True)
            ack(tup)
        elif trouble == "endless":
            while True:
                sys.stdout.write("[0," * 10_000)
        else:
            raise ValueError(trouble)


Bolt().run(*sys.argv[1:])
