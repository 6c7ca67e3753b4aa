"""Apache Kafka on 127.0.0.1, and an independent client of it."""

import os
import socket
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from confluent_kafka import KafkaError, Message, Producer
from confluent_kafka.admin import AdminClient
from confluent_kafka.cimpl import NewTopic

from harness.places import CHECKOUT, install
from harness.processes import wait_until
from harness.results import Failure

_HOST = "127.0.0.1"
_PARTITIONS = 2


class Broker:
    def __init__(self, address: str) -> None:
        self.address = address
        self._admin = AdminClient({"bootstrap.servers": address, "log_level": 2})
        self._producer = Producer({"bootstrap.servers": address, "linger.ms": 50, "log_level": 2})

    def create(self, topic: str) -> None:
        self._admin.create_topics([NewTopic(topic, _PARTITIONS, 1)])[topic].result()

    def produce(self, topic: str, lines: Iterable[str]) -> None:
        """Send each line as a message, and wait until the broker has them all."""
        errors = []

        def delivered(error: KafkaError | None, _: Message) -> None:
            if error:
                errors.append(error)

        for number, line in enumerate(lines):
            while len(self._producer) > 20_000:
                self._producer.poll(0.1)
            partition = number % _PARTITIONS
            self._producer.produce(topic, line.encode(), partition=partition, on_delivery=delivered)
        if self._producer.flush(120) or errors:
            raise Failure(f"the broker did not take every message: {errors[:1]}")


def _free_ports(count: int) -> list[int]:
    with ExitStack() as probes:
        bound = [probes.enter_context(socket.create_server((_HOST, 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in bound]


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0


@contextmanager
def running_broker(folder: Path) -> Iterator[Broker]:
    """A broker that keeps its data and its log in `folder`."""
    install("kafka")
    ports = _free_ports(5)
    serve = [str(CHECKOUT / ".ci" / "kafka"), str(folder), *map(str, ports)]
    # With the optimising compiler, which the tests do without. Leaving closes its input.
    with subprocess.Popen(serve, stdin=subprocess.PIPE, env=os.environ | {"KAFKA_JVM": "-Xmx1g"}):
        wait_until("the broker to listen", lambda: all(map(_listening, ports)), seconds=240)
        yield Broker(f"{_HOST}:{ports[1]}")
