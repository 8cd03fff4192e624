"""Sign in with a school's own accounts, by OpenID Connect's code flow with PKCE."""

import logging
import secrets
from typing import Any, NamedTuple

from cachetools import TTLCache
from fastapi import HTTPException, Request
from fastapi.responses import Response

CALLBACK = "/sign-in/callback"
_COOKIE, _SECONDS = "echoline-signing-in", 900
_log = logging.getLogger("echoline.server")


class Registration(NamedTuple):
    issuer: str
    client_id: str
    client_secret: str | None


class Account(NamedTuple):
    id: str  # the issuer and the subject, which unlike an address is never given to another
    email: str | None


class Provider:
    """Only the event loop calls it."""

    def __init__(self, registration: Registration, address: str) -> None:
        from authlib.integrations.starlette_client import OAuth

        self._callback = address + CALLBACK
        self._client = OAuth().register(
            "school",
            client_id=registration.client_id,
            client_secret=registration.client_secret,
            server_metadata_url=f"{registration.issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "timeout": 20},
        )
        self._begun: TTLCache[str, dict[str, Any]] = TTLCache(10_000, _SECONDS)

    async def begin(self, request: Request, then: str, is_secure: bool) -> Response:
        """`then` is the page to come back to."""
        request.scope["session"] = {"then": then}  # where Authlib keeps the state and the nonce
        try:
            # After signing out of a shared computer, one click must not sign the same person in.
            answer: Response = await self._client.authorize_redirect(
                request, self._callback, prompt="login"
            )
        except Exception as error:
            raise _failure(error, 503, "The school’s sign-in cannot be reached.") from None
        self._begun[key := secrets.token_urlsafe(32)] = request.scope["session"]
        answer.set_cookie(_COOKIE, key, _SECONDS, path=CALLBACK, secure=is_secure, httponly=True)
        return answer

    async def finish(self, request: Request) -> tuple[Account, str]:
        if not (begun := self._begun.pop(request.cookies.get(_COOKIE, ""), None)):
            raise HTTPException(401, "That sign-in took too long, or began in another browser.")
        request.scope["session"] = begun
        try:
            token = await self._client.authorize_access_token(request)
            claims = dict(token["userinfo"])  # of the ID token, which Authlib has verified
            account = f"{claims['iss']} {claims['sub']}"
            if "email" not in claims:
                more = await self._client.userinfo(token=token)
                claims |= more if more["sub"] == claims["sub"] else {}
        except Exception as error:
            raise _failure(error, 401, "The school did not sign you in.") from None
        is_verified = claims.get("email_verified", True) in (True, "true")
        return Account(account, claims.get("email") if is_verified else None), begun["then"]


def _failure(error: Exception, status: int, message: str) -> HTTPException:
    """Authlib, its client and its JOSE library each have errors of their own."""
    _log.warning(
        "OpenID Connect failed: %s %.40r", type(error).__name__, getattr(error, "error", "")
    )
    return HTTPException(status, f"{message} Try again, or tell your administrator.")
