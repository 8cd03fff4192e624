"""Addresses that a reader may be sent to."""

import re

_WEB = re.compile(r"https?://[^\s/?#\\]+(?:[/?#]\S*)?", re.IGNORECASE)


def web_link(url: str | None) -> str | None:
    """The address, if it is one of the web. Any other could run a script or open a file."""
    url = (url or "").strip()
    return url if _WEB.fullmatch(url) and url.isprintable() else None
