"""How much some lines look like an entry of a reference list."""

import re
from collections.abc import Sequence
from enum import IntEnum

from .layout import SETTINGS
from .shapes import shaper


class EntryLikeness(IntEnum):
    NONE = 0
    FAINT = 1  # it has some part of one, or is a subheading, which is enough between two entries
    ADDRESS = 2  # a link alone, which is enough straight after an entry or the heading
    ODD = 3  # it opens as an entry does and has a date, which is enough among sure ones
    SURE = 4  # it proves itself


MARKER = re.compile(
    r"(?:[-*•–·]\s+)?(?:[\[［][\w+^]{1,12}[\]］][:.]?\s*|\(?\d{1,3}[.)]\s*|\d{1,3}\s+)?"
)
# These are in lower case in any entry, so they are no sign of prose.
_line_shape = shaper(dict.fromkeys(["ed", "eds", "vol", "no", "edn", "trans"], "&"))

# These read shapes: see `shapes` for the letters.
_AUTHOR = re.compile(
    r"""[&w]?&?[NI](?<!^I)[N&]{0,3}(?:,&?I|I{1,3}[.,(:EY]|IN[.,(])
    | &{0,2}N[N&]{0,3}(?:,N[NI]{0,2}[.(:]|,N[NI.]{0,3},?[&E]N?[N.,])
    | (?:I\.-?){1,3}&{0,2}[NI]{1,3}[,:(&E]|(?:I\.-?){1,3}N\.
    | [NI][NI&E,.]{0,12}(?:(?:\(Y[,N9]{0,4}\)|\.Y\.)[.,:]?(?:[NI"9]|\Z)|,Y\.[N"])
    | N(?:,N){0,9}\.w[wN,:"9-]{0,60}I(?:/I)?[./]  # GB/T 7714 has a type, as [M]
    | -{1,8}[.,(]""",
    re.VERBOSE,
)
# Initials tell a long list of authors from prose with every word in capitals.
_AUTHORS = re.compile(r"(?:[N&w]{0,4}+,?(?:I[.-]{0,2}+)++N?+,?+)*+")
_NAME_OR_TITLE = re.compile(r'[NI][NI&Ew-]{0,8}[.,:(-][NIY"(U]|[NI]{1,6}U|"[NI]|U|N[N,]{0,8}\.w')
# A date is a field of its own, unlike "in 1850", "on 3 May, 1850" or "as is known (Orlov, 1850)".
_DATE = re.compile(
    r"""(?:[.():"]|\.-|(?<![Y9]);|(?<!wN)(?<![w&]N9)(?<![w&]9N)(?<![wY])(?<!\(N)(?<!\(NE),)
        9?[NI]{0,3}Y(?:-Y)?(?![-w&N]|\)[w&]|,[w&]{2})
    | \A[NI]{2,4}Y | I\.Y(?=N) | [wN],Y(?:\.?\Z|,P|\.-|[,:(]9) | [IE]\.?\(Y\) | Y;9 | U""",
    re.VERBOSE,
)
_TITLE_IS_DUE = re.compile(r"(?:[IE]\.?|[.NIE]\(Y\)\.?|[IE]\.?,?Y\.)\Z")
_NAMES = re.compile(r"[NI&w,.-]+")
_ADDRESS = re.compile(r"(?:[NI]:)?U+")
_UNFINISHED = tuple("w&,(P-")
_WORD = re.compile("[NIw&]")
_OPENING = 80  # characters in which the first authors show
_WIDEST_NAME = 20  # characters of an author, with initials and marks


def entry_at(lines: Sequence[str], at: int) -> tuple[EntryLikeness, int]:
    """The likeness of what a line opens, and the number of lines that this takes."""
    line = lines[at].strip()
    if not line or len(line) > SETTINGS.longest_authors:
        return EntryLikeness.NONE, 1
    entry, length = _shape(line), len(line)
    best = _likeness(entry, length), 1
    if not _opens(entry) and not _label(line):
        return best
    stop = at + 1
    while _is_names(entry) and stop < len(lines) and _is_names(_shape(lines[stop])):
        stop += 1
    # The middle of a long list of authors says nothing more.
    rest = max(at + 1, stop - 1)
    best = best[0], rest - at
    for following in range(rest, min(len(lines), rest + SETTINGS.entry_lines)):
        last, line = line, lines[following].strip()
        length += len(line)
        if not line or max(len(last), len(line)) > SETTINGS.widest_line:
            break
        form = _line_shape(line.capitalize() if line.isupper() else line)
        if not _continues(entry, line, form) or _is_too_long(entry + form, length):
            break
        entry += form
        # What follows a finished entry belongs to it only if that leaves it as likely.
        if (likeness := _likeness(entry, length)) >= best[0] and likeness:
            best = likeness, following - at + 1
    return best


