"""Whether a review names a classmate. assets/mentions.js looks for the same words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import PurePosixPath
from unicodedata import category, normalize

from ..api import Finding, InputError
from ..core.byline import Byline
from ..core.wording import printable
from .page import short_names
from .reviews import Review

_WORD = re.compile(r"[^\W\d_]{2,}")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff]")
_MOST_FILES = 2  # a word in more files' names is the assignment's


class Class:
    """Everyone who handed in, or whose submission matched, and the words that would name them."""

    def __init__(self, findings: Sequence[Finding], unread: Iterable[InputError] = ()) -> None:
        bylines = {one.name: Byline.of(None, one.hand_in) for one in unread}
        for finding in findings:
            bylines |= {s.source: s.byline for s in finding.named_sources if s.submission}
        bylines |= {one.query: one.byline for one in findings}
        # "Will" may be a student, where "will" is not.
        written = " ".join(
            {word for text in {one.text for one in findings} for word in text.split()}
        )
        ordinary = {word for word in _words(written) if word.islower()}
        files = {n: str(PurePosixPath(s).with_suffix("")) for n, s in _paths(bylines).items()}
        uses = Counter(word for file in files.values() for word in {*_words(file.lower())})
        self._spellings: dict[str, set[str]] = {}
        self.named = defaultdict[str, list[str]](list)  # by a word, those whom it names
        for name, byline in bylines.items():
            words = _words(" ".join(byline.authors))
            if not byline.author:
                words = _words(files[name].lower())
                words = [one for one in words if one not in ordinary and uses[one] <= _MOST_FILES]
            forms = {form for word in words for form in (word, word.capitalize(), word.lower())}
            self._spellings[name] = forms - ordinary
            person = printable(byline.author or files[name])
            for form in sorted(self._spellings[name]):
                if person not in self.named[form]:
                    self.named[form].append(person)

    def own_words(self, finding: Finding) -> list[str]:
        return sorted(self._spellings[finding.query])

    def named_in(self, review: Review, finding: Finding) -> list[str]:
        typed = "\n".join([review["remarks"], *(one["reason"] for one in review["dismissed"])])
        words = _words(typed)
        # Some platforms run the family name and the given name together.
        joined = (form.lower() for a, b in pairwise(words) for form in (a + b, b + a))
        within = (word for word in self.named if _UNSPACED.match(word) and word in _plain(typed))
        found = {*words, *joined, *within} - self._spellings[finding.query]
        return sorted({person for word in found for person in self.named.get(word, ())})


def _paths(names: Iterable[str]) -> Mapping[str, str]:
    return {name: short.strip("./") or "_" for name, short in short_names(names).items()}


def _words(text: str) -> list[str]:
    return _WORD.findall(_plain(text))


def _plain(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in normalize("NFD", text) if not category(c).startswith("M"))
