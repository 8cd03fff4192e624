"""Run some lines in a forked child of a program that has used a warehouse."""

import subprocess
import sys

_PROGRAM = """
import gc, os, signal, sys, threading, time
import echoline

def in_child(lines):
    sys.stdout.flush()
    if not (child := os.fork()):
        signal.alarm(60)
        try:
            exec(lines, globals())
        except echoline.UsageError as error:
            print(error)
        sys.exit()  # as a program ends, with all its clean-up
    assert os.waitpid(child, 0)[1] == 0

def count():
    print(store.sql("SELECT count(*) FROM texts").fetchall()[0][0])

store = echoline.open(sys.argv[1])
store.sql("SET threads = 4")
store.sql("SELECT count(*) FROM tokens").fetchall()
"""


def printed(root, lines):
    command = [sys.executable, "-c", _PROGRAM + lines, str(root)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()
