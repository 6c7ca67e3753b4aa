"""Writes orders as CSV, JSON and xlsx, and a table of products. Prints DuckDB's ranked revenue."""

import csv
import json
import random
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import duckdb
import openpyxl

HEADER = ["date", "sku", "price", "quantity"]


def order(draw):
    day = date(2025, 11, 1) + timedelta(days=draw.randrange(120))
    return [day, f"{draw.randrange(40):03}", draw.randrange(1, 99999) / 100, draw.randint(-1, 9)]


def write_csv(name, rows):
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


draw = random.Random(15)
first, second, third = ([order(draw) for _ in range(700)] for _ in range(3))
Path("orders").mkdir()
write_csv("orders/a.csv", [HEADER, *first])
records = [dict(reversed(list(zip(HEADER, row, strict=True)))) for row in second]
Path("orders/b.json").write_text(json.dumps(records, indent=2, default=str))
book = openpyxl.Workbook()
for row in [HEADER, *third]:
    book.active.append(row)
book.save("orders/c.xlsx")
write_csv("all.csv", [HEADER, *first, *second, *third])
write_csv("products.csv", [["sku", "category"], *([f"{n:03}", f"kind {n % 6}"] for n in range(40))])

ranked = duckdb.sql("""
    SELECT strftime(date::DATE, '%Y-%m') AS month, category,
           sum(price::DECIMAL(10, 2) * quantity::INT) AS revenue
    FROM read_csv('all.csv', all_varchar = true)
    JOIN read_csv('products.csv', all_varchar = true) USING (sku)
    GROUP BY ALL ORDER BY revenue DESC
""")
print("month,category,revenue_sum")
for month, category, revenue in ranked.fetchall():
    print(f"{month},{category},{Decimal.normalize(revenue):f}")
