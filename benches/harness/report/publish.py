"""Makes one run's results the figures of the docs."""

from pathlib import Path

from harness.places import CHECKOUT
from harness.report import chart, machine, table
from harness.results import Row

_PAGE = CHECKOUT / "docs" / "performance.md"
_CHART = _PAGE.with_suffix(".svg")
_BEGIN, _END = "<!-- results: begin -->", "<!-- results: end -->"


def publish(results: dict[str, list[Row]], binary: Path, rounds: int) -> None:
    before, begin, rest = _PAGE.read_text().partition(_BEGIN)
    _, end, after = rest.partition(_END)
    if not (begin and end):
        raise SystemExit(f"{_PAGE} needs the lines {_BEGIN} and {_END}")

    _CHART.write_text(chart.draw(results))
    command = " ".join(["benches/run", *results])
    sections = [
        table.as_markdown(results),
        f"Measured on {machine.describe(binary, rounds)}, by `{command}`.",
        f"![Seconds taken by tuplekit and by its peer in each case]({_CHART.name})",
    ]
    _PAGE.write_text(before + "\n\n".join([_BEGIN, *sections, _END]) + after)
