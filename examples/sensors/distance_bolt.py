# mypy: allow-subclassing-any, disable-error-code=import-untyped
"""Emits the metres between a sensor's readings, and its speed in metres a second.

It needs a fields grouping on `uwb_id`, so that one task sees all of a sensor's readings.
"""

import math
from datetime import UTC, datetime
from typing import Any, NamedTuple

from pystorm import Bolt, Tuple

LONGEST_GAP_SECONDS = 10


class Fix(NamedTuple):
    time: datetime
    place: tuple[float, float, float]


def fix_of(row: Any) -> Fix:
    day = (2000 + row.year, row.month, row.day)
    clock = (row.hour, row.minute, row.second, row.millisecond * 1000)
    return Fix(datetime(*day, *clock, tzinfo=UTC), (row.x, row.y, row.z))


class DistanceBolt(Bolt):
    def initialize(self, conf: dict[str, Any], context: dict[str, Any]) -> None:
        self.last: dict[int, Fix] = {}

    def process(self, tup: Tuple) -> None:
        sensor, now = tup.values.uwb_id, fix_of(tup.values)
        before = self.last.get(sensor, now)
        self.last[sensor] = now
        seconds = (now.time - before.time).total_seconds()
        # After a gap, or when a replay turns the clock back, the track starts afresh.
        if 0 < seconds <= LONGEST_GAP_SECONDS:
            metres = math.dist(before.place, now.place)
            self.emit([sensor, round(metres, 3), round(metres / seconds, 3)])


if __name__ == "__main__":
    DistanceBolt().run()
