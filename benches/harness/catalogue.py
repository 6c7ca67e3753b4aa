"""Every case, in the table's order, in the groups by which they are chosen."""

from collections.abc import Callable

from harness.cases import (
    bolt,
    documents,
    expressions,
    files,
    groups,
    kafka,
    keys,
    languages,
    late_rows,
    ledger,
    logs,
    pipe,
    records,
    scaling,
    spark,
    spilling,
    tail,
    watcher,
    weights,
    words,
)
from harness.measure import Bench
from harness.results import Row

Case = Callable[[Bench], list[Row]]

GROUPS: dict[str, list[Case]] = {
    "group-by": [
        groups.groupby,
        groups.groupby_files,
        groups.groupby_parquet,
        groups.stations,
        groups.decimal_commas,
        groups.awkward_groups,
        expressions.computed,
    ],
    "words": [
        words.bible,
        words.dictionary,
        words.german,
        words.russian,
        words.chinese,
        words.unrepeated,
    ],
    "workloads": [files.many_files, records.sensors, keys.many_keys],
    "limits": [
        scaling.threads,
        scaling.tenfold,
        scaling.one_line,
        scaling.start_up,
        watcher.latency,
        bolt.bolt,
        pipe.pipe_files,
        pipe.pipe_bible,
    ],
    "variants": [
        words.ignore_case,
        keys.long_keys,
        words.gzip,
        records.quoted_csv,
        logs.json_lines,
        logs.access_log,
        files.huge_and_small,
        words.many_threads,
        words.top,
        languages.stems_and_lists,
        languages.jieba,
        expressions.other_expressions,
        weights.tfidf,
        tail.tail_once,
    ],
    "large": [groups.groupby_all, spilling.spill, spilling.sort, spilling.spill_tenfold],
    "documents": [documents.docx_files, documents.pdf_files, documents.gzip_files],
    "ledger": [
        ledger.ledger_files,
        ledger.correction,
        ledger.mirror,
        ledger.mirror_statistics,
        ledger.mirror_pdfs,
    ],
    "scale": [watcher.file_count, watcher.long_watch],
    "kafka": [kafka.kafka_once, kafka.produce],
    "soak": [kafka.kafka_soak, tail.tail_soak, late_rows.late_soak],
    "spark": [spark.spark_count, spark.spark_driver],
}
DEFAULT_GROUPS = ["group-by", "words", "workloads", "limits", "variants"]


def name(case: Case) -> str:
    return case.__name__.replace("_", "-")


CASES = {name(case): case for group in GROUPS.values() for case in group}


def select(names: list[str]) -> list[Case]:
    """The cases meant by these names of cases and groups. Raises KeyError for any other."""
    groups = GROUPS | {"all": list(CASES.values())}
    chosen = {case for n in names or DEFAULT_GROUPS for case in groups.get(n) or [CASES[n]]}
    return [case for case in CASES.values() if case in chosen]


def listing() -> str:
    lines = []
    for group, cases in GROUPS.items():
        lines.append(group if group in DEFAULT_GROUPS else f"{group} (only when named)")
        lines += [f"  {name(case):18}{case.__doc__}" for case in cases]
    return "\n".join(lines)
