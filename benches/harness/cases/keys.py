"""Whole lines as keys, where the table outgrows the processor's caches."""

from pathlib import Path

from harness import peers
from harness.answers import same_counts
from harness.inputs import generated
from harness.measure import Bench, fastest
from harness.results import Row, Timing, beside_peer, memory_ratio


def _race(bench: Bench, path: Path) -> tuple[Timing, Timing]:
    ours = bench.tuplekit("`count --by line`", f"count --total --by line {path.name}")
    others = peers.line_counts(bench, path)
    took = bench.race((same_counts, [*others, ours]))
    return took[ours], fastest(took, others)


def many_keys(bench: Bench) -> list[Row]:
    """10 million lines with 5 million distinct keys of 13 bytes"""
    ours, peer = _race(bench, generated.many_keys())
    return [beside_peer(ours, peer, 1.5, memory_ratio(ours, peer, 0.5))]


def long_keys(bench: Bench) -> list[Row]:
    """2 million lines with 1 million distinct keys of 100 bytes"""
    return [beside_peer(*_race(bench, generated.long_keys()), 1.5)]
