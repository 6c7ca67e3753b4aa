"""Today's binary beside a released one, on the work that both can do."""

import dataclasses

from harness.answers import same_bytes
from harness.inputs import generated, text
from harness.measure import Bench
from harness.results import LEVEL, Failure, Row, beside_peer, time_ratio

WORDS = "--words whitespace"


def released(bench: Bench) -> list[Row]:
    """Words and keys, against the binary that `--released` names"""
    if not bench.released:
        raise Failure("name the binary of an earlier release with --released")
    earlier = dataclasses.replace(bench, binary=bench.released)

    def race(label: str, line: str, gain: float | None) -> Row:
        ours, theirs = bench.tuplekit(label, line), earlier.tuplekit("0.1.0", line)
        took = bench.race((same_bytes, [theirs, ours]))
        if gain:
            return dataclasses.replace(beside_peer(took[ours], took[theirs], gain), is_peer=False)
        return Row(took[ours], [time_ratio(took[ours], took[theirs], LEVEL)], took[theirs])

    rows = []
    for name, path in [("dictionary", text.dictionary()), ("bible", text.bible())]:
        rows.append(race(name, f"count --total {WORDS} {path.name}", 1.2))
        rows.append(race(f"{name}, piped", f"split {WORDS} {path.name} | count --total", 1.2))
    return [
        *rows,
        race("many-files", f"count {WORDS} {text.many_files().name}", 1.2),
        race("bible, Unicode words", f"count --total {text.bible().name}", None),
        race("many-keys", f"count --total --by line {generated.many_keys().name}", None),
        race("long-keys", f"count --total --by line {generated.long_keys().name}", None),
    ]
