"""The server on S3, behind each TLS proxy as the docs set it up."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from browsers import missing
from identity import log_in, provider
from playwright.sync_api import expect

from serving import Server, free_port, is_listening, until
from support import ROOT, held_in, moodle, prose

DOCS = (ROOT / "docs/server.md").read_text("utf-8")
NAME = "echoline.example.org"
expect.set_options(timeout=60_000)


def example(language, upstream):
    return re.search(rf"```{language}\n(.*?)```", DOCS, re.S)[1].replace("8765", str(upstream))


def caddy(port, upstream, folder):
    own = f"localhost:{port} {{\nbind 127.0.0.1\ntls {folder}/echoline.pem {folder}/echoline.key"
    text = example("caddyfile", upstream).replace(f"{NAME} {{", own)
    offline = f"{{\nadmin off\nauto_https off\npersist_config off\nstorage file_system {folder}"
    Path("Caddyfile").write_text(text.replace("{", offline, 1))
    return "run", "--config", "Caddyfile"


def nginx(port, upstream, folder):
    text = example("nginx", upstream).replace("443", f"127.0.0.1:{port}", 1)
    text = text.replace(NAME, "localhost").replace("/etc/ssl", str(folder))
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    user = "" if os.geteuid() else "user root;"  # its default group may not exist
    alone = f"{user} daemon off; master_process off; pid {folder}/pid; events {{}}"
    Path("nginx.conf").write_text(f"{alone} http {{ {paths} {text} }}")
    return "-e", "stderr", "-c", f"{folder}/nginx.conf"


@contextmanager
def proxy(configure, port, upstream):
    if not all(map(shutil.which, (configure.__name__, "openssl"))):
        missing(f"This test needs {configure.__name__} and openssl on the PATH.")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext"
    certify += " subjectAltName=DNS:localhost -keyout echoline.key -out echoline.pem"
    subprocess.run(certify.split(), check=True, capture_output=True)
    command = configure.__name__, *configure(port, upstream, Path.cwd())
    with Path("proxy.log").open("w") as log, subprocess.Popen(command, stderr=log) as process:
        try:
            until(lambda: is_listening(port) or process.poll() is not None)
            assert process.poll() is None, Path("proxy.log").read_text()
            yield
        finally:
            process.kill()


@pytest.mark.parametrize("configure", [caddy, nginx])
def test_a_teacher_signs_in_and_a_student_is_erased(configure, s3, url, browser, monkeypatch):
    monkeypatch.setenv("ECHOLINE_KEEP_HOURS", "0")
    monkeypatch.setenv("XDG_DATA_HOME", str(Path("state").resolve()))
    port, upstream = free_port(), free_port()
    public, shared = f"https://localhost:{port}", prose("shared", 80)
    essays = {"Ann Lee/a.txt": f"Annsword {shared}", "Bo Ray/a.txt": shared}
    with (
        proxy(configure, port, upstream),
        provider(public) as options,
        Server(url, "--jobs", 1, "--url", public, *options, port=upstream) as server,
        browser.new_context(ignore_https_errors=True) as teachers,
        browser.new_context(ignore_https_errors=True) as administrators,
    ):
        person = {"name": "Mr Voss", "role": "review", "email": "voss@school.example"}
        assert server.client.post("/api/tokens", json=person).json()["token"] is None
        (teacher := teachers.new_page()).goto(public)
        log_in(teacher, "1:voss@school.example")
        teacher.set_input_files("#check input[multiple]", moodle("class.zip", essays))
        teacher.get_by_role("button", name="Check", exact=True).click()
        teacher.get_by_role("button", name="Add to the library").click()
        teacher.get_by_role("button", name="Add them").click()
        expect(teacher.locator("#kept")).to_contain_text("2 documents added")
        (cookie,) = (one for one in teachers.cookies() if one["name"] == f"echoline-{upstream}")
        assert cookie["secure"] and cookie["httpOnly"]
        large = {"files": {"name": "a.txt", "mimeType": "text/plain", "buffer": b" " * 3_000_000}}
        sent = teacher.request.post(
            f"{public}/api/check", multipart=large, headers={"Origin": public}
        )
        assert sent.status != 413

        (admin := administrators.new_page()).goto(server.link)
        admin.goto(f"{public}/access")
        admin.get_by_label("Their name, as the author").fill("Ann Lee")
        admin.get_by_role("button", name="Show what would go").click()
        admin.get_by_role("button", name="Erase for good").click()
        expect(admin.locator("#erase .outcome")).to_contain_text("1 document and 1 kept report")
        until(lambda: server.client.get("/api/erasures").json()[0]["finished"])

        def is_gone():
            shutil.rmtree("bucket", ignore_errors=True)
            with suppress(FileNotFoundError):  # a writer is at work
                s3.get(url, "bucket", recursive=True)
                return not re.search("annsword|ann lee", held_in("bucket") + held_in("state"))

        until(is_gone)
        assert "bo ray" in held_in("bucket") and "bo ray" in held_in("state")

        server.kill()
        assert teacher.request.get(f"{public}/api/documents/Ray?token=Secretword").status == 502
        server.start()
        teacher.goto(public)
        teacher.get_by_role("button", name="Sign out").click()
        expect(teacher.locator("h1")).to_have_text("Sign in")
    logs = Path("proxy.log").read_text() + server.log.read_text()
    assert not re.search("Ray|Ann Lee|Secretword", logs)
