"""Unicode normalisation in linear time."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

_LONG_RUN = 30  # marks on one letter; no language has more
# Marks are no letters, but for the two that voice half-width katakana.
_MARKS = re.compile(rf"(?:[^\w\x00-\u02ff]|[\uff9e\uff9f]){{{_LONG_RUN},}}")


def normalise(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """Python orders a letter's marks by insertion, so it is given long runs already in order."""

    def ordered(run: re.Match[str]) -> str:
        apart = "".join(unicodedata.normalize("NFKD" if "K" in form else "NFD", c) for c in run[0])
        groups = groupby(apart, lambda character: unicodedata.combining(character) > 0)
        return "".join("".join(sorted(group, key=unicodedata.combining)) for _, group in groups)

    if unicodedata.is_normalized(form, text):
        return text
    if len(text) >= _LONG_RUN:
        text = _MARKS.sub(ordered, text)
    return unicodedata.normalize(form, text)
