"""Compares seeded random expressions with DuckDB's: random_expressions.py COUNT.

Both get the same text, but for the differences that docs/map.md lists. Where a form has a second
template, that is how DuckDB is asked for the documented result.
"""

import csv
import math
import random
import re
import subprocess
import sys
from decimal import Decimal

import duckdb

COLUMNS = {
    "i": "BIGINT",
    "j": "BIGINT",
    "x": "DECIMAL(8, 2)",
    "Unit price": "DECIMAL(8, 3)",
    "s": "VARCHAR",
    "t": "VARCHAR",
    "at": "TIMESTAMPTZ",
    "day": "VARCHAR",
}
LEAVES = {
    "I": ["i", "j", "0", "1", "2", "3", "-1", "-4"],
    "N": ["i", "x", "x", '"Unit price"', "0.5", "-2.25", "100", "7"],
    "D": ["(i / 7)", "(x / 3)"],
    "T": ["s", "t", "S", "'a'", "'b,'", "'é'", "'it''s'"],
    "B": ["(i < j)", "(s = t)", "TRUE", "FALSE"],
}
TEXT = "nullif({}, '')"  # An empty text is NULL.
# I is an integer, N an exact number, D a double, T a text and B a condition. Lower case is a leaf.
FORMS = {
    "I": [
        ("(<I> + <I> * <i>)",),
        ("(<I> - <I> - <i>)",),
        ("(<I> % <I>)", "({0} % nullif({1}, 0))"),
        ("length(<T>)",),
        ("abs(<I>)",),
        ("(<B> + <i>)", "({0}::INT + {1})"),
    ],
    "N": [
        ("(<N> + <N>)",),
        ("(<N> - <n> * <n>)",),
        ("(<N> * <n>)", "({0}::DECIMAL(24, 12) * {1})::DECIMAL(24, 12)"),
        ("(- <N>)",),
        ("(<n> % <n>)", "({0}::DECIMAL(12, 3) % nullif({1}::DECIMAL(12, 3), 0))::DECIMAL(12, 3)"),
        ("round(<N>)",),
        ("round(<N>, 1)",),
        ("round(<N>, -1)",),
        ("round(<i> / 8, 2)", "round(({0} / 8)::DECIMAL(12, 3), 2)"),
        ("floor(<N> + 0.0)",),
        ("ceil(<N> + 0.0)",),
        ("abs(<N>)",),
        ("least(<N>, <N>)",),
        ("greatest(<N>, <n>, <I>)",),
        ("coalesce(<N>, <N>)",),
        ("nullif(<N>, <N>)",),
        ("CASE WHEN <B> THEN <N> WHEN <B> THEN <N> END",),
        ("CASE <I> WHEN 1 THEN <N> WHEN <I> THEN <n> ELSE <N> END",),
    ],
    "D": [
        ("(<N> / <N>)", "({0} / nullif({1}, 0))"),
        ("(<D> * <n>)",),
        ("(<D> + <N>)",),
        ("sqrt(<N>)", "CASE WHEN {0} >= 0 THEN sqrt({0}) END"),
        ("ln(<N>)", "CASE WHEN {0} > 0 THEN ln({0}) END"),
        ("pow(<D>, 2)",),
        ("pow(1.5, <i>)",),
        ('epoch("at")',),
    ],
    "T": [
        ("(<T> || <T>)",),
        ("concat(<T>, <T>, <t>)", TEXT),
        ("lower(<T>)",),
        ("upper(<T>)",),
        ("trim(<T>)", TEXT),
        ("trim(<T>, 'a,')", TEXT),
        ("substr(<T>, <I>)", TEXT),
        ("substr(<T>, <I>, <I>)", TEXT),
        ("replace(<T>, <t>, <T>)", TEXT),
        ("replace(<T>, 'a', '')", TEXT),
        ("split_part(<T>, ',', <I>)", TEXT),
        ("split_part(<T>, <t>, <i>)", TEXT),
        ("regexp_extract(<T>, '[ab]+')", TEXT),
        ("regexp_extract(<T>, '(.),(.)?', 2)", TEXT),
        (r"regexp_replace(<T>, '(a)(.)', '\2$\1')", TEXT),
        ("regexp_replace(<T>, 'b|é', '', 'gi')", TEXT),
        ("coalesce(<T>, <T>)",),
        ("nullif(<T>, <T>)",),
        ("greatest(<T>, <T>)",),
        ("CASE WHEN <B> THEN <T> ELSE <T> END",),
    ],
    "B": [
        *[(f"(<{k}> {op} <{k}>)",) for op in ["=", "!=", "<", "<=", ">", ">="] for k in "NT"],
        ("(<i> / 4 >= <I>)",),
        ("(<B> AND <B>)",),
        ("(<B> OR <B> AND NOT <B>)",),
        ("(NOT <n> + 1 > <n> OR <t> || <t> LIKE '%a')",),
        ("(<N> IS NULL)",),
        ("(<T> IS NOT NULL)",),
        ("(<T> = '')", "({0} IS NULL)"),
        ("(<N> BETWEEN <N> AND <n>)",),
        ("(<T> NOT BETWEEN 'a' AND <T>)",),
        ("(<N> IN (1, 2.0, -3, <N>))",),
        ("(<I> NOT IN (1, NULL))",),
        ("(<T> IN ('a', 'b', <T>))",),
        ("(<T> LIKE '_a%')",),
        ("(<T> NOT ILIKE '%É%')",),
        ("(<T> LIKE '%!%%' ESCAPE '!')",),
        ("regexp_matches(<T>, '^a|b$')",),
    ],
}
# Texts that may look like numbers, and so are not compared further.
OUTERMOST = [
    ("(<T> || <I> + 1)",),
    ("strftime(\"at\", '%Y-%m-%d %H:%M:%S %j %a %b %y %U %V %G %u %-d %I%p')",),
    ("strftime(strptime(day, '%d/%m/%Y'), '%Y-%m')",),
]


