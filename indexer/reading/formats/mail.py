"""Mail and MHTML: the body without the headers, and then the attachments."""

import email
import email.policy
from email.message import EmailMessage
from typing import cast

from ....core.imprint import Imprint
from ....core.links import web_link
from ..ocr import Recognise
from ..plain import Text, as_utf8, decode
from . import html
from .embedded import embed
from .prose import Prose
from .titles import plausible

_PACKINGS = ("base64", "quoted-printable")


def read(content: bytes, ocr: Recognise | None) -> Text:
    prose = Prose(ocr)
    message = _parsed(content)
    files = {
        key.rpartition("/")[2]: _content(part)
        for part in message.walk()
        for key in (
            part["Content-Location"] or "",
            f"cid:{part['Content-ID'] or ''}".replace("<", "").rstrip(">"),
        )
    }
    _write(prose, message, lambda address: files.get(address.rpartition("/")[2]))
    prose.imprint = _imprint(message)
    return prose.text()


def _parsed(content: bytes) -> EmailMessage:
    narrow = as_utf8(content)
    message = email.message_from_bytes(
        narrow.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default
    )
    if narrow != content:  # an editor saved it anew, and left the charsets that it declares
        for part in message.walk():
            is_packed = part.get("Content-Transfer-Encoding", "").lower() in _PACKINGS
            if part.get_content_maintype() == "text" and not is_packed:
                part.set_param("charset", "utf-8")
    return message


def _imprint(message: EmailMessage) -> Imprint:
    """A saved page has its title as the subject."""
    url = message["Snapshot-Content-Location"] or message["Content-Location"]
    sent = getattr(message["Date"], "datetime", None)
    # The date of a saved page is when it was saved.
    date = sent.date().isoformat() if sent and not url else None
    return Imprint(plausible(message["Subject"]), web_link(url and str(url)), date)


def _write(prose: Prose, message: EmailMessage, fetch: html.Fetch) -> None:
    kind = message.get_content_type()
    if message.is_multipart():
        parts = cast(list[EmailMessage], message.get_payload())
        if kind == "multipart/alternative":  # the last is what a mail program shows
            texts = [one for one in parts if one.get_content_type() != "text/calendar"]
            parts = texts[-1:]
        elif kind == "multipart/related":  # the others are what the first links to, or its frames
            parts = [
                one for one in parts if one is parts[0] or one.get_content_type() == "text/html"
            ]
        elif kind == "multipart/signed":
            parts = parts[:1]
        for part in parts:
            _write(prose, part, fetch)
    elif kind == "text/html":
        html.write_source(prose, _text(message), fetch)
    elif kind == "text/plain":
        prose.verbatim(_text(message))
    elif message.get_content_maintype() == "image":
        prose.picture(html.picture(_content(message)))
    else:
        embed(prose, message.get_filename() or "an attachment", _content(message))


def _content(part: EmailMessage) -> bytes:
    return cast("bytes | None", part.get_payload(decode=True)) or b""


def _text(part: EmailMessage) -> str:
    is_declared = part.get_content_charset() not in (None, "us-ascii", "unicode")
    return str(part.get_content()) if is_declared else decode(_content(part))
