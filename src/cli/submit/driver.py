"""The PySpark driver of `tuplekit submit`.

It deals files to executors, which run tuplekit on them, and carries what tuplekit writes as opaque
chunks: through the shuffle for a total, and at last into the spool folder on this machine.
"""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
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

# The file that it is part of, its position there, and its bytes.
Chunk = tuple[str, int, bytes]


def chunks_of(path: Path, name: str) -> Iterator[Chunk]:
    with path.open("rb") as file:
        while data := file.read(CHUNK_BYTES):
            yield name, file.tell() - len(data), data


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
    with (folder / "frames").open("wb") as frames, (folder / "log").open("wb") as log:
        code = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=frames, stderr=log).wait()
    if code not in (0, 1):
        said = (folder / "log").read_text(errors="replace")[-2000:]
        raise RuntimeError(f"tuplekit ended with code {code} on an executor: {said}")
    return code


def read_files(
    job: dict[str, Any], buckets: int, index: int, groups: Iterable[list[Any]]
) -> Iterator[tuple[int, Chunk]]:
    """Each chunk goes with its bucket. Those for the spool pass through bucket 0 as they are."""
    for files in groups:
        with tempfile.TemporaryDirectory() as name:
            folder, task = Path(name).resolve(), f"{index:08}"
            share = {"scatter": {"to": str(folder), "buckets": buckets}} if buckets else None
            if run_shard(job, folder, files=files, share=share):
                yield 0, (f"failed/{task}", 0, b"")
            for kind in ("log", "frames"):
                yield from ((0, chunk) for chunk in chunks_of(folder / kind, f"{kind}/{task}"))
            for bucket in range(buckets):
                for chunk in chunks_of(folder / str(bucket), f"parts/{task}"):
                    yield bucket, chunk


def reduce_bucket(
    job: dict[str, Any], index: int, pairs: Iterable[tuple[int, Chunk]]
) -> Iterator[Chunk]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for _, chunk in pairs:
            if chunk[0].startswith("parts/"):
                write_chunks([chunk], folder)
            else:
                yield chunk
        share = {"reduce": {"from": str(folder / "parts"), "to": str(folder / "rows")}}
        if run_shard(job, folder, files=[], share=share):
            raise RuntimeError((folder / "log").read_text(errors="replace"))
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


def spool(result: Any, folder: Path) -> None:
    result.persist(StorageLevel.DISK_ONLY)
    sizes = result.mapPartitions(lambda chunks: [sum(1 for _ in chunks)]).collect()
    if max(sizes) > CHUNKS_A_FETCH:
        starts = [sum(sizes[:index]) for index in range(len(sizes))]
        numbered = result.mapPartitionsWithIndex(lambda index, part: enumerate(part, starts[index]))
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


def main(folder: Path) -> None:
    job = json.loads((folder / "job.json").read_text())
    files = job.pop("files")
    context = SparkContext()
    threading.Thread(target=stop_when_abandoned, args=(context, folder), daemon=True).start()
    try:
        size = sum(file["size"] for file in files)
        tasks = max(context.defaultParallelism, size // BYTES_A_TASK)
        groups = deal(files, tasks)
        buckets = min(tasks, 128) if job["is_total"] else 0
        dealt = context.parallelize(groups, len(groups))
        read = dealt.mapPartitionsWithIndex(partial(read_files, job, buckets))
        if buckets:
            shuffled = read.partitionBy(buckets, lambda bucket: bucket)
            spool(shuffled.mapPartitionsWithIndex(partial(reduce_bucket, job)), folder)
        else:
            spool(read.values(), folder)
    finally:
        context.stop()
    (folder / "done").touch()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
