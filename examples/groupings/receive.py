"""A bolt that acks every tuple and emits nothing."""

from multilang import messages, send

for message in messages():
    if message["stream"] == "__heartbeat":
        send(command="sync")
    else:
        send(command="ack", id=message["id"])
