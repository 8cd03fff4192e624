"""The `serve` command."""

import os
from contextlib import suppress
from importlib.util import find_spec
from urllib.parse import urlsplit

import click

from . import options
from .group import say
from .lazy import api

_LIBRARIES = ("fastapi", "uvicorn", "python_multipart", "prometheus_client", "psutil")


@click.command()
@options.warehouse
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8765, or else a free one]")
@click.option("--url", metavar="URL", help="The public address, behind a proxy.")
@click.option("--open", "opens", is_flag=True, help="Open it in a browser.")
@click.option("--no-link", is_flag=True, help="Print no token, as for a service's journal.")
@click.option(
    "--rate",
    type=click.IntRange(min=1),
    default=200,
    show_default=True,
    help="Requests a second, for each token that is not an administrator's.",
)
@click.option("--oidc-issuer", metavar="URL", help="Sign in with this OpenID provider's accounts.")
@click.option(
    "--oidc-client",
    metavar="ID",
    help="The server's client id there. Its secret is $ECHOLINE_OIDC_SECRET.",
)
@options.jobs
@options.scheduler
def serve(
    root: str | None,
    host: str,
    port: int | None,
    url: str | None,
    opens: bool,
    no_link: bool,
    rate: int,
    oidc_issuer: str | None,
    oidc_client: str | None,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Answer over HTTP, and show the pages. It makes the warehouse if there is none."""
    if not all(map(find_spec, _LIBRARIES)):
        raise api.UsageError('The server needs its extra. In a clone: pip install ".[server]"')
    if url and not (urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname):
        raise click.UsageError("--url must be a whole address, such as https://example.org.")
    if bool(oidc_issuer) != bool(oidc_client):
        raise click.UsageError("Give --oidc-issuer and --oidc-client together.")
    if oidc_issuer and not _is_private(oidc_issuer):
        raise click.UsageError("--oidc-issuer must start with https://.")
    if oidc_issuer and not find_spec("authlib"):
        raise api.UsageError('OpenID Connect needs Authlib. In a clone: pip install ".[server]"')
    from ..server import running
    from ..server.access.provider import Registration
    from ..server.limits import Limits

    def ready(address: str, token: str) -> None:
        query = "" if no_link else f"?token={token}"
        print(f"Ready at {address}/{query}", flush=True)

    if scheduler:  # its further processes open the warehouse for themselves
        os.environ["ECHOLINE_SCHEDULER"] = scheduler
    secret = os.environ.get("ECHOLINE_OIDC_SECRET", "").strip() or None
    school = Registration(oidc_issuer, oidc_client, secret) if oidc_issuer and oidc_client else None
    say("Warming up.")
    with api.open(root, create=True) as store, suppress(KeyboardInterrupt):
        running.serve(store, host, port, url, Limits(rate=rate), jobs, ready, opens, school)


def _is_private(address: str) -> bool:
    """Whether nobody on the way can read or change what is sent there."""
    parts = urlsplit(address)
    is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    return is_local or (parts.scheme == "https" and bool(parts.hostname))