def expression(draw, kind, depth):
    """Our text, and DuckDB's."""
    if kind.islower() or depth == 0 or draw.random() < 0.15:
        return (draw.choice(LEAVES[kind.upper()]),) * 2
    return filled(draw, draw.choice(FORMS[kind]), depth)


def filled(draw, form, depth):
    operands = [expression(draw, kind, depth - 1) for kind in re.findall(r"<(\w)>", form[0])]
    template = re.sub(r"<\w>", "{}", form[0])
    other = TEXT.format(template) if form[1:] == (TEXT,) else form[1] if form[1:] else template
    return template.format(*(a for a, _ in operands)), other.format(*(b for _, b in operands))


def row(draw):
    def text():
        return "".join(draw.choices("aabB,, éÉ中%", k=draw.randint(1, 6)))

    date = draw.randint(1969, 2040), draw.randint(1, 12), draw.randint(1, 28)
    offset = draw.choice(["Z", "+05:30", "-08:00", ""])
    cells = [
        draw.randint(-4, 6),
        draw.randint(-4, 6),
        f"{draw.randint(-400, 400) / draw.choice([1, 4, 100]):.2f}",
        f"{draw.randint(-9000, 9000) / draw.choice([200, 1000]):.3f}",
        text(),
        text(),
        "{}-{:02}-{:02}".format(*date) + f"T{draw.randint(0, 23):02}:30:07.25{offset}",
        "{2:02}/{1:02}/{0}".format(*date),
    ]
    return ["" if draw.random() < 0.1 else cell for cell in cells]


def agree(ours, theirs):
    if ours == "" or theirs is None:
        return ours == "" and theirs is None
    if isinstance(theirs, str):
        return ours == theirs
    if isinstance(theirs, float):
        # DuckDB rounds each decimal to a double before it divides.
        return math.isclose(float(ours), theirs, rel_tol=1e-11, abs_tol=1e-11)
    return Decimal(ours) == theirs


def main():
    draw = random.Random(15)
    rows = [row(draw) for _ in range(100)]
    with open("rows.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([list(COLUMNS), *rows])
    database = duckdb.connect(config={"threads": 1})
    database.execute("SET TimeZone = 'UTC'")
    database.execute(f"CREATE TABLE r AS FROM read_csv('rows.csv', columns = {COLUMNS})")
    compared = 0
    for _ in range(int(sys.argv[1]) // 50):
        pairs = [expression(draw, draw.choice("INNDTTBB"), 3) for _ in range(49)]
        pairs.append(filled(draw, draw.choice(OUTERMOST), 3))
        sets = [f"--set=e{n} = {ours}" for n, (ours, _) in enumerate(pairs)]
        select = "--select=" + ",".join(f"e{n}" for n in range(len(pairs)))
        with open("rows.csv", "rb") as file:
            command = ["tuplekit", "map", "-q", *sets, select, "--to", "csv", "--no-formula-guard"]
            lines = subprocess.check_output(command, stdin=file).decode().splitlines()
        expected = database.sql(f"SELECT {', '.join(b for _, b in pairs)} FROM r").fetchall()
        for given, got, wanted in zip(rows, csv.reader(lines[1:]), expected, strict=True):
            for (text, _), ours, theirs in zip(pairs, got, wanted, strict=True):
                if not agree(ours, theirs):
                    sys.exit(f"{text} gives {ours!r}, and DuckDB {theirs!r}, for {given}")
                compared += 1
    print(compared, "values agree")


if __name__ == "__main__":
    main()
