"""What the formats of word processors share."""

import re
from zipfile import ZipFile

from ..options import Unreadable
from ..plain import Text

# Both formats store the names of built-in styles in English.
QUOTE_STYLE = re.compile(r"(?i)(?:intense |block ?)?quot(?:e|ations?)|block text")
BLOCK_INDENT_POINTS = 20


def unless_only_pictures(text: str, file: ZipFile) -> Text:
    if not text and any(re.search("(?:^|/)(?:media|Pictures)/.", name) for name in file.namelist()):
        raise Unreadable("holds pictures and no text. Run OCR on it first.")
    return Text(text)
