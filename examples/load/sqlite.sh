#!/bin/sh
# Loads one file's counts from standard input, and replaces whatever an earlier attempt loaded.
: "${TUPLEKIT_UNIT:?is set only for a dropped file}"
exec sqlite3 -bail -cmd '.timeout 60000' counts.db '.import --csv --schema temp /dev/stdin incoming' "
    BEGIN IMMEDIATE;
    DELETE FROM counts WHERE unit = '$TUPLEKIT_UNIT';
    INSERT INTO counts SELECT '$TUPLEKIT_UNIT', * FROM incoming;
    COMMIT"
