"""Real servers on 127.0.0.1: a Dask scheduler with workers, and SeaweedFS for S3."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace
from uuid import uuid4

import pytest

from echoline.indexer.meaning.store import models_folder

HOST = "127.0.0.1"
KEY, SECRET = "test-key", "test-secret-never-shown"


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in sockets]


@contextmanager
def running(*command, cwd, env=None):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), cwd=cwd, env=env, **quiet) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(attempt):
    for _ in range(300):
        with suppress(Exception):
            return attempt()
        time.sleep(0.2)
    return attempt()


@pytest.fixture(scope="session", autouse=True)
def endpoint(tmp_path_factory):
    """Explicit credentials and an explicit endpoint, so that no client looks anywhere else."""
    (port,), folder = free_ports(1), tmp_path_factory.mktemp("aws")
    if models_folder().is_dir():  # the prepared models stay at hand
        (folder / "cache").mkdir()
        (folder / "cache/models").symlink_to(models_folder())
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            patch.delenv(name)
        settings = {
            "AWS_ENDPOINT_URL": f"http://{HOST}:{port}",
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": folder / "none",
            "AWS_SHARED_CREDENTIALS_FILE": folder / "none",
            "ECHOLINE_CACHE": folder / "cache",
            "NO_PROXY": HOST,
        }
        for name, value in settings.items():
            patch.setenv(name, str(value))
        yield port


@pytest.fixture(scope="session")
def s3(endpoint, tmp_path_factory):
    from s3fs import S3FileSystem

    if not (weed := shutil.which("weed")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("SeaweedFS (weed) is not installed")
    folder = tmp_path_factory.mktemp("weed")
    user = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}]}
    actions = ["Admin", "Read", "List", "Write"]
    (folder / "s3.json").write_text(json.dumps({"identities": [{**user, "actions": actions}]}))
    parts = [
        f"{part}.port{kind}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")
    ]
    ports = dict(zip([*parts, "s3.port.grpc"], free_ports(7), strict=True))
    options = {
        **ports,
        **{"ip": HOST, "ip.bind": HOST, "master.telemetry": "false", "dir": folder},
        **{"s3.port": endpoint, "s3.port.iceberg": 0, "s3.config": "s3.json"},
        **{"master.volumeSizeLimitMB": 64, "volume.max": 50},
    }
    flags = (f"-{name}={value}" for name, value in options.items())
    with running(weed, "server", "-s3", *flags, cwd=folder):
        files = S3FileSystem(use_listings_cache=False, skip_instance_cache=True)
        eventually(lambda: files.mkdir("tests"))
        eventually(
            lambda: files.pipe_file("tests/ready", os.urandom(2**20))
        )  # until it has volumes
        yield files


@pytest.fixture
def url(s3):
    return f"s3://tests/{uuid4().hex}"


@pytest.fixture
def relay(s3, endpoint, monkeypatch):
    """A relay before the store, which notes each request and spoils those that `spoil` picks."""
    seen = SimpleNamespace(requests=[], spoil=lambda path: None)

    class Relay(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"  # an upload waits for its "100 Continue"

        def answer(self):
            seen.requests.append((self.command, self.path))
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            fault = self.command == "GET" and seen.spoil(self.path)
            if fault == "busy":
                return self.send_error(503)
            with closing(HTTPConnection("127.0.0.1", endpoint)) as store:
                store.request(self.command, self.path, body, dict(self.headers))
                reply = store.getresponse()
                content = reply.read()
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                if name.lower() != "transfer-encoding":
                    self.send_header(name, value)
            self.send_header("Connection", "close")
            self.end_headers()
            return self.wfile.write(content[: len(content) // 2] if fault else content)

        do_GET = do_HEAD = do_PUT = do_DELETE = answer

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("ECHOLINE_CACHE", "cache")
        yield seen
        server.shutdown()


@contextmanager
def dask_cluster(folder, size, has_own_caches=False):
    """A scheduler with some workers, each a process."""
    from distributed import Client

    (port,), workers, caches = free_ports(1), [], []
    address, dask = f"tcp://{HOST}:{port}", [sys.executable, "-m", "dask"]
    local = ["--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0"]
    with ExitStack() as stack:
        stack.enter_context(running(*dask, "scheduler", "--port", port, *local, cwd=folder))
        client = stack.enter_context(Client(address, timeout=60, set_as_default=False))

        def add_worker():
            command = *dask, "worker", address, "--nthreads", 1, "--no-nanny", *local
            caches.append(folder / f"cache{len(caches)}")
            env = os.environ | ({"ECHOLINE_CACHE": str(caches[-1])} if has_own_caches else {})
            workers.append(stack.enter_context(running(*command, cwd=folder, env=env)))

        for _ in range(size):
            add_worker()
        client.wait_for_workers(size, timeout=60)
        yield SimpleNamespace(
            address=address, client=client, workers=workers, caches=caches, add_worker=add_worker
        )


@pytest.fixture(scope="session")
def cluster(endpoint, tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("dask"), 2) as started:
        yield started


@pytest.fixture
def make_cluster(tmp_path):
    """Its workers have caches of their own, and the environment as it is at the call."""
    with ExitStack() as stack:
        yield lambda size: stack.enter_context(dask_cluster(tmp_path, size, has_own_caches=True))


@pytest.fixture
def closed_port():
    """A port of ours on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind((HOST, 0))
        yield f"{HOST}:{reserved.getsockname()[1]}"
