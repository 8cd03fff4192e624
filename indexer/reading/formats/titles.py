"""Which of the titles that a file gives itself is one."""

import re

from ....core.outline import LONGEST_HEADING, title_key

_OPENING = 3000  # characters of a text, among which its title stands
_JUNK = re.compile(
    r"""microsoft\ (?:office\ )?(?:word|powerpoint)\ -\ .*
    | .*\.(?:docx?|odt|rtf|pdf|tex|dvi|txt|html?|md|indd|qxd|pptx?|tiff?|png|jpe?g|jp2)
    | (?:untitled|unknown|no\ title|title|new|index|document|page|presentation|online\ ?text
        |untitled\ document|new\ document|new\ page|document\ title|your\ title\ here)[\s\d]*
    | (?-i:[a-z\d-]+) | [\w-]*_[\w-]*  # a file's name without its extension
    | [\W\d_]*""",
    re.IGNORECASE | re.VERBOSE,
)


def plausible(title: str | None) -> str | None:
    """Not a file's name, nor what a program puts in the place of a title."""
    title = " ".join((title or "").split())
    return title if len(title) <= LONGEST_HEADING and not _JUNK.fullmatch(title) else None


def confirmed(title: str | None, text: str) -> str | None:
    """A file's properties are often its template's, so the text must open with the title too."""
    if not (title := plausible(title)):
        return None
    return title if f" {title_key(title)} " in f" {title_key(text[:_OPENING])} " else None
