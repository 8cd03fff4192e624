"""Signing in and out."""

import re
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse, Response

from .. import schemas
from ..access.provider import CALLBACK, Provider
from ..guard import SCHOOL, SESSION, cookie_of, is_secure, signed_in
from ..service import Searcher, Served, Service
from ..tokens import digest_of

router = APIRouter(tags=["sessions"])
_PUBLIC: dict[str, object] = {"security": []}
_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")


@router.post(SESSION, status_code=204, openapi_extra=_PUBLIC)
def sign_in(given: schemas.SignIn, request: Request, service: Served) -> Response:
    """Exchange a token for a session's cookie."""
    return signed_in(request, service, digest_of(given.token.strip()), Response(status_code=204))


@router.delete(SESSION, status_code=204)
def sign_out(request: Request, service: Served, _: Searcher) -> Response:
    """End this browser's session. The token that began it stays good."""
    service.sessions.end(request.cookies.get(cookie_of(request), ""))
    (answer := Response(status_code=204)).delete_cookie(cookie_of(request))
    return answer


@router.get(SCHOOL, status_code=302, response_class=RedirectResponse, openapi_extra=_PUBLIC)
async def school(
    request: Request, service: Served, then: Annotated[str, Query(max_length=4000)] = "/"
) -> Response:
    """Go to the school's OpenID provider, and `then` to a page of this server."""
    then = then if _OWN_PAGE.fullmatch(then) else "/"
    return await _provider(service).begin(request, then, is_secure(request))


@router.get(CALLBACK, status_code=303, response_class=RedirectResponse, openapi_extra=_PUBLIC)
async def callback(request: Request, service: Served) -> Response:
    """Where the provider sends a browser back to."""
    account, then = await _provider(service).finish(request)
    if not (key := await run_in_threadpool(service.tokens.key_of_account, *account)):
        who = account.email or "This account, which has no confirmed e-mail address,"
        raise HTTPException(401, f"{who} has not been given access. Ask your administrator.")
    return await run_in_threadpool(signed_in, request, service, key, RedirectResponse(then, 303))


def _provider(service: Service) -> Provider:
    if not service.provider:
        raise HTTPException(404, "This server does not use a school’s accounts.")
    return service.provider
