"""Sends each line of standard input to the topic `t`, to its partitions in turn."""

import sys

from confluent_kafka import Producer

address, partitions = sys.argv[1], int(sys.argv[2])
producer = Producer({"bootstrap.servers": address, "linger.ms": 5, "log_level": 2})


def delivered(error, _):
    if error:
        sys.exit(str(error))


for number, line in enumerate(sys.stdin.buffer):
    if line == b"\n":
        # An empty line asks for what came before it to be delivered now.
        producer.flush(60)
    else:
        producer.produce("t", line[:-1], partition=number % partitions, on_delivery=delivered)
sys.exit(producer.flush(60))
