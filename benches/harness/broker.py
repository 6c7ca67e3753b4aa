"""A Kafka-protocol broker (tansu) on 127.0.0.1, with one topic and an independent producer."""

import socket
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from confluent_kafka import KafkaError, Message, Producer

from harness.places import CACHE, install
from harness.processes import started, wait_until
from harness.results import Failure

TOPIC = "lines"

_HOST = "127.0.0.1"
_PARTITIONS = 2


class Broker:
    def __init__(self, address: str) -> None:
        self.address = address
        self._producer = Producer({"bootstrap.servers": address, "linger.ms": 50, "log_level": 4})

    def produce(self, lines: Iterable[str]) -> None:
        """Send each line as a message, and wait until the broker has them all."""
        errors = []

        def delivered(error: KafkaError | None, _: Message) -> None:
            if error:
                errors.append(error)

        for number, line in enumerate(lines):
            while len(self._producer) > 20_000:
                self._producer.poll(0.1)
            partition = number % _PARTITIONS
            self._producer.produce(TOPIC, line.encode(), partition=partition, on_delivery=delivered)
        if self._producer.flush(120) or errors:
            raise Failure(f"the broker did not take every message: {errors[:1]}")


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((_HOST, 0))
        return int(probe.getsockname()[1])


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0


@contextmanager
def running_broker(folder: Path) -> Iterator[Broker]:
    """A broker that keeps its data and its log in `folder`."""
    install("tansu")
    tansu = CACHE / "tansu" / "bin" / "tansu"
    port = _free_port()
    url = f"tcp://{_HOST}:{port}"
    listen = ["--listener-url", url, "--advertised-listener-url", url]
    serve = [str(tansu), "broker", *listen, "--storage-engine", "sqlite://tansu.db"]
    create = [str(tansu), "topic", "create", TOPIC, f"--partitions={_PARTITIONS}", "--broker", url]
    with (
        (folder / "tansu.log").open("wb") as log,
        started([serve], stdout=log, stderr=log, cwd=folder),
    ):
        wait_until("the broker to listen", lambda: _listening(port))
        subprocess.run(create, check=True, stdout=log)
        yield Broker(f"{_HOST}:{port}")
