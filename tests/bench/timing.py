"""Times whole processes through stopwatch.c, in the working folder."""
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent


class Failure(Exception):
    """A command failed or gave other answers, so its time means nothing."""


@dataclass
class Timing:
    seconds: float
    megabytes: float
    stderr: str


def compile_c(source):
    program = os.path.abspath(Path(source).stem)
    subprocess.run(["cc", "-O2", HERE / source, "-o", program], check=True)
    return program


def once(command, output=os.devnull):
    run = subprocess.run(["./stopwatch", output, *map(str, command)], capture_output=True,
                         text=True)
    if run.returncode != 0:
        raise Failure(run.stderr.strip())
    seconds, kilobytes, wait_status = run.stdout.split()
    status = os.waitstatus_to_exitcode(int(wait_status))
    if status != 0 and not (status == 1 and "check" in command):  # 1: a wrong answer was found
        raise Failure(f"status {status}: {run.stderr.strip()[:300]}")
    return Timing(float(seconds), int(kilobytes) / 1024, run.stderr)


def repeated(command, output=os.devnull):
    """Five runs, or as many as start within three seconds."""
    runs = []
    while len(runs) < 5 and sum(run.seconds for run in runs) < 3:
        runs.append(once(command, output))
    return runs


def best(command, output=os.devnull):
    return min(repeated(command, output), key=lambda run: run.seconds)


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
