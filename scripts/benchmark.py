#!/usr/bin/env python3
"""Prints the tables of docs/speed.md. Peers are installed under build/peers, with Maven, micromamba and pip.

Usage: benchmark.py DATA_FOLDER [PART...]
"""

import sys
import tempfile
from pathlib import Path

from bench.against_peers import accuracy, scoring, speed
from bench.growth import growth
from bench.rivals import release, runtime
from bench.scaling import length, python_pipe, stages, two_cores
from measure import data_folder

PARTS = {
    part.__name__: part
    for part in (speed, runtime, release, accuracy, two_cores, length, growth, stages, python_pipe, scoring)
}

if __name__ == "__main__":
    if not PARTS.keys() >= set(sys.argv[2:]):
        sys.exit(f"{__doc__}The parts are {', '.join(PARTS)}.")
    for name in sys.argv[2:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](data_folder(), Path(scratch))
        sys.stdout.flush()
