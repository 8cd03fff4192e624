"""The headings of plain text, where a reader would not doubt them."""

import re
from collections.abc import Iterator

from ..core.outline import Heading, Section, sections_under, title_key

_LONGEST, _MOST_WORDS = 120, 16  # of a heading, in characters and in words
_PROSE = 100  # characters of a paragraph that shows the line before it to be a heading
_STACKED = 3  # headings that may stand one above the other


def _keys(titles: str) -> frozenset[str]:
    return frozenset(map(title_key, titles.split(",")))


# The parts of a paper. Only these have subsections that no number marks as such.
_DIVIDED = _keys(
    """method, methods, methodology, materials and methods, material and methods,
    methods and materials, patients and methods, subjects and methods, experimental procedures,
    experimental section, results, discussion, results and discussion, appendix, appendices,
    methoden, material und methoden, ergebnisse, diskussion, anhang, méthodes, résultats, annexe,
    matériel et méthodes, métodos, materiales y métodos, resultados, discusión, metodi, risultati,
    materiali e metodi, discussione, методы, материалы и методы, результаты, обсуждение"""
)
_USUAL = _DIVIDED | _keys(
    """abstract, summary, introduction, background, related work, literature review, conclusion,
    conclusions, acknowledgements, acknowledgments, funding, references, bibliography, works cited,
    competing interests, conflict of interest, author contributions, data availability,
    supplementary material, zusammenfassung, einleitung, fazit, literatur, literaturverzeichnis,
    résumé, bibliographie, références, resumen, introducción, conclusiones, referencias,
    bibliografía, introduzione, conclusioni, bibliografia, введение, заключение, литература"""
)
_SHORT_LINE = re.compile(rf"^[^\S\n]{{0,40}}+([^\s>].{{0,{_LONGEST}}}+)$", re.MULTILINE)
_HASHES = re.compile(r"(#{1,6}) +(\S.*)")
_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4})\.?\s+(?=\S)")
_CHAPTER = re.compile(r"(?i:chapter|part|appendix) (?:\d+|[IVXL]+|[A-Z])(?:[.:] .*| [A-Z].*|\.)?")
_BLANK_BEFORE = re.compile(r"\n[^\S\n]*\n\Z")
_BLANK_AFTER = re.compile(r"\n[^\S\n]*\n\s*")
_ENDS_PROSE = tuple(".,;:!…\"”’»'")


def plain_sections(text: str) -> tuple[Section, ...]:
    return sections_under(_headings(text), len(text))


def _headings(text: str) -> Iterator[Heading]:
    below = 1  # the level of a heading that nothing else tells
    for line in _SHORT_LINE.finditer(text):
        title, before = line[1].strip(), text[max(0, line.start() - 80) : line.start()]
        stands_apart = not before.strip() or bool(_BLANK_BEFORE.search(before))
        if not (stands_apart or before.rstrip().endswith(_ENDS_PROSE)):
            continue
        numbered, key = _NUMBERED.match(title), title_key(title)
        name = title[numbered.end() :] if numbered else title
        depth = numbered[1].count(".") + 1 if numbered else 1
        if stands_apart and (hashes := _HASHES.fullmatch(title)):
            title, level = hashes[2].rstrip("# "), len(hashes[1])
        elif key in _USUAL and not name.islower() and not title.endswith((".", ",")):
            title, level = title.removesuffix(":"), depth
        elif stands_apart and _CHAPTER.fullmatch(title) and _heads_prose(text, line.end()):
            level = 1
        elif stands_apart and _is_title(name) and _heads_prose(text, line.end()):
            level = depth if numbered or title.isupper() else below
        else:
            continue
        if level == 1:
            below = 2 if key in _DIVIDED or numbered or _CHAPTER.fullmatch(title) else 1
        yield Heading(title, level, line.start(1))


def _is_title(line: str) -> bool:
    is_capital = line[:1].isupper() or (line[:1].isalpha() and not line[:1].islower())
    is_open = not line.endswith((*_ENDS_PROSE, "。", "！", "-", "—"))
    words = line.split()
    is_row = 2 * sum(any(map(str.isalpha, word)) for word in words) < len(words)  # of a table
    return is_capital and is_open and not is_row and len(words) <= _MOST_WORDS


def _heads_prose(text: str, at: int) -> bool:
    """Whether a blank line follows, and then a paragraph, perhaps after numbered headings."""
    for _ in range(_STACKED):
        if not (blank := _BLANK_AFTER.match(text, at)):
            return False
        paragraph = _BLANK_AFTER.split(text[blank.end() : blank.end() + 2 * _LONGEST], 1)[0]
        if len(paragraph) >= _PROSE:
            return True
        if not (_NUMBERED.match(paragraph) or title_key(paragraph) in _USUAL):
            return False
        at = blank.end() + len(paragraph)
    return False
