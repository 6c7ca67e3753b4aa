#!/usr/bin/env python3
"""Stands in for `spark-submit`: runs the real driver on lists, so that a test needs no Java."""

import runpy
import sys
from types import SimpleNamespace


class Dataset:
    def __init__(self, partitions):
        self.partitions = [list(partition) for partition in partitions]

    def mapPartitionsWithIndex(self, work):
        return Dataset(work(index, iter(part)) for index, part in enumerate(self.partitions))

    def mapPartitions(self, work):
        return self.mapPartitionsWithIndex(lambda _, part: work(part))

    def values(self):
        return self.mapPartitions(lambda part: (value for _, value in part))

    def partitionBy(self, count, place):
        # A shuffle keeps no order.
        pairs = self.collect()[::-1]
        return Dataset([p for p in pairs if place(p[0]) % count == n] for n in range(count))

    def collect(self):
        return [item for partition in self.partitions for item in partition]

    toLocalIterator = collect

    def persist(self, _):
        pass


context = SimpleNamespace(
    defaultParallelism=3,
    parallelize=lambda items, _: Dataset([item] for item in items),
    stop=lambda: None,
)
binary = sys.argv[sys.argv.index("--files") + 1]
sys.modules["pyspark"] = SimpleNamespace(
    SparkContext=lambda: context,
    SparkFiles=SimpleNamespace(get=lambda _: binary),
    StorageLevel=SimpleNamespace(DISK_ONLY=None),
)
sys.argv = sys.argv[-2:]
runpy.run_path(sys.argv[0], run_name="__main__")
