"""Start, announce and stop the server."""

import logging
import os
import socket
import webbrowser
from collections.abc import Callable
from contextlib import closing
from threading import Thread

import uvicorn

from .. import api
from ..core.scratch import try_lock
from .access.provider import Provider, Registration
from .app import application
from .limits import Limits
from .logs import withhold_names
from .service import Service

_PORT = 8765


def serve(
    warehouse: api.Warehouse,
    host: str,
    port: int | None,
    url: str | None,
    limits: Limits,
    jobs: int | None,
    ready: Callable[[str, str], None],
    opens: bool,
    registration: Registration | None = None,
) -> None:
    """Once it is warm, `ready` gets its address and a fresh administrator's token."""
    with closing(Service(warehouse, limits, jobs)) as service, _bound(host, port) as bound:
        lock = service.database.path.with_suffix(".lock")
        with lock.open("ab") as file:
            if not try_lock(file):
                raise api.WarehouseError(f"Another server has {warehouse.root}. Use that one.")
            if given := os.environ.get("ECHOLINE_TOKEN", "").strip():
                service.tokens.admit(given)
            name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(
                host, f"[{host}]" if ":" in host else host
            )
            own, token = f"http://{name}:{bound.getsockname()[1]}", service.tokens.admit()
            if registration:
                service.provider = Provider(registration, (url or own).rstrip("/"))
            withhold_names()
            app = application(service, [own, *filter(None, [url])])
            service.start()
            # The access log of uvicorn would hold names and tokens.
            config = uvicorn.Config(
                app,
                access_log=False,
                log_config=None,
                proxy_headers=False,
                ws="none",
                lifespan="off",
                server_header=False,
                # Longer than a proxy keeps one, or it may send into a connection that is closing.
                timeout_keep_alive=130,
                timeout_graceful_shutdown=5,
            )
            logging.getLogger("uvicorn").setLevel(logging.ERROR)
            bound.listen(config.backlog)
            ready((url or own).rstrip("/"), token)
            if opens:
                # Some browsers hold the call until they are closed.
                link = f"{own}/?token={service.tokens.ticket(token)}"
                Thread(target=webbrowser.open, args=(link,), daemon=True).start()
            uvicorn.Server(config).run([bound])


def _bound(host: str, port: int | None) -> socket.socket:
    """It takes no connection yet. With no port given, any will do if the usual one is taken."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            host, _PORT if port is None else port, type=socket.SOCK_STREAM
        )[0]
        bound = socket.socket(family, kind, protocol)
        if os.name == "posix":
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.bind(address)
    except OSError as error:
        if port is None:
            return _bound(host, 0)
        raise api.UsageError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    return bound
