import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from measure import PROGRAM


@dataclass(order=True)
class Timed:
    seconds: float
    megabytes: int
    output: bytes


def timed(*command: object, copies: int = 1) -> Timed:
    """The time until all the copies have ended, with the first one's peak memory and output."""
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/log", "w+") as log:
        # GNU time, since a child of this process would start with our own peak.
        words = ["/usr/bin/time", "-f", "%M", "-o"]
        start = time.perf_counter()
        processes = []
        for copy in range(copies):
            with open(f"{folder}/{copy}", "wb") as output:
                line = [*words, f"{folder}/{copy}.peak", *map(str, command)]
                processes.append(subprocess.Popen(line, stdout=output, stderr=log))
        statuses = [process.wait() for process in processes]
        seconds = time.perf_counter() - start
        if any(statuses):
            log.seek(0)
            sys.exit(f"error: {command[0]} failed:\n{log.read()[-2000:]}")
        with open(f"{folder}/0.peak") as peak, open(f"{folder}/0", "rb") as printed:
            return Timed(seconds, round(int(peak.read()) * 1024 / 1e6), printed.read())


def resolving(*arguments: object, threads: int = 1, runs: int = 3, copies: int = 1, program: object = PROGRAM) -> Timed:
    """The quickest of some runs."""
    command = [program, "resolve", "-q", "--to", "jsonl", "-j", threads, *arguments]
    return min(timed(*command, copies=copies) for _ in range(runs))


@contextmanager
def cores(number: int) -> Iterator[None]:
    """Pins this process and its children."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:number])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
