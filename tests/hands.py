"""Made-up authors, who write on the same subjects and differ in their small words."""

import random

_SMALL = "the of and a to in that was with for but upon which as by not".split()
_SYLLABLES = [c + v for c in "bdklmnprst" for v in "aeiou"]
_SUBJECTS = [a + b for a in _SYLLABLES for b in _SYLLABLES[::25]]
_FAVOURITES = {"Ada": _SMALL[:4], "Bo": _SMALL[4:8], "Cy": _SMALL[8:12], "stranger": _SMALL[12:]}
_FAVOURITES |= {"Di": _SMALL[0:12:3], "Ed": _SMALL[1:12:3]}


def written(author, seed, words=400, subjects=_SUBJECTS):
    pick, small = random.Random(f"{author} {seed}"), _SMALL + _FAVOURITES[author] * 8
    sentences = (
        " ".join(f"{pick.choice(small)} {pick.choice(subjects)}" for _ in range(5))
        for _ in range(words // 10)
    )
    return " ".join(sentence.capitalize() + "." for sentence in sentences)


def works(**counts):
    """So many files by each author, in a folder per author."""
    return {
        f"{author}/{number}.txt": written(author, number)
        for author, count in counts.items()
        for number in range(count)
    }