def is_one_entry(lines: Sequence[str]) -> bool:
    """Whether some wrapped lines make one, read together."""
    if not all(0 < len(line.strip()) <= SETTINGS.widest_line for line in lines):
        return False
    text = " ".join(map(str.strip, lines))
    return _likeness(_shape(text), len(text)) >= EntryLikeness.ODD


def has_authors(line: str) -> bool:
    return bool(_AUTHOR.match(_shape(line.strip()[:_OPENING])))


def _shape(line: str) -> str:
    return _line_shape(line[len(_label(line)) :])


def _label(line: str) -> str:
    return marker[0] if (marker := MARKER.match(line)) else ""


def _is_names(form: str) -> bool:
    return bool(_NAMES.fullmatch(form)) and form.count("I") > 2 + form.count("w")


def _opens(entry: str) -> bool:
    return bool(_AUTHOR.match(entry) or _NAME_OR_TITLE.match(entry))


def _authors(entry: str) -> str:
    return authors[0] if (authors := _AUTHORS.match(entry)) else ""


def _is_too_long(entry: str, length: int) -> bool:
    if length <= SETTINGS.longest_entry:
        return False
    authors = min(_WIDEST_NAME * _authors(entry).count("I"), SETTINGS.longest_authors)
    return length - authors > SETTINGS.longest_entry


def _continues(entry: str, line: str, form: str) -> bool:
    """Whether a line is the rest of a wrapped entry."""
    rest = entry[len(_authors(entry)) :]
    if "w" not in rest and ("Y" not in entry[:-3] and _TITLE_IS_DUE.search(entry[-8:])):
        return True
    if rest in ("N", "NN") or entry.endswith(_UNFINISHED):
        return True
    if entry.endswith(":") and not _reads_as_prose(form):
        return True
    if has_authors(line) or line.startswith("["):
        return False
    if not entry.endswith((".", "U")) and (line[0].islower() or entry.endswith(("N", "I", ":"))):
        return line[0].islower() or "Y" in entry[-40:] or not _reads_as_prose(form)
    # A publisher or a journal comes with marks or a date, unlike the heading of an appendix.
    marks = "9YU" if "w" in form and _DATE.search(entry) else ".,YU"
    return not _reads_as_prose(form) and any(letter in form for letter in marks)


def _likeness(entry: str, length: int) -> EntryLikeness:
    if _is_too_long(entry, length):
        return EntryLikeness.NONE
    if _ADDRESS.fullmatch(entry):
        return EntryLikeness.ADDRESS
    entry = entry.replace("I.w", "Iw")  # C. elegans
    date, is_authored = _DATE.search(entry), bool(_AUTHOR.match(entry))
    is_prose = _reads_as_prose(entry)
    if date and _opens(entry) and (is_authored or not is_prose) and _is_regular(entry, date):
        return EntryLikeness.SURE
    fields = [part.count("w") for part in entry.split(".") if part]
    # Prose that is added to an entry comes last, where a journal or a publisher would.
    if not fields or sum(fields) > SETTINGS.odd_words or _ends_in_prose(entry):
        return EntryLikeness.NONE
    if date and _opens(entry):
        return EntryLikeness.ODD
    is_signed = is_authored and _authors(entry).endswith(".")
    is_located = entry.rstrip(".").endswith(("9-9", "9:9", "(Y)"))
    is_brief = not is_prose and len(_WORD.findall(entry)) <= SETTINGS.field_words
    return (
        EntryLikeness.FAINT if date or is_signed or is_located or is_brief else EntryLikeness.NONE
    )


def _is_regular(entry: str, date: re.Match[str]) -> bool:
    """Only the title may read as a sentence. It comes before the date, or straight after it."""
    if entry.endswith(_UNFINISHED) and not entry.endswith(".-9w"):
        return False
    after = entry[date.end() :].lstrip(").,:").split(".")
    counts = [part.count("w") for part in (*entry[: date.start()].split("."), after[0])]
    *fields, title = sorted(counts)
    fields += [part.count("w") for part in after[1:]]
    return title <= SETTINGS.title_words and max(fields) <= SETTINGS.field_words


def _ends_in_prose(entry: str) -> bool:
    before, _, last = entry.rstrip(".").rpartition(".")
    is_located = last.endswith(("9", "U"))
    is_second = bool(before[len(_authors(before)) :].strip("(Y).,"))
    return is_second and not is_located and last.count("w") > SETTINGS.field_words


def _reads_as_prose(form: str) -> bool:
    plain = form.count("w")
    return plain > SETTINGS.phrase and plain >= SETTINGS.prose_share * len(_WORD.findall(form))
