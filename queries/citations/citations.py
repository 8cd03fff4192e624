"""Citations in running text, and the text that each speaks for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ...core.intervals import Span
from .layout import SETTINGS, Paragraph, sentence_stops, shape


class Citation(NamedTuple):
    start: int
    end: int
    narrative: bool = False  # part of the sentence's grammar, so it points forward


# Words that look like authors, or that stand by them. The letters add to those of `shapes`.
_ROLE_WORDS = {
    # Labels and months, which take a number.
    "L": """figure figures fig figs table tables tab chapter section sec appendix equation eq step
        part volume vol no nr act scene line item note example exercise question level grade phase
        stage type group class version room article art rule model experiment study theorem lemma
        proposition corollary definition algorithm listing box panel plate week day
        figura tabella tabla capitolo capítulo tableau chapitre abbildung abb tabelle kapitel slika
        tabela rysunek rys слика табела рис рисунок таблица глава εικόνα πίνακας σχήμα
        january february march april may june july august september october november december
        jan feb mar apr aug sep sept oct nov dec spring summer autumn fall winter januar februar
        märz mai juni juli oktober dezember since until from born died founded circa""",
    # Signals, which may open a citation.
    "S": """see also cf cfr compare quoted cited qtd as source adapted vgl siehe vedi voir véase ver
        vidi videti prema zob por види према см ср βλ""",
    # Articles and prepositions, which come before events and places more than before authors.
    "T": "the a an in at his her their its this il lo nel el les die das im u у в w",
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}

_AUTHORS = r'(?:S[ST.,:]{0,5}|&\.w\.,?|I\.w\.,?)?[&T"]{0,2}(?:I\.){0,3}[NI][NI&ET,."]{0,16}'
_IN_BRACKETS = re.compile(
    rf"""{_AUTHORS}(?:\(?Y(?:/Y)?\)?(?:[,:.].*|[P9].*)?|(?<=[NE"])9[-,9]*w?\.?|P9.*|(?<=E))
    | (?:S[.:]?)?(?:P9[-,9]*w?\.?|U)""",
    re.VERBOSE,
)
_DATE = re.compile(r"Y(?:[/,]Y)*(?P<page>[,:]P?9[-,9]*)?")
_NAMED = re.compile(r"(?P<thing>T[w&]?)?(?:[NI][NI&.]{0,8})?(?:N|(?P<others>E)|(?<![NI])I),?\Z")
_REPORTING = re.compile(
    r"\s(?:\w+ly )?(?:writes?|wrote|argue[sd]?|state[sd]?|report(?:s|ed)?|note[sd]?|finds?|found|"
    r"show(?:s|ed)?|claim(?:s|ed)?|suggest(?:s|ed)?|describe[sd]?|define[sd]?|says?|said|"
    r"observe[sd]?|explain(?:s|ed)?|conclude[sd]?|estimate[sd]?|warn(?:s|ed)?)\b"
)
_NUMBERS = r"[1-9]\d{0,2}(?:\s?[,;–—-]\s?[1-9]\d{0,2})*"
_KEYED = re.compile(
    rf"{_NUMBERS}(?:,\s?\w{{1,4}}\.\s?{_NUMBERS})?|\^[\w-]+|[A-Z][A-Za-z+]{{2,4}}\d\d"
    r"|(?:see )?-?@\w.*"
)
_VARIABLE = re.compile(r"\b(?:[^\W\d]'?|d[a-z])\Z")  # x[1] is an element, not a citation
_PAGES = re.compile(_NUMBERS)
_LINE_END = re.compile(r"[ \t]*(?:[\r\n]|\Z)")
_NAME = re.compile(r"[^\W\d_]{3,}")
_SAME_WORK = re.compile(r"(?i)(?:idem|id|ivi|ebd|ebenda|isto|исто|tamże|там же|ό\.π)\b")

_ACRONYM = r"\s\[[A-Z]{2,8}\]"
_BRACKETS = re.compile(rf"[(\[（]([^()\[\]（）]{{1,300}}(?:{_ACRONYM},[^()\[\]]{{1,60}})?)[)\]）]")
_TITLED = re.compile('.["“]')  # MLA cites a work without an author by its title
# Each pattern for the whole text opens with fixed letters or a set, which lets the search skip.
_LATIN = (
    re.compile(r"bid(?<=\b[Ii]bid)(?:em)?\b"),
    re.compile(r"bíd(?<=\b[Ii]bíd)(?:em)?\b"),
    re.compile(r"cit(?:(?<=[Oo]p\. cit)|(?<=[Ll]oc\. cit))\b"),
)
_TEX = re.compile(r"\\(?:[a-z]{0,5}[Cc]ite[a-z]{0,6}\*?(?:\[[^\[\]]{0,60}\]){0,2}|footnote)\{")
_TEX_KEYS = re.compile(r"[^{}]{0,300}\}?")
_CLOSING = r"""[.,;:!?…"'”“’»«)]"""
# Not a power, as in m² or (a + b)², nor an isotope, as in ¹⁴C.
_RAISED = re.compile(
    rf"[⁰¹²³⁴-⁹](?:(?<=[^\W\d⁰¹²³⁴-⁹]{{3}}.)|(?<={_CLOSING}.)(?<!\W\w\).)|(?<=\d{{4}}.))"
    r"[⁰¹²³⁴-⁹]{0,2}(?!\w)"
)
_GLUED = re.compile(rf"[1-9](?<={_CLOSING}.)\d{{0,2}}(?=\s+(\S)|\s*\Z)")
_GLUED_TO = re.compile(rf"""(?:\b([^\W\d]{{3,}})[.!?;]|\w{_CLOSING}?["”“’»«)]{_CLOSING}?)\Z""")
_CONTEXT = 60  # characters that hold the names before a year, or the word before a mark
LONGEST_CITATION = 450  # characters; none of these patterns matches more


def citations(text: str, start: int, end: int) -> list[Citation]:
    """Those that start in some part of a text."""
    around = _around(text, max(start - LONGEST_CITATION, 0), end + LONGEST_CITATION)
    return [one for one in around if start <= one.start < end]


def _around(text: str, start: int, end: int) -> Iterator[Citation]:
    for brackets in _BRACKETS.finditer(text, start, end):
        if citation := _bracketed(text, brackets):
            yield citation
    if not text.isascii():
        yield from (Citation(*mark.span()) for mark in _RAISED.finditer(text, start, end))
    for mark in _GLUED.finditer(text, start, end):
        if _is_footnote(text, mark):
            yield Citation(*mark.span())
    for pattern in _LATIN:
        for latin in pattern.finditer(text, start, end):
            yield Citation(latin.start() - 1, latin.end())
    for command in _TEX.finditer(text, start, end):
        keys = _TEX_KEYS.match(text, command.end()) or command
        yield Citation(command.start(), keys.end(), command[0].startswith(("\\citet", "\\text")))


def _bracketed(text: str, brackets: re.Match[str]) -> Citation | None:
    start, end = brackets.span()
    inside, before = " ".join(brackets[1].split()), text[max(start - _CONTEXT, 0) : start]
    if text[start] == "[" and _KEYED.fullmatch(inside):
        link = text.startswith("(", end)
        return None if link or _VARIABLE.search(before[-4:]) else Citation(start, end)
    if _PAGES.fullmatch(inside):
        # MLA gives the page alone after the closing mark, or after a block's last full stop.
        is_after = before.rstrip().endswith(tuple('"”“’»«'))
        ends_block = before.rstrip().endswith((".", "?", "!")) and _LINE_END.match(text, end)
        return Citation(start, end) if is_after or ends_block else None
    form = shape(re.sub(_ACRONYM, "", inside).replace("no date", "n.d."), _ROLES)
    if _SAME_WORK.match(inside) or any(map(_IN_BRACKETS.fullmatch, form.split(";"))):
        return Citation(start, end)
    date = _DATE.fullmatch(form)
    named = date and _NAMED.search(shape(" ".join(before.split()), _ROLES))
    if not date or not named:
        return None
    # "The Great Exhibition (1851)" has the form of a citation, but it reports nothing.
    sure = date["page"] or named["others"] or _REPORTING.match(text, end)
    return Citation(start, end, narrative=True) if sure or not named["thing"] else None


def cited_names(text: str, citation: Citation) -> list[str]:
    """The words in it that look like authors. A narrative one's stand before its bracket."""
    if _TITLED.match(text, citation.start):
        return []
    if not citation.narrative and text[citation.start] not in "(（":
        return []
    words = _NAME.findall(text, citation.start, citation.end)
    if citation.narrative:
        words += _NAME.findall(text, max(citation.start - _CONTEXT, 0), citation.start)
    names = [word for word in words if shape(word, _ROLES) == "N"]
    return names[-1:] if citation.narrative else names


def _is_footnote(text: str, digits: re.Match[str]) -> bool:
    """Whether digits glued to a mark are a footnote's, unlike "Fig.3" or "there.20 came"."""
    glued_to = _GLUED_TO.search(text, max(digits.start() - _CONTEXT, 0), digits.start())
    if not glued_to or not glued_to[1]:
        return bool(glued_to)
    return _ROLES.get(glued_to[1].lower()) != "L" and not (digits[1] or "").islower()


_LAST_LETTER = re.compile(r"[^\W⁰¹²³⁴-⁹](?=[\W⁰¹²³⁴-⁹]*\Z)")
_RUNS_ON = re.compile(r"[,;]?\s{0,3}(\w?)")
_LOOK_BACK = 24  # characters of marks and blanks between a citation and the word that it follows


def cited_spans(
    text: str, section: Span, paragraphs: list[Paragraph], quotations: list[Span]
) -> Iterator[tuple[Citation, Span]]:
    """What each speaks for: its sentence, and the whole of any quotation that this touches.

    `paragraphs` and `quotations` are the section's, in order and with no overlap.
    """
    found = citations(text, *section)
    if not found:
        return
    starts = [paragraph.start for paragraph in paragraphs]
    # Sentences are sought only where a citation stands, or ends the paragraph before.
    near = {max(bisect_right(starts, each.start) - back, 0) for each in found for back in (1, 2)}
    inner = (stop for number in near for stop in sentence_stops(text, paragraphs[number]))
    stops = sorted({section[0] - 1, *inner, *(each.end - 1 for each in paragraphs), len(text)})
    opens, closes = [start for start, _ in quotations], [end for _, end in quotations]

    def quotation_at(at: int) -> Span | None:
        place = bisect_right(closes, at)
        return quotations[place] if place < len(opens) and opens[place] <= at else None

    for citation in found:
        start, end, narrative = citation
        number = bisect_right(starts, start) - 1
        paragraph = paragraphs[number]
        letter = _LAST_LETTER.search(text, max(start - _LOOK_BACK, 0), start)
        anchor = letter.start() if letter else start
        sentence = bisect_left(stops, anchor)
        last = bisect_left(stops, end - 1)
        if stops[sentence] < start:  # it stands after the end of a sentence
            if (runs_on := _RUNS_ON.match(text, end)) and runs_on[1].islower():
                anchor, sentence, narrative = start, bisect_left(stops, start), True
            elif anchor >= paragraph.start or (end + 1 >= paragraph.end and quotation_at(anchor)):
                last = sentence
            else:
                continue
        # "Orlov (2020) counted them." introduces the sentence after it.
        if narrative and stops[last] < paragraph.end - 1:
            last += 1
        first_char = max(stops[sentence - 1] + 1, start - SETTINGS.citation_reach)
        end_char = min(stops[last] + 1, end + SETTINGS.citation_reach)
        yield citation, (first_char, end_char)

        touched = [first_char, anchor, end_char - 1]
        if end_char == paragraph.end and number + 1 < len(paragraphs):
            following = paragraphs[number + 1]
            if text[end_char - 1] in ":,":
                reach = min(following.end, end_char + SETTINGS.citation_reach)
                yield citation, (following.start, reach)
            if text[end_char - 1] in ":," or narrative:
                touched.append(following.start)
        yield from ((citation, span) for span in map(quotation_at, touched) if span)
