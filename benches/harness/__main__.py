"""Times tuplekit beside its peers, after checking that their answers agree.

Exits 1 if a command failed or an answer was wrong. A missed target is only reported.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import catalogue
from harness.measure import Bench
from harness.places import CACHE, CHECKOUT, INPUTS
from harness.report import table
from harness.report.publish import publish
from harness.results import Failure, Row


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="cases, groups or `all` (default: quick groups)")
    add("--list", action="store_true", help="list the cases and their groups")
    add("--binary", type=Path, metavar="PATH", help="time this binary; do not build one")
    add("--rounds", type=int, default=3, metavar="N", help="timed runs of a command (default: 3)")
    add("--all-peers", action="store_true", help="also run peers known to be far from the fastest")
    add("--soak-minutes", type=float, default=10, metavar="N", help="soak length (default: 10)")
    add("--publish", action="store_true", help="make this run the figures of docs/performance.md")
    return parser


def _build() -> Path:
    build = ["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics"]
    messages = map(json.loads, subprocess.check_output(build, cwd=CHECKOUT).splitlines())
    [binary] = [message["executable"] for message in messages if message.get("executable")]
    return Path(binary)


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if options.list:
        print(catalogue.listing())
        return 0
    if options.rounds < 1 or options.soak_minutes < 0.5:
        parser.error("--rounds must be at least 1, and --soak-minutes at least 0.5")
    if options.binary and not options.binary.is_file():
        parser.error(f"there is no binary at {options.binary}")
    try:
        cases = catalogue.select(options.names)
    except KeyError as unknown:
        parser.error(f"no case or group is called {unknown}; see --list")
    binary = options.binary.resolve() if options.binary else _build()

    INPUTS.mkdir(exist_ok=True)
    results: dict[str, list[Row]] = {}
    for case in cases:
        name = catalogue.name(case)
        print(f"{name}: {case.__doc__}", file=sys.stderr)
        # In the cache, because /tmp may be in memory, where a sync costs nothing.
        with tempfile.TemporaryDirectory(dir=CACHE, prefix="scratch-") as folder:
            scratch = Path(folder)
            bench = Bench(binary, scratch, options.rounds, options.all_peers, options.soak_minutes)
            try:
                results[name] = case(bench)
            except (Failure, subprocess.CalledProcessError) as failure:
                print(f"{name} FAILED: {failure}", file=sys.stderr)
                continue
        # At once, so that a run which is cut short keeps what it has measured.
        if options.publish:
            publish(results, binary, options.rounds)

    print(table.as_text(results))
    return 0 if len(results) == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
