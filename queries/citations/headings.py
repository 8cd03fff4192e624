"""The headings of reference lists."""

import re

from .folding import folded
from .layout import SETTINGS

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
    kaynakça, kaynaklar, daftar pustaka, tài liệu tham khảo, 参考文献, 參考文獻, 参考资料, 引用文献,
    참고문헌, 참고 문헌, المراجع, قائمة المراجع, المصادر والمراجع, منابع
"""
_NUMBERING = re.compile(r"\A(?:\d+ |[ivx]+ |[a-z] |section |chapter )+")
_LETTERS_OR_DIGITS = re.compile(r"[^\W_]+")


def _is_heading(line: str) -> bool:
    """Whether a line is such a heading, however it is numbered, marked up or capitalised."""
    return 0 < len(line) <= SETTINGS.longest_heading and _plain(line) in _PLAIN_HEADINGS


def _plain(line: str) -> str:
    # Greek drops its accents in upper case.
    unaccented = folded(line)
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


def headings(text: str) -> list[int]:
    """Where their lines start, in a text whose lines end with line feeds."""
    lines = _MAY_BE_HEADING.finditer(f"\n{text}")
    return [line.start() for line in lines if _is_heading(line[0].strip())]
