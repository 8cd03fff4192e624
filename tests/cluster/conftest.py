"""Real servers on 127.0.0.1: a Dask scheduler with workers, and SeaweedFS for S3."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace
from uuid import uuid4

import pytest

from echoline.indexer.meaning.store import cache_folder

HOST = "127.0.0.1"
KEY, SECRET = "test-key", "test-secret-never-shown"


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in sockets]


@contextmanager
def running(*command, cwd):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), cwd=cwd, **quiet) as process:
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
    if cache_folder().is_dir():  # the prepared models stay at hand
        (folder / "cache").mkdir()
        (folder / "cache/models").symlink_to(cache_folder())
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


@pytest.fixture(scope="session")
def cluster(endpoint, tmp_path_factory):
    """A scheduler with two workers, each a process."""
    from distributed import Client

    (port,), folder = free_ports(1), tmp_path_factory.mktemp("dask")
    address, dask = f"tcp://{HOST}:{port}", [sys.executable, "-m", "dask"]
    local = ["--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0"]
    with ExitStack() as stack:
        stack.enter_context(running(*dask, "scheduler", "--port", port, *local, cwd=folder))
        client = stack.enter_context(Client(address, timeout=60, set_as_default=False))
        workers = []

        def add_worker():
            command = *dask, "worker", address, "--nthreads", 1, "--no-nanny", *local
            workers.append(stack.enter_context(running(*command, cwd=folder)))

        add_worker(), add_worker()
        client.wait_for_workers(2, timeout=60)
        yield SimpleNamespace(
            address=address, client=client, workers=workers, add_worker=add_worker
        )


@pytest.fixture
def closed_port():
    """A port of ours on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind((HOST, 0))
        yield f"{HOST}:{reserved.getsockname()[1]}"
