"""Writes results into the docs.

`benches/published.json` keeps each case's latest published figures. The table and the chart are
both made from it, so a run of some cases leaves the rows of the others as they were.
"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from harness.catalogue import CASES
from harness.places import BENCHES, CHECKOUT
from harness.report import chart, machine, table
from harness.results import Figure, Row, Timing

_RECORD = BENCHES / "published.json"
_PAGE = CHECKOUT / "docs" / "performance.md"
_CHART = _PAGE.with_suffix(".svg")
_BEGIN, _END = "<!-- results: begin -->", "<!-- results: end -->"


def _row(saved: dict[str, Any]) -> Row:
    return Row(
        Timing(**saved["ours"]),
        [Figure(**figure) for figure in saved["figures"]],
        Timing(**saved["against"]) if saved["against"] else None,
        saved["is_peer"],
    )


def _conditions(by_case: dict[str, str]) -> str:
    cases: dict[str, list[str]] = {}
    for case, conditions in by_case.items():
        cases.setdefault(conditions, []).append(case)
    return "\n\n".join(
        f"Measured on {conditions}, by `benches/run {' '.join(names)}`."
        for conditions, names in cases.items()
    )


def publish(results: dict[str, list[Row]], binary: Path, rounds: int) -> None:
    before, begin, rest = _PAGE.read_text().partition(_BEGIN)
    _, end, after = rest.partition(_END)
    if not (begin and end):
        raise SystemExit(f"{_PAGE} needs the lines {_BEGIN} and {_END}")

    record = json.loads(_RECORD.read_text()) if _RECORD.exists() else {}
    conditions = machine.describe(binary, rounds)
    for case, rows in results.items():
        record[case] = {"conditions": conditions, "rows": [asdict(row) for row in rows]}
    record = {case: record[case] for case in CASES if case in record}
    _RECORD.write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n")

    published = {case: [_row(row) for row in saved["rows"]] for case, saved in record.items()}
    _CHART.write_text(chart.draw(published))
    sections = [
        table.as_markdown(published),
        _conditions({case: saved["conditions"] for case, saved in record.items()}),
        f"![Seconds taken by tuplekit and by its peer in each case]({_CHART.name})",
    ]
    _PAGE.write_text(before + "\n\n".join([_BEGIN, *sections, _END]) + after)
