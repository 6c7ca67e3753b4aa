"""Usage: kafka_client.py ADDRESS ACTION NAME [ARGUMENT...], where ACTION is a function below.

An independent client, on confluent-kafka. Messages are lines, as `key=value` or `value`.
"""

import sys
import time

from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    KafkaError,
    KafkaException,
    Producer,
    TopicPartition,
    admin,
)

address, action, name, *arguments = sys.argv[1:]
CONFIG = {"bootstrap.servers": address, "log_level": 2}
PATIENCE = 120
client = admin.AdminClient(CONFIG)


def finish(futures):
    for future in futures.values():
        future.result()


def partitions():
    return sorted(client.list_topics(name, PATIENCE).topics[name].partitions)


def create(count, *settings):
    config = dict(setting.split("=") for setting in settings)
    finish(client.create_topics([admin.NewTopic(name, int(count), 1, config=config)]))
    # The broker learns of the topic, and then leads it, a moment after the controller answers.
    ends = {TopicPartition(name, number): admin.OffsetSpec.latest() for number in range(int(count))}
    while True:
        try:
            return finish(client.list_offsets(ends))
        except KafkaException:
            time.sleep(0.05)


def delete():
    finish(client.delete_topics([name]))
    while name in client.list_topics(timeout=PATIENCE).topics:
        time.sleep(0.05)


def delete_before(offset):
    finish(client.delete_records([TopicPartition(name, 0, int(offset))]))


def forbid_group():
    """Lets only another user into the group."""
    where = (admin.ResourceType.GROUP, name, admin.ResourcePatternType.LITERAL)
    rule = ("User:other", "*", admin.AclOperation.ALL, admin.AclPermissionType.ALLOW)
    finish(client.create_acls([admin.AclBinding(*where, *rule)]))
    while not client.describe_acls(admin.AclBindingFilter(*where, *rule)).result():
        time.sleep(0.05)


def delivered(error, _):
    if error:
        sys.exit(str(error))


def produce(*settings):
    """Deals standard input to the partitions in turn. An empty line asks for a flush.

    With a `transactional.id`, the lines `commit` and `abort` each end a transaction.
    """
    config = CONFIG | dict(setting.split("=") for setting in settings)
    producer, count = Producer({"enable.idempotence": True} | config), len(partitions())
    is_transactional = "transactional.id" in config
    if is_transactional:
        producer.init_transactions(PATIENCE)
        producer.begin_transaction()
    for number, line in enumerate(sys.stdin):
        key, _, value = line.removesuffix("\n").rpartition("=")
        if is_transactional and value in ("commit", "abort"):
            producer.flush(PATIENCE)
            getattr(producer, f"{value}_transaction")(PATIENCE)
            producer.begin_transaction()
        elif line == "\n":
            producer.flush(PATIENCE)
            print("flushed", flush=True)
        else:
            producer.produce(name, value, key or None, number % count, on_delivery=delivered)
    sys.exit(producer.flush(PATIENCE))


def consume():
    """Prints all that the topic holds."""
    reading = {"group.id": "client", "enable.partition.eof": True, "fetch.wait.max.ms": 10}
    consumer, left = Consumer(CONFIG | reading), set(partitions())
    consumer.assign([TopicPartition(name, number, OFFSET_BEGINNING) for number in left])
    while left:
        message = consumer.poll(PATIENCE)
        if not message.error():
            key = message.key() + b"=" if message.key() else b""
            print((key + message.value()).decode())
        elif message.error().code() == KafkaError._PARTITION_EOF:
            left.discard(message.partition())
    consumer.close()


globals()[action](*arguments)
