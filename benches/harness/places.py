"""Where things are: the checkout, and the cache that holds all that is installed or built."""

import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BENCHES = CHECKOUT / "benches"
PROGRAMS = BENCHES / "programs"
SENSOR_DEFINITION = CHECKOUT / "examples" / "sensor.toml"

_INSTALL = CHECKOUT / ".ci" / "install"

CACHE = Path(subprocess.check_output([_INSTALL, "where"], text=True).rstrip("\n"))
INPUTS = CACHE / "inputs"


def install(*what: str | Path) -> None:
    """Install something unless it is there already; `.ci/install` lists what it can be."""
    subprocess.run([_INSTALL, *what], check=True)
