"""Usage: exact_statistics.py SEED. Writes data.csv, and prints its statistics by `key`.

The figures come from the decimal, fractions and statistics modules.
"""

import csv
import decimal
import random
import statistics
import sys
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction

decimal.getcontext().prec = 200
rng = random.Random(int(sys.argv[1]))

KINDS = {
    "cents": lambda: f"{rng.randint(-99_999, 99_999) / 100:.2f}",
    "exponents": lambda: f"{rng.uniform(-9, 9):.3f}{rng.choice('eE')}{rng.randint(-12, 12)}",
    "huge": lambda: str(rng.choice([-1, 1]) * rng.randint(2**53, 2**70)),
    "near-2^63": lambda: str(2**63 - rng.randint(1, 1000)),
    "small": lambda: str(rng.randint(-5, 5)),
    "tight": lambda: f"1000000000.{rng.randint(0, 999):06}",
}
KINDS["mixed"] = lambda: KINDS[rng.choice(["cents", "exponents", "huge"])]()


def percentile(values, percent):
    place = (len(values) - 1) * Decimal(percent) / 100
    low = int(place)
    high = min(low + 1, len(values) - 1)
    return values[low] + (values[high] - values[low]) * (place - low)


def exact(number):
    return f"{(number + 0).normalize():f}"


def nearest(number):
    """The shortest text of the nearest double, or all digits of a whole number."""
    return str(int(number)) if number == int(number) else repr(float(number))


groups = defaultdict(list)
with open("data.csv", "w") as data:
    data.write("key,v\n")
    for _ in range(3000):
        key = rng.choice(sorted(KINDS))
        cell = "" if rng.random() < 0.1 else KINDS[key]()
        groups[key].append(cell)
        data.write(f"{key},{cell}\n")

out = csv.writer(sys.stdout, lineterminator="\n")
names = ["sum", "min", "max", "median", "p95", "p2.5", "distinct", "mean", "stddev"]
out.writerow(["key", "count", *(f"v_{name}" for name in names)])
for key, cells in sorted(groups.items()):
    values = sorted(Decimal(cell) for cell in cells if cell)
    figures = [sum(values), values[0], values[-1], statistics.median(values)]
    figures += [percentile(values, "95"), percentile(values, "2.5")]
    mean = nearest(statistics.mean(map(Fraction, values)))
    deviation = nearest(statistics.stdev(values))
    distinct = len(set(cells) - {""})
    out.writerow([key, len(cells), *map(exact, figures), distinct, mean, deviation])
