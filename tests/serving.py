"""A real server, as a process of its own on 127.0.0.1."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

TOKEN = "a-token-for-tests"


class Server:
    def __init__(self, root, *options, port=None, **limits):
        self.root, self._options, self._limits = root, options, limits
        self.log = root.with_name("server.log") if isinstance(root, Path) else Path("server.log")
        self.port = port or free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        lowered = (
            "import functools, echoline.server.limits as m, echoline.cli;"
            f"m.Limits.__init__ = functools.partialmethod(m.Limits.__init__, **{self._limits});"
            "echoline.cli.main()"
        )
        command = [
            sys.executable,
            "-c",
            lowered,
            "serve",
            "-w",
            self.root,
            "--port",
            self.port,
            *self._options,
        ]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=os.environ | {"ECHOLINE_TOKEN": TOKEN},
            )
        self.link = self.process.stdout.readline().removeprefix("Ready at ").strip()
        assert self.link, self.log.read_text()
        self.client = self.using(TOKEN)

    def using(self, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.address, headers=headers, timeout=120, trust_env=False)

    def token(self, name, role):
        return self.client.post("/api/tokens", json={"name": name, "role": role}).json()["token"]

    def ended(self, started, client=None):
        """The job of an answer, once it has ended."""
        assert started.status_code == 202, started.text
        path, client = f"/api/jobs/{started.json()['id']}", client or self.client
        until(lambda: client.get(path).json()["state"] not in ("waiting", "running"))
        return client.get(path).json()

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))


def until(is_so, seconds=120):
    deadline = time.monotonic() + seconds
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)
