"""Snowball's stemmers, and for Latin and Ancient Greek light ones that drop one ending."""

import re

import Stemmer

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


# ISO 639 codes that Snowball stems. Bosnian and Croatian share Serbian's rules.
SNOWBALL = (
    "ar ca cs da de el en eo es et eu fa fi fr ga hi hu hy id it lt ne nl no pl pt ro ru sr sv "
    "ta tr"
).split()


STEMMED_AS = {"bs": "sr", "hr": "sr"}


OWN_STEMMERS = {"grc": greek_stems, "la": latin_stems}


def stem_words(words: list[str], language: str) -> list[str]:
    """Stem lower-case words. In a language without a stemmer, each is its own stem."""
    if language in OWN_STEMMERS:
        return OWN_STEMMERS[language](words)
    language = STEMMED_AS.get(language, language)
    if language not in SNOWBALL:
        return words
    # A stemmer holds state, so threads cannot share one. Its cache is no use on distinct words.
    stems: list[str] = Stemmer.Stemmer(language, 0).stemWords(words)
    return stems if all(stems) else [stem or word for stem, word in zip(stems, words, strict=True)]
