"""A last stage that uses only docs/protocol.md: prints each unit's number of words, and acks it.

A unit that holds the word "poison" is failed for good, and one that holds "flaky" is failed with
a request to try again.
"""

import fcntl
import json
import socket
import sys
import zlib

stream = sys.stdin.buffer
fcntl.flock(stream, fcntl.LOCK_SH)


def read_frame():
    crc, text = stream.readline().rstrip(b"\n").split(b" ", 1)
    assert int(crc, 16) == zlib.crc32(text)
    frame = json.loads(text)
    if "crc" in frame:
        frame["payload"] = stream.read(frame["bytes"])
        assert frame["crc"] == zlib.crc32(frame["payload"])
    return frame


def values(frame):
    """The values of a `rows` frame with one field."""
    payload, size, rows = frame["payload"], frame["length_size"], frame["rows"]
    lengths = len(payload) - rows * (size + 8 * frame["places"])
    start = 0
    for at in range(lengths, lengths + rows * size, size):
        end = start + (int.from_bytes(payload[at : at + size], "little") & 0x7FFFFFFF)
        yield payload[start:end]
        start = end


assert stream.readline().endswith(b"\xf5\0tuplekit frames 1\n")
address = read_frame()["acks"]
link = socket.socket(socket.AF_UNIX)
link.connect(address["socket"])
link.sendall(f"hello {address['token']}\n".encode())

names, texts = {}, {}
while (frame := read_frame())["frame"] != "end":
    kind, unit = frame["frame"], frame.get("id")
    if kind == "open":
        names[unit], texts[unit] = frame["name"], b""
    elif kind == "text":
        texts[unit] += frame["payload"]
    elif kind == "rows":
        texts[unit] += b" ".join(values(frame)) + b" "
    elif kind == "seal":
        words = texts.pop(unit).split()
        print(names.pop(unit), len(words), flush=True)
        answer = f"ack {unit}"
        for word, remedy in (("poison", "none"), ("flaky", "retry")):
            if word.encode() in words:
                cause = {"message": f"it is {word}", "remedy": remedy}
                answer = f"fail {unit} {json.dumps(cause)}"
        link.sendall(f"{answer}\n".encode())
fcntl.flock(stream, fcntl.LOCK_UN)
