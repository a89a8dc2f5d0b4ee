#!/usr/bin/env python3
"""Times gradstep beside its peers (versus/...), then alone at two sizes (wide/...).

Run it with a Python that has NumPy, SymPy and PyTorch, on a release build and an idle machine.
gradstep's time is always its whole process. A time is the best of up to five runs, or of 300 for
the cold start. The status is 1 if a command fails or a peer's answers differ.
"""
import argparse
import os
import sys
import tempfile

sys.dont_write_bytecode = True

import timing  # noqa: E402
import versus  # noqa: E402
import wide  # noqa: E402


def run_group(header, jobs, binary):
    """Prints the group's table; returns how many of its jobs failed."""
    print(header)
    failed = 0
    for name, job in jobs.items():
        try:
            for row in job(binary):
                print(row.rstrip(), flush=True)
        except timing.Failure as failure:
            print(f"{name} FAILED: {failure}", flush=True)
            failed += 1
    print()
    return failed


def main():
    groups = {group.HEADER: {f"{group.__name__}/{name}": job for name, job in group.JOBS.items()}
              for group in (versus, wide)}
    names = [name for jobs in groups.values() for name in jobs]
    parser = argparse.ArgumentParser(description=__doc__, epilog="Jobs: " + ", ".join(names))
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("filter", nargs="?", default="", help="run the jobs with this in the name")
    options = parser.parse_args()
    if not any(options.filter in name for name in names):
        parser.error(f"no job's name holds '{options.filter}'; --help lists them")

    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        timing.compile_c("stopwatch.c")
        for header, jobs in groups.items():
            chosen = {name: job for name, job in jobs.items() if options.filter in name}
            if chosen:
                failed += run_group(header, chosen, options.binary)
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
