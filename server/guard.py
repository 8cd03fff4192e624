"""What every request passes before any route sees it: its host, origin, token, rate and size."""

import ipaddress
import logging
import time
import traceback
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .access.provider import CALLBACK
from .lanes import too_busy
from .metrics import Metrics
from .refusals import SIGNED_OUT, refused
from .service import Service
from .tokens import User, digest_of

HEALTH, SESSION, SCHOOL = "/health", "/api/session", "/sign-in"
_PUBLIC = {("POST", SESSION), ("GET", SCHOOL), ("GET", CALLBACK)}
_TAKE_FILES = "/api/check", "/api/documents", "/api/attribut", "/api/quotations"
_CHALLENGE = {"WWW-Authenticate": "Bearer"}
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"content-security-policy", b"frame-ancestors 'none'"),
]
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}
_BURST_SECONDS = 2
_log = logging.getLogger("echoline.server")


class Guard:
    def __init__(self, app: ASGIApp, service: Service, metrics: Metrics, urls: list[str]) -> None:
        """`urls` are those under which it is reached, besides localhost and plain addresses."""
        self._app, self._service, self._metrics = app, service, metrics
        self._hosts = {"localhost", *(urlsplit(url).hostname for url in urls)}
        self._origins = {f"{one.scheme}://{one.netloc.lower()}" for one in map(urlsplit, urls)}
        secure = [one for one in map(urlsplit, urls) if one.scheme == "https"]
        self._secure_hosts = {name for one in secure for name in (one.netloc.lower(), one.hostname)}
        self._spent: dict[str, float] = {}  # by user, the time up to which the rate is used

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, started, status = Request(scope), time.perf_counter(), 0

        async def sent(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, message["headers"] = message["status"], [*message["headers"], *_HEADERS]
            await send(message)

        try:
            app = await self._admitted(request) or self._app
            await app(scope, self._limited(request, receive), sent)
        except HTTPException as refusal:
            answer = refused(request, refusal.status_code, refusal.detail, refusal.headers)
            await answer(scope, receive, sent)
        except Exception as error:
            # A message may hold a text, and a path a name. The log gets neither.
            _log.error(
                "%s%s", "".join(traceback.format_tb(error.__traceback__)), type(error).__name__
            )
            if not status:
                await JSONResponse({"detail": "The server failed. See its log."}, 500)(
                    scope, receive, sent
                )
        route, seconds = getattr(scope.get("route"), "path", "-"), time.perf_counter() - started
        method, user = request.method if request.method in _METHODS else "-", scope.get("user")
        self._metrics.count(method, route, status, seconds)
        _log.info(
            "%s %s %d %.1f ms %r",
            method,
            route,
            status,
            1000 * seconds,
            user.logged if user else "-",
        )

    async def _admitted(self, request: Request) -> Response | None:
        """An answer, if the request is a link that signs in."""
        if (path := request.scope["path"]) == HEALTH:
            return None
        headers, service = request.headers, self._service
        self._check_site(request)
        request.scope["secure_hosts"] = self._secure_hosts
        if (request.method, path) in _PUBLIC:
            return None
        if path == "/" and (link := request.query_params.get("token")):
            key, answer = digest_of(service.tokens.redeemed(link)), RedirectResponse("./", 303)
            return await run_in_threadpool(signed_in, request, service, key, answer)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            user = service.tokens.user(token.strip())
        else:
            user = service.sessions.user(request.cookies.get(cookie_of(request), ""))
            if user and request.method not in ("GET", "HEAD") and "origin" not in headers:
                raise HTTPException(
                    403, "A change by cookie needs an Origin. Send the token as Bearer."
                )
        if not user:
            raise HTTPException(401, SIGNED_OUT, _CHALLENGE)
        request.scope["user"] = user
        if not user.may("admin"):
            self._spend(user)
        return None

    def _check_site(self, request: Request) -> None:
        """Another site's name may lead here too (DNS rebinding), but a plain address cannot."""
        headers, host = request.headers, request.headers.get("host", "").lower()
        if (name := _name_in(host)) not in self._hosts and not _is_address(name):
            raise HTTPException(
                403,
                "The server does not answer to this name. Start it with this as its address.",
            )
        origin = headers.get("origin")
        is_foreign = origin and origin != f"http://{host}" and origin not in self._origins
        is_link = (headers.get("sec-fetch-dest"), request.method) == ("document", "GET")
        if is_foreign or (
            headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_link
        ):
            raise HTTPException(403, "Pages of other sites may not use this server.")

    def _spend(self, user: User) -> None:
        rate, now = self._service.limits.rate, time.monotonic()
        spent = max(self._spent.get(user.name, 0), now - _BURST_SECONDS) + 1 / rate
        if spent > now:
            raise too_busy(f"A token may make {rate} requests a second.")
        self._spent[user.name] = spent

    def _limited(self, request: Request, receive: Receive) -> Receive:
        limits, size = self._service.limits, 0
        is_upload = request.headers.get("content-type", "").startswith("multipart/")
        is_upload &= request.scope["path"].startswith(_TAKE_FILES)
        most = limits.upload_bytes if is_upload else limits.json_bytes
        most = most if "user" in request.scope else 10_000
        refusal = HTTPException(
            413, f"The request is over the limit of {most / 1e6:g} MB. Send less at once."
        )
        if int(request.headers.get("content-length", 0)) > most:
            raise refusal

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > most:
                raise refusal
            return message

        return counted


def signed_in(request: Request, service: Service, key: str, answer: Response) -> Response:
    """The answer, with the cookie of a new session. `key` is a token's digest."""
    if not (user := service.tokens.by_key(key)):
        message = "That link or token does not work. It may have been revoked or replaced."
        raise HTTPException(401, message, _CHALLENGE)
    sessions, cookie = service.sessions, cookie_of(request)
    if old := request.cookies.get(cookie):
        sessions.end(old)
    secret, seconds = sessions.begin(key), int(sessions.seconds)
    answer.set_cookie(cookie, secret, seconds, httponly=True, secure=is_secure(request))
    service.audit.note(user.logged, "signed in", "")
    return answer


def cookie_of(request: Request) -> str:
    """Cookies know nothing of ports, and two servers on one machine must not share one."""
    return f"echoline-{request.scope['server'][1]}"


def is_secure(request: Request) -> bool:
    """Whether it came through the TLS proxy."""
    return request.headers["host"].lower() in request.scope["secure_hosts"]


def _name_in(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _is_address(name: str) -> bool:
    with suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    return False
