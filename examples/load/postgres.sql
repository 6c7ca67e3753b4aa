-- Loads one file's counts from standard input, and replaces whatever an earlier attempt loaded.
\set ON_ERROR_STOP on
\getenv unit TUPLEKIT_UNIT
BEGIN;
-- The session of a killed attempt may still be committing, so attempts take turns.
SELECT pg_advisory_xact_lock(hashtext(:'unit')) \g /dev/null
CREATE TEMPORARY TABLE incoming (file text, word text, count bigint) ON COMMIT DROP;
\copy incoming FROM pstdin CSV HEADER
DELETE FROM counts WHERE unit = :'unit';
INSERT INTO counts (unit, file, word, count) SELECT :'unit', * FROM incoming;
COMMIT;
