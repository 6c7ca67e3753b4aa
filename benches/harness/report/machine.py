"""Describes the hardware and the versions with which figures were measured."""

import os
import platform
import re
import subprocess
from datetime import date
from importlib.metadata import version
from pathlib import Path

from harness.places import CACHE

_LIBRARIES = {
    "ClickHouse (chdb-core)": "chdb-core",
    "DuckDB": "duckdb",
    "polars": "polars",
    "pystorm": "pystorm",
    "PySpark": "pyspark",
    "scikit-learn": "scikit-learn",
}


def _version(*argv: str | Path) -> str:
    said = subprocess.run(argv, capture_output=True, text=True).stdout
    found = re.search(r"\d+\.\d+\.\d+", said)
    return found[0] if found else "(version unknown)"


def _hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
        f"{gib:.0f} GiB, Linux {platform.release().partition('-')[0]}"
    )


def describe(binary: Path, rounds: int) -> str:
    versions = [f"tuplekit {_version(binary, '--version')}"]
    versions += [f"{name} {version(package)}" for name, package in _LIBRARIES.items()]
    versions.append(f"mawk {_version('mawk', '-W', 'version')}")
    # conda-forge's kcat gives a commit for itself, and a version only for its library.
    if (kcat := CACHE / "kafkacat" / "bin" / "kcat").exists():
        versions.append(f"kcat on librdkafka {_version(kcat, '-V')}")
    brokers = (CACHE / "kafka" / "libs").glob("kafka_*.jar")
    versions += [f"Apache Kafka {jar.stem.partition('-')[2]}" for jar in brokers]
    return f"{date.today()}, `--rounds {rounds}`, on {_hardware()}, with {', '.join(versions)}"
