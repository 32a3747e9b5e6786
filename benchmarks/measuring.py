"""Time whole processes and print tables.

On Linux a child's peak memory starts at its parent's, so the scripts that report memory import no large library.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
ONSI = Path(sys.executable).with_name("onsi")


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def run(*command):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=output, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{messages.read()[-2000:]}")
        return Run(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6, output.read())


def median_run(times, *command):
    return sorted((run(*command) for _ in range(times)), key=lambda each: each.seconds)[times // 2]


def make_corpus(source, size, target):
    run(sys.executable, HERE / "corpus.py", source, size, target)
    return target


def print_heading(*columns):
    print()
    print_line(*columns)
    print_line(*["---"] * len(columns))


def print_line(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
