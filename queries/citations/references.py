"""Reference lists: a heading, and the entries after it.

What is left out is never checked, so each entry must prove itself, and doubt means prose.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from ...core.intervals import Span
from ...core.unicode import normalise
from .layout import SETTINGS, shape

_MARKER = re.compile(r"(?:[-*•–·]\s+)?(?:\[[\w+^]{1,12}\]:?\s*|\(?\d{1,3}[.)]\s*|\d{1,3}\s+)?")
# These are in lower case in any entry, so they are no sign of prose.
_ROLES = dict.fromkeys(["ed", "eds", "vol", "no", "edn", "trans"], "&")

# These read shapes: see `shapes` for the letters.
_AUTHOR = re.compile(
    r"""&{0,2}N[N&]{0,3}(?:,&?I|I{1,3}[.,(:EY]|,N[NI]{0,2}[.(:]|,N[NI.]{0,3},?[&E]N?[N.,])
    | (?:I\.-?){1,3}&{0,2}[NI]{1,3}[,:(&E]|(?:I\.-?){1,3}N\.
    | [NI][NI&E,.]{0,12}(?:(?:\(Y[,N9]{0,4}\)|\.Y\.)[.,:]?(?:[NI"9]|\Z)|,Y\.[N"])
    | -{1,8}[.,(]""",
    re.VERBOSE,
)
_NAME_OR_TITLE = re.compile(r'[NI][NI&Ew-]{0,8}[.,:(-][NIY"(U]|[NI]{1,6}U|"[NI]|U')
# A date is a field of its own, unlike "in 1850", "on 3 May, 1850" or "as is known (Orlov, 1850)".
_DATE = re.compile(
    r"""(?:[.():"]|(?<!wN)(?<![w&]N9)(?<![w&]9N)(?<![wY])(?<!\(N)(?<!\(NE),)
        9?[NI]{0,3}Y(?:-Y)?(?![-w&N]|\)[w&]|,[w&]{2})
    | \A[NI]{2,4}Y | I\.Y(?=N) | [wN],Y(?:\.?\Z|,P) | U""",
    re.VERBOSE,
)
_TITLE_IS_DUE = re.compile(r"(?:I\.|[.NIE]\(Y\)\.?|I\.,?Y\.)\Z")
_UNFINISHED = tuple("w&,(P-")
_WORD = re.compile("[NIw&]")


def reference_entries(text: str) -> list[Span]:
    """The entries of a text's reference lists, in order. The first of a list has its heading."""
    return [
        entry
        for heading, stop in pairwise([*_headings(text), len(text)])
        for entry in _entries(text[heading:stop].splitlines(keepends=True), heading)
    ]


def _entries(lines: list[str], heading: int) -> Iterator[Span]:
    """Those in the lines from one heading up to the next."""
    offsets = list(accumulate(map(len, lines), initial=heading))
    start: int | None = heading  # of what belongs to the next entry
    at = seen = 1
    while at < len(lines) and offsets[at] - offsets[seen] <= SETTINGS.list_gap:
        if size := _entry_size([line.strip() for line in lines[at : at + SETTINGS.entry_lines]]):
            start = offsets[at] if start is None else start
            at = seen = at + size
            end = offsets[at - 1] + len(lines[at - 1].rstrip())
            yield start, end
            start = end
        else:
            if any(map(str.isalpha, lines[at])):
                start = None
            at += 1


def _entry_size(lines: list[str]) -> int:
    """How many of these lines the entry that opens them takes: 0 if none does."""
    if len(lines[0]) > SETTINGS.longest_entry:
        return 0
    entry = _shape(lines[0])
    if not _AUTHOR.match(entry) and not _NAME_OR_TITLE.match(entry):
        return 0
    size, length = int(_is_entry(entry)), len(lines[0])
    for taken, line in enumerate(lines[1:], 2):
        length += len(line)
        if not line or length > SETTINGS.longest_entry:
            break
        form = shape(line.capitalize() if line.isupper() else line, _ROLES)
        if not _continues(entry, line, form):
            break
        entry += form
        if _is_entry(entry):
            size = taken
    return size


def _shape(line: str) -> str:
    return shape(_MARKER.sub("", line, count=1), _ROLES)


def _continues(entry: str, line: str, form: str) -> bool:
    """Whether a line is the rest of a wrapped entry."""
    if "w" not in entry and _TITLE_IS_DUE.search(entry[-8:]):
        return True
    if entry.endswith(_UNFINISHED) or (entry.endswith(":") and not _reads_as_prose(form)):
        return True
    if _AUTHOR.match(_shape(line)) or line.startswith("["):
        return False
    if line[0].islower() and not entry.endswith("."):
        return True
    # A publisher or a journal comes with marks or a date, unlike the heading of an appendix.
    return not _reads_as_prose(form) and any(letter in form for letter in ".,YU")


def _is_entry(entry: str) -> bool:
    date = _DATE.search(entry)
    if not date or entry.endswith(_UNFINISHED):
        return False
    if not _AUTHOR.match(entry) and _reads_as_prose(entry):
        return False
    # Only the title may read as a sentence. It comes before the date, or straight after it.
    after = entry[date.end() :].lstrip(").,:").split(".")
    counts = [part.count("w") for part in (*entry[: date.start()].split("."), after[0])]
    *fields, title = sorted(counts)
    fields += [part.count("w") for part in after[1:]]
    return title <= SETTINGS.title_words and max(fields) <= SETTINGS.field_words


def _reads_as_prose(form: str) -> bool:
    plain = form.count("w")
    return plain > SETTINGS.phrase and plain >= SETTINGS.prose_share * len(_WORD.findall(form))


_HEADINGS = """
    references, reference, reference list, list of references, references cited,
    references and notes, notes and references, bibliography, select bibliography,
    selected bibliography, annotated bibliography, works cited, work cited, works consulted,
    cited works, literature, literature cited, sources, list of sources, citations,
    further reading, bibliografia, riferimenti, riferimenti bibliografici, sitografia, fonti,
    opere citate, literatura, bibliografija, izvori, spisak literature, popis literature,
    korišćena literatura, izvori i literatura, литература, библиографија, референце, извори,
    списак литературе, коришћена литература, извори и литература, βιβλιογραφία, αναφορές,
    βιβλιογραφικές αναφορές, πηγές, literatur, literaturverzeichnis, quellen, quellenverzeichnis,
    bibliographie, bibliografie, références, références bibliographiques, ouvrages cités,
    referencias, referencias bibliográficas, obras citadas, fuentes, piśmiennictwo,
    spis literatury, wykaz literatury, źródła, библиография, библиографический список,
    список литературы, список источников, список использованной литературы,
    список использованных источников, источники, література, список літератури,
    список використаних джерел, literatuur, literatuurlijst, referenties, bronnen, referenser,
    referencer, referanser, källor, källförteckning, litteratur, litteraturliste, lähteet,
    irodalom, irodalomjegyzék, seznam literatury, použitá literatura, viri in literatura,
    kaynakça, kaynaklar
"""
_NUMBERING = re.compile(r"\A(?:\d+ |[ivx]+ |[a-z] |section |chapter )+")
_LETTERS_OR_DIGITS = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


def _is_heading(line: str) -> bool:
    """Whether a line is such a heading, however it is numbered, marked up or capitalised."""
    return 0 < len(line) <= SETTINGS.longest_heading and _plain(line) in _PLAIN_HEADINGS


def _plain(line: str) -> str:
    # Greek drops its accents in upper case.
    unaccented = _ACCENTS.sub("", normalise("NFD", line.casefold()))
    return _NUMBERING.sub("", " ".join(_LETTERS_OR_DIGITS.findall(unaccented)))


_PLAIN_HEADINGS = frozenset(map(_plain, _HEADINGS.split(",")))
_OPENINGS = "|".join(sorted({one[:3] for one in _PLAIN_HEADINGS if one[:3].isascii()}))
_GAP = r"[^a-z0-9\n]"
# A short line that opens as a heading does, or that has letters which must be folded to tell.
_MAY_BE_HEADING = re.compile(
    rf"""\n(?=[^\S\n]*+.{{1,{SETTINGS.longest_heading}}}+[^\S\n]*+$)
    (?: (?ai:{_GAP}*+(?:(?:\d+|[ivx]{{2,}}|[a-z]|section|chapter){_GAP}++)*(?:{_OPENINGS}))
      | [\0-\t\v-\x7f\u2000-\u206f]*+. ).*""",
    re.VERBOSE | re.MULTILINE,
)
_LINE_BREAKS = "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"  # the others of `splitlines`


def _headings(text: str) -> list[int]:
    """Where their lines start."""
    for mark in _LINE_BREAKS:
        text = text.replace(mark, "\n")
    lines = _MAY_BE_HEADING.finditer(f"\n{text}")
    return [line.start() for line in lines if _is_heading(line[0].strip())]
