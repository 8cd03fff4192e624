"""A real OpenID provider on 127.0.0.1."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest
from browsers import missing

from serving import free_port, is_listening, until
from support import ROOT


@contextmanager
def provider(address):
    """The options with which the server at this address uses it."""
    module, port = ROOT / "build/oidc/node_modules/oidc-provider/lib/index.js", free_port()
    if not (module.exists() and shutil.which("node")):
        missing("The tests of OpenID Connect need oidc-provider. Run `make oidc`.")
    script, redirect = ROOT / "tests/server/provider.mjs", f"{address}/sign-in/callback"
    command = ["node", script, module.as_uri(), str(port), redirect]
    with subprocess.Popen(command) as process, pytest.MonkeyPatch.context() as patch:
        try:
            patch.setenv("ECHOLINE_OIDC_SECRET", "a-secret-for-tests")
            patch.setenv("NO_PROXY", "localhost,127.0.0.1")
            until(lambda: is_listening(port), 30)
            yield "--oidc-issuer", f"http://localhost:{port}", "--oidc-client", "echoline"
        finally:
            process.kill()


def log_in(page, login):
    """From the sign-in page, through the provider's two forms."""
    page.get_by_role("link", name="Sign in with your school account").click()
    page.locator("[name=login]").fill(login)
    page.locator("[name=password]").fill("any")
    page.get_by_role("button", name="Sign-in").click()
    page.get_by_role("button", name="Continue").click()
