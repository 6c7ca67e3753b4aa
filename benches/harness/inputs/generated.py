"""Generated records and keys. Seeds are fixed, so every machine gets the same bytes."""

import csv
import time
from pathlib import Path
from random import Random

from harness.inputs.cached import cached

SENSOR_COLUMNS = """
    protocol_type field_id uwb_id sign_id year month day hour minute second millisecond x y z
    a_speed_x a_speed_y a_speed_z gyroscope_x gyroscope_y gyroscope_z heart_rate electric
    charging_status server_accept_time_s server_accept_time_n
""".split()


def sensor_line(random: Random, seconds: float) -> str:
    """One reading from one of 22 players, `seconds` into the match."""
    draw = random.random

    def signed(limit: int) -> int:
        return int((2 * draw() - 1) * limit)

    epoch = 1_496_821_304 + int(seconds)
    at = time.gmtime(epoch)
    return (
        f"16 91 {16_777_216 + int(draw() * 22)} 0 {at.tm_year % 100} {at.tm_mon} {at.tm_mday} "
        f"{at.tm_hour} {at.tm_min} {at.tm_sec} {int(seconds * 1000) % 1000} "
        f"{draw() * 105:.6f} {draw() * 68:.6f} 0.000000 "
        f"{signed(16_000)} {signed(16_000)} {signed(16_000)} "
        f"{signed(300)} {signed(300)} {signed(300)} "
        f"{130 + signed(70)} {int(draw() * 101)} 0 {epoch} {int(draw() * 1_000_000)}\n"
    )


def _scatter(number: int) -> int:
    """A one-to-one map on 48 bits, so that keys do not arrive in any helpful order."""
    return number * 0x9E3779B97F4B % (1 << 48)


def _write_keys(path: Path, lines: int, template: str) -> None:
    # Drawing from 0.6275 keys a line leaves half as many distinct keys as lines.
    keys = lines * 0.6275
    draw = Random(lines).random
    with path.open("w") as out:
        out.writelines(template.format(_scatter(int(draw() * keys))) for _ in range(lines))


@cached("sensors.txt")
def sensors(path: Path) -> None:
    random = Random(1)
    with path.open("w") as out:
        out.writelines(sensor_line(random, number / 220) for number in range(2_000_000))


@cached("many-keys.txt")
def many_keys(path: Path) -> None:
    _write_keys(path, 10_000_000, "k{:012x}\n")


@cached("fewer-keys.txt")
def tenth_of_many_keys(path: Path) -> None:
    _write_keys(path, 1_000_000, "k{:012x}\n")


@cached("long-keys.txt")
def long_keys(path: Path) -> None:
    # Keys share a long prefix, as addresses do, which is the hard case for comparing them.
    address = "https://shop.example/catalogue/outdoor/footwear/item/{0:012x}?campaign=spring&r={0}"
    _write_keys(path, 2_000_000, address + "\n")


@cached("quoted.csv")
def quoted_csv(path: Path) -> None:
    random = Random(2)
    cities = [f"Town {number}, Region {number % 50}" for number in range(1000)]
    notes = ["", "paid in full", 'said "ring first", twice', "second floor,\nleft door"]
    with path.open("w", newline="") as out:
        table = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
        table.writerow(["order", "note", "city", "amount"])
        table.writerows(
            (order, random.choice(notes), random.choice(cities), f"{random.random() * 500:.2f}")
            for order in range(2_000_000)
        )
