"""The PySpark driver of `tuplekit submit`.

It deals files to executors, which run tuplekit on them, and carries what tuplekit writes as opaque
chunks: through the shuffle for a total, and at last into the spool folder on this machine.
"""

import fcntl
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from pyspark import SparkContext, SparkFiles, StorageLevel

CHUNK_BYTES = 1 << 20
# The driver holds this many chunks at a time, however large the result is.
CHUNKS_A_FETCH = 8
BYTES_A_TASK = 128 << 20
# Executors are taken to have come once no core has been added for this long.
SETTLING_SECONDS = 1.0
OTHER_RESULT = (
    "Spark ran a task again after losing an executor, and it gave another result, so the "
    "results cannot be joined; run the job again"
)

# The file that it is part of, its position there, and its bytes.
Chunk = tuple[str, int, bytes]


def chunks_of(path: Path, name: str) -> Iterator[Chunk]:
    with path.open("rb") as file:
        while data := file.read(CHUNK_BYTES):
            yield name, file.tell() - len(data), data


def chunks_below(folder: Path, kind: str) -> Iterator[Chunk]:
    for path in sorted(folder.glob(f"{kind}/*")):
        yield from chunks_of(path, f"{kind}/{path.name}")


def write_chunks(chunks: Iterable[Chunk], folder: Path) -> None:
    for name, position, data in chunks:
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        with path.open("r+b" if path.exists() else "wb") as file:
            file.seek(position)
            file.write(data)


def run_shard(job: dict[str, Any], folder: Path, **work: Any) -> int:
    """Runs tuplekit. Exit code 1 is a result; any other failure has Spark try the task again."""
    order = folder / "order.json"
    order.write_text(json.dumps({"chain": job["chain"], "directory": job["directory"], **work}))
    command = [SparkFiles.get("tuplekit"), "shard", str(order)]
    with (folder / "frames").open("wb") as frames, (folder / "stderr").open("wb") as log:
        code = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=frames, stderr=log).wait()
    # The loader exits 1 too, where the binary cannot start.
    if code not in (0, 1) or not (folder / "ended").exists():
        said = (folder / "stderr").read_text(errors="replace")[-2000:]
        raise RuntimeError(f"tuplekit ended with code {code} on an executor: {said}")
    return code


def chunk_hash(chunk: Chunk) -> bytes:
    name, position, data = chunk
    return hashlib.sha256(f"{name}:{position}:".encode() + data).digest()


def digest(hashes: Iterable[bytes]) -> tuple[int, str]:
    """The number of hashes, and one hash of them all in their order."""
    listed = list(hashes)
    return len(listed), hashlib.sha256(b"".join(listed)).hexdigest()


def read_files(
    job: dict[str, Any], buckets: int, index: int, groups: Iterable[list[Any]]
) -> Iterator[tuple[int, Chunk]]:
    """Each chunk goes with its bucket. Those for the spool pass through bucket 0 as they are."""
    for files in groups:
        with tempfile.TemporaryDirectory() as name:
            folder, task = Path(name).resolve(), f"{index:08}"
            share = {"scatter": {"to": str(folder), "buckets": buckets}} if buckets else None
            if run_shard(job, folder, files=files, share=share):
                # Every bucket hears of it, so that they can be shown to agree.
                _, said = digest(map(chunk_hash, chunks_of(folder / "stderr", "log")))
                for bucket in range(max(buckets, 1)):
                    yield bucket, (f"failed/{task}", 0, said.encode())
            for file, kind in (("stderr", "log"), ("ended", "accounts"), ("frames", "frames")):
                yield from ((0, chunk) for chunk in chunks_of(folder / file, f"{kind}/{task}"))
            for bucket in range(buckets):
                for chunk in chunks_of(folder / str(bucket), f"parts/{task}"):
                    yield bucket, chunk


