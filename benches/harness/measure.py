"""Times commands: checks their answers first, then runs them in turn, round after round.

A machine's speed drifts, so only commands that were interleaved may be compared.
"""

import shlex
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.answers import Check
from harness.processes import Argv, started, succeed
from harness.results import Timing


@dataclass(frozen=True, eq=False)
class Command:
    """A pipeline, run in the folder of the inputs."""

    label: str
    pipeline: Sequence[Argv]
    # Where the answer is written, if not to standard output.
    answer: Path | None = None
    # Runs before each run, off the clock.
    prepare: Callable[[], None] | None = None
    # For a command whose start-up is left out: its seconds, from the file of its standard output.
    clock: Callable[[Path], float] | None = None


@dataclass(frozen=True)
class Bench:
    """What a case works with. `scratch` is its own, and is removed afterwards."""

    binary: Path
    scratch: Path
    rounds: int
    all_peers: bool
    soak_minutes: float

    def pipeline(self, line: str) -> list[Argv]:
        """The processes of a line such as `split a.txt | count`, each being tuplekit."""
        return [[self.binary, *shlex.split(stages)] for stages in line.split(" | ")]

    def tuplekit(self, label: str, line: str) -> Command:
        return Command(label, self.pipeline(line))

    def race(self, *heats: tuple[Check | None, Sequence[Command]]) -> dict[Command, Timing]:
        """Median time and highest peak memory of each command. A heat shares one answer."""
        commands = [command for _, heat in heats for command in heat]
        outputs = {c: self.scratch / f"output-{n}" for n, c in enumerate(commands)}
        # This first run also brings the input into the page cache.
        for check, heat in heats:
            for command in heat:
                self.run(command, outputs[command])
            if check:
                check({command.label: command.answer or outputs[command] for command in heat})
        runs: dict[Command, list[tuple[float, float]]] = {command: [] for command in commands}
        for _ in range(self.rounds):
            for command in commands:
                runs[command].append(self.run(command, outputs[command]))
        return {
            command: Timing(
                command.label,
                statistics.median(seconds for seconds, _ in samples),
                max(mib for _, mib in samples),
            )
            for command, samples in runs.items()
        }

    def run(self, command: Command, output: Path) -> tuple[float, float]:
        """One run's seconds, and the sum of its processes' peak MiB."""
        output.unlink(missing_ok=True)
        if command.answer:
            command.answer.unlink(missing_ok=True)
        if command.prepare:
            command.prepare()
        # A child's peak counts the process that it was forked from, so that must be a small one.
        peaks = [self.scratch / f"peak-{n}" for n in range(len(command.pipeline))]
        metered: list[Argv] = [
            ["time", "--format=%M", f"--output={peak}", *argv]
            for peak, argv in zip(peaks, command.pipeline, strict=True)
        ]
        log = self.scratch / "stderr"
        with output.open("wb") as stdout, log.open("wb") as stderr:
            start = time.perf_counter()
            with started(metered, stdout=stdout, stderr=stderr) as processes:
                succeed(processes, log)
            seconds = time.perf_counter() - start
        if command.clock:
            seconds = command.clock(output)
        return seconds, sum(int(peak.read_text()) for peak in peaks) / 1024


def fastest(timings: dict[Command, Timing], peers: Sequence[Command]) -> Timing:
    return min((timings[peer] for peer in peers), key=lambda timing: timing.seconds)
