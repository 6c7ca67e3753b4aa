"""Usage: daily_visitors.py ZONE LOG. Prints DuckDB's requests and visitors for each local day."""

import sys

import duckdb

zone, log = sys.argv[1:]
database = duckdb.connect(config={"autoinstall_known_extensions": False})
database.execute(f"SET TimeZone = '{zone}'")
query = r"""
    WITH requests AS (
        SELECT split_part(line, ' ', 1) AS address,
               strptime(regexp_extract(line, '\[(.*?)\]', 1), '%d/%b/%Y:%H:%M:%S %z') AS time
        FROM read_csv(?, columns = {'line': 'VARCHAR'}, delim = '\t', quote = '', header = false)
    )
    SELECT epoch(date_trunc('day', time))::BIGINT AS day, count(*), count(DISTINCT address)
    FROM requests GROUP BY day ORDER BY day
"""
for row in database.execute(query, [log]).fetchall():
    print(*row, sep=",")
