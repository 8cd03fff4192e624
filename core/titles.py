"""Short names of documents that also say whose each is."""

from collections import Counter
from collections.abc import Mapping

from .byline import NOBODY, Byline
from .imprint import Imprint
from .wording import printable

_NAMED_AUTHORS = 3
_AUTHORS_AFTER_TITLE = 2
_TITLE_CHARS = 200


def briefly(byline: Byline, most: int = _NAMED_AUTHORS) -> str:
    """Its author, or the first of many."""
    return f"{byline.authors[0]} et al." if byline.authors[most:] else byline.author or ""


def as_work(imprint: Imprint, byline: Byline, file: str = "") -> str:
    """As in "Herons (Ann Orlov, 2020)". With no title it goes by `file`, which has its author."""
    title = " ".join((imprint.title or "").split())
    if len(title) > _TITLE_CHARS:
        title = f"{title[:_TITLE_CHARS]}…"
    facts = ", ".join(filter(None, [title and briefly(byline, _AUTHORS_AFTER_TITLE), imprint.date]))
    name = printable(title) or file
    return f"{name} ({printable(' '.join(facts.split()))})" if facts else name


def titles(short: Mapping[str, str], bylines: Mapping[str, Byline]) -> dict[str, str]:
    """No two are alike, if no two of the short names were."""

    def title(name: str, is_full: bool) -> str:
        byline = bylines.get(name, NOBODY)
        if byline.hand_in and not is_full:
            return printable(f"{byline.author}: {byline.hand_in.file}")
        if not byline.author or byline.author.casefold() in short[name].casefold():
            return short[name]
        return f"{printable(briefly(byline))}: {short[name]}"

    plain = {name: title(name, False) for name in short}
    uses = Counter(plain.values())
    return {name: one if uses[one] == 1 else title(name, True) for name, one in plain.items()}
