"""The headings under which reference lists stand."""

import re
import unicodedata

from .settings import SETTINGS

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


def is_heading(line: str) -> bool:
    """Whether a line is such a heading, however it is numbered, marked up or capitalised."""
    return 0 < len(line) <= SETTINGS.longest_heading and _plain(line) in _PLAIN_HEADINGS


def _plain(line: str) -> str:
    # Greek drops its accents in upper case.
    unaccented = _ACCENTS.sub("", unicodedata.normalize("NFD", line.casefold()))
    return _NUMBERING.sub("", " ".join(_LETTERS_OR_DIGITS.findall(unaccented)))


_PLAIN_HEADINGS = frozenset(map(_plain, _HEADINGS.split(",")))