def reduce_bucket(
    job: dict[str, Any], index: int, pairs: Iterable[tuple[int, Chunk]]
) -> Iterator[Chunk]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        # A shuffle keeps no order, and a bucket that is reduced again must give the same chunks.
        write_chunks((chunk for _, chunk in pairs), folder)
        failed = list(chunks_below(folder, "failed"))
        yield f"failures_seen/{digest(map(chunk_hash, failed))[1]}", 0, b""
        if index == 0:
            yield from failed
            yield from chunks_below(folder, "log")
            yield from chunks_below(folder, "accounts")
        share = {"reduce": {"from": str(folder / "parts"), "to": str(folder / "rows")}}
        if run_shard(job, folder, files=[], share=share):
            raise RuntimeError((folder / "stderr").read_text(errors="replace"))
        yield from chunks_of(folder / "rows", f"rows/{index:08}")


def deal(files: list[Any], count: int) -> list[list[Any]]:
    """Runs of neighbouring files of about equal size, so that results keep their order."""
    weights = [file["size"] + 4096 for file in files]
    groups: list[list[Any]] = [[] for _ in range(count)]
    before, total = 0, sum(weights)
    for file, weight in zip(files, weights):  # noqa: B905 (a cluster's Python may be 3.9)
        groups[(before + weight // 2) * count // total].append(file)
        before += weight
    return [group for group in groups if group] or [[]]


def number_chunks(
    digests: list[tuple[int, str]], index: int, chunks: Iterable[Chunk]
) -> Iterator[tuple[int, Chunk]]:
    """Fetches may read different runs of one task, so each run must equal the first."""
    start, seen = sum(count for count, _ in digests[:index]), []
    for number, chunk in enumerate(chunks, start):
        seen.append(chunk_hash(chunk))
        yield number, chunk
    if digest(seen) != digests[index]:
        raise RuntimeError(OTHER_RESULT)


def spool(result: Any, folder: Path) -> None:
    result.persist(StorageLevel.DISK_ONLY)
    digests = result.mapPartitions(lambda chunks: [digest(map(chunk_hash, chunks))]).collect()
    sizes = [count for count, _ in digests]
    if max(sizes) > CHUNKS_A_FETCH:
        numbered = result.mapPartitionsWithIndex(partial(number_chunks, digests))
        fetches = sum(sizes) // CHUNKS_A_FETCH + 1
        result = numbered.partitionBy(fetches, lambda number: number // CHUNKS_A_FETCH).values()
    write_chunks(result.toLocalIterator(), folder)


def stop_when_abandoned(context: SparkContext, folder: Path) -> None:
    """`submit` holds the spool's lock while it lives. After that, no one will read the result."""
    with suppress(FileNotFoundError), (folder / "lock").open("rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
    shutil.rmtree(folder, ignore_errors=True)
    try:
        context.stop()
    finally:
        os._exit(1)


def wait_for_cores(context: SparkContext, folder: Path) -> int:
    """A standalone cluster starts a job before its executors have registered, with 2 for its
    cores. A first task waits for one of them, and the others come about as fast."""
    context.parallelize([0], 1).collect()
    (folder / "has_executor").touch()
    cores = 0
    while cores < context.defaultParallelism:
        cores = context.defaultParallelism
        if not re.fullmatch(r"local(\[.*\])?", context.master or ""):
            time.sleep(SETTLING_SECONDS)
    return cores


def main(folder: Path) -> None:
    job = json.loads((folder / "job.json").read_text())
    files = job.pop("files")
    context = SparkContext()
    threading.Thread(target=stop_when_abandoned, args=(context, folder), daemon=True).start()
    try:
        # `--files` would replace the user's own `spark.files`.
        context.addFile(str(folder / "tuplekit"))
        size = sum(file["size"] for file in files)
        tasks = max(wait_for_cores(context, folder), size // BYTES_A_TASK)
        groups = deal(files, tasks)
        buckets = min(tasks, 128) if job["is_total"] else 0
        dealt = context.parallelize(groups, len(groups))
        read = dealt.mapPartitionsWithIndex(partial(read_files, job, buckets))
        if buckets:
            shuffled = read.partitionBy(buckets, lambda bucket: bucket)
            spool(shuffled.mapPartitionsWithIndex(partial(reduce_bucket, job)), folder)
            if len(os.listdir(folder / "failures_seen")) > 1:
                raise RuntimeError(OTHER_RESULT)
        else:
            spool(read.values(), folder)
    finally:
        context.stop()
    (folder / "done").touch()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
