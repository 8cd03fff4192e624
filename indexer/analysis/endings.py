"""Light stemmers for the two classical languages, which Snowball lacks. Each drops one ending."""

import re

from .normalisation import fold

_LATIN = """
    a ae am arum as e ebus ei em erum es i ia ibus is ium o orum os u ua um us uum ui
    are ari ere eri ire iri at ant et ent it unt iunt amus atis emus etis imus itis
    atur antur etur entur itur untur abat abant ebat ebant iebat iebant abatur ebatur abantur
    ebantur abit abunt ebit ebunt auit auerunt erunt erat erant isse isset issent aret arent eret
    erent ans ens antis entis antem entem antes entes er"""
_GREEK = """
    α αι αισ αν ασ ε ει εισ εσ εων εωσ η ησ ην ι ιν ο οι οισ ον οσ ου ουσ σι σιν υ υν υσ ω ων ωσ
    ειν ομεν ετε ουσι ουσιν εν ομαι εται ομεθα εσθε ονται εσθαι ετο οντο ατο αντο ηται ωνται ωσι
    ωσιν οιεν οιτο οντα οντασ οντεσ οντι οντοσ οντων ομενοσ ομενοι ομενον ομενου ομενουσ ομενων"""


def _stemmer(endings: str) -> re.Pattern[str]:
    """The shortest stem of three letters or more goes with the longest ending."""
    return re.compile(f"(.{{3,}}?)(?:{'|'.join(endings.split())})")


_LATIN_STEM, _GREEK_STEM = _stemmer(_LATIN), _stemmer(_GREEK)
_CLASSICAL_SPELLING = str.maketrans("vj", "ui")
# In most words `-que` means "and". In these it belongs to the word.
_WITH_QUE = re.compile(
    r"(?:at|ne|ita|quo|deni|us|ubi|undi|uter|qu[aiou]\w{0,4}|cui\w{0,2}|\w*cum)que"
)


def latin_stem(word: str) -> str:
    word = fold(word).translate(_CLASSICAL_SPELLING)
    if len(word) > 5 and not _WITH_QUE.fullmatch(word):
        word = word.removesuffix("que")
    return found[1] if (found := _LATIN_STEM.fullmatch(word)) else word


def greek_stem(word: str) -> str:
    word = fold(word)
    return found[1] if (found := _GREEK_STEM.fullmatch(word)) else word
