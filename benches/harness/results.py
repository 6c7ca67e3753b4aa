"""What a case finds: rows of figures, each held to its targets."""

from dataclasses import dataclass
from typing import Literal


class Failure(Exception):
    """A command failed or gave a wrong answer, so its case has no figures."""


@dataclass(frozen=True)
class Timing:
    label: str
    seconds: float
    mib: float | None = None


@dataclass(frozen=True)
class Figure:
    """A measured value and its target, if it has one. `unit` follows the number as written."""

    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool | None:
        if self.at_least is not None:
            return self.value >= self.at_least
        if self.at_most is not None:
            return self.value <= self.at_most
        return None


@dataclass(frozen=True)
class Row:
    """One line of the table. `against` is the baseline, which `is_peer` if it is another tool."""

    ours: Timing
    figures: list[Figure]
    against: Timing | None = None
    is_peer: bool = False

    @property
    def verdict(self) -> Literal["met", "missed", ""]:
        outcomes = {figure.met for figure in self.figures}
        return "missed" if False in outcomes else "met" if True in outcomes else ""


def beside_peer(ours: Timing, peer: Timing, times: float, *more: Figure) -> Row:
    """A row whose target is to be `times` as fast as the peer."""
    speed = Figure("speed", peer.seconds / ours.seconds, "×", at_least=times)
    return Row(ours, [speed, *more], peer, is_peer=True)


def time_ratio(ours: Timing, baseline: Timing, at_most: float) -> Figure:
    return Figure("time", ours.seconds / baseline.seconds, "×", at_most=at_most)


def memory_ratio(ours: Timing, baseline: Timing, at_most: float, name: str = "memory") -> Figure:
    return Figure(name, _peak(ours) / _peak(baseline), "×", at_most=at_most)


def memory_under(ours: Timing, mib: float) -> Figure:
    return Figure("memory", _peak(ours), " MiB", at_most=mib)


def _peak(timing: Timing) -> float:
    if timing.mib is None:
        raise ValueError(f"the memory of {timing.label} was not measured")
    return timing.mib


# The target for "no more memory". Two runs of one command differ by a few per cent.
LEVEL = 1.1
