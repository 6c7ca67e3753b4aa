"""The table of results, as aligned text or as Markdown."""

from harness.results import Figure, Row, Timing

_HEADER = ["Case", "Run", "Seconds", "MiB", "Against", "Seconds", "MiB", "Result", "Target", "Met"]
_NUMERIC = {"Seconds", "MiB"}


def number(value: float) -> str:
    """Three significant digits, and never an exponent."""
    return (
        f"{value:,.0f}"
        if abs(value) >= 100
        else f"{float(f'{value:.3g}'):f}".rstrip("0").rstrip(".")
    )


def _timing(timing: Timing | None) -> list[str]:
    if timing is None:
        return ["", "", ""]
    return [timing.label, number(timing.seconds), f"{timing.mib:,.0f}" if timing.mib else ""]


def _target(figure: Figure) -> str:
    if figure.at_least is not None:
        return f"≥ {figure.at_least:g}{figure.unit}"
    if figure.at_most is not None:
        return f"≤ {figure.at_most:g}{figure.unit}"
    return ""


def _cells(results: dict[str, list[Row]]) -> list[list[str]]:
    return [
        [
            case,
            *_timing(row.ours),
            *_timing(row.against),
            ", ".join(f"{f.name} {number(f.value)}{f.unit}" for f in row.figures),
            ", ".join(filter(None, map(_target, row.figures))),
            row.verdict,
        ]
        for case, rows in results.items()
        for row in rows
    ]


def as_text(results: dict[str, list[Row]]) -> str:
    lines = [_HEADER, *([cell.replace("`", "") for cell in line] for line in _cells(results))]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if title in _NUMERIC else cell.ljust(width)
            for cell, width, title in zip(line, widths, _HEADER, strict=True)
        ).rstrip()
        for line in lines
    )


def as_markdown(results: dict[str, list[Row]]) -> str:
    rule = ["--:" if title in _NUMERIC else "---" for title in _HEADER]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |"
        for line in (_HEADER, rule, *_cells(results))
    )
