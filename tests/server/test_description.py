"""Schemathesis against every operation, on a server of its own, which it may empty."""

import shutil
import subprocess
import sys
from pathlib import Path

from serving import TOKEN, Server
from support import EXAMPLES

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
)


def test_the_description_is_true(store, tmp_path, monkeypatch):
    # Turning meaning on then fails as a job, and downloads nothing.
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("ECHOLINE_CACHE", str(tmp_path / "cache"))
    store.index(EXAMPLES / "library", prefix="library")
    with Server(store.root, "--jobs", 1, sql_seconds=3) as server:
        program = shutil.which("schemathesis", path=Path(sys.executable).parent)
        command = [program, "run", f"{server.address}/openapi.json", "--checks", ",".join(CHECKS)]
        command += ["-H", f"Authorization: Bearer {TOKEN}", "--max-examples", "8", "--seed", "1"]
        command += ["--phases", "examples,fuzzing"]
        # It would take a busy machine for a fault.
        command += ["--request-timeout", "120", "--suppress-health-check", "too_slow"]
        done = subprocess.run(command, capture_output=True, text=True)
        operations = sum(map(len, server.client.get("/openapi.json").json()["paths"].values()))
    assert done.returncode == 0, done.stdout[-6000:]
    assert f"Tested: {operations}\n" in done.stdout, done.stdout[-2000:]
