"""PySpark's own DataFrame word count: spark_word_count.py FOLDER OUTPUT."""

import shutil
import sys
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession, functions


def main() -> None:
    folder, output = sys.argv[1:]
    spark = SparkSession.builder.getOrCreate()
    words = functions.explode(functions.split("value", " ")).alias("word")
    counts = spark.read.text(folder).select(words).where("word != ''").groupBy("word").count()
    with tempfile.TemporaryDirectory() as scratch, open(output, "wb") as out:
        ordered = counts.orderBy(functions.desc("count"))
        ordered.write.csv(f"{scratch}/counts", escape='"')
        out.write(b"word,count\n")
        for part in sorted(Path(scratch, "counts").glob("part-*")):
            with part.open("rb") as rows:
                shutil.copyfileobj(rows, out)
    spark.stop()


if __name__ == "__main__":
    main()
