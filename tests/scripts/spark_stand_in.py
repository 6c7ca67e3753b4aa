#!/usr/bin/env python3
"""Stands in for `spark-submit`: runs the real driver on lists, so that a test needs no Java.

STAND_IN_BINARY is run in place of the binary that was sent. Under STAND_IN_LOSSES an executor
is lost after every step, so each task is run again whenever its result is needed.
"""

import os
import runpy
import sys
from functools import cache
from types import SimpleNamespace


class Dataset:
    def __init__(self, count, compute):
        self.count = count
        self.compute = lambda index: list(compute(index))
        if "STAND_IN_LOSSES" not in os.environ:
            self.compute = cache(self.compute)

    def mapPartitionsWithIndex(self, work):
        return Dataset(self.count, lambda index: work(index, iter(self.compute(index))))

    def mapPartitions(self, work):
        return self.mapPartitionsWithIndex(lambda _, part: work(part))

    def values(self):
        return self.mapPartitions(lambda part: (value for _, value in part))

    def partitionBy(self, count, place):
        def part(index):
            # A shuffle keeps no order.
            return (pair for pair in self.collect()[::-1] if place(pair[0]) % count == index)

        return Dataset(count, part)

    def collect(self):
        return [item for index in range(self.count) for item in self.compute(index)]

    toLocalIterator = collect

    def persist(self, _):
        pass


class Context:
    """As on a standalone cluster, it has too few cores until a task has run."""

    master = "local[3]"
    defaultParallelism = 2

    def parallelize(self, items, _):
        self.defaultParallelism = 3
        return Dataset(len(items), lambda index: [items[index]])

    def addFile(self, path):
        files[os.path.basename(path)] = path

    def stop(self):
        pass


files = {}
if "--files" in sys.argv:
    Context().addFile(sys.argv[sys.argv.index("--files") + 1])
sys.modules["pyspark"] = SimpleNamespace(
    SparkContext=Context,
    SparkFiles=SimpleNamespace(get=lambda name: os.environ.get("STAND_IN_BINARY", files[name])),
    StorageLevel=SimpleNamespace(DISK_ONLY=None),
)
sys.argv = sys.argv[-2:]
runpy.run_path(sys.argv[0], run_name="__main__")
