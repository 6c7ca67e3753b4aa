"""Makes one run's results the figures of the docs."""

from pathlib import Path

from harness.places import CHECKOUT
from harness.report import chart, machine, table
from harness.results import Row

_PAGE = CHECKOUT / "docs" / "performance.md"
_CHART = _PAGE.with_suffix(".svg")
_BEGIN, _END = "<!-- results: begin -->", "<!-- results: end -->"
# The rows that lead the page, by case and label: the public benchmarks, and what most users run.
_LEADING = {
    ("groupby", "q1"),
    ("groupby", "q3"),
    ("groupby", "q6"),
    ("groupby-all", "q10"),
    ("stations", "min, mean, max"),
    ("computed", "`map`"),
    ("bible", "`count`"),
    ("dictionary", "`count`"),
    ("german", "`count`"),
    ("russian", "`count`"),
    ("many-keys", "`count --by line`"),
    ("json-lines", "`count --by status`"),
}


def _part(results: dict[str, list[Row]], *, leading: bool) -> dict[str, list[Row]]:
    return {
        case: [row for row in rows if ((case, row.ours.label) in _LEADING) == leading]
        for case, rows in results.items()
    }


def publish(results: dict[str, list[Row]], binary: Path, rounds: int) -> None:
    before, begin, rest = _PAGE.read_text().partition(_BEGIN)
    _, end, after = rest.partition(_END)
    if not (begin and end):
        raise SystemExit(f"{_PAGE} needs the lines {_BEGIN} and {_END}")

    leading = _part(results, leading=True)
    _CHART.write_text(chart.draw(leading))
    command = " ".join(["benches/run", *results])
    sections = [
        table.as_markdown(leading),
        f"![Seconds taken by tuplekit and by its peer in these cases]({_CHART.name})",
        "### The other cases",
        table.as_markdown(_part(results, leading=False)),
        f"Measured on {machine.describe(binary, rounds)}, by `{command}`.",
    ]
    _PAGE.write_text(before + "\n\n".join([_BEGIN, *sections, _END]) + after)
