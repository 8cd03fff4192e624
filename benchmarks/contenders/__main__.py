"""Run one contender in a process of its own: MODULE.FUNCTION, then its arguments.

A function that builds an index just runs. One that returns a function then serves: it reads a list
of tasks per line, and writes the answers with the time that they took.
"""

import json
import os
import sys
import time
from importlib import import_module
from pathlib import Path

module, _, name = sys.argv[1].rpartition(".")
replies, sys.stdout = sys.stdout, Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
answer = getattr(import_module(module), name)(*sys.argv[2:])
for line in sys.stdin if answer else ():
    tasks = json.loads(line)
    cpu, wall = time.process_time(), time.perf_counter()
    answers = list(answer(tasks))
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    print(json.dumps([answers, cpu, wall]), file=replies, flush=True)
