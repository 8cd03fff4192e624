"""What parsers and the server rely on in a worker."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from echoline import UsageError
from echoline.core.processes import Stopped, Worker, WorkerPool

posix = pytest.mark.skipif(os.name != "posix", reason="It needs POSIX signals.")

_CALLS = """
import os, time
from echoline.core.errors import UsageError

def run(caller, line):
    return eval(line)

def throw(error):
    raise error
"""
_NAP = "caller.tell(os.getpid()), time.sleep(99)"


@pytest.fixture
def run(monkeypatch):
    """A function that a worker can import, and that evaluates a line there."""
    Path("calls.py").write_text(_CALLS)
    monkeypatch.syspath_prepend(Path.cwd())
    return __import__("calls").run


@pytest.fixture
def worker():
    with closing(Worker()) as worker:
        yield worker


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        for _ in range(200):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.05)
        return False
    return True


def test_a_call_tells_and_asks_its_caller_and_may_print(worker, run):
    heard = []
    line = "print('noise', flush=True), caller.tell(1, 2), caller.ask(3, 4)"
    found = worker.call(run, line, callback=lambda a, b: heard.append(a) or a + b)
    assert (found[-1], heard) == (7, [1, 3])


def test_errors_keep_the_process_and_leave_no_text_in_the_log(capfd, worker, run):
    pid = worker.call(run, "os.getpid()")
    with pytest.raises(UsageError, match="meant"):
        worker.call(run, "throw(UsageError('meant'))")
    with pytest.raises(Stopped, match="failed with KeyError"):
        worker.call(run, "{}['a secret']")
    log = capfd.readouterr().err
    assert "KeyError" in log and "secret" not in log and worker.call(run, "os.getpid()") == pid


def test_a_crash_an_objection_or_an_interruption_loses_only_its_call(worker, run):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(Stopped, match="was stopped"):
        worker.call(run, "os._exit(9)")
    with pytest.raises(Stopped, match="Too long"):
        worker.call(run, _NAP, objection=lambda seconds, _: "Too long." if seconds > 0.2 else None)
    with pytest.raises(KeyboardInterrupt):
        worker.call(run, _NAP, callback=interrupt)
    assert worker.call(run, "1 + 1") == 2


def test_a_worker_does_not_get_the_token(worker, run, monkeypatch):
    monkeypatch.setenv("ECHOLINE_TOKEN", "made up")
    assert not worker.call(run, "'ECHOLINE_TOKEN' in os.environ")


def test_a_pool_keeps_its_workers_and_lends_each_to_one():
    pool = WorkerPool(Worker)
    with pool.worker() as first, pool.worker() as second:
        assert first is not second
    with pool.worker() as again:
        assert again is first


def script(*lines):
    Path("script.py").write_text("\n".join(lines))
    command, pipe = [sys.executable, "script.py"], subprocess.PIPE
    return subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, start_new_session=True)


@posix
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_busy_worker_ends_with_a_script_that_has_no_guard(run, name):
    with script(
        "import calls, threading",
        "from echoline.core.processes import Worker",
        f"worker, tell = Worker(heeds_ctrl_c={name == 'SIGINT'}), lambda x: print(x, flush=True)",
        f"call = lambda: worker.call(calls.run, {_NAP!r}, callback=tell)",
        "(thread := threading.Thread(target=call)).start(), thread.join()",
    ) as parent:
        pid = int(parent.stdout.readline())
        os.killpg(parent.pid, getattr(signal, name))
        assert has_ended(pid) and "Fatal" not in parent.communicate(timeout=10)[1]


def test_a_daemon_can_have_a_worker(run):
    with script(
        "import calls, multiprocessing",
        "from echoline.core.processes import Worker",
        "def work(): print(Worker().call(calls.run, '1 + 1'))",
        "if __name__ == '__main__':",
        "    daemon = multiprocessing.get_context('spawn').Process(target=work, daemon=True)",
        "    daemon.start(), daemon.join()",
    ) as parent:
        assert parent.communicate(timeout=30)[0] == "2\n"
