"""An SVG chart with a pair of bars, in seconds, for each row that has a peer."""

from html import escape

from harness.report.table import number
from harness.results import Row, Timing

_WIDTH, _LEFT, _LONGEST = 800, 290, 370
_TOP, _BAR, _PAIR = 44, 13, 38
_OURS, _PEER = "#0969da", "#afb8c1"


def _bar(name: str, timing: Timing, scale: float, y: int, colour: str) -> str:
    length = timing.seconds * scale
    return (
        f'<rect x="{_LEFT}" y="{y}" width="{length:.1f}" height="{_BAR}" fill="{colour}"/>'
        f'<text x="{_LEFT + length + 6:.1f}" y="{y + 11}">'
        f"{escape(name)} {number(timing.seconds)}</text>"
    )


def draw(results: dict[str, list[Row]]) -> str:
    pairs = [
        (f"{case}: {row.ours.label.replace('`', '')}", row.ours, row.against)
        for case, rows in results.items()
        for row in rows
        if row.is_peer and row.against
    ]
    height = _TOP + _PAIR * len(pairs)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}"'
        f' viewBox="0 0 {_WIDTH} {height}" font-family="sans-serif" font-size="12" fill="#1f2328">',
        f'<rect width="{_WIDTH}" height="{height}" fill="white"/>',
        '<text x="16" y="24" font-size="14">Seconds; shorter is better.'
        " Each pair of bars has its own scale.</text>",
    ]
    for place, (title, ours, peer) in enumerate(pairs):
        y = _TOP + _PAIR * place
        scale = _LONGEST / max(ours.seconds, peer.seconds)
        parts += [
            f'<text x="{_LEFT - 10}" y="{y + 18}" text-anchor="end">{escape(title)}</text>',
            _bar("tuplekit", ours, scale, y, _OURS),
            _bar(peer.label, peer, scale, y + _BAR + 2, _PEER),
        ]
    return "\n".join([*parts, "</svg>\n"])
