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


def _backwards(endings: str) -> re.Pattern[str]:
    """After a NUL in reversed text, the longest ending that leaves three letters or more."""
    longest_first = sorted(endings.split(), key=len, reverse=True)
    return re.compile(f"\0(?:{'|'.join(ending[::-1] for ending in longest_first)})(?=[^\0]{{3}})")


_LATIN_ENDING, _GREEK_ENDING = _backwards(_LATIN), _backwards(_GREEK)
# In most words `-que` means "and". In these it belongs to the word.
_WITH_QUE = re.compile(
    r"(?:at|ne|ita|quo|deni|us|ubi|undi|uter|qu[aiou]\w{0,4}|cui\w{0,2}|\w*cum)que"
)


def latin_stems(words: list[str]) -> list[str]:
    words = [_without_que(word) if word.endswith("que") else word for word in _classical(words)]
    return _without(_LATIN_ENDING, words)


def greek_stems(words: list[str]) -> list[str]:
    return _without(_GREEK_ENDING, list(map(fold, words)))


def _classical(words: list[str]) -> list[str]:
    return "\0".join(map(fold, words)).replace("v", "u").replace("j", "i").split("\0")[: len(words)]


def _without_que(word: str) -> str:
    return word[:-3] if len(word) > 5 and not _WITH_QUE.fullmatch(word) else word


def _without(ending: re.Pattern[str], words: list[str]) -> list[str]:
    """One search does for all the words."""
    return ending.sub("\0", "\0".join([*words, ""])[::-1])[::-1].split("\0")[:-1]
