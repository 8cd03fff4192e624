"""The marks in running text that look like citations."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from ...core.unicode import normalise
from .shapes import plain, shaper


class Form(IntEnum):
    """How much a mark says by itself. The less, the more the text must bear it out."""

    FULL = auto()  # (Orlov, 2020), ibid., \cite{orlov}
    AUTHOR_AND_PAGE = auto()  # (Orlov 31), but also (Apollo 11)
    AUTHOR = auto()  # (Orlov)
    NUMBER = auto()  # [3], ³, ③
    ROUND_NUMBER = auto()  # (3)
    PLACE = auto()  # (lines 12-14)


class Citation(NamedTuple):
    start: int
    end: int
    narrative: bool = False  # part of the sentence's grammar, so it points forward
    form: Form = Form.FULL


# Words that look like authors, or that stand by them. The letters add to those of `shapes`.
_ROLE_WORDS = {
    # Labels, which take a number.
    "L": """figure figures fig figs table tables tab appendix equation equations eq eqs eqn formula
        step no nr item note example exercise question level grade phase video movie
        stage type group class version room rule model experiment study theorem lemma
        proposition corollary definition algorithm listing box panel plate week day
        figura tabella tabla tableau abbildung abb tabelle slika
        tabela rysunek rys слика табела рис рисунок таблица εικόνα πίνακας σχήμα""",
    # Those that may be of a place in another work.
    "K": """chapter section sec part volume vol act scene line lines ll verse verses vv stanza canto
        book bk slide loc article art capitolo capítulo chapitre kapitel глава""",
    # Words that come before a year.
    "M": """january february march april may june july august september october november december
        jan feb mar apr aug sep sept oct nov dec spring summer autumn fall winter januar februar
        märz mai juni juli oktober dezember""",
    "w": "since until from born died founded circa في عام سنة منذ",
    # Signals, which may open a citation.
    "S": """see also cf cfr compare quoted cited qtd as source adapted reviewed described
        vgl siehe vedi voir véase ver vidi videti prema zob por види према см ср βλ""",
    # Articles and prepositions, which come before events and places more than before authors.
    "T": "the a an in at on by his her their its this il lo nel el les die das im u у в w",
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}

# March & Simon, Winter et al. and "Book, 2020" are people.
_LABEL_AS_NAME = re.compile(r"[LKM](?=E|,?&N|,N)|(?<=N&)[LKM](?![9.])|[LK](?=,Y)")
_SIGNAL = r"(?:S[ST.,:w]{0,5}|&\.w\.,?|I\.w\.,?)?"
_AUTHORS = rf'{_SIGNAL}[&T"]{{0,2}}(?:I\.){{0,3}}[NI][NI&ET,."]{{0,16}}'
_PLACE = r"9[-,.:9]*w?\.?"
_FORMS = {
    Form.FULL: re.compile(
        rf"""{_AUTHORS}(?:\(?Y(?:/Y)?\)?(?:[,:.].*|[PK9].*)?|P9.*|(?<=E)(?:{_PLACE})?)
        | (?:S[.:]?)?(?:P{_PLACE}|U)
        | "[^"]+",?{_PLACE}
        | .*(?:NE|N&{1, 3}N,|[S9]:?,?N,),?Y(?:,Y)*""",
        re.VERBOSE,
    ),
    Form.AUTHOR_AND_PAGE: re.compile(rf'{_AUTHORS}(?:(?<=[N"])|K\.?){_PLACE}'),
    Form.AUTHOR: re.compile(rf'{_SIGNAL}[&"]{{0,2}}N[N&,"]{{0,6}}|M,Y(?:,P{_PLACE})?'),
    Form.PLACE: re.compile(rf"(?:K\.?{_PLACE})+|9[.:]{_PLACE}"),
}
_DATE = re.compile(r"Y(?:[/,]Y)*(?P<page>[,:](?:[PKL]\.?)?9[-,.9PK]*)?")
_NAMED = re.compile(
    r"(?:ST|(?P<thing>T[w&]?))?(?:[NI][NI&.]{0,8})?(?:N|(?P<others>E)|(?<![NI])I),?\Z"
)
_REPORTING = re.compile(
    r"\s(?:\w+ly )?(?:writes?|wrote|argue[sd]?|state[sd]?|report(?:s|ed)?|note[sd]?|finds?|found|"
    r"show(?:s|ed)?|claim(?:s|ed)?|suggest(?:s|ed)?|describe[sd]?|define[sd]?|says?|said|"
    r"observe[sd]?|explain(?:s|ed)?|conclude[sd]?|estimate[sd]?|warn(?:s|ed)?)\b"
)
NUMBERS = r"[1-9]\d{0,2}(?:\s?[,;–—-]\s?[1-9]\d{0,2})*"
_KEYED = re.compile(
    rf"\^?(?P<numbers>{NUMBERS})(?:,\s?(?:[^\W\d]{{1,9}}\.?|§)\s?\(?[\dIVX][^,]{{0,12}}){{0,3}}"
    r"|\^[\w-]+|[A-Z][A-Za-z+]{2,4}\d\d|(?:see )?-?@\w.*"
)
_LINK = re.compile(r"\([^\s()]{1,300}\)")  # in Markdown
_VARIABLE = re.compile(r"\b(?:[^\W\d]'?|d[a-z])\Z")  # x[1] is an element, not a citation
_NUMBERED = re.compile(NUMBERS)
_MAY_CITE = re.compile(r"[\d.:]|press|forthcoming|no date")  # with no name in it
_DIGITS = re.compile(r"\d+")
_ROMAN = re.compile(r"(?<=\s)[ivxl]{1,7}(?:[-–][ivxl]{1,7})?\Z")
# Letters and digits in one word name a thing, such as the plasmid pVK122.
_CODE = re.compile(r"\b(?<!, )[A-Za-z]++-?(?!(?:19|20)\d\d\b)\d\w*")
_ENDS_CLAUSE = re.compile(r"[.,;:。，]|\s*\Z|\s(?:and|but|or|in|with|that|which)\b")
_LINE_END = re.compile(r"[ \t]*(?:[\r\n]|\Z)")
_NAME = re.compile(r"[^\W\d_]{2,}")
_SAME_WORK = re.compile(r"(?i)(?:idem|id|ivi|ebd|ebenda|isto|исто|tamże|там же|ό\.π)\b")

_LONGEST_BRACKETS = 400  # characters
_ACRONYM = r"\s\[[A-Z]{2,8}\]"
_ABBREVIATED = re.compile(_ACRONYM)
_BRACKETS = re.compile(
    rf"[(\[（［【〔]([^()\[\]（）［］【】〔〕]{{1,{_LONGEST_BRACKETS}}}+"
    rf"(?:\[[A-Z]{{2,8}}\],[^()\[\]]{{1,60}})?)[)\]）］】〕]"
)
_TITLED = re.compile('.["“]')  # MLA cites a work without an author by its title
# Each pattern for the whole text opens with fixed letters or a set, which lets the search skip.
_LATIN = (
    re.compile(r"bid(?<=\b[Ii]bid)(?:em)?\b"),
    re.compile(r"bíd(?<=\b[Ii]bíd)(?:em)?\b"),
    re.compile(r"cit(?:(?<=[Oo]p\. cit)|(?<=[Ll]oc\. cit))\b"),
)
_TEX = re.compile(r"\\(?:[a-z]{0,5}[Cc]ite[a-z]{0,6}\*?(?:\[[^\[\]]{0,60}\]){0,2}|footnote)\{")
_TEX_KEYS = re.compile(r"[^{}]{0,300}\}?")
_CLOSING = r"""[.,;:!?…"'”“’»«)。，」]"""
# Not a power, as in m² or (a + b)², nor an isotope, as in ¹⁴C.
RAISED = re.compile(
    rf"[⁰¹²³⁴-⁹](?:(?<=[^\W\d⁰¹²³⁴-⁹]{{3}}.)|(?<={_CLOSING}.)(?<!\W\w\).)|(?<=\d{{4}}.))"
    r"[⁰¹²³⁴-⁹]{0,2}(?:[,⁻–-][⁰¹²³⁴-⁹]{1,3}){0,20}(?![^\W\u3005-\u9fff])"
)
_CIRCLED = re.compile(r"[①-⑳](?<=[^\n:：；;].)")  # after a colon it counts items
_GLUED = re.compile(rf"[1-9](?<={_CLOSING}.)\d{{0,2}}(?=\s+(\S)|\s*\Z)")
_GLUED_TO = re.compile(rf"""(?:\b([^\W\d]{{3,}})[.!?;]|\w{_CLOSING}?["”“’»«)]{_CLOSING}?)\Z""")
_CONTEXT = 60  # characters that hold the names before a year, or the word before a mark
_LONGEST_RANGE = 30  # works
_LONGEST_LABEL = 14  # characters
_LONGEST_NAME = 12  # letters, in a script that has no capitals
LONGEST_CITATION = 500  # characters; none of these patterns matches more
_word_shape = shaper(_ROLES, _LONGEST_NAME)


def citations(text: str, start: int, end: int) -> list[Citation]:
    """Those that start in some part of a text."""
    around = _around(text, max(start - LONGEST_CITATION, 0), end + LONGEST_CITATION)
    return [one for one in around if start <= one.start < end]


def _around(text: str, start: int, end: int) -> Iterator[Citation]:
    for brackets in _BRACKETS.finditer(text, start, end):
        if citation := _bracketed(text, brackets):
            yield citation
    if not text.isascii():
        for mark in (*RAISED.finditer(text, start, end), *_CIRCLED.finditer(text, start, end)):
            yield Citation(*mark.span(), form=Form.NUMBER)
    for mark in _GLUED.finditer(text, start, end):
        if _is_footnote(text, mark):
            yield Citation(*mark.span(), form=Form.NUMBER)
    for pattern in _LATIN:
        for latin in pattern.finditer(text, start, end):
            yield Citation(latin.start() - 1, latin.end())
    for command in _TEX.finditer(text, start, end):
        keys = _TEX_KEYS.match(text, command.end()) or command
        yield Citation(command.start(), keys.end(), command[0].startswith(("\\citet", "\\text")))


def _bracketed(text: str, brackets: re.Match[str]) -> Citation | None:
    start, end = brackets.span()
    inside, before = plain(" ".join(brackets[1].split())), text[max(start - _CONTEXT, 0) : start]
    if text[start] in "[［【〔" and (keyed := _KEYED.fullmatch(inside)):
        if _LINK.match(text, end) or _VARIABLE.search(before[-4:]):
            return None
        return Citation(start, end, form=Form.NUMBER if keyed["numbers"] else Form.FULL)
    if _NUMBERED.fullmatch(inside):
        # MLA gives the page alone, after a block's last full stop too.
        if before.rstrip().endswith((".", "?", "!")) and _LINE_END.match(text, end):
            return Citation(start, end, form=Form.PLACE)
        lead_in = _shape(before[-_LONGEST_LABEL:]).rstrip(".")
        is_counting = lead_in.endswith(tuple("LK&,;:")) or not _ENDS_CLAUSE.match(text, end)
        return Citation(start, end, form=Form.PLACE if is_counting else Form.ROUND_NUMBER)
    if _SAME_WORK.match(inside):
        return Citation(start, end)
    if inside.islower() and not _MAY_CITE.search(inside):
        return None
    inside = _ROMAN.sub("1", _ABBREVIATED.sub("", inside).replace("no date", "n.d."))
    outline = _shape(_CODE.sub(" w ", inside))
    if form := _form(outline):
        return Citation(start, end, form=form)
    date = _DATE.fullmatch(outline)
    named = date and _NAMED.search(_shape(" ".join(before.split()) + ", 2000")[:-2])
    if not date or not named:
        return None
    # "The Great Exhibition (1851)" has the form of a citation, but it reports nothing.
    sure = date["page"] or named["others"] or _REPORTING.match(text, end)
    return Citation(start, end, narrative=True) if sure or not named["thing"] else None


@lru_cache(maxsize=1024)
def _form(outline: str) -> Form | None:
    parts = outline.split(";")
    return next((form for form, one in _FORMS.items() if any(map(one.fullmatch, parts))), None)


def _shape(text: str) -> str:
    return _LABEL_AS_NAME.sub("N", _word_shape(text))


def cited_numbers(mark: str) -> list[int]:
    """Those of a numbered mark, with its ranges filled in."""
    found = _NUMBERED.search(normalise("NFKC", plain(mark).replace("⁻", "-")))
    ranges = (_DIGITS.findall(one) for one in re.split("[,;]", found[0] if found else ""))
    filled = (range(int(ends[0]), int(ends[-1]) + 1) for ends in ranges if ends)
    return [number for some in filled for number in some[:_LONGEST_RANGE]]


def names_in(text: str) -> list[str]:
    """The words that look like authors."""
    return [word for word in _NAME.findall(text) if _shape(f"{word}, 2000") in ("N,Y", "M,Y")]


def cited_names(text: str, citation: Citation) -> list[str]:
    """A narrative one's stand before its bracket."""
    start, end = citation[:2]
    if citation.narrative:
        return names_in(text[max(start - _CONTEXT, 0) : start])[-1:]
    is_named = text[start] in "(（[" and not _TITLED.match(text, start)
    return names_in(text[start:end]) if is_named and citation.form != Form.NUMBER else []


def _is_footnote(text: str, digits: re.Match[str]) -> bool:
    """Whether digits glued to a mark are a footnote's, unlike "Fig.3" or "there.20 came"."""
    glued_to = _GLUED_TO.search(text, max(digits.start() - _CONTEXT, 0), digits.start())
    if not glued_to or not glued_to[1]:
        return bool(glued_to)
    return (
        _ROLES.get(glued_to[1].lower()) not in ("L", "K", "M") and not (digits[1] or "").islower()
    )
